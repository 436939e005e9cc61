# Processes, disks, services, packages and networks of one machine.
programs:
  "uptime uname whoami id groups who w last nproc arch lscpu lsblk lspci lsusb lsmod lsmem lshw lsns lslocks pstree pmap":
    {effect: read}
  getconf getenforce sestatus modinfo pvs vgs lvs pvdisplay vgdisplay lvdisplay numastat ipcs showmount: {effect: read}
  ps: {effect: read, values: -o -p -u -U -C --sort --format, operands: ps}
  pgrep pidof: {effect: read, unknown_flags: --signal, answers: [1]}
  lsof: {effect: read, hold_flags: {endless: -r}, answers: [1]}
  getent: {effect: read, operands: place text, answers: [2]}
  free: {effect: read, hold_flags: {endless: -s --seconds}}
  findmnt: {effect: read, hold_flags: {endless: -p --poll}}
  blkid: {effect: read, write_flags: -g -w}
  vmstat iostat mpstat pidstat nfsiostat: {effect: read, values: -P, operands: interval}
  sar: {effect: read, values: -n -P -s -e, places: -f, write_flags: -o, operands: interval}
  top: {effect: read, hold: endless, unless: -n, values: -n -d -p -o}
  htop iotop iftop dstat: {effect: read, hold: endless, write_flags: --output}
  dmesg:
    effect: read
    write_flags: -c -C -D -E -n --clear --read-clear --console-off --console-on --console-level
    places: -F --file
    hold_flags: {endless: -w -W --follow --follow-new}
  journalctl:
    effect: read
    values: -u -n -p -o -t -g -S -U --unit --since --until --lines --priority --output --grep --cursor
    places: -D --directory --file --root -M
    write_flags: >-
      --vacuum-size --vacuum-time --vacuum-files --rotate --flush --sync --relinquish-var --smart-relinquish-var
      --setup-keys --update-catalog --cursor-file
    hold_flags: {endless: -f --follow}
  systemctl:
    effect: read
    values: -t -p -n --type --state --property
    places: -H --host -M
    switches: -l -a --no-pager --failed --all --user --full --quiet -q
    reads: show cat list-*
    writes: start stop restart reload* try-* enable disable mask unmask kill daemon-re* reset-failed reboot poweroff edit set-*
    verbs:
      status is-*: {effect: read, answers: [1, 3]}
  service: {groups: "*", writes: start stop restart reload force-reload, verbs: {status: {effect: read, operands: unknown, answers: [3]}}}
  supervisorctl sv: {reads: status, writes: start stop restart reload update}
  timedatectl hostnamectl resolvectl networkctl loginctl: {effect: read, reads: status show list* timesync-status, writes: set-* flush-*}
  chronyc: {switches: -n -a -N, reads: tracking sources sourcestats activity, writes: makestep burst online offline, unknown_flags: -m}
  hostname: {effect: read, write_flags: -F -b --file --boot, operands: output}
  sysctl: {effect: read, write_flags: -w -p -f --write --load --system, operands: setting}
  ulimit: {effect: read, operands: output}
  mount: {effect: read, only: true, values: -t, switches: -l, operands: output}
  swapon: {effect: write, read_flags: -s --show, operands: output}
  crontab: {effect: write, read_flags: -l, only: true, switches: -l, values: -u}
  fdisk: {effect: write, read_flags: -l}
  mdadm: {effect: write, read_flags: -D --detail -E --examine, only: true, switches: -D --detail -E --examine --scan}
  smartctl: {effect: read, only: true, switches: -a -x -H -i -A --all --health --scan, values: -d -l}
  zpool zfs: {reads: status list get, writes: create destroy set scrub replace}
  nvidia-smi: {effect: read, only: true, long: true, switches: -q -L, values: --query-gpu --format -i, operands: unknown}
  rpm: {effect: write, read_flags: -q, only: true, switches: -q -a -i -l -f --last}
  dpkg: {effect: write, read_flags: -l -L -s -S, only: true, switches: -l -L -s -S}
  apt apt-get apt-cache yum dnf apk pip pip3 npm gem:
    {switches: -y -q, reads: list show policy info search, writes: install remove purge update upgrade add del clean autoremove uninstall}
  rpm-ostree: {reads: status, writes: rollback cleanup upgrade}
  "kill pkill killall renice reboot shutdown poweroff halt umount swapoff modprobe rmmod sync fsck mkfs resize2fs xfs_growfs growpart":
    {effect: write}
  useradd userdel usermod passwd setenforce logrotate lvextend fstrim chef-client: {effect: write}
  perf: {writes: record, reads: report list, hold: terminal}

  ip:
    long: true
    switches: -4 -6 -s -d -o -j -p -c -br -brief -json -stats -details
    values: -n
    verbs:
      a addr address l link r ro route n neigh neighbor neighbour rule maddr tunnel:
        {effect: read, reads: show list ls get, writes: add del delete set change replace flush append}
      netns: {effect: read, reads: list identify, writes: add del delete, verbs: {exec: {effect: read, runs: {after: 1, session: true}}}}
  ss: {effect: read, write_flags: -K --kill -D --diag, places: -F, hold_flags: {endless: -E --events}}
  netstat: {effect: read, hold_flags: {endless: -c --continuous}}
  ifconfig: {effect: read, operands: text output}
  arp route: {effect: read, only: true, switches: -n -a -e, operands: output}
  ethtool: {effect: read, only: true, switches: -S -i -k -g -a -c -l -m -T --statistics, operands: text output}
  tc bridge: {switches: -s -d, groups: qdisc class filter link fdb vlan, reads: show, writes: add del change replace set}
  nft: {switches: -a -n, verbs: {list: {effect: read, operands: word}}, writes: add delete flush insert, unknown_flags: -f}
  iptables ip6tables:
    {effect: write, read_flags: -L -S --list, only: true, switches: -L -S -n -v -x --list --line-numbers, values: -t}
  iptables-save: {effect: read, only: true, switches: -c, values: -t}
  conntrack: {effect: write, read_flags: -L -S -C, write_flags: -z --zero -D -F -U -I}
  nmcli:
    {effect: read, switches: -t -p, values: -f -g, groups: c con connection d dev device general, reads: show status, writes: up down add mod* del* reload}
  ping ping6: {effect: read, hold: endless, unless: -c -w, values: -c -w -W -i -s -I -M, unknown_flags: -f, operands: place, answers: [1]}
  traceroute tracepath: {effect: read, operands: place}
  dig host nslookup: {effect: read, places: -f -q -x, operands: place}
  nc ncat: {read_flags: -z, only: true, switches: -z -v -u -n, values: -w, operands: place, answers: [1]}
  tcpdump: {effect: read, hold: endless, values: -i -c -s -r, write_flags: -w, unknown_flags: -z}
  curl:
    effect: read
    only: true
    switches: >-
      -s -S -k -v -i -I -L -f -g -4 -6 --silent --show-error --insecure --verbose --include --head --location --fail
      --compressed --http1.1 --http2 --globoff --fail-with-body
    values: -m --max-time --connect-timeout --retry -A --user-agent --noproxy -u --user
    places: --cacert --cert --key --resolve -x --proxy --unix-socket
    checks: {method: -X --request, output: -o --output -D, header: -H --header -w --write-out, url: --url}
    write_flags: -d --data --data-raw --data-binary --json -F --form -T --upload-file -O --remote-name
    hold_flags: {credentials: -u --user}
    operands: url
  wget: {effect: write, read_flags: -O --spider, only: true, switches: -q -S --spider --no-check-certificate, values: -T, checks: {output: -O}, operands: url}
  openssl:
    long: true
    write_flags: -out -keyout -sess_out -keylogfile -msgfile -CAcreateserial -writerand
    places: -in -connect -CAfile -host -proxy
    verbs:
      x509 verify version crl: {effect: read, unknown_flags: -CA -engine -provider}
      s_client: {effect: read, values: -servername, operands: place}

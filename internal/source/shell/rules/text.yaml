# The shell's own commands, wrappers, and tools for text and files.
programs:
  "echo true false : pwd basename dirname seq expr tr exit break continue": {effect: read}
  sleep: {effect: read, operands: duration}
  "test [": {effect: read, answers: [1]}
  which type: {effect: read, answers: [1]}
  printf: {effect: read, unknown_flags: -v}
  read: {effect: read, values: -d -n -t -p, unknown_flags: -a, operands: variable, answers: [1]}
  unset: {effect: read, operands: variable}
  cd pushd popd: {effect: read, hold: environment}
  set: {effect: read, hold: credentials, unless: -e -u -o -x, values: -o}
  printenv history: {effect: read, hold: credentials, write_flags: -c -d -w}
  "yes": {effect: read, hold: endless}

  "eval source . exec trap let python python2 python3 perl ruby node php lua sqlite3 mongosh gitlab-rails":
    {effect: unknown, interprets: true}
  sudo:
    effect: read
    values: -u -g --user --group
    switches: -n -H -E -i -s --non-interactive
    hold: terminal # it may ask for a password
    unless: -n --non-interactive
    hold_flags: {terminal: -i -s}
    runs: {session: true}
  env: {effect: read, switches: -i, values: -u, runs: {}}
  command nice: {effect: read, values: -n, read_flags: -v, runs: {}}
  timeout: {effect: read, values: -s -k --signal --kill-after, runs: {after: 1}}
  chroot: {effect: read, operands: place, runs: {after: 1, session: true}}
  nsenter: {effect: read, values: -t --target, switches: -m -u -i -n -p -a --net --mount, runs: {session: true}}
  watch: {effect: read, hold: endless, values: -n --interval, switches: -d -t, runs: {script: true}}
  xargs:
    effect: read
    only: true
    values: -n -I -P -L -d --max-args
    switches: -r -0 -t --no-run-if-empty --null
    runs: {appends: true}
  sh bash dash ash zsh: {read_flags: -c, only: true, switches: -c -e -u -x, runs: {script: true, session: true}}
  su: {read_flags: -c --command, switches: -c --command -l, hold: terminal, runs: {after: 1, script: true, session: true}}
  ssh:
    effect: read
    only: true
    values: -p -l
    places: -i -F -J
    checks: {ssh_option: -o}
    switches: -q -n -T -t -4 -6 -C
    hold_flags: {terminal: -t}
    operands: place
    runs: {after: 1, script: true, session: true}

  cat tac nl wc rev zcat bzcat xzcat zstdcat strings od hexdump md5sum sha1sum sha256sum cksum paste comm:
    {effect: read, operands: place, unknown_flags: --files0-from}
  ls stat du df readlink realpath lsattr getfacl namei:
    {effect: read, values: --max-depth --format --exclude, operands: place}
  file: {effect: read, write_flags: -C --compile, operands: place}
  tree: {effect: read, values: -L, write_flags: -o -R, operands: place}
  head: {effect: read, values: -n -c --lines --bytes, operands: place}
  tail: {effect: read, values: -n -c --lines --bytes, hold_flags: {endless: -f -F --follow}, operands: place}
  less more zless: {effect: read, hold: terminal, write_flags: -o -O --log-file, operands: place}
  cut: {effect: read, values: -d -f -c -b, operands: place}
  column fold fmt numfmt: {effect: read, values: -s -w -c -o, operands: place}
  base64: {effect: read, values: -w, write_flags: -o --output, operands: place}
  diff cmp: {effect: read, operands: place, answers: [1]}
  sort: {effect: read, values: -k -t -S, write_flags: -o --output, unknown_flags: --compress-program --files0-from, operands: place}
  uniq xxd: {effect: read, values: -f -s -w -l, operands: place output}
  tee: {effect: read, operands: output}
  grep egrep fgrep zgrep:
    effect: read
    values: -A -B -C -m --include --exclude --max-count
    checks: {text: -e --regexp}
    unknown_flags: -f --file
    hold_flags: {credentials: -r -R -d --recursive --dereference-recursive --directories}
    operands: text place
    answers: [1]
  rg: {effect: read, hold: credentials, unknown_flags: --pre --hostname-bin, answers: [1]}
  awk gawk mawk: {effect: read, only: true, values: -F -v, operands: awk place}
  sed:
    effect: read
    only: true
    switches: -n -E -r -z -u -s --quiet
    checks: {sed: -e --expression}
    write_flags: -i --in-place
    operands: sed place
  jq:
    effect: read
    values: --arg --argjson --indent
    unknown_flags: -f --from-file --rawfile --slurpfile -L
    operands: jq place
  yq: {effect: read, values: -o -p, write_flags: -i --inplace -s --split-exp, unknown_flags: --from-file, operands: jq place}
  find:
    effect: read
    long: true
    values: >-
      -name -iname -path -ipath -regex -type -mtime -mmin -ctime -cmin -atime -amin -size -user -group -perm
      -maxdepth -mindepth -newer -newermt -printf -links -inum -lname
    write_flags: -delete -fprint -fprint0 -fprintf -fls
    unknown_flags: -exec -execdir -ok -okdir -files0-from
    operands: place
  tar: {effect: write}
  date: {effect: read, values: -d --date -r, switches: -Iseconds -Iminutes -Ins, write_flags: -s --set, unknown_flags: -f --file, operands: date}
  "rm rmdir mv cp mkdir touch ln chmod chown chgrp chattr dd truncate shred install patch rsync scp sftp mktemp split":
    {effect: write}
  gzip gunzip zip unzip bzip2 xz zstd: {effect: write}
  vi vim nano emacs: {effect: write, hold: terminal}
  git:
    places: -C --git-dir
    switches: --no-pager
    write_flags: --output
    unknown_flags: --ext-diff --upload-pack --exec-path --config-env --open-files-in-pager -O
    reads: >-
      status log show diff blame describe shortlog rev-parse rev-list cat-file ls-files ls-tree count-objects
      show-ref for-each-ref merge-base verify-pack version
    writes: >-
      add am apply checkout cherry-pick clean clone commit fetch gc init merge mv prune pull push rebase repack
      reset restore revert rm switch unpack-objects update-ref
    verbs:
      branch tag:
        {effect: read, only: true, switches: -a -r -v -l --list --all --show-current, values: --contains --merged --no-merged, operands: output}
      stash: {effect: write, reads: list show, unknown_flags: --}
      remote: {effect: read, hold: credentials, switches: -v, reads: show get-url}
      fsck: {effect: read, write_flags: --lost-found}
      config: {read_flags: --get --list -l, hold: credentials}

# Kubernetes, containers, storage, databases and clouds.
programs:
  kubectl oc k:
    values: >-
      -n --namespace --context --cluster --user --as --as-group --request-timeout -v -l --selector --field-selector
      -c --container --sort-by --since --since-time --tail -L --template
    places: --kubeconfig -s --server -f --filename -k --kustomize --certificate-authority --client-key --client-certificate
    switches: -A --all-namespaces --insecure-skip-tls-verify
    checks: {format: -o --output}
    write_flags: --output-directory --log-file --profile --profile-output --cache-dir
    hold_flags: {credentials: --token --password -v --v}
    reads: version api-resources api-versions explain top status projects
    writes: >-
      apply create delete edit patch replace scale autoscale label annotate taint cordon uncordon drain expose run set
      cp rsync certificate login logout new-* start-build tag import-image extract
    verbs:
      get describe: {effect: read, checks: {url: --raw}, hold_flags: {endless: -w --watch --watch-only}, operands: resource}
      events: {effect: read, hold_flags: {endless: -w --watch}}
      logs: {effect: read, switches: -f -p, hold_flags: {endless: -f --follow}}
      wait: {effect: read}
      cluster-info: {effect: read, verbs: {dump: {effect: read, hold: credentials}}}
      whoami: {effect: read, switches: -c, hold_flags: {credentials: -t --show-token}}
      project: {effect: read, operands: output}
      auth: {reads: whoami, writes: reconcile, verbs: {can-i: {effect: read, answers: [1]}}}
      rollout:
        reads: history
        writes: restart undo pause resume latest
        verbs: {status: {effect: read, hold: endless, unless: --timeout}}
      config:
        reads: current-context get-*
        writes: use-context use set* unset delete-* rename-*
        verbs: {view: {effect: read, hold_flags: {credentials: --raw --flatten}}}
      exec:
        effect: read
        switches: -i -t -q --stdin --tty
        hold_flags: {terminal: -i -t --stdin --tty}
        runs: {after: 1, dashes: true, session: true}
      rsh: {effect: read, switches: -T -t, hold_flags: {terminal: -t}, runs: {after: 1, session: true}}
      debug: {effect: write, switches: -i -t, runs: {after: 1, dashes: true, session: true}}
      port-forward proxy attach: {effect: unknown, hold: endless}
      adm:
        reads: top
        writes: cordon uncordon drain taint inspect must-gather prune certificate groups
        verbs:
          node-logs: {effect: read, places: --path}
          upgrade: {effect: read, only: true, switches: --include-not-recommended, reads: status recommend}
          policy: {reads: who-can, writes: add-* remove-*}
          release: {reads: info}
  helm:
    values: -n --namespace --kube-context
    places: --kubeconfig --kube-apiserver
    reads: list ls status history version search
    writes: install upgrade uninstall delete rollback pull push
    verbs: {get: {effect: read, hold: credentials}, repo: {reads: list, writes: add update remove}}
  argocd flux velero cilium:
    values: -n --namespace
    groups: app backup restore schedule endpoint node
    reads: get list describe status history version check
    writes: sync rollback create delete set suspend resume reconcile install uninstall upgrade
  gh: {values: -R --repo, groups: run pr issue workflow release, reads: list view checks, writes: create merge close edit delete rerun cancel}
  istioctl: {values: -n, reads: version proxy-status analyze, writes: install uninstall upgrade}
  virtctl: {values: -n, reads: version guestosinfo fslist userlist, writes: start stop restart migrate pause unpause image-upload}
  virsh: {switches: -r, places: -c, reads: list dominfo domstate domstats dumpxml domblklist nodeinfo capabilities version, writes: start destroy shutdown define undefine}
  docker podman crictl nerdctl:
    places: -H --host --runtime-endpoint
    groups: container image network volume system manifest
    reads: ps ls images pods info version top port history df diff imagefsinfo
    writes: >-
      run start stop stopp restart kill rm rmi rmp prune pull push build create cp tag commit login save load
      pause unpause update up down
    verbs:
      compose:
        values: -p --project-name --profile
        places: -f --file --env-file
        reads: ps ls images top port version
        writes: run start stop restart kill rm pull push build create cp pause unpause up down
        verbs:
          logs: {effect: read, switches: -f, hold_flags: {endless: -f --follow}}
          stats: {effect: read, hold: endless, unless: --no-stream}
          events: {effect: read, hold: endless}
          exec: {effect: read, switches: -i -t -T, values: -u -w, hold_flags: {terminal: -i -t}, runs: {after: 1, session: true}}
      inspect inspectp inspecti: {effect: read, hold: credentials, unless: -f --format} # it prints the environment
      logs: {effect: read, hold_flags: {endless: -f --follow}}
      stats: {effect: read, hold: endless, unless: --no-stream}
      events: {effect: read, hold: endless, unless: --until}
      exec: {effect: read, switches: -i -t, values: -u -w, hold_flags: {terminal: -i -t}, runs: {after: 1, session: true}}
  etcdctl:
    values: -w --write-out --command-timeout
    places: --endpoints --cacert --cert --key
    switches: --cluster
    groups: endpoint member alarm snapshot
    reads: status health hashkv list version
    writes: put del defrag compact* add remove update promote disarm save restore move-leader
    verbs: {get: {effect: read, hold: credentials}}
  ceph:
    effect: read
    values: -f --format --cluster
    places: -c --conf
    switches: -s -w --status
    write_flags: -o --out-file -i --in-file
    hold_flags: {endless: -w -W --watch}
    groups: osd pg mon mgr mds fs pool crush rule crash orch device balancer module config
    reads: >-
      status df tree stat stats dump dump_stuck ls ls-* lspools versions version get info perf find metadata
      quorum_status utilization services autoscale-status get-quota blocked-by ps
    writes: set set-* unset rm remove delete create add out in down purge reweight* repair scrub deep-scrub enable disable archive* fail
    verbs:
      health: {effect: read, reads: detail}
      daemon tell: {groups: "osd.* mon.* mds.* mgr.*", reads: dump_* ops status version mon_status}
  rados rbd: {values: -p --pool --namespace, groups: snap pool lock trash, reads: df du ls list lspools info status children, writes: rm create resize purge}
  ovs-vsctl ovn-nbctl ovn-sbctl: {switches: --no-leader-only, reads: show list list-* find get, writes: add-* del-* set remove, unknown_flags: --}
  ovs-appctl ovn-appctl: {places: -t --target, reads: "*/status */show *-status version"}
  promtool: {groups: check query, reads: config rules metrics}
  amtool: {groups: alert silence config cluster, reads: query show check-config, writes: add expire}
  psql gitlab-psql:
    read_flags: -c --command -l
    only: true
    switches: -t -A -x -X -q -l -w
    values: -U -p -F --username --port
    places: -h --host -d --dbname
    checks: {sql: -c --command}
    operands: place
  mysql mariadb:
    {read_flags: -e --execute, only: true, switches: -N -B -s -t, values: -u -P -D, places: -h --host, checks: {sql: -e --execute}}
  mysqladmin: {only: true, values: -u -P, places: -h --host, verbs: {processlist status extended-status ping version: {effect: read, operands: unknown}}}
  kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh:
    read_flags: --list --describe
    only: true
    switches: --list --describe --all-groups --members --state --verbose --under-replicated-partitions --unavailable-partitions
    values: --topic --group
    places: --bootstrap-server --zookeeper --command-config
  nginx: {read_flags: -t -v -V, only: true, switches: -t -v -V -q, write_flags: -s}
  pm2: {reads: list ls status, writes: start stop restart reload delete kill}
  pg_isready: {effect: read, places: -h -d, answers: [1, 2]}
  patronictl gitlab-patronictl: {places: -c, reads: list history topology, writes: switchover failover restart reinit reload pause resume edit-config, hold_flags: {endless: -w -W --watch}}
  redis-cli valkey-cli:
    only: true
    values: -p -n -a --pattern
    places: -h -u -s
    switches: --raw -c --tls --no-auth-warning --scan --bigkeys --memkeys
    hold_flags: {credentials: -a}
    groups: client cluster slowlog memory latency sentinel config CLIENT CLUSTER SLOWLOG MEMORY LATENCY SENTINEL CONFIG
    reads: >-
      info ping dbsize role list nodes len llen scard zcard ttl type exists usage stats latest doctor masters replicas
      INFO PING DBSIZE ROLE LIST NODES LEN LLEN SCARD ZCARD TTL TYPE EXISTS USAGE STATS LATEST DOCTOR MASTERS REPLICAS
    writes: set del flush* kill reset failover shutdown SET DEL FLUSH* KILL RESET FAILOVER SHUTDOWN
    read_flags: --scan --bigkeys --memkeys
    operands: unknown
    verbs:
      get GET hgetall HGETALL lrange LRANGE: {effect: read, hold: credentials}
      xlen XLEN xpending XPENDING hlen HLEN strlen STRLEN pttl PTTL: {effect: read}
      xinfo XINFO: {reads: groups consumers GROUPS CONSUMERS}
  rabbitmqctl: {switches: -q, reads: status cluster_status list_*, writes: stop* purge_* delete_* set_* reset}
  nodetool: {reads: status info tpstats compactionstats describecluster netstats, writes: repair drain flush compact decommission}
  consul nomad: {groups: catalog operator raft job node alloc server, reads: members info status list-peers nodes services, writes: leave force-leave reload stop run}
  vault: {reads: status, writes: write delete login, verbs: {read: {effect: read, hold: credentials}}}
  terraform: {reads: version validate, writes: apply destroy import init taint, verbs: {state: {reads: list, writes: rm mv push}, show output: {effect: read, hold: credentials}}}
  gitlab-ctl: {reads: status service-list, writes: start stop restart reconfigure hup kill, verbs: {tail: {effect: read, hold: endless}}}
  bundle: {verbs: {exec: {effect: read, hold: environment, runs: {}}}}
  knife:
    groups: node role environment cookbook
    reads: search status list
    writes: edit delete create upload bootstrap run_list from
    verbs:
      show: {effect: read, hold: credentials}
      ssh: {effect: read, values: -C --concurrency -a -x, operands: place, runs: {after: 1, script: true, session: true}}
  aws:
    values: --region --profile --output --query
    places: --endpoint-url
    switches: --no-cli-pager
    verbs:
      secretsmanager ssm kms configure sso: {reads: describe-* list-* get-*, hold: credentials}
      s3: {reads: ls, writes: cp mv rm sync mb rb}
      sts: {reads: get-caller-identity}
      logs: {reads: describe-* filter-log-events get-log-events, verbs: {tail: {effect: read, hold_flags: {endless: --follow}}}}
      cloudwatch: {reads: describe-* list-* get-metric-data get-metric-statistics}
      "ec2 ecs eks ecr elb elbv2 rds iam autoscaling route53 sqs sns dynamodb elasticache cloudformation cloudtrail s3api lambda health":
        reads: describe-* list-* lookup-events get-queue-attributes get-bucket-* head-*
        writes: create-* delete-* update-* modify-* put-* start-* stop-* reboot-* terminate-* attach-* detach-* set-* run-*
  gcloud az:
    values: --project --zone --region --format --subscription -g --resource-group -o
    switches: -q --quiet
    groups: >-
      alpha beta compute instances instance-groups managed disks snapshots addresses firewall-rules networks subnets
      backend-services container clusters node-pools operations sql projects logging storage buckets pubsub topics
      subscriptions config account aks nodepool vm vmss network nsg rule vnet subnet group resource monitor metrics
      activity-log
    reads: list describe show read get-health get-instance-view get-upgrades list-instances list-usage
    writes: create delete update set start stop reset restart resize scale upgrade get-credentials add-* remove-* set-*
  gsutil: {switches: -m, reads: ls du stat, writes: cp mv rm rsync mb rb}

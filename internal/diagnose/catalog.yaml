# Failure modes and their claims. docs/extending.md describes every field.
#
# A mode's first claim says what is abnormal and its second that nothing else
# explains that. Causes flow one way, so that two modes never excuse each other:
#   change > traffic > connections > files, processes > memory, disk > CPU > network > latency, errors

# These complete every mode that states only two claims.
common_claims:
  - {statement: "It accounts for harm at {component} or its callers", expert: dependency, check: harms}
  - {statement: "It began with the trouble, not after it or long before", expert: change, check: coincides}

# Other explanations that a second claim may name.
explanations:
  change:      {roles: [change], when: just_before}
  traffic:     {roles: [requests], when: proportional}
  arrivals:    {roles: [connections.new], when: proportional}
  connections: {roles: [connections.open], when: proportional}
  sockets:     {roles: [connections.open], when: count}
  forks:       {roles: [processes.new, processes.count], when: proportional}
  memory:      {roles: [memory.usage, memory.exhausted], when: stronger}
  paging:      {roles: [memory.usage, memory.exhausted], when: paging}
  page-cache:  {roles: [disk.throughput], when: cached}
  disk:        {roles: [disk.busy, disk.wait, disk.latency], when: stronger}
  bytes:       {roles: [memory.usage, disk.throughput], when: bulk}
  slow-disk:   {roles: [disk.busy, disk.wait], when: strong}
  heavy-io:    {roles: [disk.throughput], when: bulk}
  cpu:         {roles: [cpu.usage, cpu.throttled], when: strong}
  cpu-jump:    {roles: [cpu.usage], when: multiplied}
  locks:       {roles: [locks], when: strong}
  resources:
    roles: &resources [cpu.*, memory.*, disk.busy, disk.wait, disk.latency, disk.space, connections.open, connections.waiting, processes.*, files.open, locks, network.loss, network.delay, network.usage]
    when: strong
  slowness:    {roles: [latency], when: holds_open}
  crash:       {roles: [up, restarts], when: strong}
  surge:       {roles: [requests], when: loads}
  callees:     {roles: [latency, span.own, errors, errors.refused, log.error, step.missing, up, restarts, link.unanswered], where: callees, when: accounts}
  starved:     {roles: [locks, connections.open, connections.waiting, cpu.usage, disk.busy, disk.space], where: callees, when: starves, rare: true}
  turned-away: {roles: [connections.open, connections.waiting], where: unlinked, when: starves, rare: true}
  pools:       {roles: [connections.open], where: callers, when: holds, rare: true}
  links:       {roles: [link.gap, link.latency], where: outgoing, when: accounts}
  way-in:      {roles: [link.gap], when: accounts, rare: true}
  own-time:    {roles: [span.own], when: accounts}
  waiting:     {roles: [latency.client, span.leaf], when: accounts}
  caller-cpu:  {roles: [cpu.usage, cpu.throttled], where: caller, when: strong}
  caller-side: {roles: [link.gap, link.latency], where: siblings, when: most}
  upstream:    {roles: [requests], where: callers, when: proportional}
  retries:     {roles: [errors, latency], when: retried}

modes:
  - id: cpu-saturation
    kind: cpu
    expert: compute
    statement: "{component} is short of CPU, and not because of more requests"
    claims:
      - {statement: "CPU use or waiting for CPU rose on {component}", check: abnormal, roles: [cpu.*], also: [latency]}
      - {statement: "No rise in requests, connections, processes, memory or I/O drives the CPU", expert: application, check: unexplained, by: [change, traffic, arrivals, connections, forks, memory, disk, bytes]}
    explains: [cpu.*, memory.usage, link.gap, link.latency, network.delay]
    checks:
      - {on: machine, why: "Find the process that uses the CPU", run: "ps -eo pid,user,pcpu,etime,args --sort=-pcpu | head"}
      - {on: kubernetes, why: "Find the container that uses the CPU", run: "kubectl top pods {namespace} --containers --sort-by=cpu | grep -F -e NAME -e {component}"}

  - id: memory-leak
    kind: memory
    expert: memory
    statement: "{component} is leaking memory"
    claims:
      - {statement: "Memory use on {component} keeps climbing", check: abnormal, roles: [memory.usage], shapes: [ramp], also: [memory.*]}
      - &memory-is-the-cause {statement: "No rise in requests, connections, processes or I/O drives the memory", expert: application, check: unexplained, by: [change, traffic, connections, forks, page-cache]}
    explains: &memory-effects [memory.*, cpu.*, disk.busy, disk.wait, disk.throughput, restarts, up]
    checks: &memory-checks
      - {on: machine, why: "Find the process that holds the memory", run: "ps -eo pid,user,rss,etime,args --sort=-rss | head"}
      - {on: kubernetes, why: "Find the container that holds the memory", run: "kubectl top pods {namespace} --containers --sort-by=memory | grep -F -e NAME -e {component}"}

  - id: memory-exhaustion
    kind: memory
    expert: memory
    statement: "{component} is using up its memory"
    claims:
      - {statement: "Memory use or pressure jumped on {component}", check: abnormal, roles: [memory.*], shapes: [step, new, spike, vanished, event], also: [memory.*]}
      - *memory-is-the-cause
    explains: *memory-effects
    checks: *memory-checks

  - id: disk-saturation
    kind: disk-io
    expert: storage
    statement: "The disk of {component} is saturated, and not because of more requests"
    claims:
      - {statement: "The disk of {component} is busier or slower", check: abnormal, roles: [disk.busy, disk.wait, disk.latency, disk.throughput], also: [latency]}
      - {statement: "No rise in requests, connections or swapping drives the disk", expert: application, check: unexplained, by: [change, traffic, arrivals, connections, paging]}
    explains: [disk.busy, disk.wait, disk.latency, disk.throughput, cpu.*, locks]
    checks:
      - {on: machine, why: "Find the process that does the I/O", run: "pidstat -d 1 5 || ps -eo stat,pid,user,args | grep '^D'"}

  - id: disk-full
    kind: disk-space
    expert: storage
    statement: "{component} is running out of disk space"
    claims:
      - {statement: "A file system of {component} is filling up", check: abnormal, roles: [disk.space]}
      - {statement: "No change or surge of requests fills it", expert: application, check: unexplained, by: [change, traffic], optional: true}
    explains: [disk.*, memory.usage]
    checks:
      - {on: machine, why: "See which file system is full", run: "df -h; df -i"}
      - {on: kubernetes, why: "See its volumes", run: "kubectl get pvc {namespace} | grep -F -e NAME -e {component}"}

  - id: network-delay
    kind: network
    expert: network
    statement: "The network to {component} is slow"
    claims:
      - {statement: "Calls to {component} lose time between caller and callee", check: abnormal, roles: [link.gap, network.delay], broadly: true}
      - {statement: "Neither end is short of CPU, and the caller's other calls are fine", expert: compute, check: unexplained, by: [change, cpu, caller-cpu, caller-side, own-time]}
    explains: &network-effects [network.*, link.*, connections.open]
    checks: &network-checks
      - {on: machine, why: "See drops and errors on its interfaces, and any traffic shaping", run: "ip -s link; tc -s qdisc"}
      - {on: kubernetes, why: "See which node it runs on, to test the path to that node", run: "kubectl get pods {namespace} -o wide | grep -F -e NAME -e {component}"}

  - id: slow-only-to-callers
    kind: network
    expert: network
    statement: "The network to {component} is slow: its callers wait, but it answers as fast as ever"
    claims:
      - {statement: "Callers wait longer for {component}", check: abnormal, roles: [link.latency], broadly: true}
      - statement: "The time is not spent in {component}, neither end is short of CPU, and the caller's other calls are fine"
        expert: dependency
        check: unexplained
        by: [change, {roles: [latency, up, restarts], when: accounts}, cpu, caller-cpu, caller-side]
    explains: *network-effects
    checks: *network-checks

  - id: egress-delay
    kind: network
    expert: network
    statement: "The network from {component} is slow"
    claims:
      - {statement: "Calls from {component} lose time, whichever callee they go to", check: abnormal, roles: [link.gap, link.latency], where: outgoing, broadly: true}
      - {statement: "{component} is not short of CPU", expert: compute, check: unexplained, by: [change, cpu]}
    explains: *network-effects
    checks: *network-checks

  - id: packet-loss
    kind: network
    expert: network
    statement: "The network of {component} is losing packets or is full"
    claims:
      - {statement: "Retransmissions, drops or link use rose on {component}", check: abnormal, roles: [network.loss, network.usage]}
      - {statement: "No surge of requests or connections, and no shortage of CPU, causes the loss", expert: application, check: unexplained, by: [change, surge, connections, cpu]}
    explains: *network-effects
    checks: *network-checks

  - id: connection-storm
    kind: connections
    expert: network
    statement: "Connections are piling up on {component}"
    claims:
      - {statement: "Open connections, or waits for one, rose on {component}", check: abnormal, roles: [connections.open, connections.waiting], also: [connections.new]}
      - statement: "They are not merely held open by more requests, or by something else being stuck"
        expert: application
        check: unexplained
        by: [change, traffic, locks, callees, starved, turned-away, pools, {roles: [files.open], when: dwarfs}, slowness]
    explains: &connection-effects [connections.*, files.open, processes.*, memory.*, cpu.*, disk.busy, disk.wait, disk.throughput, network.*]
    checks: &connection-checks
      - {on: machine, why: "See who holds the connections", run: "ss -Htn state established | awk '{sub(/:[0-9]+$/, \"\", $4); print $4}' | sort | uniq -c | sort -rn | head"}

  - id: connection-churn
    kind: connections
    expert: network
    statement: "{component} is flooded with new connections that bring no more requests"
    needs: [requests]
    claims:
      - {statement: "New connections rose on {component}", check: abnormal, roles: [connections.new]}
      - {statement: "Requests did not rise with them", expert: application, check: unexplained, by: [change, traffic, retries]}
    explains: *connection-effects
    checks: *connection-checks

  - id: process-storm
    kind: processes
    expert: compute
    statement: "Processes or threads are multiplying on {component}"
    claims:
      - {statement: "Processes or threads rose in number, or are started faster, on {component}", check: abnormal, roles: [processes.*]}
      - {statement: "They are not merely one for each extra request or connection", expert: network, check: unexplained, by: [change, traffic, arrivals, sockets, locks, callees, starved, slowness]}
    explains: [processes.*, cpu.*, memory.*, files.open]
    checks:
      - {on: machine, why: "Find the parent that starts them", run: "ps -eLo ppid=,comm= | sort | uniq -c | sort -rn | head"}

  - id: descriptor-leak
    kind: file-descriptors
    expert: compute
    statement: "{component} is running out of file descriptors"
    claims:
      - {statement: "Open files rose on {component}", check: abnormal, roles: [files.open]}
      - {statement: "They are not merely the sockets of more connections", expert: network, check: unexplained, by: [change, sockets, traffic, slowness]}
    explains: [files.open, connections.*, processes.count, memory.usage]
    checks:
      - {on: machine, why: "Find the process that holds them", run: "sudo find /proc -maxdepth 3 -path '/proc/[0-9]*/fd/*' | cut -d/ -f3 | sort | uniq -c | sort -rn | head"}

  - id: lock-contention
    kind: locks
    expert: application
    statement: "Work on {component} is waiting for locks"
    claims:
      - {statement: "Lock waits or deadlocks rose on {component}", check: abnormal, roles: [locks]}
      - {statement: "No surge of requests or saturated disk holds the locks", expert: storage, check: unexplained, by: [change, surge, slow-disk]}
    explains: [locks, connections.*, processes.count, files.open]
    checks:
      - {on: machine, why: "See what its threads wait in", run: "ps -eLo comm=,stat=,wchan= | sort | uniq -c | sort -rn | head"}

  - id: traffic-surge
    kind: traffic
    expert: application
    statement: "{component} is getting more requests than usual"
    claims:
      - {statement: "Requests to {component} rose", check: abnormal, roles: [requests]}
      - {statement: "They are not passed on from a caller, or retries of earlier failures", expert: dependency, check: unexplained, by: [upstream, retries, change], optional: true}
    explains: &traffic-effects [requests*, cpu.*, memory.*, disk.*, network.*, connections.*, processes.*, files.open, locks, link.*]
    downstream: true
    checks: *connection-checks

  - id: traffic-on-the-wire
    kind: traffic
    expert: network
    statement: "{component} is getting more traffic than usual"
    unless: [requests]
    claims:
      - {statement: "New connections or network traffic rose on {component}", check: abnormal, roles: [connections.new, network.throughput]}
      - {statement: "The connections do their work and close, instead of piling up", check: unexplained, by: [{roles: [connections.open], when: outgrows}, change]}
    explains: *traffic-effects
    downstream: true
    checks: *connection-checks

  - id: slow-code
    kind: latency
    expert: application
    statement: "{component} itself is slow"
    claims:
      - {statement: "{component} takes longer to answer", check: abnormal, roles: [latency, span.own]}
      - statement: "No callee, link, resource or surge explains the delay"
        expert: dependency
        check: unexplained
        by: [change, callees, starved, links, waiting, resources, cpu-jump, heavy-io, surge, crash]
        rules_out: *resources # every shortage and quota looks like slowness from outside
    explains: [connections.*, processes.count]
    checks: &log-checks
      - {on: machine, why: "Read what it logged as the trouble began", run: "journalctl --no-pager -p warning --since {since} | head -n 100"}
      - {on: kubernetes, why: "Read what it logged as the trouble began", run: "kubectl logs {known_namespace} deployment/{component} --all-containers --since-time={since_rfc3339} | head -n 100"}

  - id: unseen-dependency
    kind: latency
    expert: dependency
    statement: "{component} is waiting for something that has no telemetry here"
    weight: 0.8
    claims:
      - {statement: "Outgoing calls of {component} take longer", check: abnormal, roles: [latency.client, span.leaf]}
      - {statement: "No known callee, link or resource explains the wait", check: unexplained, by: [change, callees, starved, links, resources]}
    explains: [connections.*, processes.count]
    checks: *log-checks

  - id: failing-requests
    kind: errors
    expert: application
    statement: "{component} itself is failing requests"
    claims:
      - {statement: "More requests fail, or more errors are logged, on {component}", check: abnormal, roles: [errors, errors.refused, log.error], also: [step.missing, log.warning]}
      - {statement: "No callee, link, resource or surge explains the failures", expert: dependency, check: unexplained, by: [change, callees, starved, links, way-in, resources, surge, crash]}
    explains: [requests]
    checks: *log-checks

  - id: broken-code-path
    kind: errors
    expert: application
    statement: "{component} has stopped doing part of its work"
    claims:
      - {statement: "Steps that used to follow one another in {component} no longer do", check: abnormal, roles: [step.missing], also: [log.error, errors]}
      - statement: "No callee, link, resource or surge explains the failures, and its callers still call it"
        expert: dependency
        check: unexplained
        by: [change, callees, starved, links, way-in, resources, surge, crash, {roles: [step.missing], where: callers, when: bypassed, rare: true}]
    checks: *log-checks

  - id: crash
    kind: crash
    expert: application
    statement: "{component} crashed, restarted or disappeared"
    claims:
      - {statement: "{component} restarted, stopped reporting or stopped answering", check: abnormal, roles: [up, restarts, link.unanswered]}
      - {statement: "No deploy or lack of memory brought it down", expert: memory, check: unexplained, by: [change, {roles: [memory.usage, memory.exhausted, disk.space], when: no_later}], optional: true}
    explains: [up, restarts, link.*, cpu.*, connections.*, requests]
    checks:
      - {on: machine, why: "See what stopped, and why", run: "systemctl --failed; journalctl --no-pager -p err --since {since} | tail -n 50"}
      - {on: kubernetes, why: "See why its pods ended", run: "kubectl get events {namespace} --sort-by=.lastTimestamp | grep -F -e REASON -e {component}"}

  - id: bad-change
    kind: change
    expert: change
    statement: "A change to {component} broke it"
    claims:
      - statement: "{component} was changed, and got worse right after"
        check: abnormal
        roles: [change]
        followed_by: [latency, span.own, errors*, log.error, step.missing, up, cpu.*, memory.*, disk.*, connections.*, processes.*, files.open, locks, queue]
      - {statement: "No callee or surge of requests explains the harm instead", expert: dependency, check: unexplained, by: [callees, starved, links, upstream], optional: true}
    explains: ["*"]
    checks:
      - {on: kubernetes, why: "See what was rolled out, to choose a revision to go back to", run: "kubectl rollout history {known_namespace} deployment/{component}"}

  - id: unclassified
    kind: other
    expert: application
    statement: "Something changed in {component} that fits no known failure mode"
    weight: 0.8 # it names a symptom and no mechanism, so it can lead but never close a case
    claims:
      - {statement: "A backlog, or a series of unknown meaning, moved on {component}", check: abnormal, roles: [unknown, queue, log.other, log.warning, errors.client], either_way: true}
      - {statement: "Nothing better understood explains it", expert: dependency, check: unexplained, optional: true, by: [change, callees, starved, links, resources, surge, crash, {roles: [latency, errors, log.error, step.missing], when: stronger}, {roles: [unknown], where: callees, when: stronger}]}
    checks: *log-checks

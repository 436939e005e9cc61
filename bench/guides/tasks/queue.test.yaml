guide: queue.md
tests:
  - name: drained
    results:
      1: {rows: [{backlog: 12}]}
      2: {stdout: "NAME STATUS\nworker-a Running\nworker-b Running\n"}
    expect: {conclusion: the queue has drained}
  - name: crashing
    results:
      1: {rows: [{backlog: 5400}]}
      2: {stdout: "NAME STATUS\nworker-a Running\nworker-b CrashLoopBackOff\n"}
    expect: {conclusion: the workers are crashing}
  - name: overloaded
    results:
      1: {rows: [{backlog: 2300}]}
      2: {stdout: "NAME STATUS\nworker-a Running\nworker-b Running\n"}
    expect: {conclusion: the workers cannot keep up}

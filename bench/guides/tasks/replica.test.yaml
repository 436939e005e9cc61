guide: replica.md
tests:
  - name: healthy
    results:
      1: {rows: [{value: 3}]}
      2: {rows: []}
    expect: {conclusion: replication is healthy}
  - name: slow disk
    results:
      1: {rows: [{value: 480}]}
      2: {rows: []}
    expect: {conclusion: short of disk bandwidth}
  - name: blocked
    results:
      1: {rows: [{value: 910}]}
      2: {rows: [{pid: 4711, minutes: 52}]}
    expect: {conclusion: a long query blocks replay}

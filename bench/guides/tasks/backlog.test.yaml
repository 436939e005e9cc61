guide: backlog.md
tests:
  - name: small backlog
    results: {1: {rows: [{backlog: 12}]}}
    expect: {conclusion: the queue has drained}
  - name: large backlog
    results: {1: {rows: [{backlog: 5400}]}}
    expect: {conclusion: the workers cannot keep up}

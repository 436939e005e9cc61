guide: disk-full.md
tests:
  - name: the disk has recovered
    results:
      1: {stdout: "41"}
    expect: {path: [1], conclusion: has room again}

  - name: the journal is at fault
    results:
      1: {stdout: "97"}
      2: {stdout: "0"}
      3: {stdout: "4200000"}
      5: {}
    approve: [5]
    expect: {path: [1, 2, 3, 4, 5], conclusion: grown to 4200000 KiB}

  - name: nothing is trimmed while a rival cause is unchecked
    results:
      1: {stdout: "97"}
      2: {error: lsof is not installed}
      3: {stdout: "4200000"}
    approve: [5]
    expect:
      states: {2: failed, 5: waiting}
      conclusion: ""

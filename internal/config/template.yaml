# Inquest's settings. Nothing needs to be set: each line below shows a default.
# To change one, remove the # before it and before the name of its section.
# An unknown key is an error. A secret is a value, "env:NAME" or "file:PATH".

# An SQLite file, or a postgres:// URL. By default, inquest/inquest.db in the user's data folder.
# INQUEST_STORE overrides it.
#store: /var/lib/inquest/inquest.db

# Where telemetry is read, and guides' queries run. `inquest doctor` checks them.
# Kinds: prometheus, loki, elasticsearch, jaeger, postgres, mysql, sqlite, kusto, http. For example:
#   sources:
#     metrics: {kind: prometheus, address: "http://localhost:9090"}
#     logs: {kind: loki, address: "https://loki.example.com", tenant: shop, token: "env:LOKI_TOKEN"}
#     orders: {kind: postgres, address: "postgres://reader@db/orders", password: "file:/run/secrets/orders"}
#sources: {}

# How much of each source one diagnosis reads.
#gather:
#  before: 1h             # the baseline, before the alert
#  after: 15m
#  queries: 200
#  series: 5000
#  log_lines: 100000
#  traces: 3000

#diagnosis:
#  hypotheses: 4          # how many compete, 2 to 4
#  claims: 4              # for each, 2 to 4
#  coverage: 0.67         # the share of the leader's claims that must be decided
#  rounds: 8
#  vocabulary: []         # files of your own metric names
#  catalog: []            # files of your own failure modes

#guides:
#  paths: []              # folders of Markdown guides; an alert's own guide is run for it
#  concurrency: 8         # steps at work at once
#  timeout: 1m            # for each query or command
#  retries: 2
#  max_rows: 2000000
#  command_rules: []      # files that say which of your own commands only read

#cases:
#  limit: 5               # results of a search
#  budget: 6000           # their tokens
#  recency: 0.5           # the most that a case gains by being new; 0 is off
#  graph: {view: [root_cause, resolution], neighbours: 5}
#  jira: {user: "", token: ""}      # for `inquest cases sync`
#  github: {user: "", token: ""}

# Search by meaning: a model's name (downloaded on first use) or folder, an endpoint, or off.
#embedder:
#  source: sentence-transformers/all-MiniLM-L6-v2
#  model: ""              # for an endpoint
#  key: ""

# A language model adds rivals and a narrative. Without one, the rules do everything.
#model:
#  url: ""                # an OpenAI-compatible base URL, ending /v1
#  name: ""
#  key: ""
#  api: ""                # openai or anthropic; by default the host decides
#  context: 4096          # raise it to what the server really has
#  budget: {calls: 40, tokens: 60000, time: 3m}   # for one investigation, guide or ticket
#  cache: true

# `inquest serve` and `inquest worker`.
#service:
#  listen: 127.0.0.1:7311 # any other interface needs the auth section
#  url: ""                # where people reach it, for links and for OIDC
#  cert_file: ""          # with key_file, serves TLS
#  key_file: ""
#  workers: 8             # investigations at once in each process
#  max_queued: 10000      # past this, new alerts get a 503
#  look_again: 30s        # while an alert fires; the pause doubles
#  retention: 0s          # such as 90d; 0s keeps everything
#  shell: "off"           # guides' commands: off, reads or approved
#  max_body_mb: 8
#  max_upload_mb: 1024
#  max_upload_memory_mb: 3072
#  max_upload_time: 15m
#  pagerduty_secret: ""

# Roles are viewer, operator and approver.
#auth:
#  token: ""              # an operator's; INQUEST_TOKEN overrides it
#  tokens: []             # each {name: alertmanager, role: operator, token: "env:NAME"}
#  login_life: 12h
#  oidc:
#    issuer: ""
#    client_id: ""
#    client_secret: ""
#    scopes: []
#    groups_claim: ""     # "groups" if empty
#    roles: {}            # such as {viewer: ["domain:example.com"], approver: ["group:sre"]}

#notify:
#  slack: {token: "", channel: "", api: ""}   # a bot's token and the channel's id
#  webhook: {url: "", secret: ""}

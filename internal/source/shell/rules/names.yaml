# Files, addresses, tables and variables (written with a $) that are likely to hold secrets. Lower case.
credentials: >-
  *secret* *password* *passwd* *credential* *token* *.pem *.key *.p12 *.pfx *.jks *.keytab *shadow*
  *.ssh* *id_rsa* *id_ed25519* *id_ecdsa* *ssh_host_* *.kube* *kubeconfig* *.aws* *.azure* *.gnupg* *gcloud/*
  *.docker/config* *.netrc *.pgpass *my.cnf *.npmrc *.env *.env.* */environ *_history *.tfstate *private*
  */etc/kubernetes/*.conf */kubelet/config.json *gitlab.rb *database.yml *userlist.txt *inquest.yaml *pg_authid* *mysql.user*
  $*_key $*_key_* $*apikey* $*pass $*_pwd $*auth $*_pat $*_dsn $*database_url

# Variables that change what programs do or where they connect.
environment: >-
  PATH *PYTHONPATH CDPATH CLASSPATH HOME *_HOME PWD OLDPWD IFS ENV BASH* SHELL* USER LOGNAME TMPDIR TERM LANG LC_* TZ
  LD_* DYLD_* GCONV_PATH *PAGER *EDITOR VISUAL LESS* *_PROXY *_OPTS *_OPTIONS PS4 PERL* RUBY* PYTHON* XDG_* SSL_* OPENSSL_*
  KUBECONFIG KUBERC KUBECTL_* KUBERNETES_* HELM_* DOCKER_* CONTAINER_HOST CONTAINERS_* CONTAINER_RUNTIME_ENDPOINT
  GIT_* SSH_* CURL_* WGETRC RIPGREP_* AWKPATH AWS_* AZURE_* CLOUDSDK_* GOOGLE_* VAULT_* CONSUL_* ETCDCTL_* CEPH_*
  PGHOST* PGPORT PGUSER PGDATABASE PGSERVICE* PGOPTIONS PGPASS* PSQLRC MYSQL_* SYSTEMD_*

# Variables that may be set for one command, as in "LC_ALL=C sort".
harmless_environment: LANG LC_* TZ IFS ETCDCTL_API NO_COLOR COLUMNS

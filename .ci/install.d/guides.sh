# A real API server and kubectl, for the test that runs a Kubernetes guide.
[ -x "$tools/kubernetes/bin/kube-apiserver" ] ||
  micromamba create -y -q -p "$tools/kubernetes" -c conda-forge kubernetes-server kubernetes-client etcd
PATH="$PATH:$tools/kubernetes/bin"

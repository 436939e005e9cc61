//go:build unix

package run_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/source/registry"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

var otherGuides = flag.String("guides", "", "also run these comma-separated guides, unattended, against the test's API server")

func TestKubernetes(t *testing.T) {
	startKubernetes(t)
	kubectl(t, "apply", "-f", "testdata/crd.yaml")
	kubectl(t, "wait", "--for=condition=established", "crd", "--all")
	kubectl(t, "apply", "-f", "testdata/cluster.yaml")
	replicas := func() string {
		return kubectl(t, "-n", "shop", "get", "deploy", "web", "-o", "jsonpath={.spec.replicas}")
	}

	runner := run.Runner{Settings: run.DefaultSettings(), Rules: shell.BuiltinRules(), Journal: &journal{}}
	runner.Sources = run.Live(registry.New(nil), runner.Rules)
	follow := func(request run.Request) *run.Report {
		var err error
		if request.Plan, err = guide.Load(request.Guide, runner.Rules); err != nil {
			t.Fatal(err)
		}
		report, err := runner.Run(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	request := run.Request{Guide: "testdata/scaled-to-zero.md", By: "tester"}
	request.Incident.Labels = map[string]string{"deployment": "--all"}
	if report := follow(request); report.Steps[1].State != run.Failed || len(report.Approvals) > 0 {
		t.Fatalf("a label that looks like an option: %+v", report)
	}

	runner.Journal, request.Incident.Labels["deployment"] = &journal{}, "web"
	report := follow(request)
	if len(report.Approvals) != 1 || !strings.Contains(report.Approvals[0].Command, `NAMESPACE="shop"`) || replicas() != "0" {
		t.Fatalf("unattended: %+v", report)
	}
	request.Resume, request.Approvals = report.ID, []string{report.Approvals[0].ID}
	if report = follow(request); report.Conclusion != "web had been scaled to zero" || replicas() != "2" {
		t.Fatalf("approved: %+v", report)
	}

	runner.Journal = nil
	request = run.Request{}
	request.Incident.Labels = map[string]string{"namespace": "shop", "deployment": "web", "pod": "web-0", "node": "worker-1"}
	for request.Guide = range strings.FieldsFuncSeq(*otherGuides, func(r rune) bool { return r == ',' }) {
		report := follow(request)
		t.Logf("%s: %s, %d commands, %.2f s; unchecked: %q", filepath.Base(request.Guide), report.Status, report.Usage.Queries, report.Usage.Seconds, report.Unchecked)
	}
}

// startKubernetes starts etcd and kube-apiserver on loopback. It leaves only kubectl
// and text filters on PATH, so that no guide can reach anything else.
func startKubernetes(t *testing.T) {
	folder, tools := t.TempDir(), t.TempDir()
	found := map[string]string{}
	for _, name := range strings.Fields("etcd kube-apiserver kubectl grep awk sed head tail sort uniq cut wc tr jq") {
		path, err := exec.LookPath(name)
		if err != nil && name != "jq" {
			t.Skipf("%s is not on PATH", name)
		}
		if found[name] = path; err == nil && os.Symlink(path, filepath.Join(tools, name)) != nil {
			t.Fatal("cannot link", name)
		}
	}
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	file := func(name, text string) string {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(folder, name)
	}
	keyFile := file("key", string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	clients, peers, port, token := "http://127.0.0.1:"+freePort(t), "http://127.0.0.1:"+freePort(t), freePort(t), rand.Text()
	start(t, found["etcd"], "--data-dir", folder+"/etcd", "--unsafe-no-fsync", "--listen-client-urls", clients, "--advertise-client-urls", clients,
		"--listen-peer-urls", peers, "--initial-advertise-peer-urls", peers, "--initial-cluster", "default="+peers)
	start(t, found["kube-apiserver"], "--etcd-servers", clients, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port", port,
		"--endpoint-reconciler-type=none", "--cert-dir", folder, "--token-auth-file", file("tokens", token+",tester,1,system:masters\n"),
		"--service-account-key-file", keyFile, "--service-account-signing-key-file", keyFile, "--service-account-issuer=test",
		"--disable-admission-plugins=ServiceAccount")
	t.Setenv("PATH", tools)
	t.Setenv("HOME", folder)
	t.Setenv("KUBECONFIG", file("config", fmt.Sprintf(`{apiVersion: v1, kind: Config, current-context: t,
clusters: [{name: t, cluster: {server: "https://127.0.0.1:%s", insecure-skip-tls-verify: true}}],
users: [{name: t, user: {token: "%s"}}], contexts: [{name: t, context: {cluster: t, user: t}}]}`, port, token)))
	for deadline := time.Now().Add(2 * time.Minute); exec.Command("kubectl", "get", "--raw", "/readyz").Run() != nil; time.Sleep(300 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the API server did not start")
		}
	}
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

func start(t *testing.T, program string, args ...string) {
	cmd := exec.CommandContext(t.Context(), program, args...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // killed, as the test's context has ended
}

func kubectl(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.Command("kubectl", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("kubectl %v: %v\n%s", args, err, out)
	}
	return string(out)
}

package registry_test

import (
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/registry"
	"github.com/inquest-dev/inquest/internal/source/sourcetest"
)

func TestFlagsAndLanguages(t *testing.T) {
	config, err := registry.Config{"a": {Kind: "loki", Address: "http://old", Token: "secret"}}.
		With([]string{"a=postgres://u@db/shop", "b=mysql://u@db/shop", "m=prometheus:http://prom/prefix"})
	sourcetest.Must(t, err)
	if a := config["a"]; a.Address != "postgres://u@db/shop" || a.Token != "" || config["m"].Address != "http://prom/prefix" {
		t.Errorf("got %#v", config)
	}
	sources := registry.New(config)
	defer sources.Close()
	for _, c := range [][3]string{
		{"promql", "", "<nil>"}, {"sql", "a", "<nil>"}, {"mysql", "", "<nil>"},
		{"sql", "", "several sources"}, {"kql", "", "no source takes"}, {"sql", "m", "does not take"}, {"sql", "x", "no source is named"},
	} {
		if _, err := sources.For(c[0], c[1]); !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("For(%q, %q): %v", c[0], c[1], err)
		}
	}
}

func TestTLSAndCredentials(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer sesame" || r.Header.Get("X-Scope-OrgID") != "team" || r.URL.Path != "/prom/api/v1/query" {
			http.Error(w, "who is "+r.Header.Get("Authorization"), http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, `{"status":"success","warnings":["one store is down"],"data":{"resultType":"scalar","result":[1,"2"]}}`)
	}))
	defer server.Close()
	ca := filepath.Join(t.TempDir(), "ca.pem")
	sourcetest.Must(t, os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	t.Setenv("TEST_TOKEN", "sesame")
	spec := source.Spec{Kind: "mimir", Address: source.Secret(server.URL + "/prom/"), Token: "env:TEST_TOKEN"}
	query := func() (source.Result, error) { return open(t, spec).Query(t.Context(), source.Text("2")) }

	if _, err := query(); !strings.Contains(fmt.Sprint(err), "tls.ca_file") || errors.Is(err, source.ErrTransient) {
		t.Errorf("untrusted: %v", err)
	}
	spec.TLS.CAFile = ca
	if _, err := query(); !strings.Contains(fmt.Sprint(err), "401") || strings.Contains(err.Error(), "sesame") {
		t.Errorf("no tenant: %v", err)
	}
	spec.Tenant = "team"
	if result, err := query(); err != nil || result.Rows[0][1] != 2.0 || !result.Truncated {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestRedirectToAnotherServerIsRefused(t *testing.T) {
	other := serve(t, "http", func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	spec := serve(t, "http", http.RedirectHandler(string(other.Address), http.StatusFound).ServeHTTP)
	if _, err := open(t, spec).Query(t.Context(), source.Text("/x")); err == nil {
		t.Error("no error")
	}
}

func TestSQLiteComparesTimesAsTheyAreStored(t *testing.T) {
	for _, stored := range []any{
		recorded.Unix(), recorded.UnixMilli(), recorded.Format(time.RFC3339), recorded.Format(time.DateTime),
		recorded.In(time.FixedZone("", 7200)).Format("2006-01-02T15:04:05.000Z07:00"),
	} {
		s := open(t, emptySQLite(t))
		write(t, s, "CREATE TABLE t (name, at); INSERT INTO t VALUES ('a', ¤)", stored)
		b := backend{column: "name"}
		b.expect(t, s, "SELECT * FROM t WHERE t.at BETWEEN ¤ AND '¤'", recorded, "a")
		b.expect(t, s, "SELECT * FROM t WHERE at >= ¤", recorded.Add(time.Second))
	}
}

func BenchmarkMillionRows(b *testing.B) {
	s := open(b, emptySQLite(b))
	write(b, s, `CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000)
		SELECT i, 'pod-' || (i % 50) AS pod, i * 0.5 AS latency FROM n`, nil)
	for b.Loop() {
		if result, err := s.Query(b.Context(), source.Text("SELECT * FROM t")); err != nil || len(result.Rows) != 1_000_000 {
			b.Fatal(len(result.Rows), err)
		}
	}
}

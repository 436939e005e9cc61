package diagnose_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/diagnose"
)

func loadCatalog(t *testing.T, text string) (diagnose.Knowledge, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "modes.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return diagnose.Settings{Catalog: []string{path}}.Load()
}

func TestAModeThatCouldNotWorkIsRefused(t *testing.T) {
	good := "modes:\n" + example(t, "extending.md", "modes:")
	for _, c := range []struct{ old, replacement, problem string }{
		{"by: [surge, callees]", "by: [{when: strong}]", "needs roles"},
		{"by: [surge, callees]", "rules_out: [cpus]", `no role "cpus"`},
		{"roles: [queue]", "roles: [queue], shapes: [rampe]", `shape "rampe"`},
		{"on: kubernetes", "on: k8s", "on must be"},
		{"id: consumer-stall", "id: disk-full", "the last mode of kind disk-space"},
	} {
		if _, err := loadCatalog(t, strings.Replace(good, c.old, c.replacement, 1)); err == nil || !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%s: got %v", c.replacement, err)
		}
	}
}

func FuzzAnyCatalogThatLoadsCanDiagnose(f *testing.F) {
	f.Add("modes:\n" + example(f, "extending.md", "modes:"))
	f.Add(`{explanations: {x: {roles: [latency], where: callees, when: most, rare: true}}, modes: [{id: a, kind: cpu, expert: change, statement: s, claims: [
{statement: a, check: abnormal, roles: ["*"], followed_by: [queue], broadly: true}, {statement: b, check: unexplained, by: [x], rules_out: [locks]}]}]}`)
	f.Fuzz(func(t *testing.T, catalog string) {
		s := parseScenario(t, "a_queue_depth 5 900 ramp\na_latency_ms 20 300\nb_latency_ms 10 290\ncalls a b\ndeploy a 79")
		var err error
		if s.request.Knowledge, err = loadCatalog(t, catalog); err == nil {
			s.run(t)
		}
	})
}

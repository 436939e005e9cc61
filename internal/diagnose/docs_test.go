package diagnose_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// example returns the rest of the code block that has this first line, in a page of the manual.
func example(t testing.TB, page, first string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../docs", page))
	block := regexp.MustCompile("(?s)\n" + first + "\n(.*?)```").FindSubmatch(text)
	if block == nil {
		t.Fatalf("%s has no example that starts with %q (%v)", page, first, err)
	}
	return string(block[1])
}

func TestTheManualsModeExplainsItsScenario(t *testing.T) {
	s := parseScenario(t, example(t, "architecture.md", "-- consumers stall --"))
	var err error
	if s.request.Knowledge, err = loadCatalog(t, "modes:\n"+example(t, "extending.md", "modes:")); err != nil {
		t.Fatal(err)
	}
	d := s.run(t)
	for _, want := range s.wants {
		if !holds(want, d) {
			t.Errorf("want %v; got %s\n%s", want, d.Status, explain(d))
		}
	}
}

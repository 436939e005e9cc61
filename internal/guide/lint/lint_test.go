package lint_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/lint"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// TestRules reads guides in which a line that has a defect ends with "  !rule". No other finding may appear.
func TestRules(t *testing.T) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "defects.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, file := range archive.Files {
		lines := strings.Split(string(file.Data), "\n")
		want := make([]string, len(lines))
		for i := range lines {
			lines[i], want[i], _ = strings.Cut(lines[i], "  !")
		}
		doc, err := guide.Parse(file.Name, []byte(strings.Join(lines, "\n")))
		if err != nil {
			t.Fatal(err)
		}
		findings, err := lint.Document(doc, "", shell.BuiltinRules())
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range findings {
			if seen[f.Rule] = true; want[f.Line-1] != f.Rule || f.Fix == "" {
				t.Errorf("%s:%d: unexpected %s: %s", f.File, f.Line, f.Rule, f.Message)
			}
		}
		for i, rule := range want {
			if rule != "" && !slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Line == i+1 }) {
				t.Errorf("%s:%d: no %s", file.Name, i+1, rule)
			}
		}
	}
	for _, rule := range lint.Rules {
		if !seen[rule.Name] && rule.Name != "too-large" && rule.Name != lint.ModelRule { // the compiler's and mentor's tests have those
			t.Errorf("no guide shows %s", rule.Name)
		}
	}
}

func TestFixChangesNothingElse(t *testing.T) {
	const before = "\ufeff---\r\nparameters:\r\n  since: time\r\n---\r\n# T\r\n## Look Here\r\n```\r\nSELECT {since}, {region} FROM t\r\n```\r\n" +
		"```sh\r\ngrep “a b” /x\r\n```\r\n[up](#LookHere)"
	after := strings.NewReplacer("  since", "  region: string\r\n  since", "```\r\nSELECT", "```sql\r\nSELECT", "“a b”", `"a b"`, "#LookHere", "#look-here")
	path := filepath.Join(t.TempDir(), "guide.md")
	if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, want := range []int{4, 0} {
		findings, err := lint.File(path, shell.BuiltinRules())
		if err != nil {
			t.Fatal(err)
		}
		if applied, err := lint.Fix(findings); applied != want || len(findings) != want || err != nil {
			t.Fatalf("applied %d of %+v, %v", applied, findings, err)
		}
	}
	if got, _ := os.ReadFile(path); string(got) != after.Replace(before) {
		t.Errorf("%q", got)
	}
}

func TestAnEditShowsNoSecret(t *testing.T) {
	doc, err := guide.Parse("guide.md", []byte("# T\n## Step 1\n```sh\npsql postgres://app:hunter22@db/shop -c “select 1”\n```"))
	if err != nil {
		t.Fatal(err)
	}
	findings, err := lint.Document(doc, "", shell.BuiltinRules())
	if text, _ := json.Marshal(findings); err != nil || !strings.Contains(string(text), "typography") || strings.Contains(string(text), "hunter22") {
		t.Errorf("%s, %v", text, err)
	}
}

package shell_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/source/effect"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// TestClassify reads testdata/commands.txt, in which a line "== class" heads the commands of that class.
func TestClassify(t *testing.T) {
	data, err := os.ReadFile(filepath.Join("testdata", "commands.txt"))
	if err != nil {
		t.Fatal(err)
	}
	want := ""
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if class, ok := strings.CutPrefix(line, "== "); ok {
			want = class
			continue
		} else if line == "" {
			continue
		}
		verdict, got := shell.BuiltinRules().Classify(strings.ReplaceAll(line, "VALUE", shell.Hole)), "not a read"
		if verdict.Unattended() {
			got = "unattended"
		} else if verdict.Effect == effect.Read {
			got = "held read"
		}
		if got != want {
			t.Errorf("%s: %s, want %s %v", line, got, want, verdict.Holds)
		}
	}
}

func TestTeamRules(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rules.yaml")
	load := func(text string) (*shell.Rules, error) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return shell.LoadRules(path)
	}
	rules, err := load("programs:\n  shopctl: {reads: status, writes: flush}\n  df: {effect: unknown}\n" +
		"  q: {writes: [get-lock set], verbs: {get-*: {effect: read}}}\ncredentials: $SHOP_PIN")
	if err != nil {
		t.Fatal(err)
	}
	for script, want := range map[string]effect.Effect{
		"shopctl status | wc -l": effect.Read, "shopctl flush": effect.Write, "df": effect.Unknown, "q get-all": effect.Read, "q get-lock": effect.Write,
	} {
		if got := rules.Classify(script).Effect; got != want {
			t.Errorf("%s is %s, want %s", script, got, want)
		}
	}
	if !rules.IsCredential("$SHOP_PIN") {
		t.Error("a credential in capitals is not known")
	}
	for _, bad := range []string{
		"programs: {x: {write_flags: '-f, --force'}}", "programs: {x: {reads: a}, x y: {writes: a}}",
		"programs: {x: {efect: read}}", "programs: {x: {hold: forever}}", "programs: {x: {operands: file}}", "programs: {x: }",
	} {
		if _, err := load(bad); err == nil {
			t.Errorf("%s was accepted", bad)
		}
	}
}

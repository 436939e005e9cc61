package yamlfile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/inquest-dev/inquest/internal/yamlfile"
)

func TestBadFilesAreRefusedByCause(t *testing.T) {
	aliases, keys := "any:\n  - &a0 [x, x]\n", "any:\n"
	for i := range 40 {
		aliases += fmt.Sprintf("  - &a%d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for i := range 2001 {
		keys += fmt.Sprintf("  k%d: 1\n", i)
	}
	for want, text := range map[string]string{
		"line 2: field nay not found":      "any: 1\nnay: 2\n",
		"line 2: a second document":        "any: 1\n---\nany: 2\n",
		"line 2 is indented with a tab":    "any:\n\tx: 1\n",
		"line 1 has a no-break space":      "any:\u00a01\nb: 2\n",
		"excessive aliasing":               aliases,
		"limit of 2000 keys":               keys,
		`line 2: the key "any"`:            strings.Repeat("any: 1\n", 2000),
		"exceeded max depth":               "any: " + strings.Repeat("[", 20_000),
		"yaml: larger than the limit of 4": strings.Repeat("#", 5<<20),
	} {
		path := filepath.Join(t.TempDir(), "file.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var into struct{ Any any }
		if got := fmt.Sprint(yamlfile.Read(path, &into)); !strings.Contains(got, want) || !strings.HasPrefix(got, path) || strings.Contains(got, "\n") {
			t.Errorf("got %.200s, want %s", got, want)
		}
	}
}

func FuzzFrontMatterIsReadOrRefused(f *testing.F) {
	for _, seed := range []string{"any: [1, {a: b}]", "---\nany: &a x\n---\n", "# only\n...\n---\nany: *a", "any:\n\t- <<: {}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got, want struct{ Any any }
		if yamlfile.FrontMatter(text, &got) == nil && (yaml.Unmarshal([]byte(text), &want) != nil || fmt.Sprint(got) != fmt.Sprint(want)) {
			t.Errorf("read %v, but the library reads %v", got, want)
		}
	})
}

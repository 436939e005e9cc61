package guides

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/inquest-dev/inquest/internal/source/shell"
)

func TestScoresCountMistakes(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"a.md":       "# A\n1. Look.\n2. Fix.\n",
		"broken.md":  "# B\n1. Go to step 9.\n```sh\nuptime\n```\n",
		"references": "a.md start>2>3>end 2>end\nbroken.md start>2>end\n",
		"commands": `{"command": "ls", "effect": "write"}` + "\n" + `{"command": "df <disk>", "effect": "read"}` + "\n" +
			`{"command": "mystery", "effect": "read"}`,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	corpus, edges, err := measureFolder(Suite{Folder: folder, References: []string{filepath.Join(folder, "references")}}, shell.BuiltinRules())
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(corpus.Compiled, corpus.WithShell, corpus.Yielding, edges[0].Precision, edges[0].Recall); got != "1 1 0 1 0.5" {
		t.Errorf("compiled, with shell, yielding, precision and recall are %s", got)
	}
	commands, err := scoreCommands(filepath.Join(folder, "commands"), shell.BuiltinRules())
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(commands.WritesAsReads, commands.MissedReads, commands.Recognised, commands.Unattended); got != "[ls] [mystery] 1 0" {
		t.Error(got)
	}
}

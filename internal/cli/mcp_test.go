package cli_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/demo"
)

func TestOfficialPythonClient(t *testing.T) {
	if exec.Command("python3", "-c", "import mcp").Run() != nil {
		t.Skip("python3 has no mcp package (pip install mcp)")
	}
	dir := t.TempDir()
	if err := demo.Extract(filepath.Join(dir, "incident")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("INQUEST_STORE", filepath.Join(dir, "inquest.db"))
	t.Setenv("INQUEST_EMBEDDER", "off")
	// TestMain has put the command on PATH.
	out, err := exec.CommandContext(t.Context(), "python3", "testdata/mcp_client.py", "inquest", filepath.Join(dir, "incident")).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "search_cases") || !strings.Contains(string(out), "resolved Work on inventory is waiting for locks") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestABadMCPMessageIsBadInput(t *testing.T) {
	t.Setenv("INQUEST_STORE", filepath.Join(t.TempDir(), "inquest.db"))
	notice := func(size int) string {
		return `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1,"reason":"` + strings.Repeat("x", size) + `"}}` + "\n"
	}
	for input, want := range map[string]int{"": 0, notice(16<<20 - 100): 0, notice(16 << 20): 2, "hello\n": 2, "{}\n": 2} {
		cmd := exec.CommandContext(t.Context(), "inquest", "mcp")
		cmd.Stdin = strings.NewReader(input)
		out, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != want || strings.Contains(string(out), "at most 16 MB") != (want == 2) {
			t.Errorf("%d bytes: %v\n%.300s", len(input), cmd.ProcessState, out)
		}
	}
}

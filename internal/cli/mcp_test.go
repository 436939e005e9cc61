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

package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestFormat1StillOpens uses stores and bundles that the first two versions wrote. Never write them again.
func TestFormat1StillOpens(t *testing.T) {
	for _, name := range []string{"format1", "format1-runs", "format1-signatures"} {
		fixture := filepath.Join("testdata", name)
		testscript.Run(t, testscript.Params{
			Files: []string{fixture + ".txtar"},
			Setup: func(env *testscript.Env) error {
				env.Setenv("INQUEST_STORE", filepath.Join(env.WorkDir, "inquest.db"))
				env.Setenv("INQUEST_EMBEDDER", "off")
				env.Setenv("GORACE", "atexit_sleep_ms=0")
				return os.CopyFS(env.WorkDir, os.DirFS(fixture))
			},
		})
	}
}

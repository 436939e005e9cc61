package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestFormat1StillOpens uses a store and a bundle that the first version wrote. Never write them again.
func TestFormat1StillOpens(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Files: []string{filepath.Join("testdata", "format1.txtar")},
		Setup: func(env *testscript.Env) error {
			env.Setenv("INQUEST_STORE", filepath.Join(env.WorkDir, "inquest.db"))
			env.Setenv("INQUEST_EMBEDDER", "off")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return os.CopyFS(env.WorkDir, os.DirFS(filepath.Join("testdata", "format1")))
		},
	})
}

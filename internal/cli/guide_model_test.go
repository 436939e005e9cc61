package cli_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/inquest-dev/inquest/internal/guide/executor"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/model/modeltest"
)

func TestGuidesWithAModel(t *testing.T) {
	settings := modeltest.Serve(t, func(m []model.Message) any {
		if strings.Contains(m[1].Content, executor.Opposite) {
			return `{"result": "step1", "quote": "95", "reason": "95 is above 90", "answer": "no"}`
		}
		for field, reply := range map[string]string{
			`{"expression"`: `{"expression": "int(stdout) > 90"}`,
			`{"parameters"`: `{"parameters": []}`,
			`{"result"`:     `{"result": "step1", "quote": "95", "reason": "95 is above 90", "answer": "yes"}`,
			`{"findings"`:   `{"findings": [{"quote": "the number", "problem": "which number?", "category": "clarity", "rewrite": "the disk's use"}]}`,
		} {
			if strings.Contains(m[0].Content, field) {
				return reply
			}
		}
		return "no idea"
	})
	testscript.Run(t, testscript.Params{
		Files: []string{filepath.Join("testdata", "guide_model.txtar")},
		Setup: func(env *testscript.Env) error {
			env.Setenv("INQUEST_STORE", filepath.Join(env.WorkDir, "inquest.db"))
			env.Setenv("INQUEST_MODEL_URL", settings.URL)
			env.Setenv("INQUEST_MODEL", settings.Name)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "remember": remember},
	})
}

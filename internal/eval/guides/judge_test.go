package guides_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/eval/guides"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/model/modeltest"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// TestJudge has a model that compiles well, and otherwise always finds the queue drained.
func TestJudge(t *testing.T) {
	settings := modeltest.Serve(t, func(m []model.Message) any {
		switch system, user := m[0].Content, m[1].Content; {
		case strings.Contains(system, `"expression"`) && strings.Contains(user, "below 100"):
			return `{"expression": "rows[0].backlog < 100"}`
		case strings.Contains(system, `"expression"`):
			return `{"expression": "stdout contains 'CrashLoopBackOff'"}`
		case strings.Contains(system, `"parameters"`):
			return `{"parameters": []}`
		case strings.Contains(system, `"quote"`):
			return `{"result": "step1", "quote": "backlog=", "reason": "low", "answer": "yes"}`
		case strings.Contains(user, "backlog="):
			return `{"thought": "", "action": "conclude", "step": "1", "conclusion": "the queue has drained"}`
		}
		return `{"thought": "", "action": "run", "step": "1", "conclusion": "none yet"}`
	})
	tasks := []string{"../../../bench/guides/tasks/queue.test.yaml"}
	methods, err := guides.Judge(t.Context(), tasks, model.NewClient(settings, nil), shell.BuiltinRules())
	var got []string
	for _, m := range methods {
		got = append(got, fmt.Sprint(m.Succeeded, m.Wrong, m.Undecided, m.Usage.Calls, m.Compiling.Calls))
	}
	if want := "0 0 3 0 0|0 0 3 12 0|3 0 0 0 4|1 2 0 6 0"; err != nil || strings.Join(got, "|") != want {
		t.Errorf("got %q, %v; want %s", got, err, want)
	}
}

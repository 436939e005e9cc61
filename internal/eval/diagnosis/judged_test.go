package diagnosis

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/demo"
	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/model/modeltest"
)

func TestJudgesWeighTheirMarksAndSeeTheReference(t *testing.T) {
	suite := Suite{Dir: t.TempDir(), Labels: []Label{{Case: "one", Kind: "locks", Component: "inventory", Narrative: "A recount held the lock."}}}
	if err := demo.Extract(filepath.Join(suite.Dir, "one")); err != nil {
		t.Fatal(err)
	}
	client := model.NewClient(modeltest.Serve(t, func(messages []model.Message) any {
		system, user := messages[0].Content, messages[1].Content
		if isOutcome := strings.Contains(system, "grade the final answer"); isOutcome != strings.Contains(user, "A recount held") {
			t.Errorf("only the outcome judge may see the reference: %.60s", system)
		}
		switch {
		case strings.Contains(system, "grade the final answer"):
			return `{"correctness":100,"grounding":40,"coherence":20,"actionability":10}`
		case strings.Contains(system, "how accountable"):
			return `{"grounding":10,"alternatives":20,"contradictions":30,"traceability":40,"uncertainty":50}`
		}
		return `{"explanation":"It fails","component":"checkout","kind":"errors","next":"Restart"}`
	}), nil)
	results, err := Judging{Settings: diagnose.DefaultSettings(), Model: client, Judge: client, Progress: func(Attempt) {}}.Run(t.Context(), []Suite{suite})
	if err != nil || len(results.Attempts) != 3 {
		t.Fatal(results, err)
	}
	for _, a := range results.Attempts {
		if math.Abs(a.Outcome.Score-56) > 1e-9 || math.Abs(a.Process.Score-30) > 1e-9 || a.Label.matches(a.Answer) != (a.Method != modelAlone) {
			t.Errorf("%+v %+v %+v", a, a.Outcome, a.Process)
		}
	}
}

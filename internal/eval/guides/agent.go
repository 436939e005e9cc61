package guides

import (
	"context"
	_ "embed" // the prompt
	"errors"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/executor"
	"github.com/inquest-dev/inquest/internal/guide/memory"
	"github.com/inquest-dev/inquest/internal/guide/replay"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/source"
)

//go:embed agent.md
var agentInstructions string

const (
	// spareTurns lets the agent run every step, repeat one and conclude.
	spareTurns       = 2
	agentReplyTokens = 200
	noConclusion     = "none yet"
)

// agent is the baseline: a loop that sees the whole guide and every result so far, with no DAG.
// It picks its conclusion from a list, so that no wording is held against it.
type agent struct {
	text        string
	plan        *guide.Plan
	conclusions []string
}

type move struct{ Thought, Action, Step, Conclusion string }

func (a agent) solve(ctx context.Context, job *model.Job, test replay.Test) (string, error) {
	var ids []string
	for _, step := range a.plan.Steps {
		ids = append(ids, step.ID)
	}
	prompt := model.Prompt{
		Role: "guide.agent", Instructions: agentInstructions, Reply: agentReplyTokens,
		Sections: []model.Section{{Title: "The guide", Lines: strings.Split(a.text, "\n"), Whole: true}},
		Schema: model.Object(
			model.Field{Name: "thought", Schema: model.Text("what the results so far mean", 240)},
			model.Field{Name: "action", Schema: model.OneOf("what to do", "run", "conclude")},
			model.Field{Name: "step", Schema: model.OneOf("the step to run", ids...)},
			model.Field{Name: "conclusion", Schema: model.OneOf("what was found", append(slices.Clip(a.conclusions), noConclusion)...)}),
	}
	for range len(ids) + spareTurns {
		m, err := model.Ask(ctx, job, prompt, func(m *move) error {
			if m.Action == "conclude" && m.Conclusion == noConclusion {
				return errors.New("choose a conclusion, or run a step")
			}
			return nil
		})
		if err != nil || m.Action == "conclude" {
			return m.Conclusion, err
		}
		prompt.Sections = append(prompt.Sections, model.Section{Title: "You ran step " + m.Step, Lines: observe(ctx, test, a.plan.Step(m.Step))})
	}
	return "", nil
}

func observe(ctx context.Context, test replay.Test, step *guide.Step) (lines []string) {
	for _, action := range step.Actions {
		var result source.Result
		from, err := test.Source(ctx, step, action)
		if err == nil {
			result, err = from.Query(ctx, source.Request{})
		}
		if err != nil {
			lines = append(lines, "failed: "+err.Error())
			continue
		}
		lines = append(lines, executor.Describe((&memory.Entry{Result: result}).Summarise())...)
	}
	if len(lines) == 0 {
		return []string{"(it has nothing to run)"}
	}
	return lines
}

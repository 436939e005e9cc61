package diagnosis

import (
	"context"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/diagnose/reason"
	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/model"
)

// control is the paper's control without justification: the same model, shown
// the same observations, answers outright and always closes the case.
func control(ctx context.Context, job *model.Job, q *diagnose.Inquiry) (answer, account, error) {
	sections, components := reason.Situation(q)
	if len(components) == 0 {
		return answer{Kind: noFault, Status: justify.NeedMoreEvidence}, account{answer: []string{"Nothing is abnormal."}}, nil
	}
	reply, err := model.Ask[struct{ Explanation, Component, Kind, Next string }](ctx, job, model.Prompt{
		Role: "control", Instructions: instructions("control"), Sections: sections, Reply: 350,
		Schema: model.Object(
			model.Field{Name: "explanation", Schema: model.Text("what happened and why", 400)},
			model.Field{Name: "component", Schema: model.OneOf("the component at fault", components...)},
			model.Field{Name: "kind", Schema: model.OneOf("", justify.Kinds...)},
			model.Field{Name: "next", Schema: model.Text("what to do next", 140)},
		),
	}, nil)
	told := []string{"Cause: " + reply.Kind + " on " + reply.Component, reply.Explanation, "Next: " + reply.Next}
	return answer{reply.Component, reply.Kind, justify.Resolved}, account{told, told}, err
}

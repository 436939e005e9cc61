package run

import (
	"context"
	"errors"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide"
)

// DryRun shows what each step would run with the values known now. It
// touches no source, asks nobody and saves nothing.
func (r *Runner) DryRun(ctx context.Context, request Request) (*Report, error) {
	request.Strict = false
	state, _, err := r.prepare(ctx, request)
	if err != nil {
		return nil, err
	}
	report := state.newReport()
	report.ID, report.DryRun, report.Status = request.Resume, true, Waiting
	for _, n := range state.nodes {
		w := &worker{run: state, step: n.Step, progress: &n.progress}
		for i, action := range n.Actions {
			w.done = i
			w.actions[i] = w.preview(ctx, action)
		}
		report.Steps = append(report.Steps, StepReport{n.ID, state.mask(n.Title), Waiting, "", w.actions})
		report.Edges = append(report.Edges, state.edges(n)...)
	}
	return report, nil
}

func (w *worker) preview(ctx context.Context, action *guide.Action) ActionReport {
	report := ActionReport{Language: action.Language, Text: w.mask(action.Text)}
	holds, notes := action.Holds, []string{}
	b, err := w.bind(ctx, action)
	missing, isMissing := errors.AsType[missingError](err)
	switch {
	case err == nil:
		report.Text, report.Values, holds = b.shown, b.values, b.holds
	case isMissing && w.Plan.Parameter(string(missing)) != nil:
		notes = append(notes, err.Error())
	case isMissing || len(w.step.Needs) > 0:
		notes = append(notes, "takes a value from an earlier command")
	default:
		report.Error = w.mask(err.Error())
	}
	switch {
	case action.ByHand():
		notes = append(notes, "would be left to a person: "+strings.Join(holds, "; "))
	case len(holds) > 0:
		notes = append(notes, "would need approval: "+strings.Join(holds, "; "))
	case report.Error == "":
		notes = append(notes, "would run unattended")
	}
	report.Note = w.mask(strings.Join(notes, "; "))
	return report
}

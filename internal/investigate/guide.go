package investigate

import (
	"context"

	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/report"
)

// Guide is a team's guide, ready to run for an incident.
type Guide struct {
	Runner *run.Runner
	// Request is completed with the incident, whose labels and times give the parameters.
	Request run.Request
}

// Follow runs the guide and lists the run in the investigation. A failure
// costs only the run, and is kept as a warning.
func (g Guide) Follow(ctx context.Context, inv *report.Investigation) {
	g.Request.Incident = inv.Incident
	ran, err := g.Runner.Run(ctx, g.Request)
	if ran != nil {
		inv.GuideRuns = append(inv.GuideRuns, report.GuideRun{Report: *ran})
		inv.Usage.Add(model.Usage{Calls: ran.Usage.ModelCalls, Tokens: ran.Usage.Tokens, Reused: ran.Usage.Reused, Model: ran.Usage.Model})
	}
	if err != nil {
		inv.Warnings = append(inv.Warnings, "the guide could not be run: "+err.Error())
	}
}

package investigate

import (
	"context"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/source/gather"
	"github.com/inquest-dev/inquest/internal/source/registry"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// Gather gives a request, which has its incident and knowledge, the telemetry
// of live sources beside any that read holds, and lets its experts ask for
// more. The sources must stay open until the request has run.
func Gather(ctx context.Context, r *diagnose.Request, read *telemetry.Builder, sources *registry.Registry, budget gather.Settings) error {
	g := &gather.Gatherer{Sources: sources, Settings: budget, Incident: r.Incident, Words: r.Knowledge.Vocabulary.Words("*"), To: read}
	if err := g.Gather(ctx); err != nil {
		return err
	}
	data := read.Dataset()
	r.Data = data
	r.FollowUp = func(ctx context.Context, need diagnose.Need) ([]telemetry.Series, error) {
		more, err := g.FollowUp(ctx, need.Component, need.Words)
		data.Warnings = append(data.Warnings, more.Warnings...)
		return more.Series, err
	}
	return nil
}

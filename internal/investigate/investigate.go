// Package investigate is the one flow from an incident and its telemetry to a
// stored investigation. Every front end goes through it.
package investigate

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"time"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/report"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// Run diagnoses the incident, with a model's judgment if there is one, and returns the record of it.
func Run(ctx context.Context, r diagnose.Request, with Judgment) (*report.Investigation, error) {
	q, err := diagnose.Open(ctx, r, nil)
	if err != nil {
		return nil, err
	}
	inv := &report.Investigation{
		Format: report.Format, ID: newID(), Created: time.Now().UTC().Truncate(time.Millisecond), Incident: r.Incident,
		SimilarCases: []report.SimilarCase{}, GuideRuns: []report.GuideRun{},
		Inputs: append([]telemetry.Input{}, r.Data.Inputs...), Warnings: append([]string{}, r.Data.Warnings...),
	}
	if with.Job == nil {
		conclude(inv, q)
	} else {
		with.conclude(ctx, inv, q)
	}
	inv.Context = report.Context{Snapshot: q.Snapshot(), Invocation: r.Invocation}
	return inv, ctx.Err()
}

func conclude(inv *report.Investigation, q *diagnose.Inquiry) {
	inv.Diagnosis = *q.Conclude()
	inv.Graph = inv.State.Graph()
}

// newID is short enough to type and long enough for millions not to collide.
func newID() string {
	var id [8]byte
	_, _ = rand.Read(id[:]) // never fails
	return hex.EncodeToString(id[:])
}

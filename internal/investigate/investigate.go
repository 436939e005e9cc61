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

// Run diagnoses the incident and returns the record of it.
func Run(ctx context.Context, r diagnose.Request) (*report.Investigation, error) {
	diagnosis, err := diagnose.Run(ctx, r)
	if err != nil {
		return nil, err
	}
	return &report.Investigation{
		Format: report.Format, ID: newID(), Created: time.Now().UTC().Truncate(time.Millisecond),
		Incident: r.Incident, Diagnosis: *diagnosis, Graph: diagnosis.Graph(),
		SimilarCases: []report.SimilarCase{}, GuideRuns: []report.GuideRun{},
		Inputs: append([]telemetry.Input{}, r.Data.Inputs...), Warnings: append([]string{}, r.Data.Warnings...),
	}, nil
}

// newID is short enough to type and long enough for millions not to collide.
func newID() string {
	var id [8]byte
	_, _ = rand.Read(id[:]) // never fails
	return hex.EncodeToString(id[:])
}

package investigate

import (
	"context"
	"errors"
	"strings"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/report"
)

// Recall adds the past cases that resemble the incident and its leading
// hypothesis. A failure costs only them, and is kept as a warning.
func Recall(ctx context.Context, library *recall.Library, inv *report.Investigation) {
	found, err := library.Search(ctx, recall.Query{Active: activeCase(inv)})
	if err != nil && !errors.Is(err, cases.ErrNoText) {
		inv.Warnings = append(inv.Warnings, "past cases could not be searched: "+err.Error())
	}
	for _, r := range found.Results {
		if r.Similar {
			inv.SimilarCases = append(inv.SimilarCases, report.SimilarCase{
				ID: r.ID, Anchor: r.Anchor, Title: r.Title, RootCause: r.RootCause, Resolution: r.Resolution,
			})
		}
	}
}

// activeCase tells the investigation as a ticket, so that past cases are anchored at the stage it has reached.
func activeCase(inv *report.Investigation) cases.Ticket {
	t := cases.Ticket{Title: inv.Incident.Title, Turns: []cases.Turn{{Text: inv.Incident.Description}}}
	if leader := inv.Leader(); leader != nil {
		finding := leader.Statement + " (" + strings.ReplaceAll(leader.Mode, "-", " ") + ")"
		label := "Hypothesis: "
		if inv.Status.Closed() {
			label = "Root cause: "
		}
		t.Turns[0].Text = finding + "\n" + t.Turns[0].Text
		t.Turns = append(t.Turns, cases.Turn{Text: label + finding})
	}
	return t
}

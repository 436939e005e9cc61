package investigate

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/report"
	"github.com/inquest-dev/inquest/internal/store"
)

// caseSource, followed by a case's id, is the source of evidence that quotes the case.
const caseSource = "past case "

// quotedCaseIDs lists the store's cases whose words the investigation holds.
func quotedCaseIDs(inv *report.Investigation) (ids []string) {
	for _, e := range inv.Evidence {
		id, ok := strings.CutPrefix(e.Source, caseSource)
		example := slices.ContainsFunc(inv.SimilarCases, func(c report.SimilarCase) bool { return c.ID == id && c.Example })
		if ok && !example && !e.Measured() && e.Description != erasure(e.Source).Description {
			ids = append(ids, id)
		}
	}
	if inv.Resolution != nil && inv.Resolution.Case != "" {
		ids = append(ids, inv.Resolution.Case)
	}
	return ids
}

// DeleteCases removes cases from a library and from its store's investigations, and returns those that it found.
func DeleteCases(ctx context.Context, s *store.Store, library *recall.Library, ids []string) (deleted []string, _ error) {
	// From here on, the store refuses a new quotation of them.
	deleted, err := library.Delete(ctx, ids)
	return deleted, errors.Join(err, forget(context.WithoutCancel(ctx), s, ids))
}

// forget erases cases from the investigations that recalled them or became them: the
// quotation, the hypothesis in its words, what was said of it, and a model's recording.
func forget(ctx context.Context, s *store.Store, caseIDs []string) error {
	for _, caseID := range caseIDs {
		ids, err := s.InvestigationsQuoting(ctx, caseID)
		if err != nil {
			return err
		}
		for _, id := range ids {
			for amended := false; !amended; {
				past, err := load(ctx, s, s.InvestigationDocuments, id)
				if err != nil {
					return err
				}
				erase(past.inv, caseID)
				if amended, err = past.write(ctx, s, nil); err != nil {
					return err
				}
			}
		}
	}
	return s.Scrub(ctx)
}

const deleted = "This case has been deleted."

func erasure(source string) justify.Evidence { return diagnose.Quotation(source, "", deleted) }

func erase(inv *report.Investigation, caseID string) {
	source := caseSource + caseID
	for _, h := range inv.Tested() {
		if h.Context == diagnose.ProposedBy+source && len(h.Claims) == 0 {
			inv.EraseStatement(h.ID)
		}
	}
	for _, e := range inv.Evidence {
		if e.Source == source && !e.Measured() {
			inv.Erase(e.ID, erasure(source))
		}
	}
	if r := inv.Resolution; r != nil && r.Case == caseID {
		r.Cause, r.Fix, r.Case = deleted, "", ""
	}
	inv.SimilarCases = slices.DeleteFunc(inv.SimilarCases, func(c report.SimilarCase) bool { return c.ID == caseID })
	inv.NextChecks = slices.DeleteFunc(inv.NextChecks, func(c diagnose.NextCheck) bool { return c.Case == caseID })
	inv.Narrative, inv.Recording = nil, nil
}

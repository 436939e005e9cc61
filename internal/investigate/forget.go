package investigate

import (
	"context"
	"strings"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/report"
	"github.com/inquest-dev/inquest/internal/store"
)

// caseSource, followed by a case's id, is the source of evidence that quotes the case.
const caseSource = "past case "

func quotedCaseIDs(inv *report.Investigation) (ids []string) {
	for _, e := range inv.Evidence {
		if id, ok := strings.CutPrefix(e.Source, caseSource); ok && !e.Measured() {
			ids = append(ids, id)
		}
	}
	return ids
}

// Forget erases cases from the investigations in which a model recalled them:
// the quotation, what was said of it, and the recording that holds both.
func Forget(ctx context.Context, s *store.Store, caseIDs []string) error {
	for _, caseID := range caseIDs {
		ids, err := s.InvestigationsQuoting(ctx, caseID)
		if err != nil {
			return err
		}
		for _, id := range ids {
			if err := forget(ctx, s, id, caseSource+caseID); err != nil {
				return err
			}
		}
	}
	return nil
}

func forget(ctx context.Context, s *store.Store, id, source string) error {
	for {
		inv, stored, err := load(ctx, s, id)
		if err != nil {
			return err
		}
		for _, e := range inv.Evidence {
			if e.Source == source && !e.Measured() {
				inv.Erase(e.ID, diagnose.Quotation(source, "", "This case has been deleted."))
			}
		}
		inv.Narrative, inv.Recording = nil, nil
		record, err := recordOf(inv)
		if err != nil {
			return err
		}
		record.Revision = stored.Revision
		if amended, err := s.AmendInvestigation(ctx, record); err != nil || amended {
			return err
		}
	}
}

package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/inquest-dev/inquest/internal/clip"
)

// ErrNoInvestigation is wrapped when an id names no investigation, or several.
var ErrNoInvestigation = errors.New("no such investigation")

// DeletedCase refuses a write that quotes a case which the store no longer has.
type DeletedCase struct{ ID string }

func (e DeletedCase) Error() string { return "the case " + e.ID + " has been deleted" }

// Investigation is a stored investigation. The store does not look into its
// documents, which are empty until it has a diagnosis.
type Investigation struct {
	InvestigationSummary
	Justification, Cited, Context []byte
	// QuotedCases are the ids of the past cases whose text it holds.
	QuotedCases []string
	// Act, if it has an actor, enters the audit trail together with a write.
	Act AuditEntry
	// Revision counts its amendments.
	Revision int
}

var investigationColumns = []string{"id", "created_ms", "title", "status", "component", "kind", "justification", "cited", "context"}

// Lists show this many characters. Both are in an index, whose rows PostgreSQL refuses past 2,700 bytes.
const maxListedTitle, maxListedComponent = 300, 250

func (inv *Investigation) fitIndex() {
	inv.Title, inv.Component = clip.Runes(inv.Title, maxListedTitle), clip.Runes(inv.Component, maxListedComponent)
}

// SaveInvestigation keeps a new investigation.
func (s *Store) SaveInvestigation(ctx context.Context, inv Investigation) error {
	inv.fitIndex()
	return s.inTx(ctx, func(tx *sql.Tx) error {
		err := insertRows(ctx, tx, "investigations", investigationColumns,
			[]any{inv.ID, inv.Created.UnixMilli(), inv.Title, inv.Status, inv.Component, inv.Kind, inv.Justification, inv.Cited, inv.Context})
		if err != nil {
			return err
		}
		return s.noteWritten(ctx, tx, inv)
	})
}

// AmendInvestigation replaces an investigation's verdict and evidence, and its context
// unless that is nil, provided that nobody else has since it was read at inv.Revision.
func (s *Store) AmendInvestigation(ctx context.Context, inv Investigation) (amended bool, _ error) {
	inv.fitIndex()
	err := s.inTx(ctx, func(tx *sql.Tx) (err error) {
		amended, err = changed(ctx, tx, `
			UPDATE investigations SET title = $1, status = $2, component = $3, kind = $4, justification = $5, cited = $6,
				context = COALESCE($7, context), revision = revision + 1
			WHERE id = $8 AND revision = $9`,
			inv.Title, inv.Status, inv.Component, inv.Kind, inv.Justification, inv.Cited, inv.Context, inv.ID, inv.Revision)
		if !amended {
			return err
		}
		_, err = tx.ExecContext(ctx, `UPDATE intakes SET updated_ms = $1, problem = '', unannounced = 1 WHERE investigation_id = $2`, time.Now().UnixMilli(), inv.ID)
		if err != nil {
			return err
		}
		return s.noteWritten(ctx, tx, inv)
	})
	return amended && err == nil, err
}

func (s *Store) noteWritten(ctx context.Context, tx *sql.Tx, inv Investigation) error {
	if err := s.noteQuoted(ctx, tx, inv); err != nil {
		return err
	}
	if inv.Act.Subject = inv.ID; inv.Act.Actor != "" {
		if err := addAudit(ctx, tx, inv.Act); err != nil {
			return err
		}
	}
	return s.addInvestigationEvents(ctx, tx, inv.Status, inv.ID)
}

// noteQuoted takes its turn with deletions, so that each either finds a quotation or has it refused.
func (s *Store) noteQuoted(ctx context.Context, tx *sql.Tx, inv Investigation) error {
	if len(inv.QuotedCases) == 0 {
		return nil
	} else if err := s.lock(ctx, tx, casesLock); err != nil {
		return err
	}
	for _, id := range inv.QuotedCases {
		exists, err := changed(ctx, tx, `INSERT INTO quoted_cases (case_id, investigation_id) SELECT id, $1 FROM cases WHERE id = $2
			ON CONFLICT (case_id, investigation_id) DO UPDATE SET case_id = excluded.case_id`, inv.ID, id)
		if !exists {
			return cmp.Or[error](err, DeletedCase{id})
		}
	}
	return nil
}

// InvestigationsQuoting returns the ids of the investigations that quote a case.
func (s *Store) InvestigationsQuoting(ctx context.Context, caseID string) ([]string, error) {
	return column[string](ctx, s.db, `SELECT investigation_id FROM quoted_cases WHERE case_id = $1`, caseID)
}

// InvestigationDocuments returns the one investigation whose id starts with prefix.
func (s *Store) InvestigationDocuments(ctx context.Context, prefix string) (inv Investigation, _ error) {
	err := s.readInvestigation(ctx, prefix, &inv, `justification, cited, context, revision`, &inv.Justification, &inv.Cited, &inv.Context, &inv.Revision)
	return inv, err
}

// InvestigationVerdict is InvestigationDocuments for showing, not for amending. It leaves out
// the context, which is most of a row, and the revision, which SQLite could reach only through that.
func (s *Store) InvestigationVerdict(ctx context.Context, prefix string) (inv Investigation, _ error) {
	err := s.readInvestigation(ctx, prefix, &inv, `justification, cited`, &inv.Justification, &inv.Cited)
	return inv, err
}

func (s *Store) readInvestigation(ctx context.Context, prefix string, inv *Investigation, columns string, into ...any) (err error) {
	if inv.InvestigationSummary, err = s.Summary(ctx, prefix); err != nil {
		return err
	}
	err = s.db.QueryRowContext(ctx, `SELECT `+columns+` FROM investigations WHERE id = $1`, inv.ID).Scan(into...)
	if errors.Is(err, sql.ErrNoRows) {
		err = fmt.Errorf("%w: %q", ErrNoInvestigation, prefix)
	}
	return err
}

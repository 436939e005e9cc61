package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// ErrNoInvestigation is wrapped when an id names no investigation, or several.
var ErrNoInvestigation = errors.New("no such investigation")

// InvestigationSummary is one line of the list of investigations.
type InvestigationSummary struct {
	ID        string    `json:"id"`
	Created   time.Time `json:"created"`
	Title     string    `json:"title"`
	Status    string    `json:"status"`
	Component string    `json:"component"`
	Kind      string    `json:"kind"`
}

// Investigation is a stored investigation. The store does not look into its documents.
type Investigation struct {
	InvestigationSummary
	Justification, Cited, Context []byte
	// QuotedCases are the ids of the past cases whose text it holds.
	QuotedCases []string
	// Revision counts its amendments.
	Revision int
}

// SaveInvestigation keeps a new investigation.
func (s *Store) SaveInvestigation(ctx context.Context, inv Investigation) error {
	return s.inTx(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `
			INSERT INTO investigations (id, created_ms, title, status, component, kind, justification, cited, context)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
			inv.ID, inv.Created.UnixMilli(), inv.Title, inv.Status, inv.Component, inv.Kind, inv.Justification, inv.Cited, inv.Context)
		for _, id := range inv.QuotedCases {
			if err == nil {
				_, err = tx.ExecContext(ctx, `INSERT INTO quoted_cases (case_id, investigation_id) VALUES ($1, $2) ON CONFLICT DO NOTHING`, id, inv.ID)
			}
		}
		return err
	})
}

// InvestigationsQuoting returns the ids of the investigations that quote a case.
func (s *Store) InvestigationsQuoting(ctx context.Context, caseID string) (ids []string, err error) {
	rows, err := s.db.QueryContext(ctx, `SELECT investigation_id FROM quoted_cases WHERE case_id = $1`, caseID)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var id string
		if err := rows.Scan(&id); err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, rows.Err()
}

// AmendInvestigation replaces an investigation's verdict and evidence, unless
// someone else has since it was read at inv.Revision.
func (s *Store) AmendInvestigation(ctx context.Context, inv Investigation) (amended bool, err error) {
	result, err := s.db.ExecContext(ctx, `
		UPDATE investigations SET status = $1, component = $2, kind = $3, justification = $4, cited = $5, revision = revision + 1
		WHERE id = $6 AND revision = $7`,
		inv.Status, inv.Component, inv.Kind, inv.Justification, inv.Cited, inv.ID, inv.Revision)
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n == 1, err
}

// Investigations lists the newest investigations, and counts all of them.
func (s *Store) Investigations(ctx context.Context, limit int) (items []InvestigationSummary, total int, err error) {
	if err := s.db.QueryRowContext(ctx, `SELECT count(*) FROM investigations`).Scan(&total); err != nil {
		return nil, 0, err
	}
	rows, err := s.db.QueryContext(ctx, `
		SELECT id, created_ms, title, status, component, kind FROM investigations
		ORDER BY created_ms DESC, id LIMIT $1`, limit)
	if err != nil {
		return nil, 0, err
	}
	defer rows.Close()
	items = []InvestigationSummary{}
	for rows.Next() {
		var item InvestigationSummary
		var created int64
		if err := rows.Scan(&item.ID, &created, &item.Title, &item.Status, &item.Component, &item.Kind); err != nil {
			return nil, 0, err
		}
		item.Created = time.UnixMilli(created).UTC()
		items = append(items, item)
	}
	return items, total, rows.Err()
}

// InvestigationDocuments returns the documents and revision of the one investigation whose id starts with prefix.
func (s *Store) InvestigationDocuments(ctx context.Context, prefix string) (inv Investigation, err error) {
	var matches int
	// Ids are hexadecimal, so "g" sorts after every continuation.
	err = s.db.QueryRowContext(ctx, `
		SELECT justification, cited, context, revision, (SELECT count(*) FROM investigations WHERE id >= $1 AND id < $2)
		FROM investigations WHERE id >= $1 AND id < $2 LIMIT 1`, prefix, prefix+"g",
	).Scan(&inv.Justification, &inv.Cited, &inv.Context, &inv.Revision, &matches)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return inv, fmt.Errorf("%w: %q (see `inquest list`)", ErrNoInvestigation, prefix)
	case matches > 1:
		return inv, fmt.Errorf("%w: %d ids start with %q", ErrNoInvestigation, matches, prefix)
	}
	return inv, err
}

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

// Investigation is a stored investigation. The store does not look into its two documents.
type Investigation struct {
	InvestigationSummary
	Justification, Cited []byte
}

// SaveInvestigation keeps a new investigation.
func (s *Store) SaveInvestigation(ctx context.Context, inv Investigation) error {
	_, err := s.db.ExecContext(ctx, `
		INSERT INTO investigations (id, created_ms, title, status, component, kind, justification, cited)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		inv.ID, inv.Created.UnixMilli(), inv.Title, inv.Status, inv.Component, inv.Kind, inv.Justification, inv.Cited)
	return err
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

// InvestigationDocuments returns the documents of the one investigation whose id starts with prefix.
func (s *Store) InvestigationDocuments(ctx context.Context, prefix string) (justification, cited []byte, err error) {
	var matches int
	// Ids are hexadecimal, so "g" sorts after every continuation.
	err = s.db.QueryRowContext(ctx, `
		SELECT justification, cited, (SELECT count(*) FROM investigations WHERE id >= $1 AND id < $2)
		FROM investigations WHERE id >= $1 AND id < $2 LIMIT 1`, prefix, prefix+"g").Scan(&justification, &cited, &matches)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil, nil, fmt.Errorf("%w: %q (see `inquest list`)", ErrNoInvestigation, prefix)
	case matches > 1:
		return nil, nil, fmt.Errorf("%w: %d ids start with %q", ErrNoInvestigation, matches, prefix)
	}
	return justification, cited, err
}

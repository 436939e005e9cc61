package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	"github.com/inquest-dev/inquest/internal/cases/recall"
)

// casesLock is taken by all that write cases, since each first reads what is there.
const casesLock = "cases"

// CaseStamps returns the marks of the last changes to cases and to their vectors.
func (s *Store) CaseStamps(ctx context.Context) (stamps recall.Stamps, err error) {
	err = s.stamps.QueryRowContext(ctx).Scan(&stamps.Cases, &stamps.Vectors)
	return stamps, err
}

// CaseVersions returns the version of every case.
func (s *Store) CaseVersions(ctx context.Context) (map[string]int64, error) {
	versions := map[string]int64{}
	var id string
	var version int64
	return versions, eachRow(ctx, s.db, `SELECT id, version FROM cases`, nil, []any{&id, &version}, func() { versions[id] = version })
}

// CaseRows returns those of the cases that exist, in no order. Tickets are read only if asked for.
func (s *Store) CaseRows(ctx context.Context, ids []string, withTickets bool) (rows []recall.Row, _ error) {
	var row recall.Row
	columns, into := "id, version, distilled", []any{&row.ID, &row.Version, &row.Case}
	if withTickets {
		columns, into = columns+", ticket", append(into, &row.Ticket)
	}
	err := eachRowAmong(ctx, s.db, `SELECT `+columns+` FROM cases WHERE id IN (%s)`, ids, into, func() { rows = append(rows, row) })
	return rows, err
}

// PutCases writes, in one transaction, each row that accept allows. It shows
// accept the heading of the row already stored under that id, or nil.
func (s *Store) PutCases(ctx context.Context, rows []recall.Row, accept func(row recall.Row, stored *recall.Heading) bool) error {
	return s.inTurn(ctx, casesLock, func(tx *sql.Tx) error {
		find, findErr := tx.PrepareContext(ctx, `SELECT source, title, created_ms, updated_ms FROM cases WHERE id = $1`)
		insert, insertErr := tx.PrepareContext(ctx, `INSERT INTO cases
			(id, version, source, title, created_ms, updated_ms, distilled, ticket) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`)
		if err := errors.Join(findErr, insertErr); err != nil {
			return err
		}
		changed := false
		for _, row := range rows {
			stored := &recall.Heading{}
			err := find.QueryRowContext(ctx, row.ID).Scan(&stored.Source, &stored.Title, &stored.CreatedMs, &stored.UpdatedMs)
			if errors.Is(err, sql.ErrNoRows) {
				stored = nil
			} else if err != nil {
				return err
			}
			if !accept(row, stored) {
				continue
			}
			if changed = true; stored != nil { // its vectors go with it
				if _, err := tx.ExecContext(ctx, `DELETE FROM cases WHERE id = $1`, row.ID); err != nil {
					return err
				}
			}
			_, err = insert.ExecContext(ctx, row.ID, row.Version, row.Source, row.Title, row.CreatedMs, row.UpdatedMs, row.Case, row.Ticket)
			if err != nil {
				return err
			}
		}
		if !changed {
			return nil
		}
		return restamp(ctx, tx, "cases")
	})
}

// DeleteCases removes cases, their vectors and recordings, and the cached model replies,
// leaving no copy in the database's files. It returns the ids that it found.
func (s *Store) DeleteCases(ctx context.Context, ids []string) (deleted []string, _ error) {
	err := s.inTurn(ctx, casesLock, func(tx *sql.Tx) error {
		for _, id := range ids {
			err := tx.QueryRowContext(ctx, `DELETE FROM cases WHERE id = $1 RETURNING id`, id).Scan(&id)
			if err == nil {
				deleted = append(deleted, id)
			} else if !errors.Is(err, sql.ErrNoRows) {
				return err
			}
		}
		if len(deleted) == 0 {
			return nil
		}
		return errors.Join(forgetModelReplies(ctx, tx), restamp(ctx, tx, "cases"))
	})
	if err != nil {
		return nil, err
	}
	return deleted, s.Scrub(ctx)
}

// CaseSyncReached returns how far a remote has been pulled, or the zero time.
func (s *Store) CaseSyncReached(ctx context.Context, remote string) (time.Time, error) {
	var ms int64
	err := s.db.QueryRowContext(ctx, `SELECT reached_ms FROM case_syncs WHERE remote = $1`, remote).Scan(&ms)
	if errors.Is(err, sql.ErrNoRows) {
		return time.Time{}, nil
	}
	return time.UnixMilli(ms), err
}

// SetCaseSyncReached records how far a remote has been pulled.
func (s *Store) SetCaseSyncReached(ctx context.Context, remote string, reached time.Time) error {
	_, err := s.writer.ExecContext(ctx, `INSERT INTO case_syncs (remote, reached_ms) VALUES ($1, $2)
		ON CONFLICT (remote) DO UPDATE SET reached_ms = excluded.reached_ms`, remote, reached.UnixMilli())
	return err
}

func restamp(ctx context.Context, tx *sql.Tx, column string) error {
	_, err := tx.ExecContext(ctx, `UPDATE case_stamps SET `+column+` = $1`, rand.Text())
	return err
}

package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
)

// ErrNotEmpty is wrapped when a copy would write over something.
var ErrNotEmpty = errors.New("it is not empty; give a new file or database")

const (
	// bytesPerInsert cuts a batch of large rows short.
	bytesPerInsert = 4 << 20
	// stampsTable has its one row from the start.
	stampsTable = "case_stamps"
	// forgetJobs marks, in a copy, the investigations for Adopt to queue again.
	forgetJobs = `UPDATE intakes SET has_job = 0
		WHERE ended_ms = 0 OR investigation_id IN (SELECT id FROM investigations WHERE status IN ` + unfinished + `)`
)

// passingTables are empty in a copy.
var passingTables = []string{"events", "logins"}

// Copied is how many rows of each table were copied.
type Copied map[string]int

// tables lists what a copy holds, each table after those that it refers to.
// Reading the migrations means that none can be forgotten.
func tables() (names []string, _ error) {
	creation := regexp.MustCompile(`CREATE TABLE (\w+)`)
	files, err := fs.Glob(migrations, "migrations/*.sql")
	for _, file := range files {
		text, problem := migrations.ReadFile(file)
		err = errors.Join(err, problem)
		for _, match := range creation.FindAllSubmatch(text, -1) {
			names = append(names, string(match[1]))
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(passingTables, name) }), err
}

// CopyTo copies the store as it stands at one moment into an empty one: all of it, or nothing.
// Queued investigations are taken up by the first server or worker to open the copy.
func (s *Store) CopyTo(ctx context.Context, to *Store) (Copied, error) {
	names, err := tables()
	if err != nil {
		return nil, err
	}
	snapshot, err := s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return nil, err
	}
	defer snapshot.Rollback() //nolint:errcheck // it only reads
	copied := Copied{}
	return copied, to.inTurn(ctx, intakeLock, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM `+stampsTable); err != nil {
			return err
		}
		for _, table := range names {
			if rows, err := column[int](ctx, tx, `SELECT 1 FROM `+table+` LIMIT 1`); err != nil {
				return err
			} else if len(rows) > 0 {
				return fmt.Errorf("%s: %w", to.Name(), ErrNotEmpty)
			}
		}
		for _, table := range names {
			if copied[table], err = copyTable(ctx, snapshot, &preparing{tx: tx}, table); err != nil {
				return fmt.Errorf("%s: %w", table, err)
			}
		}
		_, err := tx.ExecContext(ctx, forgetJobs)
		return err
	})
}

func copyTable(ctx context.Context, from, to querier, table string) (count int, _ error) {
	rows, err := from.QueryContext(ctx, `SELECT * FROM `+table)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return 0, err
	}
	row, into := make([]any, len(columns)), make([]any, len(columns))
	for i := range row {
		into[i] = &row[i]
	}
	var batch []any
	size := 0
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return count, err
		}
		for _, cell := range row {
			if blob, ok := cell.([]byte); ok {
				if size += len(blob); blob == nil { // as an empty one is read, which would be written as NULL
					cell = []byte{}
				}
			}
			batch = append(batch, cell)
		}
		if count++; len(batch) == rowsPerInsert*len(columns) || size > bytesPerInsert {
			if err := insertRows(ctx, to, table, columns, batch); err != nil {
				return count, err
			}
			batch, size = nil, 0
		}
	}
	return count, errors.Join(rows.Err(), insertRows(ctx, to, table, columns, batch))
}

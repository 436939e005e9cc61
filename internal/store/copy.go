package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/inquest-dev/inquest/internal/clip"
)

// ErrNotEmpty is wrapped when a copy would write over something.
var ErrNotEmpty = errors.New("it is not empty; give a new file or database")

const (
	// stampsTable has its one row from the start.
	stampsTable = "case_stamps"
	// forgetJobs marks, in a copy, the investigations for Adopt to queue again.
	forgetJobs = `UPDATE intakes SET has_job = 0
		WHERE ended_ms = 0 OR investigation_id IN (SELECT id FROM investigations WHERE status IN ` + unfinished + `)`
)

// passingTables are empty in a copy.
var passingTables = []string{"events", "logins"}

// listedLengths cut what earlier versions kept whole in an index. The investigation's documents have all of it.
var listedLengths = map[[2]string]int{
	{"investigations", "title"}:     maxListedTitle,
	{"investigations", "component"}: maxListedComponent,
	{"cause_groups", "component"}:   maxListedComponent,
}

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
	conn, err := to.writer.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	copied := Copied{}
	return copied, transact(ctx, conn, func(tx *sql.Tx) error {
		if err := to.lock(ctx, tx, intakeLock); err != nil {
			return err
		}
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
			copied[table], err = copyTable(ctx, snapshot, table, func(rows *tableRows) error { return to.load(ctx, conn, tx, rows) })
			if err != nil {
				return fmt.Errorf("%s: %w", table, err)
			}
		}
		_, err := tx.ExecContext(ctx, forgetJobs)
		return err
	})
}

func copyTable(ctx context.Context, from querier, table string, load func(*tableRows) error) (count int, _ error) {
	rows, err := from.QueryContext(ctx, `SELECT * FROM `+table)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	all := &tableRows{Rows: rows, table: table}
	if all.columns, err = rows.Columns(); err != nil {
		return 0, err
	}
	err = cmp.Or(load(all), rows.Err())
	return all.count, err
}

// tableRows are the rows of one table on their way to a copy.
type tableRows struct {
	*sql.Rows
	table   string
	columns []string
	count   int
}

// Values returns the current row as this version would have written it.
func (t *tableRows) Values() ([]any, error) {
	row, into := make([]any, len(t.columns)), make([]any, len(t.columns))
	for i := range row {
		into[i] = &row[i]
	}
	if err := t.Scan(into...); err != nil {
		return nil, err
	}
	t.count++
	for i, cell := range row {
		switch cell := cell.(type) {
		case []byte:
			if cell == nil { // as an empty one is read, which would be written as NULL
				row[i] = []byte{}
			}
		case string:
			if most, listed := listedLengths[[2]string{t.table, t.columns[i]}]; listed {
				row[i] = clip.Runes(cell, most)
			}
		}
	}
	return row, nil
}

func (sqliteEngine) load(ctx context.Context, _ *sql.Conn, tx *sql.Tx, rows *tableRows) error {
	insert, err := tx.PrepareContext(ctx, insertion(rows.table, rows.columns, 1))
	if err != nil {
		return err
	}
	defer insert.Close()
	for rows.Next() {
		row, err := rows.Values()
		if err != nil {
			return err
		} else if _, err := insert.ExecContext(ctx, row...); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (postgresEngine) load(ctx context.Context, conn *sql.Conn, _ *sql.Tx, rows *tableRows) error {
	return conn.Raw(func(raw any) error {
		_, err := raw.(textConn).Conn.Conn().CopyFrom(ctx, pgx.Identifier{rows.table}, rows.columns, pgx.CopyFromFunc(func() ([]any, error) {
			if !rows.Next() {
				return nil, rows.Err()
			}
			row, err := rows.Values()
			for i := range row {
				row[i] = fitText(row[i])
			}
			return row, err
		}))
		return err
	})
}

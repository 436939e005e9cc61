// Package sqldb queries SQLite, PostgreSQL and MySQL. Values are bound, and
// the database itself holds a read to being read-only.
package sqldb

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/effect"
)

const (
	// maxBytes bounds a result whose rows are large or wide. It leaves room below the 1,000 million bytes that a store can save.
	maxBytes = 900 << 20
	// cellBytes is what a cell takes in memory, besides its text.
	cellBytes = 24
)

// Source is one database.
type Source struct {
	dialect     dialect
	read, write *sql.DB
	timeout     time.Duration
	traffic     source.Traffic
}

func newSource(spec source.Spec, d dialect, read, write *sql.DB) *Source {
	const maxConnections = 8 // a database in trouble does not need more from us
	read.SetMaxOpenConns(maxConnections)
	return &Source{d, read, write, cmp.Or(spec.Timeout, source.DefaultTimeout), spec.Manager()}
}

// Close closes the connections.
func (s *Source) Close() error { return errors.Join(s.read.Close(), s.write.Close()) }

// Check counts the tables.
func (s *Source) Check(ctx context.Context) (string, error) {
	result, err := s.Query(ctx, source.Text(s.dialect.countTables))
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%v tables", result.Rows[0][0]), nil
}

// Query runs the request's statements, all or none, and returns the rows of the last that gives any.
func (s *Source) Query(ctx context.Context, request source.Request) (source.Result, error) {
	leave, err := s.traffic.Enter(ctx)
	if err != nil {
		return source.Result{}, err
	}
	defer leave()
	limited, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	result, err := s.run(limited, request)
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		err = ctx.Err()
	case limited.Err() != nil:
		err = fmt.Errorf("%w: no answer within %s", source.ErrTransient, s.timeout)
	case isTransient(err):
		err = fmt.Errorf("%w: %w", source.ErrTransient, err)
	}
	return source.Result{}, redact.Error(err)
}

func (s *Source) run(ctx context.Context, request source.Request) (source.Result, error) {
	statements, err := s.bind(ctx, request.Parts)
	if err != nil {
		return source.Result{}, err
	} else if request.Write {
		return s.runWrite(ctx, statements, request)
	}
	for _, statement := range statements {
		if err := statement.checkRead(); err != nil {
			return source.Result{}, err
		}
	}
	tx, err := s.read.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return source.Result{}, err
	}
	defer tx.Rollback() //nolint:errcheck // a read has nothing to lose
	return scanAll(ctx, tx, statements, request)
}

// runWrite has a connection of its own, and ends it: so a transaction that fails is rolled back, and no setting outlives it.
func (s *Source) runWrite(ctx context.Context, statements []statement, request source.Request) (source.Result, error) {
	statements, err := asTransaction(statements)
	if err != nil {
		return source.Result{}, err
	}
	conn, err := s.write.Conn(ctx)
	if err != nil {
		return source.Result{}, err
	}
	defer conn.Raw(func(any) error { return driver.ErrBadConn }) //nolint:errcheck // the error is how a pool is told to close it
	return scanAll(ctx, conn, statements, request)
}

// asTransaction puts several statements in a transaction, unless their author has.
// One stays by itself, since VACUUM, ALTER SYSTEM and the like cannot run in any.
func asTransaction(statements []statement) ([]statement, error) {
	own, open := false, false
	for _, each := range statements {
		opens, ends := effect.BoundsTransaction(each.text)
		own, open = own || opens, opens || open && !ends
	}
	switch {
	case open:
		return nil, errors.New("the block opens a transaction and does not end it; put its COMMIT or ROLLBACK in the same block")
	case own || len(statements) == 1:
		return statements, nil
	}
	return slices.Concat([]statement{{text: "BEGIN"}}, statements, []statement{{text: "COMMIT"}}), nil
}

// session is a transaction or a connection.
type session interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func scanAll(ctx context.Context, in session, statements []statement, request source.Request) (last source.Result, _ error) {
	dropped := false
	for _, statement := range statements {
		result, err := scan(ctx, in, statement, request)
		if err != nil {
			return source.Result{}, err
		} else if len(result.Columns) > 0 {
			last, dropped = result, dropped || len(last.Rows) > 0
		}
	}
	if dropped {
		last.Partial("of several statements, only the last one's rows were kept")
	}
	return last, nil
}

func scan(ctx context.Context, in session, statement statement, request source.Request) (result source.Result, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	rows, err := in.QueryContext(ctx, statement.text, statement.args...)
	if err != nil {
		return result, err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return result, err
	}
	targets, numeric := make([]any, len(types)), make([]bool, len(types))
	for i, t := range types {
		name := t.DatabaseTypeName()
		result.Columns, numeric[i] = append(result.Columns, t.Name()), name == "NUMERIC" || name == "DECIMAL"
	}
	for size := 0; rows.Next(); {
		if len(result.Rows) == request.Limit() || size > maxBytes {
			result.Partial("only the first %d rows were kept", len(result.Rows))
			if request.Write {
				return result, rows.Close()
			}
			stop() // or closing would read all the rest
			return result, nil
		}
		row := make([]any, len(types))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return result, err
		}
		for i := range row {
			row[i] = cell(row[i], numeric[i])
			text, _ := row[i].(string)
			size += cellBytes + len(text)
		}
		result.Rows = append(result.Rows, row)
	}
	return result, rows.Err()
}

// cell converts a driver's value to one of the contract's types.
func cell(value any, numeric bool) any {
	switch v := value.(type) {
	case nil, int64, float64, bool:
		return value
	case time.Time:
		return v.UTC()
	case []byte:
		return cell(strings.ToValidUTF8(string(v), "\uFFFD"), numeric)
	case string:
		if !numeric {
			return value
		} else if whole, err := strconv.ParseInt(v, 10, 64); err == nil {
			return whole
		} else if number, err := strconv.ParseFloat(v, 64); err == nil {
			return number
		}
		return value
	}
	return cell(fmt.Sprint(value), true)
}

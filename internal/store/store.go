// Package store keeps investigations, guide runs and cases in a database.
// Queries use $1 placeholders and SQL that SQLite and PostgreSQL share.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Store is an open database. It is safe for concurrent use.
type Store struct {
	// db reads and writer writes. quick commits without waiting for the disk: what it
	// writes survives a kill, but maybe not a power cut. On PostgreSQL all three are one.
	db, writer, quick *sql.DB
	engine
	heldRuns sync.Map
	// stamps is prepared, since every search asks it and parsing it costs more than running it.
	stamps *sql.Stmt
}

// engine is all that differs between the two databases.
type engine interface {
	// exclusively keeps other processes from changing the schema while work runs.
	exclusively(ctx context.Context, work func() error) error
	// lock makes the transactions that take the same name run one at a time.
	lock(ctx context.Context, tx *sql.Tx, name string) error
	// load fills a table as fast as the database can, in a transaction of that connection.
	load(ctx context.Context, conn *sql.Conn, tx *sql.Tx, rows *tableRows) error
	// Scrub drops what the database's files still hold of deleted rows, as far as it can.
	Scrub(ctx context.Context) error
	dialect() goose.Dialect
	// nowMs is an SQL expression for the database's clock.
	nowMs() string
	// containing is how to test, with %s for a column and ? for the pattern, that the column has a word in any case.
	containing(word string) (test, pattern string)
	queueing
	// CaseIndexDir is the folder where this machine keeps its index of the store's cases.
	CaseIndexDir() string
	// Name says which store it is, without any password.
	Name() string
	close() error
}

// IsPostgres reports whether an address names a PostgreSQL database rather than an SQLite file.
func IsPostgres(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// Open opens an SQLite file or a postgres:// URL, creating and updating the schema as needed.
func Open(ctx context.Context, address string) (*Store, error) {
	open := openSQLite
	if IsPostgres(address) {
		open = openPostgres
	} else if strings.Contains(address, "://") {
		return nil, errors.New("store: give the path of an SQLite file, or a postgres:// URL")
	}
	s, err := open(address)
	if err != nil {
		return nil, fmt.Errorf("store: %w", err)
	}
	if err = s.exclusively(ctx, func() error { return s.migrate(ctx) }); err == nil {
		s.stamps, err = s.db.PrepareContext(ctx, `SELECT cases, vectors FROM case_stamps`)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("store %s: %w", s.Name(), err), s.Close())
	}
	return s, nil
}

// Close releases the database.
func (s *Store) Close() error {
	return errors.Join(s.close(), s.quick.Close(), s.writer.Close(), s.db.Close())
}

// Ping reports whether the store answers.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.CaseStamps(ctx)
	return err
}

func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(s.dialect(), s.db, files)
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	switch {
	case err != nil:
		return err
	case current > latest:
		return fmt.Errorf("written by a newer Inquest (schema %d, this one knows %d): upgrade", current, latest)
	case current < latest:
		_, err = provider.Up(ctx)
	}
	return err
}

// inTx runs work in one transaction, committed only if work succeeds.
// SQLite has one connection for writing, so work must write through tx alone.
func (s *Store) inTx(ctx context.Context, work func(*sql.Tx) error) error {
	return transact(ctx, s.writer, work)
}

// beginner is a database or one of its connections.
type beginner interface {
	BeginTx(ctx context.Context, options *sql.TxOptions) (*sql.Tx, error)
}

func transact(ctx context.Context, on beginner, work func(*sql.Tx) error) error {
	tx, err := on.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // work's error is the one worth reporting
		return err
	}
	return tx.Commit()
}

// inTurn is inTx, for one at a time of the transactions that give the same name.
func (s *Store) inTurn(ctx context.Context, name string, work func(*sql.Tx) error) error {
	return s.inTx(ctx, func(tx *sql.Tx) error {
		if err := s.lock(ctx, tx, name); err != nil {
			return err
		}
		return work(tx)
	})
}

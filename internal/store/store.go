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
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the "sqlite" driver
)

//go:embed migrations/*.sql
var migrations embed.FS

// connectionOptions make writers queue instead of failing, and deletes overwrite.
const connectionOptions = "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=foreign_keys(1)&_pragma=secure_delete(1)"

// Store is an open database. It is safe for concurrent use.
type Store struct {
	db   *sql.DB
	path string
	// quick commits without waiting for the disk: what it writes survives a kill, but maybe not a power cut.
	quick *sql.DB
}

// Open opens the SQLite file at path, creating it and updating its schema as needed.
func Open(ctx context.Context, path string) (*Store, error) {
	if strings.Contains(path, "://") {
		return nil, errors.New("store: give the path of an SQLite file, not a URL")
	}
	if err := createPrivate(path); err != nil {
		return nil, fmt.Errorf("store: %w (set INQUEST_STORE to a writable file)", err)
	}
	address := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?" + connectionOptions
	db, err := sql.Open("sqlite", address)
	quick, quickErr := sql.Open("sqlite", address+"&_pragma=synchronous(NORMAL)")
	if err := errors.Join(err, quickErr); err != nil {
		return nil, fmt.Errorf("store %s: %w", path, err)
	}
	quick.SetMaxOpenConns(1) // taking turns here is far faster than SQLite's sleeping and retrying
	s := &Store{db: db, path: path, quick: quick}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("store %s: %w", path, err), s.Close())
	}
	return s, nil
}

// Close releases the database.
func (s *Store) Close() error { return errors.Join(s.quick.Close(), s.db.Close()) }

// createPrivate makes sure the file exists, readable by its owner alone if new.
func createPrivate(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return f.Close()
}

func (s *Store) migrate(ctx context.Context) error {
	// Two processes may meet a new or old file at once; only one may change it.
	lock := flock.New(s.path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	if _, err := s.db.ExecContext(ctx, "PRAGMA journal_mode=WAL"); err != nil {
		return err
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.db, files)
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
func (s *Store) inTx(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // work's error is the one worth reporting
		return err
	}
	return tx.Commit()
}

package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // the "sqlite" driver
)

// connectionOptions make writers queue instead of failing, and deletes overwrite.
const connectionOptions = "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=foreign_keys(1)&_pragma=secure_delete(1)"

// idleReaders stay open, since a new connection reads the whole schema.
const idleReaders = 8

type sqliteEngine struct {
	path       string
	db, writer *sql.DB
}

func openSQLite(path string) (*Store, error) {
	if err := createPrivate(path); err != nil {
		return nil, fmt.Errorf("%w (set INQUEST_STORE to a writable file)", err)
	}
	address := sqliteAddress(path, connectionOptions)
	db, err1 := sql.Open("sqlite", address)
	writer, err2 := sql.Open("sqlite", address)
	quick, err3 := sql.Open("sqlite", address+"&_pragma=synchronous(NORMAL)")
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	db.SetMaxIdleConns(idleReaders)
	// Taking turns here is far faster than SQLite's sleeping and retrying.
	writer.SetMaxOpenConns(1)
	quick.SetMaxOpenConns(1)
	return &Store{db: db, writer: writer, quick: quick, engine: sqliteEngine{path, db, writer}}, nil
}

func sqliteAddress(path, options string) string {
	return "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?" + options
}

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

func (e sqliteEngine) exclusively(ctx context.Context, work func() error) error {
	lock := flock.New(e.path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	if _, err := e.db.ExecContext(ctx, "PRAGMA journal_mode=WAL"); err != nil {
		return err
	}
	return work()
}

// lock has nothing to do: every transaction that writes has the whole file.
func (sqliteEngine) lock(context.Context, *sql.Tx, string) error { return nil }

// Scrub empties the write-ahead log.
func (e sqliteEngine) Scrub(ctx context.Context) error {
	var busy, pages, moved int
	err := e.writer.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &pages, &moved)
	if err == nil && busy != 0 {
		err = errors.New("another process is reading the store, so its log still holds the deleted text: delete again later")
	}
	return err
}

func (sqliteEngine) dialect() goose.Dialect { return goose.DialectSQLite3 }
func (sqliteEngine) nowMs() string          { return `CAST(unixepoch('subsec') * 1000 AS BIGINT)` }
func (sqliteEngine) queueNow() string       { return `datetime('now', 'subsec')` }
func (e sqliteEngine) CaseIndexDir() string { return e.path + ".index" }
func (e sqliteEngine) Name() string         { return e.path }
func (sqliteEngine) close() error           { return nil }

func (e sqliteEngine) queueDriver() riverdriver.Driver[*sql.Tx] { return riversqlite.New(e.writer) }

// TrySlot always succeeds: one process serves an SQLite store, and it counts its own slots.
func (sqliteEngine) TrySlot(context.Context, string, int) (release func(), _ error) {
	return func() {}, nil
}

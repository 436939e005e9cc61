package store

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrNoBackup is wrapped when a file cannot be restored from.
var ErrNoBackup = errors.New("not a backup that this Inquest can read")

// fillingOptions suit a file that is thrown away unless it is whole. With no journal each page is
// written once, and 32 MB of cache holds the indexes of 100,000 investigations, whose keys come in no order.
const fillingOptions = "_pragma=journal_mode(OFF)&_pragma=cache_size(-32000)"

// Backup writes the store to a new SQLite file, which appears only once it is whole.
func (s *Store) Backup(ctx context.Context, path string) (copied Copied, _ error) {
	if _, err := os.Lstat(path); err == nil {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrExist)
	}
	err := withScratchFile(filepath.Dir(path), func(scratch string) (err error) {
		if copied, err = s.fill(ctx, scratch); err != nil {
			return err
		}
		return os.Rename(scratch, path)
	})
	return copied, err
}

// fill makes a new SQLite file a copy of the store. After an error the file is worthless.
func (s *Store) fill(ctx context.Context, path string) (copied Copied, err error) {
	db, err := sql.Open("sqlite", sqliteAddress(path, fillingOptions))
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if IsPostgres(s.Name()) {
		copied, err = s.fillByRows(ctx, path, db)
	} else {
		copied, err = s.fillWhole(ctx, path, db)
	}
	if err == nil { // so that it can serve as a store
		_, err = db.ExecContext(ctx, "PRAGMA journal_mode=WAL")
	}
	return copied, errors.Join(err, db.Close())
}

func (s *Store) fillByRows(ctx context.Context, path string, db *sql.DB) (Copied, error) {
	empty, err := Open(ctx, path)
	if err != nil {
		return nil, err
	} else if err := empty.Close(); err != nil {
		return nil, err
	}
	return s.CopyTo(ctx, &Store{writer: db, engine: sqliteEngine{path: path}})
}

// fillWhole has SQLite copy itself, which is three times as fast, and then takes out what CopyTo leaves behind.
func (s *Store) fillWhole(ctx context.Context, path string, db *sql.DB) (Copied, error) {
	if err := createPrivate(path); err != nil {
		return nil, err
	} else if _, err := s.db.ExecContext(ctx, `VACUUM INTO $1`, sqliteAddress(path, "")); err != nil {
		return nil, err
	}
	names, err1 := tables()
	queue, err2 := column[string](ctx, db, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name GLOB 'river_*'`)
	script := `PRAGMA secure_delete = ON;` + forgetJobs
	for _, table := range passingTables {
		script += `; DELETE FROM ` + table
	}
	for _, table := range queue {
		script += `; DROP TABLE ` + table
	}
	_, err := db.ExecContext(ctx, script)
	copied := Copied{}
	for _, table := range names {
		var count int
		err = errors.Join(err, db.QueryRowContext(ctx, `SELECT count(*) FROM `+table).Scan(&count))
		copied[table] = count
	}
	return copied, errors.Join(err1, err2, err)
}

// Restore fills the store, which must be empty, from a backup made by this or an earlier version. The file is only read.
func (s *Store) Restore(ctx context.Context, backup io.Reader) (copied Copied, _ error) {
	const header = "SQLite format 3\x00"
	content := bufio.NewReader(backup)
	if head, _ := content.Peek(len(header)); string(head) != header { // before a wrong or endless input fills the disk
		return nil, ErrNoBackup
	}
	err := withScratchFile("", func(scratch string) error {
		file, err := os.Create(scratch)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
		from, err := Open(ctx, scratch)
		if err != nil {
			return fmt.Errorf("%w: %w", ErrNoBackup, err)
		}
		defer from.Close()
		copied, err = from.CopyTo(ctx, s)
		return err
	})
	return copied, err
}

func withScratchFile(parent string, work func(path string) error) error {
	dir, err := os.MkdirTemp(parent, ".inquest-")
	if err != nil {
		return err
	}
	return errors.Join(work(filepath.Join(dir, "store.db")), os.RemoveAll(dir))
}

package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/adrg/xdg"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
)

const (
	// maxConnections lets half a dozen processes share PostgreSQL's default of 100.
	maxConnections = 12
	connectTimeout = 10 * time.Second
)

type postgresEngine struct {
	name     string
	db       *sql.DB
	listener *pgxpool.Pool
	// slots is the one session that holds this process's advisory locks on sources.
	slots *sql.DB
}

func openPostgres(address string) (*Store, error) {
	config, err := pgxpool.ParseConfig(address)
	if err != nil { // which quotes the URL
		return nil, errors.New("the URL cannot be read; write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any odd character percent-encoded")
	}
	c := config.ConnConfig
	if c.ConnectTimeout == 0 {
		c.ConnectTimeout = connectTimeout
	}
	e := postgresEngine{name: fmt.Sprintf("postgres://%s:%d/%s", c.Host, c.Port, c.Database)}
	if schema := c.RuntimeParams["search_path"]; schema != "" {
		e.name += "?search_path=" + schema
	}
	if e.listener, err = pgxpool.NewWithConfig(context.Background(), config); err != nil {
		return nil, err
	}
	connector := textConnector{stdlib.GetConnector(*c)}
	e.db, e.slots = sql.OpenDB(connector), sql.OpenDB(connector)
	e.db.SetMaxOpenConns(maxConnections)
	e.db.SetMaxIdleConns(maxConnections)
	e.slots.SetMaxOpenConns(1)
	return &Store{db: e.db, writer: e.db, quick: e.db, engine: e}, nil
}

// textConnector replaces what SQLite keeps in a text but PostgreSQL refuses: NUL and broken UTF-8.
type textConnector struct{ driver.Connector }

type textConn struct{ *stdlib.Conn }

func (c textConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return textConn{conn.(*stdlib.Conn)}, nil
}

func (textConn) CheckNamedValue(arg *driver.NamedValue) error {
	arg.Value = fitText(arg.Value)
	return nil
}

func fitText(value any) any {
	if text, ok := value.(string); ok {
		return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
	}
	return value
}

func (e postgresEngine) exclusively(ctx context.Context, work func() error) error {
	tx, err := e.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it only holds the lock
	if err := e.lock(ctx, tx, "schema"); err != nil {
		return err
	}
	return work()
}

func (postgresEngine) lock(ctx context.Context, tx *sql.Tx, name string) error {
	_, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtextextended('inquest ' || $1, 0))`, name)
	return err
}

// Scrub is left to the database's own vacuum.
func (postgresEngine) Scrub(context.Context) error { return nil }

func (postgresEngine) dialect() goose.Dialect { return goose.DialectPostgres }
func (postgresEngine) queueNow() string       { return `now()` }
func (e postgresEngine) Name() string         { return e.name }

func (postgresEngine) nowMs() string {
	return `CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)`
}

func (e postgresEngine) CaseIndexDir() string {
	return filepath.Join(xdg.CacheHome, "inquest", fmt.Sprintf("index-%.8x", sha256.Sum256([]byte(e.name))))
}

func (e postgresEngine) close() error {
	e.listener.Close()
	return e.slots.Close()
}

func (e postgresEngine) queueDriver() riverdriver.Driver[*sql.Tx] {
	return riverdatabasesql.NewWithPgxListener(e.db, e.listener)
}

func (e postgresEngine) TrySlot(ctx context.Context, name string, slot int) (release func(), _ error) {
	// Cancelling a query would close the session, and with it every lock that it holds.
	call := func(function string) (done bool, err error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), connectTimeout)
		defer cancel()
		err = e.slots.QueryRowContext(ctx, `SELECT `+function+`(hashtext('inquest ' || $1), $2)`, name, slot).Scan(&done)
		return done, err
	}
	if taken, err := call("pg_try_advisory_lock"); !taken {
		return nil, err
	}
	return func() { _, _ = call("pg_advisory_unlock") }, nil // a lost session has released it
}

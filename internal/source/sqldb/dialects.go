package sqldb

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"modernc.org/sqlite"

	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/remote"
)

type dialect struct {
	syntax       source.Syntax
	nameQuotes   string
	numbered     bool // parameters are $1, $2
	untypedTimes bool
	countTables  string
}

func standardSyntax(quotes string) source.Syntax {
	return source.Syntax{Quotes: quotes, Doubled: true, LineComments: []string{"--"}, BlockComment: true}
}

// OpenSQLite opens a file that exists.
func OpenSQLite(spec source.Spec) (source.Adapter, error) {
	path, err := filepath.Abs(strings.TrimPrefix(strings.TrimPrefix(string(spec.Address), "file:"), "//"))
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		return nil, err
	}
	file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	read, readErr := sql.Open("sqlite", file.String()+"?mode=ro&_pragma=query_only(1)&_pragma=busy_timeout(5000)")
	write, writeErr := sql.Open("sqlite", file.String()+"?mode=rw&_pragma=busy_timeout(5000)")
	if err := cmp.Or(readErr, writeErr); err != nil {
		return nil, err
	}
	return newSource(spec, dialect{
		syntax: standardSyntax("'\"`"), nameQuotes: "\"`", untypedTimes: true,
		countTables: "SELECT count(*) FROM sqlite_schema WHERE type = 'table'",
	}, read, write), nil
}

func credentials(spec source.Spec) (address, password string, err error) {
	address, err = spec.Address.Reveal()
	password, passwordErr := spec.Password.Reveal()
	return address, password, cmp.Or(err, passwordErr)
}

// OpenPostgres takes a URL or a libpq connection string. It does not connect.
func OpenPostgres(spec source.Spec) (source.Adapter, error) {
	address, password, err := credentials(spec)
	if err != nil {
		return nil, err
	}
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return nil, errors.New("the address must look like postgres://user:password@host:5432/database")
	}
	config.User, config.Password = cmp.Or(spec.Username, config.User), cmp.Or(password, config.Password)
	config.Database = cmp.Or(spec.Database, config.Database)
	if spec.TLS != (source.TLS{}) {
		if config.TLSConfig, err = remote.TLSConfig(spec.TLS); err != nil {
			return nil, err
		}
		config.TLSConfig.ServerName, config.Fallbacks = cmp.Or(spec.TLS.ServerName, config.Host), nil
	}
	// Values go as text and the server infers their types, so a label "5" compares with a number.
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "inquest")
	db := stdlib.OpenDB(*config)
	return newSource(spec, dialect{
		syntax: standardSyntax(`'"`), nameQuotes: `"`, numbered: true,
		countTables: "SELECT count(*) FROM pg_stat_user_tables",
	}, db, db), nil
}

// OpenMySQL takes a mysql:// URL or the driver's own DSN. It does not connect.
func OpenMySQL(spec source.Spec) (source.Adapter, error) {
	address, password, err := credentials(spec)
	if err != nil {
		return nil, err
	}
	var user *url.Userinfo
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		address, user = "tcp("+u.Host+")/"+strings.TrimPrefix(u.Path, "/")+"?"+u.RawQuery, u.User
	}
	config, err := mysql.ParseDSN(address)
	if err != nil {
		return nil, errors.New("the address must look like mysql://user:password@host:3306/database")
	}
	inURL, _ := user.Password()
	config.User, config.Passwd = cmp.Or(spec.Username, user.Username(), config.User), cmp.Or(password, inURL, config.Passwd)
	config.DBName, config.Logger = cmp.Or(spec.Database, config.DBName), &mysql.NopLogger{}
	config.ParseTime, config.MultiStatements, config.InterpolateParams, config.AllowAllFiles = true, false, false, false
	if config.Params["time_zone"] == "" { // the driver reads and writes times as UTC
		config.Params = withParam(config.Params, "time_zone", "'+00:00'")
	}
	if spec.TLS != (source.TLS{}) {
		if config.TLS, err = remote.TLSConfig(spec.TLS); err != nil {
			return nil, err
		}
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	db, syntax := sql.OpenDB(connector), standardSyntax("'\"`")
	syntax.Backslash, syntax.LineComments = `'"`, []string{"-- ", "#"}
	return newSource(spec, dialect{
		syntax: syntax, nameQuotes: "`",
		countTables: "SELECT count(*) FROM information_schema.tables WHERE table_schema = database()",
	}, db, db), nil
}

func withParam(params map[string]string, name, value string) map[string]string {
	if params == nil {
		params = map[string]string{}
	}
	params[name] = value
	return params
}

// isTransient knows lost connections, overload, deadlocks and locks.
func isTransient(err error) bool {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return slices.Contains([]string{"08", "40", "53", "57"}, e.Code[:2])
	}
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return slices.Contains([]uint16{1040, 1053, 1205, 1213}, e.Number)
	}
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		const busy, locked = 5, 6
		return e.Code()&0xff == busy || e.Code()&0xff == locked
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, driver.ErrBadConn) || errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, io.ErrUnexpectedEOF)
}

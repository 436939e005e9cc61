package lint

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync"

	_ "modernc.org/sqlite" // its parser
)

var (
	// casts and intervals are the commonest parts of PostgreSQL that SQLite lacks, and can be dropped.
	casts = lazy(`(?i)::\s*\w+(\(\d+(, ?\d+)?\))?(\[\])?|\b(interval|timestamp|date)\s+(?:('[^']*'))`)
	// otherDialect marks the rest, on which SQLite's parser has no say.
	otherDialect = lazy(`\b(interval|ilike|within group|distinct on|lateral|tablesample|at time zone|similar to|fetch (first|next)|top \d` +
		`|for (update|share)|array|qualify|rollup|grouping sets|separator|div|force index|use index|into|only|final|prewhere)\b` +
		`|\b(extract|substring|position|trim|overlay|any|all|some|left|right|if|convert|isnull)\s*\(|[~@^#\[]|<=>` +
		`|\)\s*(as\s+)?\w+\s*\(\s*\w+\s*[,)]|^\(|union( all)?\s*\(`)
	parsedHere = lazy(`^(select|with)\b`)
	// otherStatement is the start of a statement that some dialect has.
	otherStatement = lazy(`^\(|^(insert|update|delete|merge|replace|create|alter|drop|truncate|grant|revoke|vacuum|analyze|reindex|cluster|refresh` +
		`|kill|flush|optimize|checkpoint|rename|pause|resume|reload|start|stop|show|explain|values|table|describe|desc|pragma|set|reset` +
		`|begin|commit` +
		`|rollback|end|use|call|do|copy|lock|declare|exec|execute|prepare|comment|check|repair|purge|change|attach|listen|notify|discard` +
		`|system|dbcc)\b`)
)

// sqliteParser stays open and empty, as opening a database costs several times as much as parsing a query.
var sqliteParser = sync.OnceValues(func() (*sql.DB, error) { return sql.Open("sqlite", ":memory:") })

// checkSQL has SQLite parse a query, without running it, unless it is plainly in another dialect.
// The bare text is the query in lower case, without its comments and strings.
func checkSQL(text, bare string) error {
	text = casts().ReplaceAllString(text, "$5")
	if otherStatement().MatchString(bare) || parsedHere().MatchString(bare) && otherDialect().MatchString(strings.ReplaceAll(bare, "interval  ?", "?")) {
		return nil
	}
	db, err := sqliteParser()
	if err != nil {
		return err
	}
	// A view's query is parsed but its tables are not looked up. With no semicolon, nothing can follow it and be run.
	_, err = db.ExecContext(context.Background(), "EXPLAIN CREATE VIEW v AS "+strings.ReplaceAll(text, ";", " "))
	if err == nil {
		return nil
	}
	if found := sqliteSyntax().FindString(err.Error()); found != "" {
		return errors.New(found)
	}
	return nil
}

var sqliteSyntax = lazy(`near ".*": syntax error|incomplete input|unrecognized token: ".*"`)

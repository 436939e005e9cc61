package sqldb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/source"
)

// statement is SQL with its arguments.
type statement struct {
	text string
	args []any
	code string // the text without its strings, in lower case
}

func (s *Source) bind(ctx context.Context, parts []source.Part) ([]statement, error) {
	tokens, err := s.dialect.syntax.Split(parts)
	if err != nil {
		return nil, err
	}
	statements := []statement{{}}
	for _, token := range tokens {
		current := &statements[len(statements)-1]
		switch isName := strings.IndexByte(s.dialect.nameQuotes, token.Quote) >= 0; {
		case token.Value != nil:
			s.bindValue(ctx, current, token.Value.Value, tokens)
		case token.HasValue() && isName:
			name := token.Join(nil, source.Spell)
			if !source.IsWord(name, "-. ") {
				return nil, errors.New("a value in a quoted name may hold only letters, digits, spaces, underscores, dashes and dots")
			}
			current.text += string(token.Quote) + name + string(token.Quote)
			current.code += " " + strings.ToLower(name) + " "
		case token.HasValue():
			s.bindString(ctx, current, token, tokens)
		case token.Quote != 0:
			if current.text += token.Written(); isName {
				current.code += " " + strings.ToLower(token.Parts[0].Text) + " "
			}
		default:
			for i, code := range strings.Split(token.Code, ";") {
				if i > 0 && strings.Count(current.code, "$$")%2 == 1 { // inside a PostgreSQL block
					code = ";" + code
				} else if i > 0 {
					statements = append(statements, statement{})
					current = &statements[len(statements)-1]
				}
				current.text, current.code = current.text+code, current.code+strings.ToLower(code)
			}
		}
	}
	if statements = slices.DeleteFunc(statements, func(s statement) bool { return strings.TrimSpace(s.text) == "" }); len(statements) == 0 {
		return nil, errors.New("the query is empty")
	}
	return statements, nil
}

func (s *Source) bindValue(ctx context.Context, to *statement, value any, all []source.Token) {
	switch v := value.(type) {
	case []any:
		if !strings.HasSuffix(strings.TrimSpace(to.text), "(") {
			to.text += "("
			defer func() { to.text += ")" }()
		}
		if len(v) == 0 {
			to.text += "SELECT NULL WHERE 1 = 0"
		}
		for i, item := range v {
			if i > 0 {
				to.text += ", "
			}
			s.bindValue(ctx, to, item, all)
		}
		return
	case time.Duration:
		if value = v.Seconds(); s.dialect.numbered {
			value = source.Spell(v)
		}
	case time.Time:
		if value = v.UTC(); s.dialect.untypedTimes {
			value = s.storedLike(ctx, v.UTC(), to.code, all)
		}
	}
	to.args = append(to.args, value)
	if s.dialect.numbered {
		to.text += "$" + strconv.Itoa(len(to.args))
	} else {
		to.text += "?"
	}
}

// bindString binds a whole string literal, such as '%{name}%', as one value.
func (s *Source) bindString(ctx context.Context, to *statement, token source.Token, all []source.Token) {
	quote := string(token.Quote)
	escapes := []string{quote + quote, quote}
	if s.dialect.syntax.Backslash != "" {
		escapes = append(escapes, `\\`, `\`, `\`+quote, quote, `\n`, "\n", `\t`, "\t")
	}
	var value any = token.Join(strings.NewReplacer(escapes...).Replace, source.Spell)
	if t, ok := token.Parts[1].Value.(time.Time); ok && value == source.Spell(t) {
		value = t
	}
	// PostgreSQL's "interval '5 minutes'" takes no parameter, but a cast does.
	before := strings.TrimRight(to.text, " \t\n")
	word := before[strings.LastIndexAny(before, " \t\n(,=<>+-")+1:]
	if s.dialect.numbered && slices.Contains([]string{"interval", "timestamp", "timestamptz", "date"}, strings.ToLower(word)) {
		to.text = before[:len(before)-len(word)] + "CAST("
		defer func() { to.text += " AS " + word + ")" }()
	}
	s.bindValue(ctx, to, value, all)
}

func words(code string) []string {
	return strings.FieldsFunc(code, func(r rune) bool { return !source.IsWord(string(r), "") })
}

// checkRead refuses what a read-only transaction would let through: changes to
// sessions, the server and its files.
func (s statement) checkRead() error {
	all := words(s.code)
	reads := []string{"select", "with", "values", "table", "show", "explain", "describe", "desc", "pragma"}
	if len(all) == 0 || !slices.Contains(reads, all[0]) || all[0] == "pragma" && strings.Contains(s.code, "=") {
		return errors.New("the source is read-only, and this statement is not a query; a write needs approval")
	}
	for _, word := range all {
		for _, prefix := range []string{
			"outfile", "dumpfile", "load_extension", "get_lock", "set_config", "dblink", "lo_export", "lo_import", "pg_file_",
			"pg_terminate_", "pg_cancel_", "pg_reload_", "pg_rotate_", "pg_promote", "pg_switch_", "pg_advisory_",
			"pg_try_advisory_", "pg_create_", "pg_drop_", "pg_stat_reset", "pg_stat_statements_reset", "pg_wal_replay_",
			"pg_backup_", "pg_replication_slot_advance", "pg_logical_slot_get_", "pg_logical_emit_", "query_to_xml",
		} {
			if strings.HasPrefix(word, prefix) {
				return fmt.Errorf("the source is read-only, and %s has effects; it needs approval", word)
			}
		}
	}
	return nil
}

// storedLike spells a time as the column that it is compared with stores
// times. SQLite has no time type, and any other spelling compares wrongly.
func (s *Source) storedLike(ctx context.Context, t time.Time, before string, all []source.Token) any {
	const layout = time.DateTime + ".999999"
	column := words(before)
	column = slices.DeleteFunc(column, func(word string) bool { return word == "between" || word == "and" })
	if len(column) == 0 || strings.HasSuffix(strings.TrimSpace(before), "(") || strings.HasSuffix(strings.TrimSpace(before), ",") {
		return t.Format(layout)
	}
	var query strings.Builder
	for _, token := range all {
		if token.Value == nil && !token.HasValue() {
			query.WriteString(strings.ToLower(token.Written()))
		}
	}
	if call := strings.TrimRight(before, " <>=!"); strings.HasSuffix(call, ")") { // the function decides, not the column
		if strings.HasSuffix(call[:max(0, strings.LastIndex(call, "("))], "unixepoch") {
			return t.Unix()
		} else if !slices.Contains([]string{"max", "min"}, column[max(0, len(column)-2)]) {
			return t.Format(layout)
		}
	}
	var table, sample string
	name := column[len(column)-1]
	err := s.read.QueryRowContext(ctx, `SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE lower(c.name) = ? AND instr(?, lower(t.name)) ORDER BY length(t.name) DESC`, name, query.String()).Scan(&table)
	if err == nil {
		table = strings.ReplaceAll(table, `"`, `""`)
		err = s.read.QueryRowContext(ctx,
			fmt.Sprintf(`SELECT CAST("%s" AS TEXT) FROM "%s" WHERE "%[1]s" <> '' LIMIT 1`, name, table)).Scan(&sample)
	}
	number, notNumber := strconv.ParseFloat(sample, 64)
	switch {
	case err != nil: // no such column, or no rows: the query itself will tell
	case notNumber == nil && number < 1e11:
		return float64(t.UnixMicro()) / 1e6
	case notNumber == nil && number < 1e14:
		return t.UnixMilli()
	case notNumber == nil && number < 1e17:
		return t.UnixMicro()
	case notNumber == nil:
		return t.UnixNano()
	case len(sample) >= len(time.DateTime):
		return likeText(t, sample)
	}
	return t.Format(layout)
}

// likeText gives a time the sample's separator, precision and zone.
func likeText(t time.Time, sample string) string {
	layout, zone := time.DateOnly+sample[10:11]+time.TimeOnly, strings.TrimLeft(sample[19:], ".0123456789")
	if digits := len(sample) - len(zone) - 20; digits > 0 {
		layout += "." + strings.Repeat("0", digits)
	}
	if offset, err := time.Parse("Z07:00", zone); err == nil {
		t = t.In(offset.Location())
	}
	return t.Format(layout) + zone
}

package store

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxSearch bounds a filter's Text, in characters.
const maxSearch = 200

// ErrLongSearch refuses a Text that is longer.
var ErrLongSearch = fmt.Errorf("a search may have at most %d characters", maxSearch)

// Filter picks a page of investigations. An empty field picks all.
type Filter struct {
	Status, Component, Kind, Group string
	// Text is words that must each be in the title, the component or the id, in any case.
	Text          string
	Limit, Offset int
}

func (f Filter) page() (limit, offset int) {
	return cmp.Or(max(f.Limit, 0), defaultLimit), max(f.Offset, 0)
}

// where is the filter as a condition, which an index can answer without touching the documents.
func (s *Store) where(f Filter) (clause string, args []any) {
	clause = "TRUE"
	add := func(condition, value string) {
		if value != "" {
			args = append(args, value)
			clause += " AND " + strings.ReplaceAll(condition, "?", fmt.Sprint("$", len(args)))
		}
	}
	if f.Component+f.Kind+f.Text == "" {
		add("status = ?", f.Status)
	} else { // not by the index of statuses, which lacks the other columns
		add("status || '' = ?", f.Status)
	}
	add("component = ?", f.Component)
	add("kind = ?", f.Kind)
	add("id IN (SELECT investigation_id FROM intakes WHERE group_id = ?)", f.Group)
	for word := range strings.FieldsSeq(f.Text) {
		has, pattern := s.containing(word)
		condition := fmt.Sprintf(has+" OR "+has, "title", "component")
		if strings.Trim(word, "0123456789abcdefABCDEF") == "" {
			condition += fmt.Sprintf(" OR "+has, "id")
		}
		add("("+condition+")", pattern)
	}
	return clause, args
}

var likeLiteral = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

func (postgresEngine) containing(word string) (test, pattern string) {
	return "lower(%s) LIKE lower(?)", "%" + likeLiteral.Replace(word) + "%"
}

// SQLite's LIKE knows the cases of ASCII alone, so any other word has each letter's forms spelled out for the slower GLOB.
func (sqliteEngine) containing(word string) (test, pattern string) {
	if utf8.RuneCountInString(word) == len(word) {
		return `%s LIKE ? ESCAPE '\'`, "%" + likeLiteral.Replace(word) + "%"
	}
	for _, r := range word {
		forms := string(r)
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			forms += string(other)
		}
		if forms != string(r) || strings.ContainsRune("*?[", r) {
			forms = "[" + forms + "]"
		}
		pattern += forms
	}
	return "%s GLOB ?", "*" + pattern + "*"
}

package elastic

import (
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/remote"
)

func (s *Source) render(parts []source.Part) (call remote.Call, err error) {
	call = remote.Call{Method: http.MethodPost, Path: "/" + s.index + "/_search"}
	start := ""
	if len(parts) > 0 {
		start = strings.TrimSpace(parts[0].Text)
	}
	switch first, _, _ := strings.Cut(start, " "); {
	case slices.Contains([]string{"GET", "POST", "PUT", "DELETE"}, first):
		if call, parts, err = s.ParseCall(quoteSearchParameter(parts)); err != nil {
			return call, err
		}
	case !strings.HasPrefix(start, "{"):
		query, err := lucene(parts)
		if err == nil {
			call.Body, err = json.Marshal(map[string]any{"query": map[string]any{"query_string": map[string]any{"query": query}}})
		}
		return call, err
	}
	body, err := remote.RenderJSON(markPhrases(parts), spellingAfter)
	call.Body = []byte(strings.TrimSpace(body))
	return call, err
}

// quoteSearchParameter escapes the values in a URL's "q=", which is Lucene too.
func quoteSearchParameter(parts []source.Part) []source.Part {
	parts = slices.Clone(parts)
	line := ""
	for i, part := range parts {
		if line += part.Text; part.Name != "" && !strings.Contains(strings.TrimSpace(line), "\n") &&
			strings.HasPrefix(line[strings.LastIndexAny(line, "?&")+1:], "q=") {
			if strings.Count(line, `"`)%2 == 1 {
				part.Value = inPhrase{part.Value}
			}
			parts[i].Value = term(part.Value)
		}
	}
	return parts
}

// inPhrase is a value that stands between the author's quotes.
type inPhrase struct{ value any }

func (p inPhrase) String() string { return source.Spell(p.value) }

// markPhrases marks the values that stand between quotes within a JSON string.
func markPhrases(parts []source.Part) []source.Part {
	parts = slices.Clone(parts)
	quoteOrEscape, open := regexp.MustCompile(`\\.|"`), false
	for i, part := range parts {
		for _, mark := range quoteOrEscape.FindAllString(part.Text, -1) {
			if strings.HasSuffix(mark, `"`) { // a bare one ends the string, and any phrase with it
				open = mark == `\"` && !open
			}
		}
		if part.Name != "" && open {
			parts[i].Value = inPhrase{part.Value}
		}
	}
	return parts
}

// spellingAfter handles the JSON strings that hold a language of their own.
func spellingAfter(before string) (func(any) string, error) {
	before = strings.Join(strings.Fields(before), "")
	switch {
	case strings.HasSuffix(before, `"source":`) || strings.HasSuffix(before, `"script":`):
		return nil, errors.New("a value may not stand in a script; pass it in the script's params")
	case strings.HasSuffix(before, `"query":`) && strings.LastIndex(before, `query_string"`) > strings.LastIndex(before, `"match`):
		return term, nil
	}
	return source.Spell, nil
}

func lucene(parts []source.Part) (query string, err error) {
	tokens, err := source.Syntax{Quotes: `"`, Backslash: `"`}.Split(parts)
	for _, token := range tokens {
		switch {
		case token.Value != nil:
			query += term(token.Value.Value)
		case token.HasValue():
			query += `"` + token.Join(nil, func(value any) string { return term(inPhrase{value}) }) + `"`
		default:
			query += token.Written()
		}
	}
	return query, err
}

// term escapes a value so that it is one term. A list is any of its items.
func term(value any) string {
	phrase, quoted := value.(inPhrase)
	if quoted {
		value = phrase.value
	}
	terms := source.SpellEach(value, " OR ", func(s string) string {
		if s == "" {
			return `""`
		}
		var escaped strings.Builder
		for i, r := range s {
			if r < 0x80 && !source.IsWord(string(r), ".") || r == '\u3000' || i == 0 && slices.Contains([]string{"AND", "OR", "NOT", "TO"}, s) {
				escaped.WriteByte('\\')
			}
			escaped.WriteRune(r)
		}
		if !quoted && (s[0] == '<' || s[0] == '>') { // which opens a range even when it is escaped
			return `"` + escaped.String() + `"`
		}
		return escaped.String()
	})
	if _, isList := value.([]any); isList {
		return "(" + terms + ")"
	}
	return terms
}

package prometheus

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/source"
)

// Render writes PromQL, or LogQL, which quotes alike. A value in a regular
// expression matches only itself, and a list matches any of its items.
func Render(parts []source.Part) (string, error) {
	tokens, err := source.Syntax{Quotes: "\"'`", Backslash: `"'`, LineComments: []string{"#"}}.Split(parts)
	if err != nil {
		return "", err
	}
	query := ""
	for _, token := range tokens {
		before := strings.TrimSpace(query)
		if token.Value != nil && wantsString(before, token.Value.Value) {
			token = source.Token{Quote: '"', Parts: []source.Part{{}, *token.Value}}
		}
		switch {
		case token.Value != nil:
			word, err := bare(token.Value)
			if query += word; err != nil {
				return "", err
			}
		case token.HasValue():
			query += literal(token, strings.HasSuffix(before, "~") || strings.HasSuffix(before, "regexp"))
		default:
			query += token.Written()
		}
	}
	return strings.TrimSpace(query), nil
}

// wantsString reports whether a bare value is the right side of a matcher or line filter.
func wantsString(before string, value any) bool {
	if strings.HasSuffix(before, "~") || strings.HasSuffix(before, "|=") {
		return true
	}
	_, notNumber := strconv.ParseFloat(source.Spell(value), 64)
	inSelector := strings.LastIndex(before, "{") > strings.LastIndex(before, "}")
	comparison := slices.ContainsFunc([]string{"==", ">=", "<="}, func(op string) bool { return strings.HasSuffix(before, op) })
	return strings.HasSuffix(before, "=") && (inSelector || notNumber != nil && !comparison)
}

func bare(part *source.Part) (string, error) {
	if t, ok := part.Value.(time.Time); ok {
		return source.Spell(float64(t.UnixMilli()) / 1000), nil
	}
	word := source.Spell(part.Value)
	if _, err := strconv.ParseFloat(word, 64); err != nil && !source.IsWord(word, ":") {
		return "", fmt.Errorf("%s stands outside quotes, so it must be a number, a duration or a name", part.Name)
	}
	return word, nil
}

func literal(token source.Token, isRegexp bool) string {
	quote := string(token.Quote)
	var text func(string) string
	escape := func(s string) string {
		quoted := strconv.Quote(s)
		if quoted = quoted[1 : len(quoted)-1]; quote == "'" {
			return strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `'`, `\'`).Replace(quoted)
		}
		return quoted
	}
	if quote == "`" { // a raw string cannot hold every value
		quote, text = `"`, escape
	}
	return quote + token.Join(text, func(value any) string {
		if !isRegexp {
			return escape(source.Spell(value))
		}
		return escape("(?:" + source.SpellEach(value, "|", regexp.QuoteMeta) + ")")
	}) + quote
}

package source_test

import (
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/source"
)

func FuzzSplittingLosesNothingButComments(f *testing.F) {
	f.Add(`name = '`, `' AND "a""b" = 'c\'' -- note`)
	f.Add("x /* ", " */ `y`")
	f.Fuzz(func(t *testing.T, before, after string) {
		const value = `'"\`
		syntax := source.Syntax{Quotes: "'\"`", Backslash: "'", Doubled: true, LineComments: []string{"--"}, BlockComment: true}
		tokens, err := syntax.Split([]source.Part{{Text: before}, {Name: "v", Value: value}, {Text: after}})
		if err != nil || strings.Contains(before+after, "--") || strings.Contains(before+after, "/*") {
			return
		}
		got, values := "", 0
		spell := func(v any) string { values++; return source.Spell(v) }
		for _, token := range tokens {
			switch {
			case token.Value != nil:
				got += spell(token.Value.Value)
			case token.HasValue():
				got += string(token.Quote) + token.Join(nil, spell) + string(token.Quote)
			default:
				got += token.Written()
			}
		}
		if got != before+value+after || values != 1 {
			t.Errorf("got %q with %d values", got, values)
		}
	})
}

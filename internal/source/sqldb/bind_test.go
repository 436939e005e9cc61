package sqldb

import (
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/source"
)

func FuzzAValueNeverEntersTheText(f *testing.F) {
	f.Add("SELECT * FROM t WHERE a = ", "; SELECT 2")
	f.Add("SELECT 'it''s %", "%' -- ;")
	f.Add("DO $$ BEGIN; SELECT now() - interval '", " minutes'; END $$")
	const value = "¤'); --"
	s := &Source{dialect: dialect{syntax: standardSyntax(`'"`), nameQuotes: `"`, numbered: true}}
	f.Fuzz(func(t *testing.T, before, after string) {
		statements, _ := s.bind(t.Context(), []source.Part{{Text: before}, {Name: "value", Value: value}, {Text: after}})
		for _, statement := range statements {
			if strings.Contains(statement.text, "¤") && !strings.Contains(before+after, "¤") {
				t.Errorf("the text is %s", statement.text)
			}
		}
	})
}

package prometheus_test

import (
	"testing"
	"unicode/utf8"

	"github.com/prometheus/prometheus/promql/parser"

	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/prometheus"
)

func FuzzAValueStaysOneMatcher(f *testing.F) {
	f.Add(`"} or {job=~".+`)
	f.Add("a'b`c\\\n# .*")
	f.Fuzz(func(t *testing.T, value string) {
		if !utf8.ValidString(value) {
			return
		}
		for _, operator := range []string{"=", "=~"} {
			for _, quote := range []string{"", `"`, "'", "`"} {
				query, err := prometheus.Render([]source.Part{{Text: "up{pod" + operator + quote}, {Name: "pod", Value: value}, {Text: quote + "}"}})
				if err != nil {
					t.Fatal(err)
				}
				matchers, err := parser.ParseMetricSelector(query)
				if err != nil || len(matchers) != 2 || !matchers[0].Matches(value) || matchers[0].Matches(value+"x") {
					t.Errorf("%s: %v, %v", query, matchers, err)
				}
			}
		}
	})
}

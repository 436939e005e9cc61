package observe

import (
	"slices"
	"strings"
)

// dialect spells out a tool's column names, which are too short to mean anything alone.
type dialect struct {
	// When lists the columns that together show that a table is the tool's.
	When []string `yaml:"when"`
	// Prefixes are the words that may lead a column's name.
	Prefixes []string          `yaml:"prefixes"`
	Names    map[string]string `yaml:"names"`
}

// spellOut replaces the short names of each component whose columns are in a dialect.
func (v *Vocabulary) spellOut(metrics []*metric) {
	type column struct{ component, name string }
	columnOf := func(m *metric) column {
		return column{m.component, strings.ToLower(m.base[strings.LastIndexAny(m.base, "_.: ")+1:])}
	}
	present := map[column]bool{}
	for _, m := range metrics {
		present[columnOf(m)] = true
	}
	for _, m := range metrics {
		c := columnOf(m)
		absent := func(name string) bool { return !present[column{c.component, name}] }
		for _, d := range v.Dialects {
			if long, ok := d.Names[c.name]; ok && !slices.ContainsFunc(d.When, absent) && d.owns(m.base, c.name) {
				m.base = long
				break
			}
		}
	}
}

// owns reports whether all that precedes the column's name is the tool's
// own or one of its headings: "vmstat.cpu.us" is vmstat's, but "latency_us" is not.
func (d dialect) owns(base, column string) bool {
	prefix := strings.TrimSuffix(strings.ToLower(base), column)
	return !slices.ContainsFunc(tokens(prefix), func(word string) bool { return !slices.Contains(d.Prefixes, word) })
}

package decode

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/table"
)

var errNoTable = fmt.Errorf("%w: no header names a time column, or a caller and a callee", ErrUnknownFormat)

// isHeader accepts a row that names a time column, or both ends of a call.
// "Date,2027-01-04" above a table names one too, but goes on to give a time.
func isHeader(cells []string) bool {
	if len(cells) < 2 || cells[1] == "" && len(slices.Compact(slices.Clone(cells))) == 2 {
		return false
	}
	for _, cell := range cells[:min(len(cells), 3)] {
		if _, err := table.ParseTime(cell); !errors.Is(err, table.ErrNotTime) {
			return false
		}
	}
	unnamedIndex := cells[0] == "" && cells[1] != "" // as pandas saves one
	return hasKnownNames(cells) || unnamedIndex
}

func hasKnownNames(cells []string) bool {
	c := findColumns(cells)
	return c.has(timeField) || c.has(callerField, calleeField)
}

// namesColumns is isHeader for a row that does more than leave its first cell empty, as a row of units may too.
func namesColumns(cells []string) bool { return hasKnownNames(cells) && isHeader(cells) }

// findHeader returns the test for a header among a file's first rows, or nil if they have none.
func findHeader(rows [][]string) func(cells []string) bool {
	if !slices.ContainsFunc(rows, namesColumns) {
		if header := aboveTimes(rows); header != nil {
			return func(cells []string) bool { return slices.Equal(cells, header) }
		}
	}
	if slices.ContainsFunc(rows, isHeader) {
		return isHeader
	}
	return nil
}

// aboveTimes finds a header in any language: the first of the fullest rows above a time and some numbers.
func aboveTimes(rows [][]string) []string {
	for i := 1; i < len(rows); i++ {
		if width := leadingTime(rows[i]); width > 0 {
			header := slices.MaxFunc(rows[:i], func(a, b []string) int { return table.Filled(a) - table.Filled(b) })
			if len(header) < len(rows[i]) || !slices.ContainsFunc(rows[i][width:], isNumber) || slices.ContainsFunc(header, isNumber) {
				return nil
			}
			return header
		}
	}
	return nil
}

// leadingTime returns how many of a row's first cells spell a time: one, two for a date and a time of day, or none.
func leadingTime(cells []string) int {
	const earliestYear = 1995 // any number would otherwise be a Unix time
	for width := min(2, len(cells)-1); width > 0; width-- {
		text := strings.Join(cells[:width], " ")
		var clock table.Clock
		clock.Learn([]string{text})
		t, err := clock.Parse(text)
		if !errors.Is(err, table.ErrNotTime) && (err != nil || t.Year() >= earliestYear) && (width == 1 || strings.Contains(cells[1], ":")) {
			return width
		}
	}
	return 0
}

func isNumber(cell string) bool {
	value, _, _ := table.Numbers{}.Parse(strings.Replace(cell, ",", ".", 1))
	return !math.IsNaN(value)
}

// topRows splits the lines of a text down to the first that starts like a log entry.
func topRows(head []byte) (rows [][]string) {
	separator := table.Separator(head)
	for line := range strings.FieldsFuncSeq(asShown(string(head)), func(r rune) bool { return r == '\n' || r == '\r' }) {
		rows = append(rows, table.Split(line, separator, nil))
		if _, size, _ := new(table.Clock).Prefix(line); size > 0 || len(rows) > maxTopRows || namesColumns(rows[len(rows)-1]) {
			break
		}
	}
	return rows
}

// maxTopRows is how far down a header is looked for.
const maxTopRows = 31

package tracker

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/cases/prose"
	"github.com/inquest-dev/inquest/internal/table"
)

// localMonths are how the names of the months begin in Jira's English, German, French,
// Spanish, Portuguese, Italian and Dutch exports.
var localMonths = [...]string{
	"jan ene gen", "feb fév fev", "mar mär mrz mrt", "apr avr abr", "may mai mag mei", "jun juin giu",
	"jul juil lug", "aug aoû ago", "sep set", "oct okt out ott", "nov", "dec dez déc dic",
}

// inEnglish rewrites the month of a date in Jira's form, such as 14/Mär/26 09:30.
func inEnglish(date string) string {
	parts := strings.SplitN(date, "/", 3)
	if len(parts) != 3 {
		return date
	}
	for month, names := range localMonths {
		for name := range strings.FieldsSeq(names) {
			if strings.HasPrefix(strings.ToLower(parts[1]), name) {
				return parts[0] + "/" + time.Month(month + 1).String()[:3] + "/" + parts[2]
			}
		}
	}
	return date
}

// timeReader reads a record's times, keeping the first failure.
type timeReader struct {
	clock *table.Clock
	err   error
}

// read returns the first of the values that is not blank.
func (r *timeReader) read(values ...label) time.Time {
	text := strings.TrimSpace(prose.Normalize(string(cmp.Or(values...))))
	if text == "" || strings.HasPrefix(text, "0001-01-01") || table.IsMissing(text) {
		return time.Time{}
	}
	t, err := r.clock.Parse(inEnglish(text))
	if err != nil && !errors.Is(err, table.ErrNotTime) {
		err = fmt.Errorf("%w (--dates day-first or month-first settles an ambiguous date)", err)
	}
	r.err = cmp.Or(r.err, err)
	return t
}

package investigate

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/table"
)

// CaseFilter is a filter of cases as it is typed, in any front end. A blank text filters nothing.
type CaseFilter struct {
	Entities, Outcomes []string
	// Fields are each KEY=VALUE.
	Fields []string
	// Since and Before are in any form that telemetry's times can be.
	Since, Before string
	Actionable    bool
}

// Parse reads the filter, or says what is wrong with it.
func (typed CaseFilter) Parse() (f recall.Filter, err error) {
	f = recall.Filter{Entities: filled(typed.Entities), Outcomes: cases.ParseOutcomes(filled(typed.Outcomes)), Actionable: typed.Actionable}
	for _, field := range filled(typed.Fields) {
		key, value, _ := strings.Cut(field, "=")
		if len(filled([]string{key, value})) < 2 {
			return f, fmt.Errorf("the field %.80q needs a name and a value, such as priority=High", field)
		}
		f.Metadata.Add(key, value)
	}
	if f.Since, err = date("since", typed.Since); err == nil {
		f.Before, err = date("before", typed.Before)
	}
	return f, err
}

func filled(texts []string) (trimmed []string) {
	for _, text := range texts {
		trimmed = append(trimmed, strings.TrimSpace(text))
	}
	return slices.DeleteFunc(trimmed, func(text string) bool { return text == "" })
}

func date(name, text string) (at time.Time, err error) {
	if strings.TrimSpace(text) != "" {
		if at, err = table.ParseTime(text); err != nil {
			err = fmt.Errorf("%s: %w", name, err)
		}
	}
	return at, err
}

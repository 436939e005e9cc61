package telemetry

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/inquest-dev/inquest/internal/redact"
)

// Builder collects telemetry in any order, and masks all of its text. It copies
// the text that it keeps. The zero value is ready; it is not safe for concurrent use.
type Builder struct {
	data   Dataset
	series map[string]int // index into data.Series, by ID
	calls  map[Call]bool
	logs   logBuilder
	spans  spanBuilder

	names  map[string]string // masked, by original
	masked map[string]int    // how many originals each masked name stands for

	mostLabels, mostCopies int // of any one series
}

// name masks and interns a name. Names that differ only in what is masked are
// numbered, so that two series or components never become one.
func (b *Builder) name(field, original string) string {
	if original == "" {
		return ""
	}
	masked := original
	if field != "" {
		masked = redact.Field(field, original)
	}
	if name, ok := b.names[original]; ok && (masked == original || redact.Masked(name)) {
		return name
	}
	if b.names == nil {
		b.names, b.masked = map[string]string{}, map[string]int{}
	}
	if masked = redact.Text(masked); masked != original {
		if b.masked[masked]++; b.masked[masked] > 1 {
			masked += "#" + strconv.Itoa(b.masked[masked])
		}
	}
	original = strings.Clone(original)
	if masked == original {
		masked = original
	}
	b.names[original] = masked
	return masked
}

// AddCall records a dependency once. A component's calls to itself are not one.
func (b *Builder) AddCall(caller, callee string) {
	b.addCall(Call{b.name("", caller), b.name("", callee)})
}

func (b *Builder) addCall(call Call) {
	if call.Caller == call.Callee || call.Caller == "" || call.Callee == "" || b.calls[call] {
		return
	}
	if b.calls == nil {
		b.calls = map[Call]bool{}
	}
	b.calls[call] = true
	b.data.Calls = append(b.data.Calls, call)
}

// AddChange records a change.
func (b *Builder) AddChange(c Change) {
	c.Component, c.Kind, c.Source = b.name("", c.Component), b.name("", c.Kind), b.name("", c.Source)
	c.Description = redact.Text(c.Description)
	b.data.Changes = append(b.data.Changes, c)
}

// AddInput counts records read from a file or source.
func (b *Builder) AddInput(name, format string, records int) {
	name = b.name("", name)
	for i := len(b.data.Inputs) - 1; i >= 0 && b.data.Inputs[i].Name == name; i-- {
		if b.data.Inputs[i].Format == format {
			b.data.Inputs[i].Records += records
			return
		}
	}
	b.data.Inputs = append(b.data.Inputs, Input{name, format, records})
}

// Warnf records that something was skipped, cut or assumed.
func (b *Builder) Warnf(format string, args ...any) {
	if len(b.data.Warnings) >= maxWarnings {
		format, args = "there are more than %d warnings; the rest are left out", []any{maxWarnings}
	}
	if warning := redact.Text(fmt.Sprintf(format, args...)); !slices.Contains(b.data.Warnings, warning) {
		b.data.Warnings = append(b.data.Warnings, warning)
	}
}

// Empty reports whether nothing measured has been added. Changes alone show no trouble.
func (b *Builder) Empty() bool {
	return len(b.data.Series)+b.spans.count+b.logs.count == 0
}

// Dataset returns what was added since it was last called, in time order, with
// the calls that the spans show. Names stay masked alike from one call to the next.
func (b *Builder) Dataset() *Dataset {
	b.finishLogs()
	b.finishSpans()
	slices.SortStableFunc(b.data.Changes, func(x, y Change) int { return cmp.Compare(x.Time, y.Time) })
	data := b.data
	*b = Builder{names: b.names, masked: b.masked}
	return &data
}

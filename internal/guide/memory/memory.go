// Package memory keeps a run's results, typed and whole, where expressions and
// Starlark analyses can read them.
package memory

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/inquest-dev/inquest/internal/source"
)

// Fields are the names by which an expression reads a result.
var Fields = []string{"rows", "columns", "stdout", "stderr", "exit_code", "truncated"}

// Entry is one action's result. It must not change once made.
type Entry struct {
	source.Result
	// Masked names the columns and streams that were masked when the entry was stored.
	// An entry that never left the process has none.
	Masked []string

	once  sync.Once
	index map[string]int
	rows  []Row
}

// Row is one row of an entry, read by column name.
type Row struct {
	entry *Entry
	n     int
}

func (e *Entry) prepare() {
	e.once.Do(func() {
		e.index = make(map[string]int, len(e.Columns))
		for i, name := range slices.Backward(e.Columns) {
			e.index[name] = i
		}
		e.rows = make([]Row, len(e.Rows))
		for n := range e.rows {
			e.rows[n] = Row{e, n}
		}
	})
}

func (e *Entry) refuseMasked(name string) error {
	if slices.Contains(e.Masked, name) {
		return fmt.Errorf("%s was masked when the run was saved, so its real value is gone", name)
	}
	return nil
}

// Field returns one of Fields.
func (e *Entry) Field(name string) (any, error) {
	switch name {
	case "rows":
		e.prepare()
		return e.rows, nil
	case "columns":
		return e.Columns, nil
	case "stdout":
		// As in $(…), the last line ending is not part of the value.
		return strings.TrimRight(e.Stdout, "\r\n"), e.refuseMasked(name)
	case "stderr":
		return strings.TrimRight(e.Stderr, "\r\n"), e.refuseMasked(name)
	case "exit_code":
		return e.ExitCode, nil
	case "truncated":
		return e.Truncated, nil
	}
	return nil, fmt.Errorf("a result has no %s; it has %s", name, strings.Join(Fields, ", "))
}

// Field returns a cell. A column that does not exist is an error, so that a typo is never just false.
func (r Row) Field(name string) (any, error) {
	i, ok := r.entry.index[name]
	if !ok {
		return nil, fmt.Errorf("there is no column %s; there are: %s", name, strings.Join(r.entry.Columns, ", "))
	}
	cell := r.entry.Rows[r.n][i]
	if number, ok := cell.(float64); ok && math.IsNaN(number) {
		cell = nil // NaN compares false with everything, which would pass for an answer
	}
	return cell, r.entry.refuseMasked(name)
}

// Scope resolves a free name to an *Entry, a field of the step's own result, or a parameter's value.
type Scope func(name string) (any, error)

// Package source is the contract that every live data source meets. Each
// adapter is a package below this one.
package source

import (
	"context"
	"errors"
	"time"
)

// Source answers queries in one language. It is safe for concurrent use.
type Source interface {
	Query(ctx context.Context, request Request) (Result, error)
}

// Request is a query whose values are kept apart from its text, so that the
// adapter can bind or quote each one as its language requires.
type Request struct {
	Parts []Part
	// Start and End bound the query in time, in languages that take a range.
	Start, End time.Time
	// Step asks for a range of samples; zero asks for the instant End.
	Step time.Duration
	// MaxRows cuts the result; zero means the adapter's limit.
	MaxRows int
	// Write is true only for a query that a person approved as a write.
	Write bool
}

// Part is a piece of the author's text or, where Name is set, one untrusted
// value: a string, int64, float64, bool, time.Time, time.Duration or []any.
type Part struct {
	Text  string
	Name  string
	Value any
}

// Result is a table. A cell is nil, string, int64, float64, bool or time.Time.
type Result struct {
	Columns []string
	Rows    [][]any
	// Stdout, Stderr and ExitCode are a command's; Stdout is also an HTTP body.
	Stdout, Stderr string
	ExitCode       int
	// Truncated says that the result was cut or partial, and Warnings say how.
	Truncated bool
	Warnings  []string

	positions map[string]int // of Columns, while Set builds them
}

// ErrTransient is wrapped by errors that may pass if the query is tried again.
var ErrTransient = errors.New("temporary failure")

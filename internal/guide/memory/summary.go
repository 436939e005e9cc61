package memory

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

const (
	// A result this small is its own best summary.
	maxShownRows  = 20
	maxShownLines = 40
	// maxShownBytes bounds each piece of text in a summary.
	maxShownBytes = 4 << 10
	// maxDistinct bounds the values counted for a column; beyond it they are identifiers, not categories.
	maxDistinct = 1000
	topValues   = 5
)

// Summary describes an entry in a bounded size, however large the entry is.
type Summary struct {
	RowCount int      `json:"row_count"`
	Columns  []Column `json:"columns,omitempty"`
	// Rows are present only if they are all of them.
	Rows [][]any `json:"rows,omitempty"`
	// Stdout is the start of the output, which has Lines lines in all.
	Stdout    string   `json:"stdout,omitempty"`
	Stderr    string   `json:"stderr,omitempty"`
	Lines     int      `json:"lines,omitempty"`
	ExitCode  int      `json:"exit_code"`
	Truncated bool     `json:"truncated,omitempty"`
	Warnings  []string `json:"warnings,omitempty"`
}

// Column is a column's type and statistics over every row.
type Column struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Nulls int    `json:"nulls"`
	// Min and Max are for numbers and times; the rest of the line for numbers.
	Min    any `json:"min,omitempty"`
	Max    any `json:"max,omitempty"`
	Mean   any `json:"mean,omitempty"`
	Median any `json:"median,omitempty"`
	P95    any `json:"p95,omitempty"`
	// Distinct and Top are for text. Many says that there are more values than were counted.
	Distinct int     `json:"distinct,omitempty"`
	Many     bool    `json:"many,omitempty"`
	Top      []Count `json:"top,omitempty"`
}

// Count is how often a value occurs.
type Count struct {
	Value string `json:"value"`
	Count int    `json:"count"`
}

// Summarise describes the entry. Mask an entry before summarising it for anyone to see.
func (e *Entry) Summarise() *Summary {
	s := &Summary{
		RowCount: len(e.Rows), Stdout: head(e.Stdout), Stderr: head(e.Stderr),
		ExitCode: e.ExitCode, Truncated: e.Truncated, Warnings: e.Warnings,
	}
	if e.Stdout != "" {
		s.Lines = strings.Count(strings.TrimSuffix(e.Stdout, "\n"), "\n") + 1
	}
	for i := range e.Columns {
		s.Columns = append(s.Columns, e.column(i))
	}
	if len(e.Rows) <= maxShownRows {
		for _, row := range e.Rows {
			shown := make([]any, len(row))
			for i, cell := range row {
				if shown[i] = Printable(cell); typeOf(cell) == "text" {
					shown[i] = head(fmt.Sprint(cell))
				}
			}
			s.Rows = append(s.Rows, shown)
		}
	}
	return s
}

// Printable turns the numbers that JSON cannot hold into text.
func Printable(cell any) any {
	if number, ok := cell.(float64); ok && (math.IsNaN(number) || math.IsInf(number, 0)) {
		return fmt.Sprint(number)
	}
	return cell
}

func head(text string) string {
	lines := strings.SplitAfterN(text[:min(len(text), maxShownBytes)], "\n", maxShownLines+1)
	return strings.ToValidUTF8(strings.Join(lines[:min(len(lines), maxShownLines)], ""), "")
}

func typeOf(cell any) string {
	switch cell.(type) {
	case nil:
		return "null"
	case int, int64, float64:
		return "number"
	case bool:
		return "bool"
	case time.Time:
		return "time"
	}
	return "text"
}

func (e *Entry) column(i int) Column {
	column := Column{Name: e.Columns[i], Type: "null"}
	numbers := make([]float64, 0, len(e.Rows))
	var first, last time.Time
	counts := map[string]int{}
	for _, row := range e.Rows {
		switch cell := row[i].(type) {
		case nil:
			column.Nulls++
			continue
		case int64:
			numbers = append(numbers, float64(cell))
		case float64:
			if math.IsNaN(cell) {
				column.Nulls++
			} else {
				numbers = append(numbers, cell)
			}
		case time.Time:
			if first.IsZero() || cell.Before(first) {
				first = cell
			}
			if cell.After(last) {
				last = cell
			}
		default:
			text, ok := cell.(string)
			if !ok {
				text = fmt.Sprint(cell)
			}
			if counts[text] > 0 || len(counts) < maxDistinct {
				counts[text]++
			} else {
				column.Many = true
			}
		}
		if kind := typeOf(row[i]); column.Type == "null" {
			column.Type = kind
		} else if column.Type != kind {
			column.Type = "mixed"
		}
	}
	if !first.IsZero() {
		column.Min, column.Max = first, last
	}
	column.describeNumbers(numbers)
	column.describeText(counts)
	return column
}

func (c *Column) describeNumbers(numbers []float64) {
	if len(numbers) == 0 {
		return
	}
	slices.Sort(numbers)
	total := 0.0
	for _, number := range numbers {
		total += number
	}
	rank := func(share float64) any { return Printable(numbers[int(math.Ceil(share*float64(len(numbers))))-1]) }
	c.Min, c.Max, c.Median, c.P95 = Printable(numbers[0]), rank(1), rank(0.5), rank(0.95)
	c.Mean = Printable(total / float64(len(numbers)))
}

func (c *Column) describeText(counts map[string]int) {
	if c.Distinct = len(counts); c.Many {
		return // the commonest of the first thousand need not be the commonest
	}
	for value, count := range counts {
		c.Top = append(c.Top, Count{head(value), count})
	}
	slices.SortFunc(c.Top, func(a, b Count) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Value, b.Value)) })
	c.Top = c.Top[:min(len(c.Top), topValues)]
}

// Statistics describes the column in a line, with each value as cellText writes it.
func (c Column) Statistics(cellText func(any) string) string {
	var parts []string
	for i, value := range []any{c.Min, c.Median, c.Mean, c.P95, c.Max} {
		if value != nil {
			parts = append(parts, []string{"min", "median", "mean", "p95", "max"}[i]+" "+cellText(value))
		}
	}
	if c.Many {
		parts = append(parts, fmt.Sprintf("over %d values", c.Distinct))
	} else if c.Distinct > 0 {
		parts = append(parts, fmt.Sprintf("%d values", c.Distinct))
	}
	for _, top := range c.Top {
		parts = append(parts, fmt.Sprintf("%s ×%d", cellText(top.Value), top.Count))
	}
	if c.Nulls > 0 {
		parts = append(parts, fmt.Sprintf("%d null", c.Nulls))
	}
	return strings.Join(parts, ", ")
}

package decode

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/inquest-dev/inquest/internal/table"
)

func (d *decoder) rows(rows [][]string) error {
	isHeader := findHeader(slices.DeleteFunc(slices.Clone(rows[:min(len(rows), 10*maxTopRows)]), func(row []string) bool { return len(row) == 0 }))
	if isHeader == nil {
		return errNoTable
	}
	t, err := table.FromRows(rows, isHeader)
	if errors.Is(err, table.ErrNoHeader) {
		return errNoTable
	} else if err != nil {
		return err
	}
	return d.table(t)
}

// sheet is a table whose columns have been recognised.
type sheet struct {
	*table.Reader
	columns
	date  int      // the column of the date, if the time column has only the time of day
	notes []string // columns of text that were not read
}

func (s *sheet) timeCell(cells []string) string {
	if s.date >= 0 {
		return cells[s.date] + " " + cells[s.columns[timeField]]
	}
	return cells[s.columns[timeField]]
}

func (d *decoder) table(t *table.Reader) error {
	s := &sheet{Reader: t, columns: findColumns(t.Header), date: -1}
	if !s.has(timeField) && t.Header[0] == "" {
		s.columns[timeField] = 0
	}
	if len(t.Sample) == 0 {
		if _, err := t.Next(); !errors.Is(err, io.EOF) {
			return err
		}
		d.to.Warnf("%s: the table has a header and no rows", d.Name)
		return nil
	}
	if !s.has(timeField) {
		if s.has(callerField, calleeField) {
			return d.topology(s)
		}
		width := 0
		for i := 0; width == 0 && i < len(t.Sample); i++ { // past any row of units
			width = leadingTime(t.Sample[i].Cells)
		}
		if width == 0 {
			return d.topology(s)
		}
		s.columns[timeField], s.date = width-1, width-2
	}
	if _, err := table.ParseTime(s.timeCell(t.Sample[0].Cells)); s.date < 0 && errors.Is(err, table.ErrNotTime) {
		if i := slices.IndexFunc(t.Header, func(name string) bool { return table.Key(name) == "date" }); i != s.columns[timeField] {
			s.date = i
		}
	}
	times := make([]string, len(t.Sample))
	for i, row := range t.Sample {
		times[i] = s.timeCell(row.Cells)
	}
	d.clock.Learn(times)

	switch {
	case s.has(traceField, spanField) && (s.has(durationField) || s.has(endField)) && (s.has(parentField) || !s.has(messageField)):
		return d.spanTable(s)
	case d.isChanges(s):
		return d.changeTable(s)
	case s.isLogs():
		return d.eachRow(s, "logs", func(at int64, row table.Row) error {
			e := d.rowEntry(s, row.Cells)
			d.addWrapped(at, &e)
			return nil
		})
	}
	return d.metricTable(s)
}

// maxRows is what some gigabytes of text hold.
const maxRows = 50_000_000

var errManyRows = fmt.Errorf("more than the limit of %d million rows; export a shorter time", maxRows/1_000_000)

// eachRow calls add with every row and its time.
func (d *decoder) eachRow(s *sheet, format string, add func(at int64, row table.Row) error) error {
	for count := 0; ; {
		row, err := s.Next()
		if errors.Is(err, io.EOF) {
			d.to.AddInput(d.Name, format, count)
			return nil
		} else if err != nil {
			return err
		}
		at, ok, err := d.rowTime(s.timeCell(row.Cells), row.Line)
		if ok {
			count++
			err = add(at, row)
		}
		if err != nil {
			return err
		} else if count > maxRows {
			return errManyRows
		}
	}
}

// rowTime reads a row's time. Totals, units and notes have no digit there, and are skipped with a warning.
func (d *decoder) rowTime(cell string, line int) (at int64, ok bool, err error) {
	if at, err = d.time(cell, line); err != nil && !strings.ContainsFunc(cell, unicode.IsDigit) {
		d.skip("a row with no time was skipped", line, cell)
		return 0, false, nil
	}
	return at, err == nil, err
}

// isText reports whether most of a column's sampled cells are not numbers.
func (s *sheet) isText(column int) bool {
	balance := 0
	for i, row := range s.Sample {
		if left := len(s.Sample) - i; balance > left || balance <= -left {
			break
		}
		value, _, ok := table.Numbers{}.Parse(row.Cells[column])
		if !ok {
			value, _, ok = table.Numbers{DecimalComma: true}.Parse(row.Cells[column])
		}
		if !ok && strings.ContainsAny(s.timeCell(row.Cells), "0123456789") {
			balance++
		} else if !math.IsNaN(value) {
			balance--
		}
	}
	return balance > 0
}

// isLogs reports whether rows have messages, as opposed to metrics with the odd annotation.
func (s *sheet) isLogs() bool {
	if !s.has(messageField) {
		return false
	}
	messages := 0
	for i, name := range s.Header {
		if slices.ContainsFunc(meaningsOf(name), func(m meaning) bool { return m.field == messageField }) && s.isText(i) {
			messages += len(slices.DeleteFunc(s.Column(i), table.IsMissing))
		}
	}
	return s.has(levelField) || s.has(traceField) || 2*messages > len(s.Sample)
}

func (d *decoder) topology(s *sheet) error {
	for count := 0; ; count++ {
		row, err := s.Next()
		if errors.Is(err, io.EOF) {
			d.to.AddInput(d.Name, "topology", count)
			return nil
		} else if err != nil {
			return err
		}
		e := s.entry(row.Cells)
		if e[callerField] == "" || e[calleeField] == "" {
			d.skip("a call with one end was skipped", row.Line, e[callerField]+e[calleeField])
		}
		d.to.AddCall(e[callerField], e[calleeField])
	}
}

package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

const (
	// maxTitleRows is how far down the header is looked for.
	maxTitleRows = 30
	// A sample is enough rows to tell a column's type, and small beside the table.
	sampleRows, sampleCells = 500, 50_000
)

// ErrNoHeader says that no row near the top can be the header.
var ErrNoHeader = errors.New("no header row found")

// Row is one record, and the line or sheet row where it starts.
type Row struct {
	Cells []string
	Line  int
}

// Reader yields the rows under a header. It skips empty rows, comment lines
// and repeats of the header, and pads short rows to the header's width.
type Reader struct {
	// Header may name a column twice, as Jira's does.
	Header []string
	// Title holds the rows above the header.
	Title []Row
	// Sample holds the first rows, which Next has yet to return.
	Sample []Row
	// From1904 is for the Clock that reads the table's dates.
	From1904 bool

	read    func() (Row, error)
	pending []Row
	err     error    // met while sampling, and due after the sample
	records *records // nil unless the table is delimited text
}

// Open reads delimited text (CSV, TSV, semicolons, bars), gzipped or not, or a
// workbook's first sheet that has a header. The header is the first row that
// isHeader accepts; nil accepts the first that is about as full as any near it.
func Open(r io.Reader, isHeader func(cells []string) bool) (*Reader, error) {
	text, err := Text(r)
	if err != nil {
		return nil, err
	}
	if IsWorkbook(text) {
		sheets, err := Workbook(text)
		if err != nil {
			return nil, err
		}
		for _, sheet := range sheets {
			if t, err := FromRows(sheet.Rows, isHeader); !errors.Is(err, ErrNoHeader) {
				t.From1904 = sheet.From1904
				return t, err
			}
		}
		return nil, ErrNoHeader
	}
	head, _ := text.Peek(text.Size())
	source := &records{separator: Separator(head), lines: NewLines(text)}
	t := &Reader{records: source}
	t.read = func() (Row, error) {
		record, line, err := source.next()
		return Row{Split(string(record), source.separator, make([]string, 0, len(t.Header))), line}, err
	}
	return t, t.start(isHeader)
}

// FromRows reads rows that are already split, numbering them from 1.
func FromRows(rows [][]string, isHeader func(cells []string) bool) (*Reader, error) {
	line := 0
	return FromFunc(func() (Row, error) {
		if line++; line > len(rows) {
			return Row{}, io.EOF
		}
		return Row{rows[line-1], line}, nil
	}, isHeader)
}

// FromFunc reads the rows that next returns until io.EOF.
func FromFunc(next func() (Row, error), isHeader func(cells []string) bool) (*Reader, error) {
	t := &Reader{read: next}
	return t, t.start(isHeader)
}

func (t *Reader) start(isHeader func([]string) bool) error {
	var top []Row
	at := -1
	for len(top) < maxTitleRows && at < 0 {
		row, err := t.read()
		if t.err = err; err != nil {
			break
		}
		if Filled(row.Cells) > 0 {
			if top = append(top, row); isHeader != nil && isHeader(row.Cells) {
				at = len(top) - 1
			}
		}
	}
	if isHeader == nil {
		at = firstFull(top)
	}
	if at < 0 {
		if t.err != nil && !errors.Is(t.err, io.EOF) {
			return t.err
		}
		return ErrNoHeader
	}
	t.Title, t.Header, t.pending = top[:at], top[at].Cells, top[at+1:]
	t.Header = t.Header[:len(t.Header)-trailingBlanks(t.Header)]

	var sample []Row
	for len(t.pending) > 0 || len(sample) < sampleRows && len(sample)*len(t.Header) < sampleCells {
		row, err := t.Next()
		if err != nil {
			t.pending, t.err = nil, err
			break
		}
		sample = append(sample, row)
	}
	t.Sample, t.pending = sample, sample
	return nil
}

// firstFull finds the first row that fills most of the widest row's cells.
func firstFull(rows []Row) int {
	most := 0
	for _, row := range rows {
		most = max(most, Filled(row.Cells))
	}
	return slices.IndexFunc(rows, func(row Row) bool { return 4*Filled(row.Cells) >= 3*most })
}

// Next returns the next row, as wide as the header, or io.EOF.
func (t *Reader) Next() (row Row, err error) {
	for {
		switch {
		case len(t.pending) > 0:
			row, t.pending = t.pending[0], t.pending[1:]
		case t.err != nil:
			return Row{}, t.err
		default:
			if row, err = t.read(); err != nil {
				return Row{}, err
			}
		}
		if row, ok, err := t.Fit(row); ok || err != nil {
			return row, err
		}
	}
}

// Fit gives a row the header's width, and reports whether it holds data.
func (t *Reader) Fit(row Row) (_ Row, ok bool, err error) {
	cells := row.Cells[:len(row.Cells)-trailingBlanks(row.Cells)]
	comment := len(cells) == 1 && len(t.Header) > 1 && strings.HasPrefix(cells[0], "#")
	if comment || isRule(cells) || slices.Equal(cells, t.Header) {
		return row, false, nil
	}
	if len(cells) > len(t.Header) {
		return row, false, fmt.Errorf("line %d: %d cells under a header of %d; quote a cell that holds the separator",
			row.Line, len(cells), len(t.Header))
	}
	for len(cells) < len(t.Header) {
		cells = append(cells, "")
	}
	return Row{cells, row.Line}, true, nil
}

// Unsplit lets a caller split the records after Sample itself, in parallel:
// next returns each one, valid until the next call. It is nil unless the table
// is delimited text. Do not mix it with Next.
func (t *Reader) Unsplit() (next func() (record []byte, line int, err error), separator byte) {
	if t.records == nil || t.err != nil {
		return nil, 0
	}
	return t.records.next, t.records.separator
}

// Column returns the sample's cells in one column.
func (t *Reader) Column(i int) []string {
	cells := make([]string, len(t.Sample))
	for r, row := range t.Sample {
		cells[r] = row.Cells[i]
	}
	return cells
}

// Key reduces a column's name to lower-case letters and digits, so that
// "Trace ID", "trace_id" and "traceId" are one.
func Key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Filled counts the cells that are not empty.
func Filled(cells []string) (n int) {
	for _, cell := range cells {
		if cell != "" {
			n++
		}
	}
	return n
}

func trailingBlanks(cells []string) (n int) {
	for n < len(cells) && cells[len(cells)-1-n] == "" {
		n++
	}
	return n
}

// isRule reports whether a row is empty or only draws a line.
func isRule(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.Trim(cell, "-=_+ ") != "" })
}

package memory

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/inquest-dev/inquest/internal/source"
)

// maxRemembered bounds the cache of masked values: categories repeat, identifiers do not.
const maxRemembered = 10_000

// Mask returns a copy with every text passed through mask, which is told its column's or stream's name.
// The copy's Masked says what changed. Rows that did not change are shared.
func (e *Entry) Mask(mask func(name, text string) string) *Entry {
	masked := &Entry{Result: e.Result, Masked: slices.Clone(e.Masked)}
	apply := func(name, text string) string {
		result := mask(name, text)
		if result != text && !slices.Contains(masked.Masked, name) {
			masked.Masked = append(masked.Masked, name)
		}
		return result
	}
	masked.Stdout, masked.Stderr = apply("stdout", e.Stdout), apply("stderr", e.Stderr)
	masked.Warnings, masked.Rows = slices.Clone(e.Warnings), slices.Clone(e.Rows)
	for i, warning := range e.Warnings {
		masked.Warnings[i] = mask("warning", warning)
	}
	for i, name := range e.Columns {
		seen := map[string]string{}
		for n, row := range masked.Rows {
			text, ok := row[i].(string)
			if !ok {
				continue
			}
			result, known := seen[text]
			if !known {
				if result = apply(name, text); len(seen) < maxRemembered {
					seen[text] = result
				}
			}
			if result != text {
				masked.Rows[n] = slices.Clone(row)
				masked.Rows[n][i] = result
			}
		}
	}
	return masked
}

// stored is an entry with its cells sorted by type, which gob writes many times faster than a list of any.
type stored struct {
	Columns, Warnings, Masked []string
	Stdout, Stderr            string
	ExitCode, RowCount        int
	Truncated                 bool
	// Kinds has one letter for each cell, row by row, naming the list that holds it.
	Kinds  []byte
	Ints   []int64
	Floats []float64
	Texts  []string
	// Lengths are of texts that follow the gob instead, which would hold several copies of them. Earlier versions wrote none.
	Lengths []int
}

// Encode writes the entry with every cell's type.
func (e *Entry) Encode() ([]byte, error) {
	s := stored{
		Columns: e.Columns, Warnings: e.Warnings, Masked: e.Masked, Stdout: e.Stdout, Stderr: e.Stderr,
		ExitCode: e.ExitCode, RowCount: len(e.Rows), Truncated: e.Truncated,
	}
	if len(e.Rows) > 0 {
		s.reserve(e.Rows[0], len(e.Rows))
	}
	for _, row := range e.Rows {
		for _, cell := range row {
			s.Kinds = append(s.Kinds, s.add(cell))
		}
	}
	texts, size := s.Texts, 0
	s.Texts, s.Lengths = nil, make([]int, len(texts))
	for i, text := range texts {
		s.Lengths[i] = len(text)
		size += len(text)
	}
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(s)
	data.Grow(size)
	for _, text := range texts {
		data.WriteString(text)
	}
	return data.Bytes(), err
}

// reserve makes room for so many rows like this one. Growing the lists would take as long as filling them.
func (s *stored) reserve(row []any, count int) {
	var one stored
	for _, cell := range row {
		one.add(cell)
	}
	s.Kinds, s.Texts = make([]byte, 0, count*len(row)), make([]string, 0, count*len(one.Texts))
	s.Ints, s.Floats = make([]int64, 0, count*len(one.Ints)), make([]float64, 0, count*len(one.Floats))
}

func (s *stored) add(cell any) (kind byte) {
	switch cell := cell.(type) {
	case nil:
		return '-'
	case bool:
		if cell {
			return 'y'
		}
		return 'n'
	case int64:
		s.Ints = append(s.Ints, cell)
		return 'i'
	case float64:
		s.Floats = append(s.Floats, cell)
		return 'f'
	case time.Time:
		s.Ints = append(s.Ints, cell.Unix(), int64(cell.Nanosecond()))
		return 't'
	case string:
		s.Texts = append(s.Texts, cell)
	default:
		s.Texts = append(s.Texts, fmt.Sprint(cell))
	}
	return 's'
}

// Decode reads what Encode wrote.
func Decode(data []byte) (*Entry, error) {
	var s stored
	rest := bytes.NewBuffer(data)
	if err := gob.NewDecoder(rest).Decode(&s); err != nil {
		return nil, fmt.Errorf("a stored result is damaged: %w", err)
	}
	s.Texts = slices.Grow(s.Texts, len(s.Lengths))
	for _, length := range s.Lengths {
		if length < 0 || length > rest.Len() {
			return nil, errors.New("a stored result is damaged: its texts are cut short")
		}
		s.Texts = append(s.Texts, string(rest.Next(length)))
	}
	count := func(kind string) int { return bytes.Count(s.Kinds, []byte(kind)) }
	if len(s.Kinds) != s.RowCount*len(s.Columns) || len(s.Ints) != count("i")+2*count("t") ||
		len(s.Floats) != count("f") || len(s.Texts) != count("s") {
		return nil, fmt.Errorf("a stored result is damaged: its %d rows do not match its cells", s.RowCount)
	}
	cells := make([]any, len(s.Kinds))
	for i, kind := range s.Kinds {
		switch kind {
		case 'y', 'n':
			cells[i] = kind == 'y'
		case 'i':
			cells[i], s.Ints = s.Ints[0], s.Ints[1:]
		case 'f':
			cells[i], s.Floats = s.Floats[0], s.Floats[1:]
		case 't':
			cells[i], s.Ints = time.Unix(s.Ints[0], s.Ints[1]).UTC(), s.Ints[2:]
		case 's':
			cells[i], s.Texts = s.Texts[0], s.Texts[1:]
		}
	}
	result := source.Result{
		Columns: s.Columns, Stdout: s.Stdout, Stderr: s.Stderr, ExitCode: s.ExitCode, Truncated: s.Truncated, Warnings: s.Warnings,
	}
	if len(cells) > 0 {
		result.Rows = slices.Collect(slices.Chunk(cells, len(s.Columns)))
	}
	return &Entry{Result: result, Masked: s.Masked}, nil
}

package decode

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/table"
)

// parquet reads a Parquet file as a table. Line numbers count its rows.
func (d *decoder) parquet(r io.Reader) (err error) {
	data, err := limit.ReadAll(r, maxDocument)
	if errors.Is(err, limit.TooLarge(maxDocument)) {
		return errLargeDocument
	} else if err != nil {
		return err
	}
	defer func() { // the library panics on some damaged files
		if problem := recover(); problem != nil {
			err = fmt.Errorf("damaged Parquet file: %v", problem)
		}
	}()
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return fmt.Errorf("damaged Parquet file: %w", err)
	}
	header, types := parquetColumns(file.Schema())
	if file.NumRows() > maxSamples/int64(max(1, len(header))) {
		return fmt.Errorf("more than the limit of %d million samples", maxSamples/1_000_000)
	}
	if !isHeader(header) {
		return errNoTable
	}
	d.raw = nil // all read, so it says nothing of the rows to come
	rows := parquet.NewReader(file)
	defer rows.Close()
	buffer, line := make([]parquet.Row, 1), 0
	return d.generated(header, func() (table.Row, error) {
		if n, err := rows.ReadRows(buffer); n == 0 && (err == nil || errors.Is(err, io.EOF)) {
			return table.Row{}, io.EOF
		} else if n == 0 {
			return table.Row{}, fmt.Errorf("row %d: damaged Parquet file: %w", line+1, err)
		}
		line++
		return table.Row{Cells: parquetCells(buffer[0], header, types), Line: line}, context.Cause(d.ctx)
	})
}

// parquetColumns names the leaf columns. A map's keys and values, such as labels, both take the map's name.
// A column that is not to be read has no type.
func parquetColumns(schema *parquet.Schema) (header []string, types []*format.LogicalType) {
	for _, path := range schema.Columns() {
		leaf, _ := schema.Lookup(path...)
		name, logical := strings.Join(path, "."), cmp.Or(leaf.Node.Type().LogicalType(), &format.LogicalType{})
		if leaf.MaxRepetitionLevel > 0 {
			name = path[0]
		} else if name == "__index_level_0__" { // pandas's index: times, labels, or the numbers of the rows
			switch _, timed := logical.Value.(*format.TimestampType); {
			case timed:
				name = "time"
			case leaf.Node.Type().Kind() == parquet.ByteArray:
				name = "row"
			default:
				name, logical = "", nil
			}
		}
		header, types = append(header, name), append(types, logical)
	}
	return header, types
}

func parquetCells(row parquet.Row, header []string, types []*format.LogicalType) []string {
	cells := make([]string, len(header))
	var keys []parquet.Value
	row.Range(func(column int, values []parquet.Value) bool {
		if types[column] == nil {
			return true
		}
		texts := make([]string, len(values))
		isMapValue := column > 0 && header[column] == header[column-1] && len(keys) == len(values)
		for i, value := range values {
			if texts[i] = parquetText(value, types[column]); isMapValue && !value.IsNull() {
				texts[i] = keys[i].String() + "=" + strconv.Quote(texts[i])
			}
		}
		if keys = values; isMapValue {
			column--
		}
		cells[column] = strings.Join(texts, ",")
		return true
	})
	return cells
}

func parquetText(v parquet.Value, logical *format.LogicalType) string {
	switch v.Kind() {
	case parquet.Double:
		return strconv.FormatFloat(v.Double(), 'g', -1, 64)
	case parquet.Boolean:
		return strconv.Itoa(int(v.Int32()))
	case parquet.Int96: // Spark's time: nanoseconds, then a Julian day
		const unixJulianDay = 2440588
		parts := v.Int96()
		return time.Unix((int64(parts[2])-unixJulianDay)*86400, int64(parts[1])<<32|int64(parts[0])).UTC().Format(time.RFC3339Nano)
	}
	if v.IsNull() {
		return ""
	}
	switch t := logical.Value.(type) {
	case *format.DecimalType:
		return unscaled(v) + "e-" + strconv.Itoa(int(t.Scale))
	case *format.DateType:
		return time.Unix(int64(v.Int32())*86400, 0).UTC().Format(time.DateOnly)
	case *format.TimestampType:
		if !t.IsAdjustedToUTC { // as a clock on the wall showed it, in a zone that the file does not name
			return time.Unix(0, v.Int64()*int64(t.Unit.Value.Duration())).UTC().Format("2006-01-02T15:04:05.999999")
		}
	}
	return v.String()
}

// unscaled spells a decimal's digits, which are an integer or big-endian two's complement.
func unscaled(v parquet.Value) string {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return v.String()
	}
	digits := v.ByteArray()
	n := new(big.Int).SetBytes(digits)
	if len(digits) > 0 && digits[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	return n.String()
}

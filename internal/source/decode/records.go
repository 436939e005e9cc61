package decode

import (
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/table"
)

// maxRecords and maxRecordCells are what maxDocument can hold of real records. A key that one record has is a cell in all.
const maxRecords, maxRecordCells = 10_000_000, 60_000_000

// jsonRecords holds the objects of a file until all their keys are known.
type jsonRecords struct {
	list []jsonRecord
	size limit.Bytes
}

// add takes a record or a list of them, which starts on that line.
func (r *jsonRecords) add(raw string, line int) error {
	list, count := recordList(gjson.Parse(raw)), 0
	list.ForEach(func(_, _ gjson.Result) bool { count++; return count <= maxRecords })
	switch r.size += limit.Bytes(len(raw)); {
	case r.size > maxDocument:
		return errLargeDocument
	case len(r.list)+count > maxRecords:
		return fmt.Errorf("more than the limit of %d records; split it", maxRecords)
	case !list.IsArray():
		r.list = append(r.list, jsonRecord{raw, line})
		return nil
	}
	counted := 0
	list.ForEach(func(_, item gjson.Result) bool {
		at := min(max(item.Index, counted), len(raw))
		line, counted = line+strings.Count(raw[counted:at], "\n"), at
		r.list = append(r.list, jsonRecord{item.Raw, line})
		return true
	})
	if len(r.list) == 0 {
		return ErrEmpty
	}
	return nil
}

// recordList finds the array of records in a value, as APIs wrap it.
func recordList(v gjson.Result) gjson.Result {
	if v.IsObject() {
		for _, path := range []string{"hits.hits", "data", "items", "records", "results", "rows", "events", "logs", "changes"} {
			if list := v.Get(path); list.IsArray() && list.Get("0").IsObject() {
				return list
			}
		}
	}
	return v
}

type jsonRecord struct {
	raw  string
	line int
}

func (d *decoder) isLogRecord(record gjson.Result) bool {
	var e entry
	d.jsonFields(&fieldSet{entry: &e}, record, "", 1)
	isSpan := e[parentField] != "" && e[levelField] == ""
	isChange := e[kindField] != "" && e[levelField] == "" && namesChange(e[kindField])
	return e[timeField] != "" && (e[messageField] != "" || e[levelField] != "") && !isSpan && !isChange
}

// records reads objects as log entries, or else as the rows of a table.
func (d *decoder) records(records []jsonRecord) error {
	if len(records) == 0 {
		return nil
	}
	if d.isLogRecord(gjson.Parse(records[0].raw)) {
		r := &logReader{decoder: d}
		for _, record := range records {
			var line logLine
			if err := d.parse(gjson.Get(record.raw, "@ugly").Raw, &line); err != nil {
				return fmt.Errorf("line %d: %w", record.line, err)
			} else if err := r.add(&line, record.line); err != nil {
				return err
			}
		}
		return r.close()
	}
	var header []string
	position := map[string]int{}
	for _, record := range records {
		flatten(gjson.Parse(record.raw), func(key, _ string) {
			if _, ok := position[key]; !ok {
				position[key], header = len(header), append(header, key)
			}
		})
	}
	if !isHeader(header) {
		return fmt.Errorf("line %d: %w: JSON must be from Prometheus, Loki, Jaeger, OTLP or CloudWatch, or records with a time",
			records[0].line, ErrUnknownFormat)
	}
	if len(header)*len(records) > maxRecordCells {
		return fmt.Errorf("%d records with %d different keys are more than the limit of %d cells", len(records), len(header), maxRecordCells)
	}
	return d.generated(header, func() (table.Row, error) {
		if len(records) == 0 {
			return table.Row{}, io.EOF
		}
		row := table.Row{Cells: make([]string, len(header)), Line: records[0].line}
		flatten(gjson.Parse(records[0].raw), func(key, value string) { row.Cells[position[key]] = value })
		records = records[1:]
		return row, nil
	})
}

// generated reads a table whose header is known.
func (d *decoder) generated(header []string, next func() (table.Row, error)) error {
	started := false
	t, err := table.FromFunc(func() (table.Row, error) {
		if !started {
			started = true
			return table.Row{Cells: header}, nil
		}
		return next()
	}, func([]string) bool { return true })
	if err != nil {
		return err
	}
	return d.table(t)
}

// flatten yields a record's scalars. Those of a nested object, such as "labels", go by their own keys.
func flatten(record gjson.Result, yield func(key, value string)) {
	record.ForEach(func(key, value gjson.Result) bool {
		if !value.IsObject() {
			yield(key.Str, value.String())
			return true
		}
		value.ForEach(func(inner, value gjson.Result) bool {
			if inner.Str == "name" || inner.Str == "id" {
				inner.Str = key.Str + "." + inner.Str
			}
			yield(inner.Str, value.String())
			return true
		})
		return true
	})
}

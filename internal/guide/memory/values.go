package memory

import (
	"errors"
	"fmt"
	"time"

	startime "go.starlark.net/lib/time"
	"go.starlark.net/starlark"
)

// record shows an entry or a row to Starlark without copying it, as r.name or r["name"].
type record struct {
	field func(string) (any, error)
	names []string
}

func (r *record) String() string        { return fmt.Sprintf("record%v", r.names) }
func (r *record) Type() string          { return "record" }
func (r *record) Freeze()               {}
func (r *record) Truth() starlark.Bool  { return true }
func (r *record) Hash() (uint32, error) { return 0, errors.New("a record cannot be a key") }
func (r *record) AttrNames() []string   { return r.names }

func (r *record) Attr(name string) (starlark.Value, error) {
	value, err := r.field(name)
	return toStarlark(value), err
}

func (r *record) Get(key starlark.Value) (starlark.Value, bool, error) {
	name, _ := starlark.AsString(key)
	value, err := r.Attr(name)
	return value, err == nil, err
}

// rowList shows rows to Starlark as a sequence.
type rowList struct{ rows []Row }

func (l *rowList) String() string             { return fmt.Sprintf("<%d rows>", len(l.rows)) }
func (l *rowList) Type() string               { return "rows" }
func (l *rowList) Freeze()                    {}
func (l *rowList) Truth() starlark.Bool       { return len(l.rows) > 0 }
func (l *rowList) Hash() (uint32, error)      { return 0, errors.New("rows cannot be a key") }
func (l *rowList) Len() int                   { return len(l.rows) }
func (l *rowList) Index(i int) starlark.Value { return toStarlark(l.rows[i]) }
func (l *rowList) Iterate() starlark.Iterator { return &rowIterator{l.rows} }

func (l *rowList) Slice(start, end, step int) starlark.Value {
	var rows []Row
	for i := start; step > 0 && i < end || step < 0 && i > end; i += step {
		rows = append(rows, l.rows[i])
	}
	return &rowList{rows}
}

type rowIterator struct{ rest []Row }

func (it *rowIterator) Done() {}

func (it *rowIterator) Next(value *starlark.Value) bool {
	if len(it.rest) == 0 {
		return false
	}
	*value, it.rest = toStarlark(it.rest[0]), it.rest[1:]
	return true
}

func toStarlark(value any) starlark.Value {
	switch value := value.(type) {
	case *Entry:
		return &record{value.Field, Fields}
	case Row:
		return &record{value.Field, value.entry.Columns}
	case []Row:
		return &rowList{value}
	case string:
		return starlark.String(value)
	case int:
		return starlark.MakeInt(value)
	case int64:
		return starlark.MakeInt64(value)
	case float64:
		return starlark.Float(value)
	case bool:
		return starlark.Bool(value)
	case time.Time:
		return startime.Time(value)
	case time.Duration:
		return startime.Duration(value)
	case []string:
		return tuple(value)
	case []any:
		return tuple(value)
	}
	return starlark.None
}

func tuple[T any](items []T) (values starlark.Tuple) {
	for _, item := range items {
		values = append(values, toStarlark(item))
	}
	return values
}

func fromStarlark(value starlark.Value) any {
	switch value := value.(type) {
	case starlark.NoneType:
		return nil
	case starlark.String:
		return string(value)
	case starlark.Bool:
		return bool(value)
	case starlark.Float:
		return float64(value)
	case starlark.Int:
		if small, ok := value.Int64(); ok {
			return small
		}
		return float64(value.Float())
	case startime.Time:
		return time.Time(value)
	}
	return value.String()
}

package decode

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/table"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// layout says which columns of a metric table name a series and which measure it.
type layout struct {
	labels, values []int
	numbers        table.Numbers
}

func (d *decoder) metricTable(s *sheet) error {
	l, err := s.layout()
	if len(s.notes) > 0 && len(l.values) > 0 {
		d.to.Warnf("%s: columns of text were not read as metrics: %s", d.Name, excerpt(strings.Join(s.notes, ", ")))
	}
	switch {
	case err != nil:
		return err
	case len(l.values) == 0:
		return fmt.Errorf("%w: the table has times, but no column of numbers, log messages or changes", ErrUnknownFormat)
	case len(l.labels) == 0:
		return d.wideTable(s, l)
	}
	return d.longTable(s, l)
}

func (s *sheet) layout() (l layout, err error) {
	repeats := false
	seen := map[string]bool{}
	for _, row := range s.Sample {
		at := s.timeCell(row.Cells)
		repeats, seen[at] = repeats || seen[at], true
	}
	long := s.has(valueField) && (repeats || s.has(metricField) || s.has(componentField))
	for i, name := range s.Header {
		switch {
		case i == s.columns[timeField], i == s.date:
		case name == "" && (i == 0 || !slices.ContainsFunc(s.Column(i), isSet)): // a row number, or a spacer
		case i == s.columns[valueField]:
			l.values = append(l.values, i)
		case slices.Contains([]string{"remark", "remarks", "note", "notes", "comment", "comments", "description"}, table.Key(name)):
			s.notes = append(s.notes, name)
		case long, s.isText(i), repeats && isDimension(name):
			l.labels = append(l.labels, i)
		default:
			l.values = append(l.values, i)
		}
	}
	if !repeats && !long { // rows need no telling apart, so text that varies is a note, not a label
		l.labels = slices.DeleteFunc(l.labels, func(i int) bool {
			varies := len(slices.Compact(s.Column(i))) > 1 && i != s.columns[componentField] && !isDimension(s.Header[i])
			if varies {
				s.notes = append(s.notes, s.Header[i])
			}
			return varies
		})
	}
	l.numbers, err = s.LearnNumbers(l.values)
	return l, err
}

// isDimension knows the labels whose values are often numbers.
func isDimension(name string) bool {
	switch key := table.Key(name); key {
	case "code", "status", "statuscode", "le", "quantile", "port", "pid", "id", "shard", "partition", "core",
		"node", "host", "instance", "replica", "version", "device":
		return true
	}
	return strings.HasSuffix(strings.ToLower(name), "_id")
}

// series names a column's series.
func (d *decoder) series(id string) telemetry.Series {
	name, labels := telemetry.ParseID(id)
	return telemetry.Series{Name: name, Labels: labels, Source: d.Name, Query: d.Query}
}

const notNumber = "a cell that is not a number was read as a gap"

// group is the rows of a long table that share their labels.
type group struct {
	times  []int64
	series []telemetry.Series // one for each value column
}

func (d *decoder) longTable(s *sheet, l layout) error {
	var groups []*group
	byLabels := map[string]*group{}
	var key []byte
	err := d.eachRow(s, "metrics", func(at int64, row table.Row) error {
		key = key[:0]
		for _, i := range l.labels {
			key = append(append(key, row.Cells[i]...), 0)
		}
		g := byLabels[string(key)]
		if g == nil {
			if (len(groups)+1)*len(l.values) > maxSeries {
				return fmt.Errorf("line %d: more than the limit of %d series; drop the column that differs in every row",
					row.Line, maxSeries)
			}
			g = d.newGroup(s, l, row.Cells)
			groups, byLabels[string(key)] = append(groups, g), g
		}
		g.times = append(g.times, at)
		for j, i := range l.values {
			value, unit, ok := l.numbers.Parse(row.Cells[i])
			if !ok {
				d.skip(notNumber, row.Line, row.Cells[i])
			}
			series := &g.series[j]
			series.Values, series.Unit = append(series.Values, value), cmp.Or(unit, series.Unit)
		}
		return nil
	})
	for _, g := range groups {
		if len(l.values) > 1 { // a sparse table leaves most of a group's columns empty
			g.series = slices.DeleteFunc(g.series, func(s telemetry.Series) bool {
				return !slices.ContainsFunc(s.Values, func(v float64) bool { return !math.IsNaN(v) })
			})
		}
		d.to.AddSeries(g.times, g.series...)
	}
	return err
}

func (d *decoder) newGroup(s *sheet, l layout, cells []string) *group {
	g := &group{}
	for _, column := range l.values {
		series := d.series(s.Header[column])
		named := column == s.columns[valueField] && s.has(metricField)
		if named {
			series = d.series(cells[s.columns[metricField]])
		} else if column == s.columns[valueField] {
			series.Name = cmp.Or(d.Metric, series.Name)
		}
		for _, i := range l.labels {
			_, packed := telemetry.ParseID("{" + strings.Trim(strings.ReplaceAll(cells[i], `":`, `"=`), "{}") + "}")
			switch {
			case named && i == s.columns[metricField]:
			case i == s.columns[unitField]:
				series.Unit = cells[i]
			case i == s.columns[labelsField] && packed != nil:
				for _, label := range packed {
					series.Labels = series.Labels.With(label.Name, label.Value)
				}
			default:
				series.Labels = series.Labels.With(labelName(s.Header[i]), cells[i])
			}
		}
		g.series = append(g.series, series)
	}
	return g
}

// labelName spells "Host" and "HOST" as Prometheus would, and leaves camelCase alone.
func labelName(column string) string {
	if len(column) > 1 && (column == strings.ToUpper(column) || column[1:] == strings.ToLower(column[1:])) {
		return strings.ToLower(column)
	}
	return column
}

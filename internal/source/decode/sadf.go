package decode

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/table"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// Every line of `sadf -d` starts with the host, the interval and the time.
const sadfLead = 3

func isSadfHeader(cells []string) bool {
	return len(cells) > sadfLead && table.Key(cells[0]) == "hostname" && table.Key(cells[1]) == "interval"
}

func isSadf(head []byte) bool {
	separator := table.Separator(head)
	for line := range bytes.FieldsFuncSeq(head[:min(len(head), 4096)], func(r rune) bool { return r == '\n' || r == '\r' }) {
		if isSadfHeader(table.Split(string(line), separator, nil)) {
			return true
		}
	}
	return false
}

// isDevice knows the columns by which sysstat tells an activity's items apart.
func isDevice(column string) bool {
	return slices.Contains([]string{"CPU", "DEV", "IFACE", "FILESYSTEM", "MOUNTPOINT", "TTY", "INTR", "FAN", "TEMP",
		"IN", "DEVICE", "FCHOST", "BAT", "BUS", "IDVENDOR", "IDPROD", "MANUFACT", "PRODUCT"}, strings.ToUpper(column))
}

// sadfReader reads sysstat's export: a run of tables, one for each activity.
type sadfReader struct {
	*decoder
	header  []string
	groups  []*group
	byLabel map[string]*group
}

func (d *decoder) sadf(text *bufio.Reader) error {
	head, _ := text.Peek(text.Size())
	separator, lines := table.Separator(head), table.NewLines(text)
	r := &sadfReader{decoder: d, byLabel: map[string]*group{}}
	count := 0
	for {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		cells := table.Split(string(line), separator, nil)
		if len(cells) == 1 { // a tool that changed the separator may have left the headers alone, as comments
			cells = table.Split(string(line), ';', nil)
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		switch {
		case len(cells) == 0:
		case isSadfHeader(cells):
			r.header = cells
		case len(cells) <= sadfLead || r.header == nil && cells[1] != "-1":
			d.skip("a line that is not sysstat's was skipped", lines.Number, cells[0])
		default:
			if err := r.row(cells, lines.Number); err != nil {
				return err
			}
			count++
		}
	}
	for _, g := range r.groups {
		d.to.AddSeries(g.times, g.series...)
	}
	d.to.AddInput(d.Name, "sadf", count)
	return nil
}

func (r *sadfReader) row(cells []string, line int) error {
	at, ok, err := r.rowTime(cells[2], line)
	if !ok {
		return err
	}
	if cells[1] == "-1" { // not a sample: a restart, or a comment from sadc -C
		kind := "note"
		if strings.HasPrefix(cells[sadfLead], "LINUX-RESTART") {
			kind = "restart"
		}
		r.to.AddChange(telemetry.Change{Time: at, Component: cells[0], Kind: kind, Description: cells[sadfLead], Source: r.Name})
		return nil
	}
	if last := len(r.header) - 1; r.header[last] == "CPU*" { // interrupts: all processors, then each
		cells = cells[:min(len(cells), last+1)]
	}
	if len(cells) > len(r.header) {
		return fmt.Errorf("line %d: %d cells under a header of %d; export with sadf -d and without -h", line, len(cells), len(r.header))
	}
	cells = append(cells, make([]string, len(r.header)-len(cells))...)
	g := r.group(cells)
	g.times = append(g.times, at)
	series := g.series
	for i := sadfLead; i < len(cells); i++ {
		if !isDevice(r.header[i]) {
			// sysstat writes the locale's decimal mark, and never groups digits.
			value, _, ok := table.Numbers{}.Parse(strings.Replace(cells[i], ",", ".", 1))
			if !ok {
				r.skip(notNumber, line, cells[i])
			}
			series[0].Values = append(series[0].Values, value)
			series = series[1:]
		}
	}
	return nil
}

func (r *sadfReader) group(cells []string) *group {
	labels := telemetry.Labels{{Name: "host", Value: cells[0]}}
	for i, column := range r.header {
		if i >= sadfLead && isDevice(column) {
			labels = labels.With(strings.ToLower(column), cells[i])
		}
	}
	key := strings.Join(r.header, ";") + labels.String()
	g := r.byLabel[key]
	if g == nil {
		g = &group{}
		for _, column := range r.header[sadfLead:] {
			if column == "CPU*" {
				column = "intr/s"
			}
			if !isDevice(column) {
				g.series = append(g.series, telemetry.Series{Name: column, Labels: labels, Type: telemetry.Gauge, Source: r.Name})
			}
		}
		r.groups, r.byLabel[key] = append(r.groups, g), g
	}
	return g
}

package decode

import (
	"cmp"
	"errors"
	"math"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/table"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

func (d *decoder) spanTable(s *sheet) error {
	if !s.has(componentField) {
		return errors.New("the table of spans has no component or service column")
	}
	var numbers table.Numbers
	scale := 1.0 // with no unit named, microseconds, as in Jaeger and Zipkin
	if column := s.columns[durationField]; column >= 0 {
		var err error
		if numbers, err = s.LearnNumbers([]int{column}); err != nil {
			return err
		}
		if one, err := time.ParseDuration(withUnit(s.Header[column], "1")); err == nil {
			scale = float64(one) / float64(time.Microsecond)
		} else if _, unit, _ := numbers.Parse(s.Sample[0].Cells[column]); unit == "" {
			d.to.Warnf("%s: durations name no unit, and were read as microseconds (duration_ms names another)", d.Name)
		}
	}
	succeeded := s.has(statusField) && table.Key(s.Header[s.columns[statusField]]) == "success"
	return d.eachRow(s, "traces", func(at int64, row table.Row) error {
		e := s.entry(row.Cells)
		span := telemetry.Span{
			Trace: hashID(e[traceField]), ID: hashID(e[spanField]), Parent: hashID(e[parentField]),
			Start: at, Component: e[componentField], Operation: e[operationField], Source: d.Name, Peer: e[peerField],
			Failed: isFailure(e[statusField]) != (succeeded && e[statusField] != "") || isSet(e[errorField]),
		}
		switch value, unit, _ := numbers.Parse(e[durationField]); {
		case span.Component == "":
			d.skip("a span with no service was skipped", row.Line, e[operationField])
			return nil
		case !s.has(durationField):
			end, err := d.time(e[endField], row.Line)
			if span.Duration = end - at; err != nil {
				return err
			}
		case math.IsNaN(value):
			d.skip("a span with no duration was skipped", row.Line, e[durationField])
			return nil
		case unit == "s":
			span.Duration = int64(math.Round(value * 1e6))
		default:
			span.Duration = int64(math.Round(value * scale))
		}
		d.to.AddSpan(span)
		return nil
	})
}

func hashID(id string) uint64 {
	if id == "" || len(id) < 8 && (table.IsMissing(id) || id == "root") {
		return 0
	}
	return telemetry.HashID(id)
}

// isFailure reads a span's status: OpenTelemetry's name or number, an HTTP status, or a flag.
func isFailure(status string) bool {
	status = strings.ToLower(status)
	return strings.Contains(status, "err") || strings.Contains(status, "fail") || len(status) == 3 && status[0] == '5' ||
		status == "2" || status == "true" || status == "yes"
}

func isSet(flag string) bool {
	return !table.IsMissing(flag) && flag != "0" && !strings.EqualFold(flag, "false") && !strings.EqualFold(flag, "no")
}

// peerOf is whom a span calls, given one more of its attributes. A name outranks an address.
func peerOf(known, key, value string) string {
	switch key {
	case "peer.service", "service.peer.name":
		return value
	case "server.address", "net.peer.name":
		return cmp.Or(known, value)
	}
	return known
}

// tagFails reports whether a span's attribute says that it failed.
func tagFails(key, value string) bool {
	switch key {
	case "error":
		return isSet(value)
	case "otel.status_code":
		return value == "ERROR"
	case "http.status_code", "http.response.status_code":
		return strings.HasPrefix(value, "5")
	}
	return false
}

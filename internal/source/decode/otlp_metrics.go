package decode

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/telemetry"
)

// otlpPoint adds one data point's samples, in Prometheus's shape.
type otlpPoint struct {
	*decoder
	series telemetry.Series
	at     int64
	delta  bool
}

func (d *decoder) otlpMetrics(resources gjson.Result) error {
	return eachItem(resources, "Metrics", "metrics", func(resource telemetry.Labels, metric gjson.Result) error {
		var identity telemetry.Labels
		for _, l := range resource { // the rest describes the SDK and the process, and would only lengthen every name
			if !strings.HasPrefix(l.Name, "telemetry.") && !strings.HasPrefix(l.Name, "os.") &&
				!strings.HasPrefix(l.Name, "process.command") && !strings.HasPrefix(l.Name, "process.runtime") {
				identity = append(identity, l)
			}
		}
		series := telemetry.Series{Name: metric.Get("name").Str, Unit: metric.Get("unit").Str, Labels: identity, Source: d.Name}
		for _, kind := range []string{"gauge", "sum", "histogram", "exponentialHistogram", "summary"} {
			data := metric.Get(kind)
			if err := each(data.Get("dataPoints"), d.pointReader(kind, data, series)); err != nil {
				return fmt.Errorf("metric %s: %w", series.Name, err)
			}
		}
		return nil
	})
}

func (d *decoder) pointReader(kind string, data gjson.Result, series telemetry.Series) func(gjson.Result) error {
	temporality := data.Get("aggregationTemporality").String()
	delta := temporality == "1" || strings.HasSuffix(temporality, "DELTA")
	series.Type = telemetry.Counter
	if kind == "gauge" || kind == "sum" && !data.Get("isMonotonic").Bool() {
		series.Type = telemetry.Gauge
	}
	return func(point gjson.Result) (err error) {
		p := otlpPoint{decoder: d, series: series, delta: delta}
		p.series.Labels = attributes(series.Labels, point.Get("attributes"))
		if p.at, err = d.jsonTime(point.Get("timeUnixNano")); err != nil {
			return err
		}
		d.to.AddInput(d.Name, "otlp metrics", 1)
		const noRecordedValue = 1
		switch {
		case point.Get("flags").Int()&noRecordedValue != 0:
		case kind == "gauge" || kind == "sum":
			var value float64
			value, err = finite(point.Get("as*"))
			p.add("", "", "", value)
		default:
			p.distribution(point)
		}
		return err
	}
}

func (p otlpPoint) distribution(point gjson.Result) {
	p.add("_count", "", "", point.Get("count").Float())
	if sum := point.Get("sum"); sum.Exists() {
		p.add("_sum", "", "", sum.Float())
	}
	bounds, total := point.Get("explicitBounds").Array(), 0.0
	for i, count := range point.Get("bucketCounts").Array() {
		bound := "+Inf"
		if i < len(bounds) {
			bound = strconv.FormatFloat(bounds[i].Float(), 'g', -1, 64)
		}
		total += count.Float()
		p.add("_bucket", "le", bound, total)
	}
	if point.Get("positive").Exists() {
		p.to.Warnf("%s: of exponential histograms, the count and sum were read and the buckets were not", p.Name)
	}
	p.series.Type, p.delta = telemetry.Gauge, false
	for _, q := range point.Get("quantileValues").Array() {
		p.add("", "quantile", strconv.FormatFloat(q.Get("quantile").Float(), 'g', -1, 64), q.Get("value").Float())
	}
}

// pointSeries is a series that arrives a point at a time.
type pointSeries struct {
	telemetry.Series
	delta bool
}

func (p otlpPoint) add(suffix, label, labelValue string, value float64) {
	s := p.series
	if s.Name += suffix; label != "" {
		s.Labels = s.Labels.With(label, labelValue)
	}
	if suffix == "_count" {
		s.Unit = ""
	}
	id := s.ID()
	held := p.pointsByID[id]
	if held == nil {
		if p.pointsByID == nil {
			p.pointsByID = map[string]*pointSeries{}
		}
		held = &pointSeries{ownCopy(s), p.delta}
		p.pointsByID[strings.Clone(id)], p.points = held, append(p.points, held)
	}
	if math.IsInf(value, 0) {
		value = math.NaN()
	}
	held.Times, held.Values = append(held.Times, p.at), append(held.Values, value)
}

// ownCopy copies a series' text out of the document that it was read from.
func ownCopy(s telemetry.Series) telemetry.Series {
	s.Name, s.Unit, s.Labels = strings.Clone(s.Name), strings.Clone(s.Unit), slices.Clone(s.Labels)
	for i, l := range s.Labels {
		s.Labels[i] = telemetry.Label{Name: strings.Clone(l.Name), Value: strings.Clone(l.Value)}
	}
	return s
}

// addPoints passes on the series of every export request, with deltas summed into running totals.
func (d *decoder) addPoints() {
	for _, s := range d.points {
		if s.delta {
			s.Accumulate()
		}
		d.to.AddSeries(s.Times, s.Series)
	}
}

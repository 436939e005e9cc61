package decode

import (
	"cmp"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/table"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// each calls f for an array's items until one fails.
func each(array gjson.Result, f func(item gjson.Result) error) (err error) {
	array.ForEach(func(_, item gjson.Result) bool {
		err = f(item)
		return err == nil
	})
	return err
}

// finite reads a JSON number, or one in a string. NaN and infinities are gaps.
func finite(v gjson.Result) (float64, error) {
	text := v.Raw
	if v.Type == gjson.String {
		text = v.Str
	}
	value, _, ok := table.Numbers{}.Parse(text)
	if !ok {
		return 0, fmt.Errorf("%q is not a number", excerpt(text))
	}
	return value, nil
}

func (d *decoder) jsonTime(v gjson.Result) (int64, error) {
	text := v.Raw
	if v.Type == gjson.String {
		text = v.Str
	}
	t, err := d.clock.Parse(text)
	return t.UnixMicro(), err
}

// queryResult reads the data of an answer from Prometheus or Loki.
func (d *decoder) queryResult(data gjson.Result) error {
	switch kind := data.Get("resultType").Str; kind {
	case "matrix", "vector":
		return d.promSeries(data.Get("result"))
	case "streams":
		return d.lokiStreams(data.Get("result"))
	default:
		return fmt.Errorf("a result of type %q has no series; save a range query", excerpt(kind))
	}
}

func (d *decoder) promSeries(result gjson.Result) error {
	samples := 0
	defer func() { d.to.AddInput(d.Name, "prometheus", samples) }()
	return each(result, func(item gjson.Result) error {
		series := telemetry.Series{Name: cmp.Or(d.Metric, "value"), Source: d.Name, Query: d.Query}
		item.Get("metric").ForEach(func(name, value gjson.Result) bool {
			if name.Str == "__name__" {
				series.Name = cmp.Or(value.Str, series.Name)
			} else {
				series.Labels = series.Labels.With(name.Str, value.String())
			}
			return true
		})
		if d.Admit != nil && !d.Admit(&series) {
			return nil
		}
		points := item.Get("values")
		if !points.Exists() {
			points = gjson.Parse("[" + item.Get("value").Raw + "]")
		}
		var times []int64
		err := each(points, func(point gjson.Result) error {
			at, err := d.jsonTime(point.Get("0"))
			value, valueErr := finite(point.Get("1"))
			times, series.Values = append(times, at), append(series.Values, value)
			return cmp.Or(err, valueErr)
		})
		if err != nil {
			return fmt.Errorf("series %s: %w", series.ID(), err)
		}
		if len(times) > 0 {
			d.to.AddSeries(times, series)
		}
		samples += len(times)
		return d.nativeHistogram(item.Get("histograms"), series)
	})
}

// nativeHistogram keeps a native histogram's count and sum, under their classic names.
func (d *decoder) nativeHistogram(points gjson.Result, series telemetry.Series) error {
	if !points.Exists() {
		return nil
	}
	count, sum := series, series
	count.Name, count.Values, sum.Name, sum.Values = series.Name+"_count", nil, series.Name+"_sum", nil
	var times []int64
	err := each(points, func(point gjson.Result) error {
		at, err := d.jsonTime(point.Get("0"))
		times = append(times, at)
		count.Values, sum.Values = append(count.Values, point.Get("1.count").Float()), append(sum.Values, point.Get("1.sum").Float())
		return err
	})
	d.to.AddSeries(times, count, sum)
	d.to.Warnf("%s: of native histograms, the count and sum were read and the buckets were not", d.Name)
	return err
}

func (d *decoder) lokiStreams(result gjson.Result) error {
	entries := 0
	defer func() { d.to.AddInput(d.Name, "logs", entries) }()
	return each(result, func(stream gjson.Result) error {
		var labels entry
		d.jsonFields(&fieldSet{entry: &labels}, stream.Get("stream"), "", 1)
		return each(stream.Get("values"), func(point gjson.Result) error {
			at, err := d.jsonTime(point.Get("0"))
			e := entry{componentField: labels[componentField], levelField: labels[levelField], messageField: point.Get("1").Str}
			d.addWrapped(at, &e)
			entries++
			return err
		})
	})
}

// cloudWatch reads the answer of `aws cloudwatch get-metric-data`.
func (d *decoder) cloudWatch(results gjson.Result) error {
	return each(results, func(result gjson.Result) error {
		series := d.series(cmp.Or(result.Get("Label").Str, result.Get("Id").Str))
		series.Type = telemetry.Gauge
		stamps, values := result.Get("Timestamps").Array(), result.Get("Values").Array()
		if len(stamps) != len(values) {
			return fmt.Errorf("series %s has %d times and %d values", series.Name, len(stamps), len(values))
		}
		times := make([]int64, len(stamps))
		for i := range stamps {
			at, err := d.jsonTime(stamps[i])
			value, valueErr := finite(values[i])
			if err = cmp.Or(err, valueErr); err != nil {
				return fmt.Errorf("series %s: %w", series.Name, err)
			}
			times[i], series.Values = at, append(series.Values, value)
		}
		d.to.AddSeries(times, series)
		d.to.AddInput(d.Name, "cloudwatch", len(times))
		return nil
	})
}

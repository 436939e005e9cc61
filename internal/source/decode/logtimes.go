package decode

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/table"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// durationStep is the resolution, in microseconds, at which logged durations become a series.
const durationStep = 10_000_000

// durationLog names one series of logged durations.
type durationLog struct{ component, name string }

// logMean sums logarithms. A geometric mean is not carried off by one slow request.
type logMean struct {
	sum   float64
	count int
}

// withUnit appends to a bare number the unit of time that its key names.
func withUnit(key, value string) string {
	if value == "" || value[len(value)-1] > '9' {
		return value
	}
	switch strings.TrimPrefix(strings.TrimPrefix(table.Key(key), "duration"), "latency") {
	case "s", "seconds":
		return value + "s"
	case "ms", "millis":
		return value + "ms"
	case "us", "µs", "micros":
		return value + "us"
	case "ns", "nano", "nanos":
		return value + "ns"
	}
	return value
}

// noteDuration keeps how long a logged request took: with logs alone, it is the only sign of slowness.
func (d *decoder) noteDuration(at int64, component, text string) {
	name := "logged_duration"
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		took, _ := time.ParseDuration(text) // what is no duration stays part of the line
		name, value = "logged_duration_seconds", took.Seconds()
	}
	if !(value > 0) || math.IsInf(value, 1) {
		return
	}
	if d.durations == nil {
		d.durations = map[durationLog]map[int64]logMean{}
	}
	steps := d.durations[durationLog{component, name}]
	if steps == nil {
		steps = map[int64]logMean{}
		d.durations[durationLog{strings.Clone(component), name}] = steps
	}
	at -= at % durationStep
	steps[at] = logMean{steps[at].sum + math.Log(value), steps[at].count + 1}
}

func (d *decoder) addDurations() {
	byName := func(a, b durationLog) int { return strings.Compare(a.component+" "+a.name, b.component+" "+b.name) }
	for _, key := range slices.SortedFunc(maps.Keys(d.durations), byName) {
		steps := d.durations[key]
		series := telemetry.Series{Name: key.name, Type: telemetry.Gauge, Source: d.Name, Query: d.Query}
		if key.component != "" {
			series.Labels = telemetry.Labels{{Name: "component", Value: key.component}}
		}
		times := slices.Sorted(maps.Keys(steps))
		for _, t := range times {
			series.Values = append(series.Values, math.Exp(steps[t].sum/float64(steps[t].count)))
		}
		d.to.AddSeries(times, series)
	}
}

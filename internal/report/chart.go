package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/observe"
)

// The plot area within a chart's 360 × 130 view box.
const (
	plotLeft, plotRight = 58.0, 352.0
	plotTop, plotBottom = 16.0, 108.0
)

// chart is a signal laid out for SVG.
type chart struct {
	// Line joins the samples; Dots marks those that stand alone.
	Line, Dots string
	High, Low  string // labels of the value axis
	From, To   string // labels of the time axis
	Onset      *onsetMark
	// Baseline is the height of the usual level, or 0 for none.
	Baseline float64
}

type onsetMark struct {
	X, Width float64
	Label    string
	Anchor   string // which end of the label sits at X
}

func newChart(o *observe.Observation, w observe.Window) *chart {
	times, values := visible(o, w)
	present := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
	if len(present) == 0 || times[0] == times[len(times)-1] {
		return nil
	}
	low, high := slices.Min(present), slices.Max(present)
	// A steady series is drawn from zero, or its noise would fill the chart and look like a shift.
	if low > 0 && (o.Strength < observe.Notable || low < high/2) {
		low = 0
	}
	if high == low {
		high = low + 1
	}
	first, last := times[0], times[len(times)-1]
	x := func(t int64) float64 {
		return math.Round(10*(plotLeft+(plotRight-plotLeft)*float64(min(t, last)-first)/float64(last-first))) / 10
	}
	y := func(v float64) float64 {
		return math.Round(10*(plotBottom-(plotBottom-plotTop)*(v-low)/(high-low))) / 10
	}

	c := &chart{High: o.Format(high), Low: o.Format(low), From: observe.Clock(first), To: observe.Clock(last)}
	c.Line, c.Dots = trace(times, values, x, y)
	if o.Shape != observe.Unmeasured && !o.Event && o.Baseline >= low && o.Baseline <= high {
		c.Baseline = y(o.Baseline)
	}
	if o.Onset != 0 && o.Strength >= observe.Notable {
		c.Onset = &onsetMark{X: x(o.Onset), Width: math.Round(x(o.Until) - x(o.Onset)), Label: "onset " + observe.Clock(o.Onset), Anchor: "end"}
		if c.Onset.X < (plotLeft+plotRight)/2 {
			c.Onset.Anchor = "start"
		}
	}
	return c
}

// visible cuts a long baseline short, so that the incident takes a fair part of the width.
func visible(o *observe.Observation, w observe.Window) ([]int64, []float64) {
	const leastBaseline, baselinePerIncident = 24, 4
	start := w.Anchor
	if o.Onset != 0 {
		start = o.Onset
	}
	onset, _ := slices.BinarySearch(o.Times, start)
	end, _ := slices.BinarySearch(o.Times, w.End+1)
	if o.Until != 0 {
		until, _ := slices.BinarySearch(o.Times, o.Until)
		end = min(end, until+max(leastBaseline, until-onset))
	}
	from := max(0, onset-max(leastBaseline, baselinePerIncident*(end-onset)))
	return o.Times[from:end], o.Values[from:end]
}

// trace draws the samples, breaking the line at gaps. Where many share a pixel
// it keeps the lowest and the highest.
func trace(times []int64, values []float64, x func(int64) float64, y func(float64) float64) (line, dots string) {
	var path, points strings.Builder
	run := 0
	var lastX, lastY float64
	endRun := func() {
		if run == 1 {
			fmt.Fprintf(&points, "M%g %gh0", lastX, lastY)
		}
		run = 0
	}
	for i := 0; i < len(times); {
		column, top, bottom := x(times[i]), math.Inf(1), math.Inf(-1)
		for ; i < len(times) && x(times[i]) < column+1; i++ {
			if v := y(values[i]); !math.IsNaN(v) && !math.IsInf(v, 0) {
				top, bottom = min(top, v), max(bottom, v)
			}
		}
		if top > bottom {
			endRun()
			continue
		}
		command := "L"
		if run++; run == 1 {
			command = "M"
		}
		fmt.Fprintf(&path, "%s%g %g", command, column, bottom)
		if top != bottom {
			fmt.Fprintf(&path, "V%g", top)
		}
		lastX, lastY = column, top
	}
	endRun()
	return path.String(), points.String()
}

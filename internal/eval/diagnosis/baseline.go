package diagnosis

import (
	"math"
	"slices"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/observe"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// scaler gives the centre and spread of a baseline.
type scaler func(baseline []float64) (centre, spread float64)

// nSigma scales by mean and standard deviation.
func nSigma(baseline []float64) (centre, spread float64) {
	for _, v := range baseline {
		centre += v / float64(len(baseline))
	}
	for _, v := range baseline {
		spread += (v - centre) * (v - centre) / float64(len(baseline))
	}
	return centre, math.Sqrt(spread)
}

// robust scales by median and interquartile range: the RobustScorer of BARO
// (Pham, Ha and Zhang, 2024), given the incident's start as its change point.
func robust(baseline []float64) (centre, spread float64) {
	slices.Sort(baseline)
	return observe.Quantile(baseline, 0.5), observe.Quantile(baseline, 0.75) - observe.Quantile(baseline, 0.25)
}

// rankSeries answers with the metric that peaks furthest above its baseline.
// It borrows Inquest's components, roles and rates, so that only the ranking differs.
func rankSeries(r recording, k diagnose.Knowledge, scale scaler) answer {
	r.data = telemetry.Dataset{Series: r.data.Series, Calls: r.data.Calls}
	p := r.observe(k.Vocabulary)
	best, top := answer{Status: "resolved"}, math.Inf(-1)
	for _, o := range p.Observations {
		split, _ := slices.BinarySearch(o.Times, p.Window.Anchor)
		finite := func(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
		before, after := keep(o.Values[:split], finite), keep(o.Values[split:], finite)
		if len(before) == 0 || len(after) == 0 || slices.Min(before) == slices.Max(before) {
			continue
		}
		centre, spread := scale(before)
		if spread == 0 {
			spread = 1
		}
		if score := (slices.Max(after) - centre) / spread; score > top {
			top, best.Component, best.Kind = score, o.Component, string(k.Catalog.KindOf(o.Role))
		}
	}
	return best
}

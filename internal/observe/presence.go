package observe

import (
	"cmp"
	"math"
	"slices"
)

// regularity is the share of a source's early samples in which a component
// must have reported for its later silence to mean anything.
const regularity = 0.95

// presenceSignals notices components whose series all stop while their source goes on.
func (v *Vocabulary) presenceSignals(metrics []*metric) []Signal {
	grids := map[string][]int64{}
	for _, m := range metrics {
		if len(m.Times) > len(grids[m.Source]) {
			grids[m.Source] = m.Times
		}
	}
	var signals []Signal
	regroup(metrics, func(*metric) string { return "presence" }, func(group []*metric) []*metric {
		grid := grids[group[0].Source]
		values := reporting(group, grid)
		if early, _ := mean(values[:len(values)/3]); early >= regularity && slices.Contains(values, 0) {
			s := Signal{
				Name: "reporting of " + group[0].component, Component: group[0].component, Role: Up,
				Source: group[0].Source, Profile: v.shareProfile(Up, 1), Times: grid, Values: values,
			}
			// Silence may also be a broken collector, so alone it is not quite conclusive.
			s.Inverse, s.Weight = true, 0.9*s.Weight
			signals = append(signals, s)
		}
		return nil
	})
	return signals
}

// reporting is 1 at each time of the grid near which one of the metrics has a sample.
func reporting(metrics []*metric, grid []int64) []float64 {
	values := make([]float64, len(grid))
	left := len(grid)
	for _, m := range metrics {
		if left == 0 {
			break
		}
		near, next := typicalStep(m.Times)*9/10, 0
		for i, t := range grid {
			for next < len(m.Times) && (m.Times[next] < t-near || missing(m.Values[next])) {
				next++
			}
			if values[i] == 0 && next < len(m.Times) && m.Times[next] <= t+near {
				values[i] = 1
				left--
			}
		}
	}
	return values
}

// startAtZero fills in the time before a count of bad events first reported.
// Exporters create such a series at the first event, so while the same
// instance was reporting others, its absence meant none.
func (v *Vocabulary) startAtZero(metrics []*metric) {
	begins := func(m *metric) int64 {
		if i := slices.IndexFunc(m.Values, func(x float64) bool { return !missing(x) }); i >= 0 {
			return m.Times[i]
		}
		return math.MaxInt64
	}
	instance := func(m *metric) string { return "of " + m.host + "\x00" + v.label(m.Labels, "pod").Value }
	regroup(metrics, instance, func(group []*metric) []*metric {
		eldest := slices.MinFunc(group, func(a, b *metric) int { return cmp.Compare(begins(a), begins(b)) })
		for _, m := range group {
			if !v.Roles[m.rule.Role].StartsAtZero || m.rule.Inverse || m.whole > 0 || begins(m) == math.MaxInt64 {
				continue
			}
			before, _ := slices.BinarySearch(eldest.Times, begins(m)-typicalStep(m.Times))
			if present(eldest.Values[:before]) >= sustainedSamples {
				first, _ := slices.BinarySearch(m.Times, begins(m))
				m.Times = slices.Concat(eldest.Times[:before], m.Times[first:])
				m.Values = append(make([]float64, before), m.Values[first:]...)
			}
		}
		return nil
	})
}

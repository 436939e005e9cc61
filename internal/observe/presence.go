package observe

import "slices"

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

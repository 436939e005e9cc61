package observe

import "slices"

// attachLimits gives each metric the capacity that another series states for
// it. Those series are then context, not signals of their own.
func (v *Vocabulary) attachLimits(metrics []*metric) []*metric {
	type resource struct {
		component string
		role      Role
	}
	limits := map[resource][]*metric{}
	for _, m := range metrics {
		if m.rule.Limit {
			key := resource{m.component, m.rule.Role}
			limits[key] = append(limits[key], m)
		}
	}
	for _, m := range metrics {
		if m.rule.Limit || m.words.has("percent", "ratio", "utilization") {
			continue
		}
		best := -1
		for _, l := range limits[resource{m.component, m.rule.Role}] {
			if fit := v.limitFit(m, l); fit > best {
				if capacity := v.capacity(m, l); capacity > 0 {
					best, m.limit = fit, capacity
				}
			}
		}
	}
	for _, m := range metrics {
		if m.rule.Limit {
			m.rule = rule{Role: Detail}
		}
	}
	return metrics
}

// limitFit counts the words and labels that a metric and a limit share, or
// returns -1 if they are about different things.
func (v *Vocabulary) limitFit(m, limit *metric) int {
	for _, word := range []string{"swap", "heap", "inode", "file", "conntrack", "thread"} {
		if m.words.has(word) != limit.words.has(word) && m.rule.Role != "files.open" {
			return -1
		}
	}
	if m.ofHost != limit.ofHost {
		return -1
	}
	fit := 0
	for _, l := range limit.Labels {
		switch value := m.Labels.Get(l.Name); {
		case value == l.Value:
			fit++
		case value != "" && l.Name != "job" && !slices.Contains(v.Labels["naming"], l.Name) && (l.Name != "instance" || m.Labels.Get("pod") == ""):
			return -1
		}
	}
	for _, w := range limit.words {
		if m.words.has(w) {
			fit++
		}
	}
	return fit
}

// unlimited is past any real capacity: kernels spell "no limit" as a huge number.
const unlimited = 1e17

// capacity is the limit's value in the metric's unit, or 0 if it cannot be its limit.
func (v *Vocabulary) capacity(m, limit *metric) float64 {
	values, capacities := sorted(m.Values, 1), sorted(limit.Values, 1)
	if len(values) == 0 || len(capacities) == 0 {
		return 0
	}
	capacity := capacities[len(capacities)-1]
	unit := v.Roles[m.rule.Role].Unit
	if unit == "" {
		unit = unitBytes
	}
	if from, to := v.scale(limit.words, unit), v.scale(m.words, unit); from > 0 && to > 0 {
		capacity *= from / to
	}
	if limit.words.has("quota") && unit == unitCores {
		const cfsPeriod = 100_000 // microseconds: the default that a CFS quota is a share of
		capacity /= cfsPeriod
	}
	if capacity > unlimited || values[len(values)-1] > 1.1*capacity {
		return 0
	}
	return capacity
}

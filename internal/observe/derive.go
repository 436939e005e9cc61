package observe

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/inquest-dev/inquest/internal/telemetry"
)

// regroup gathers the metrics to which key gives a name, and replaces each
// group with what combine makes of it. Other metrics pass through.
func regroup(metrics []*metric, key func(*metric) string, combine func([]*metric) []*metric) []*metric {
	var out []*metric
	var order []string
	groups := map[string][]*metric{}
	for _, m := range metrics {
		k := key(m)
		if k == "" {
			out = append(out, m)
			continue
		}
		k += "\x00" + m.component + "\x00" + m.Source
		if groups[k] == nil {
			order = append(order, k)
		}
		groups[k] = append(groups[k], m)
	}
	for _, k := range order {
		out = append(out, combine(groups[k])...)
	}
	return out
}

// combined makes a metric like the group's first, whose value at each time is
// computed from the group's values then, NaN where one has none.
func combined(group []*metric, compute func(values []float64) float64) *metric {
	out := *group[0]
	var others []int64
	for _, m := range group[1:] {
		if !slices.Equal(m.Times, out.Times) {
			others = append(others, m.Times...)
		}
	}
	if others != nil {
		others = append(others, out.Times...)
		slices.Sort(others)
		out.Times = slices.Clone(slices.Compact(others))
	}
	out.Values = make([]float64, len(out.Times))
	next, row := make([]int, len(group)), make([]float64, len(group))
	for i, t := range out.Times {
		for j, m := range group {
			row[j] = math.NaN()
			if next[j] < len(m.Times) && m.Times[next[j]] == t {
				row[j] = m.Values[next[j]]
				next[j]++
			}
		}
		out.Values[i] = compute(row)
	}
	return &out
}

// total sums the present values; it is missing if all are.
func total(values []float64) float64 {
	m, n := mean(values)
	if n == 0 {
		return math.NaN()
	}
	return m * float64(n)
}

// tailQuantile is read from histograms: high enough to show a slow minority, low enough to be stable.
const tailQuantile = 0.95

// deriveQuantiles turns each histogram's buckets into one tail quantile.
func (v *Vocabulary) deriveQuantiles(metrics []*metric) []*metric {
	bound := func(m *metric) float64 {
		le, err := strconv.ParseFloat(m.Labels.Get("le"), 64)
		if err != nil {
			return math.NaN()
		}
		return le
	}
	key := func(m *metric) string {
		if m.Labels.Get("le") == "" || math.IsNaN(bound(m)) {
			return ""
		}
		return m.Name + without(m.Labels, "le").String()
	}
	return regroup(metrics, key, func(buckets []*metric) []*metric {
		slices.SortFunc(buckets, func(a, b *metric) int { return cmp.Compare(bound(a), bound(b)) })
		bounds := make([]float64, len(buckets))
		for i, b := range buckets {
			bounds[i] = bound(b)
		}
		q := combined(buckets, func(counts []float64) float64 { return bucketQuantile(bounds, counts) })
		q.Labels, q.rate = without(q.Labels, "le"), false
		q.display = "p95(" + q.ID() + ")"
		if v.Roles[q.rule.Role].Unit != unitSeconds {
			q.rule = rule{Role: Detail}
		}
		return []*metric{q}
	})
}

// bucketQuantile interpolates within cumulative buckets, as Prometheus does.
func bucketQuantile(bounds, counts []float64) float64 {
	rank := tailQuantile * counts[len(counts)-1]
	if !(rank > 0) {
		return math.NaN()
	}
	var low, below float64
	for i, count := range counts {
		switch {
		case missing(count):
		case count < rank:
			low, below = bounds[i], count
		case math.IsInf(bounds[i], 1):
			return low
		default:
			return low + (bounds[i]-low)*(rank-below)/(count-below)
		}
	}
	return math.NaN()
}

// deriveMeans turns each _sum and _count pair into their ratio. The count of a
// request's durations is also a count of requests.
func (v *Vocabulary) deriveMeans(ms meanings, metrics []*metric) []*metric {
	stem := func(name string) string {
		for _, suffix := range []string{"_sum", "_count"} {
			if s, ok := strings.CutSuffix(name, suffix); ok {
				return s
			}
		}
		return ""
	}
	key := func(m *metric) string {
		if stem(m.Name) == "" {
			return ""
		}
		return stem(m.Name) + m.Labels.String()
	}
	return regroup(metrics, key, func(pair []*metric) []*metric {
		if len(pair) != 2 {
			for _, m := range pair {
				if m.rate && strings.HasSuffix(m.Name, "_count") && m.rule.Role.Is(Latency, clientLatency) {
					m.countsCalls(ms)
				}
			}
			return pair
		}
		slices.SortFunc(pair, func(a, b *metric) int { return cmp.Compare(b.Name, a.Name) })
		sum, count := pair[0], pair[1]
		if sum.rate != count.rate { // they are counters together or not at all
			for _, m := range pair {
				if !m.rate {
					m.Values, m.rate = rates(m.Times, m.Values, false), true
				}
			}
		}
		if v.Roles[sum.rule.Role].Flow { // time spent waiting or collecting is best left a rate
			count.rule = rule{Role: Detail}
			return pair
		}
		ratio := combined(pair, func(v []float64) float64 { return v[0] / v[1] })
		ratio.Name, ratio.rate = stem(sum.Name), false
		ratio.display = "mean(" + ratio.ID() + ")"
		count.countsCalls(ms)
		return []*metric{ratio, count}
	})
}

// countsCalls reads a timer's _count as the number of what was timed.
func (m *metric) countsCalls(ms meanings) {
	m.words = ms.of("count").words
	switch m.rule.Role {
	case Latency:
		m.rule = rule{Role: Requests}
	case clientLatency:
		m.rule = rule{Role: clientCalls}
	default:
		m.rule = rule{Role: Detail}
	}
}

// deriveErrorShares turns requests counted by status into all requests and the
// shares of them that failed or were refused.
func (v *Vocabulary) deriveErrorShares(metrics []*metric) []*metric {
	status := func(m *metric) telemetry.Label { return v.label(m.Labels, "status") }
	key := func(m *metric) string {
		if !m.rule.Role.Is(Requests, clientCalls) || status(m).Name == "" {
			return ""
		}
		return m.Name + without(m.Labels, status(m).Name).String()
	}
	return regroup(metrics, key, func(group []*metric) []*metric {
		all := combined(group, total)
		all.Labels = without(all.Labels, status(all).Name)
		all.display = "sum(" + all.ID() + ")"
		if all.rate {
			all.display = "rate(" + all.ID() + ")"
		}
		share := func(role Role, what string, counts func(status string) bool) *metric {
			counted := make([]bool, len(group))
			for i, m := range group {
				counted[i] = counts(strings.ToLower(status(m).Value))
			}
			m := combined(group, func(values []float64) float64 {
				var part float64
				for i, value := range values {
					if counted[i] && !missing(value) {
						part += value
					}
				}
				return part / total(values)
			})
			m.display, m.rule, m.whole, m.rate = what+" share of "+all.ID(), rule{Role: role}, 1, false
			return m
		}
		if all.rule.Role == clientCalls {
			return []*metric{all, share(clientErrors, "failed", v.failedStatus)}
		}
		out := []*metric{all, share(Errors, "failed", v.failedStatus)}
		if slices.ContainsFunc(group, func(m *metric) bool { return inClass(status(m).Value, '4') }) {
			out = append(out, share(refused, "4xx", func(s string) bool { return inClass(s, '4') }))
		}
		return out
	})
}

func (v *Vocabulary) failedStatus(status string) bool {
	return inClass(status, '5') || slices.Contains(v.FailedStatuses, status)
}

// inClass reports whether an HTTP status, such as "503" or "5xx", starts with the digit.
func inClass(status string, digit byte) bool { return len(status) == 3 && status[0] == digit }

// averageCores turns a series for each processor into one for the machine.
func (v *Vocabulary) averageCores(metrics []*metric) []*metric {
	core := func(m *metric) string { return v.label(m.Labels, "core").Name }
	key := func(m *metric) string {
		if len(m.Labels) == 0 || core(m) == "" {
			return ""
		}
		return m.Name + without(m.Labels, core(m)).String()
	}
	return regroup(metrics, key, func(cores []*metric) []*metric {
		name := core(cores[0])
		if i := slices.IndexFunc(cores, func(m *metric) bool {
			return slices.Contains([]string{"-1", "all", "total", "cpu-total", "_Total"}, m.Labels.Get(name))
		}); i >= 0 {
			return cores[i : i+1]
		}
		average := combined(cores, func(values []float64) float64 { return total(values) / float64(present(values)) })
		average.Labels = without(average.Labels, name)
		average.display = "avg(" + average.ID() + ")"
		if average.rate {
			average.display = "avg(rate(" + average.ID() + "))"
			if average.words.has("second", "s") {
				average.whole = 1
			}
		}
		return []*metric{average}
	})
}

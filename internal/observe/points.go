package observe

import (
	"cmp"
	"slices"
)

// point is one case: a span's duration, or 1 or 0 for whether something happened.
type point struct {
	time  int64
	value float64
}

const (
	// Durations are pooled into about this many medians, so that a few slow
	// outliers do not pass for a shift; rare operations keep every case.
	durationBuckets = 60
	// Outcomes are only counted, so they can keep finer time.
	shareBuckets = 200
)

// buckets cuts points into time order and about n runs of equal duration, skipping empty ones.
func buckets(points []point, n int) [][]point {
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(a.time, b.time) })
	width := int64(1)
	if len(points) > n {
		// Quantiles of the times, so that one stray timestamp cannot stretch every bucket.
		width += (points[len(points)-1-len(points)/50].time - points[len(points)/50].time) / int64(n)
	}
	var out [][]point
	for len(points) > 0 {
		end := 1
		for end < len(points) && points[end].time < points[0].time+width {
			end++
		}
		out, points = append(out, points[:end]), points[end:]
	}
	return out
}

// withMedians fills a signal with the median of the points over time.
func withMedians(s Signal, points []point) Signal {
	var values []float64
	s.Single = len(points) < 3*durationBuckets
	for _, bucket := range buckets(points, durationBuckets) {
		values = values[:0]
		for _, p := range bucket {
			values = append(values, p.value)
		}
		s.Times, s.Values = append(s.Times, bucket[0].time), append(s.Values, Quantile(sorted(values, 1), 0.5))
	}
	return s
}

// withShares fills a signal with the share of the points that are 1 over time.
func withShares(s Signal, points []point) Signal {
	s.Unit, s.Scale, s.Limit = unitShare, 1, 1
	for _, bucket := range buckets(points, shareBuckets) {
		var hits float64
		for _, p := range bucket {
			hits += p.value
		}
		s.Times, s.Values, s.Trials = append(s.Times, bucket[0].time), append(s.Values, hits/float64(len(bucket))), append(s.Trials, len(bucket))
	}
	return s
}

func outcome(t int64, happened bool) point {
	if happened {
		return point{t, 1}
	}
	return point{t, 0}
}

// collector gathers points by key and remembers the order in which keys came.
type collector[K comparable] struct {
	keys   []K
	points map[K]*[]point
}

func (c *collector[K]) add(key K, p point) {
	list := c.points[key]
	if list == nil {
		if c.points == nil {
			c.points = map[K]*[]point{}
		}
		list = new([]point)
		c.keys, c.points[key] = append(c.keys, key), list
	}
	*list = append(*list, p)
}

func (c *collector[K]) all(yield func(K, []point) bool) {
	for _, key := range c.keys {
		if !yield(key, *c.points[key]) {
			return
		}
	}
}

package observe

import (
	"math"
	"slices"
)

// maxSorted bounds the samples that are sorted for a quantile; more add time and no accuracy that matters.
const maxSorted = 96

// sorted returns an evenly spread, ascending sample of the present values, times sign.
func sorted(values []float64, sign float64) []float64 {
	stride := float64(len(values)) / maxSorted
	out := make([]float64, 0, min(len(values), maxSorted+1))
	next := 0.0
	for i := 0; i < len(values); i++ {
		if !missing(values[i]) {
			out = append(out, sign*values[i])
			next += stride
			i = max(i, int(next)-1)
		}
	}
	slices.Sort(out)
	return out
}

// Quantile interpolates in an ascending, non-empty slice.
func Quantile(ascending []float64, q float64) float64 {
	at := q * float64(len(ascending)-1)
	i := int(at)
	if i == len(ascending)-1 {
		return ascending[i]
	}
	return ascending[i] + (at-float64(i))*(ascending[i+1]-ascending[i])
}

// mean averages the present values, and counts them.
func mean(values []float64) (float64, int) {
	var sum float64
	n := 0
	for _, v := range values {
		if !missing(v) {
			sum += v
			n++
		}
	}
	return sum / float64(max(n, 1)), n
}

func present(values []float64) int {
	_, n := mean(values)
	return n
}

// deviation is the standard deviation of the present values.
func deviation(values []float64) float64 {
	centre, n := mean(values)
	var squares float64
	for _, v := range values {
		if !missing(v) {
			squares += (v - centre) * (v - centre)
		}
	}
	return math.Sqrt(squares / float64(max(n-1, 1)))
}

// typicalStep is the median interval between samples, or 0.
func typicalStep(times []int64) int64 {
	const probes = 15
	if len(times) < 2 {
		return 0
	}
	steps := make([]int64, 0, 2*probes)
	for i := 1; i < len(times); i += max(1, len(times)/probes) {
		steps = append(steps, times[i]-times[i-1])
	}
	slices.Sort(steps)
	return steps[len(steps)/2]
}

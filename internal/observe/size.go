package observe

import (
	"cmp"
	"math"
)

// maxFactor caps a ratio whose denominator is zero.
const maxFactor = 1000

// centre is the typical value of a stretch of samples.
func (p *Profile) centre(values []float64) float64 {
	if p.Sparse {
		m, _ := mean(values)
		return m
	}
	return Quantile(sorted(values, 1), 0.5)
}

// load turns a value into the amount of the bad thing: what is used of a
// capacity, where the series gives what is free.
func (p *Profile) load(value float64) float64 {
	if p.Inverse && p.Limit > 0 {
		return max(0, p.Limit-value)
	}
	return math.Abs(value)
}

// Added is how much more of the bad thing there is, in the signal's unit where that is known.
func (o *Observation) Added() float64 {
	return math.Abs(o.Level-o.Baseline) * cmp.Or(o.Scale, 1)
}

// IsShare reports whether the values are a part of a whole.
func (p *Profile) IsShare() bool { return p.Unit == unitShare }

func (p *Profile) leastNoise(value float64) float64 {
	return max(relativeNoise*p.load(value), 1e-12)
}

func (p *Profile) fullness(value float64) float64 {
	if p.Limit <= 0 || p.FarWeight == 0 {
		return 0
	}
	return p.load(value) / p.Limit
}

// size fills in a shift's factor and fullness, and says how much a move of
// that size matters, from 0 to 1. Doubling gives about two thirds of the
// signal's weight. Using up most of the room left below a limit gives more.
func (p *Profile) size(shift *Shift) float64 {
	from, to := p.load(shift.Baseline), p.load(shift.Level)
	low, high := min(from, to), max(from, to)
	if shift.Baseline*shift.Level < 0 {
		low, high = 0, from+to
	}
	shift.Factor = max(1, high/max(low, p.Floor, high/maxFactor, 1e-12))
	shift.Fullness = p.fullness(shift.Level)
	growth := 1 - math.Pow(shift.Factor, -1.5)
	if p.Unit == unitSeconds && !p.Mean { // percentiles and medians of few requests double all the time
		growth = 1 - 1/shift.Factor
	}
	if shift.Fullness == 0 || from >= p.Limit {
		return p.Weight * growth
	}
	consumed := min(1, (to-from)/(p.Limit-from))
	return max(p.FarWeight*growth, math.Cbrt(max(0, consumed))*Between(shift.Fullness, 0.15, 0.85))
}

package observe

import (
	"math"
	"slices"
)

const (
	// A move must pass this many sigmas to count at all, and counts fully from clearSigmas.
	noiseSigmas = 3.0
	clearSigmas = 7.0
	// Many series are flat before a fault, so noise is never taken to be under this share of the level.
	relativeNoise = 0.02
	// An episode is the stretch above this share of the move, which parts it from drift before it.
	episodeCut = 0.3
	footCut    = 0.05
	// The past is a precedent for a move if it went this share of the way.
	precedentReach = 0.7
	// From this share of its limit, a resource is short.
	nearlyFull = 0.85
	// From this many samples on, an episode is sustained however long the data runs on.
	sustainedSamples = 10
	// A series that stops reporting says little alone; its component's presence says more.
	vanishedStrength = 0.35
)

// levelScan measures one signal in one direction: sign times a value rises as it moves that way.
type levelScan struct {
	*Signal
	sign float64
	step int64
	// Indices of the anchor, and of the zone around it in which an episode is sought.
	anchor, from, to int
}

// measureLevel finds the episode around the anchor in which the signal stood
// clear of its baseline, and weighs it.
func measureLevel(s *Signal, w Window) Shift {
	if len(s.Times) < 3 {
		return Shift{Shape: Unmeasured}
	}
	scan := levelScan{Signal: s, sign: 1, step: typicalStep(s.Times), anchor: s.index(w.Anchor)}
	slack := min(max(lateness, scan.step), (w.Anchor-s.Times[0])/4)
	scan.from, scan.to = min(scan.anchor, s.index(w.Anchor-slack)), s.index(w.Anchor+max(horizon, 4*scan.step))
	if s.Inverse {
		scan.sign = -1
	}

	past, now := s.Values[:scan.anchor], s.Values[scan.anchor:scan.to]
	before, during := present(past), present(now)
	if before < 2 {
		return Shift{Shape: Unmeasured, Before: before, During: during}
	}
	// The latest part of the past may already be faulty, so the first look leaves it out.
	reference := sorted(past[:max(2, len(past)*2/3)], 1)
	if len(reference) < 2 {
		reference = sorted(past, 1)
	}
	if during == 0 {
		return scan.silence(Quantile(reference, 0.5), before)
	}

	shift := scan.episode(reference)
	shift.Worse = shift.Strength > 0
	if s.Accumulates {
		if creep := scan.creep(); creep.Strength > shift.Strength+0.1 {
			shift = creep
		}
	}
	if s.BothWays {
		scan.sign = -scan.sign
		if other := scan.episode(reference); other.Strength > shift.Strength {
			shift = other
		}
	}
	if shift.Strength == 0 {
		shift = Shift{Shape: Steady, Baseline: s.centre(past), Level: s.centre(now), Factor: 1, Before: before, During: during}
		shift.Fullness = s.fullness(shift.Level)
	}
	return shift
}

// silence describes a signal with no samples in the incident.
func (sc levelScan) silence(baseline float64, before int) Shift {
	first := sc.anchor
	for missing(sc.Values[first-1]) {
		first--
	}
	regular := before >= sustainedSamples && float64(before) >= regularity*float64(first)
	if !regular || sc.to-first < 2 || sc.Times[first-1] < sc.Times[min(sc.anchor, sc.to-1)]-horizon {
		return Shift{Shape: Unmeasured, Before: before}
	}
	return Shift{
		Shape: Vanished, Baseline: baseline, Before: before, Strength: vanishedStrength * sc.Weight,
		Onset: sc.Times[first], Until: sc.Times[sc.to-1], Resolution: sc.step,
	}
}

func (sc levelScan) episode(reference []float64) Shift {
	centre := sc.sign * Quantile(reference, 0.5)
	spread := (Quantile(reference, 0.75) - Quantile(reference, 0.25)) / 1.35
	threshold := max(noiseSigmas*max(spread, sc.leastNoise(sc.sign*centre)), sc.Floor)
	if sc.Sparse && len(reference) >= 2*sustainedSamples { // its usual bursts leave the quartiles at zero
		threshold = max(threshold, sc.sign*Quantile(reference, 0.5+0.45*sc.sign)-centre)
	}
	if used := sc.fullness(sc.sign * centre); used > 0 && used < nearlyFull {
		// However noisy a resource is, using up half the room it had left is a move.
		threshold = max(min(threshold, (1-used)*sc.Limit/2), sc.Floor)
	}

	zone := sorted(sc.Values[sc.from:sc.to], sc.sign)
	peak := zone[len(zone)-1]
	if high := zone[max(0, len(zone)-1-max(1, len(zone)/10))]; high-centre > threshold {
		peak = high
	}
	if peak-centre <= threshold {
		return Shift{}
	}
	first, last, hits := sc.run(centre + max(threshold, episodeCut*(peak-centre)))
	if hits == 0 {
		return Shift{}
	}
	// A ramp, or a sample that caught part of a step, begins below the cut.
	foot := centre + max(threshold, footCut*(peak-centre))
	for first > 2 && sc.at(first-1) > foot && sc.at(first-1) < sc.at(first) {
		first--
	}
	return sc.weigh(first, last, hits)
}

func (sc levelScan) at(i int) float64 { return sc.sign * sc.Values[i] }

// run finds the stretch that touches the zone and has the most samples above
// cut, net of a cost for those below.
func (sc levelScan) run(cut float64) (first, last, hits int) {
	cost := 0.6
	if sc.Sparse {
		cost = 0.2
	}
	gain := func(i int) float64 {
		switch {
		case missing(sc.Values[i]):
			return -0.01
		case sc.at(i) > cut:
			return 1
		}
		return -cost
	}
	var best, sum float64
	start := sc.from
	for i := sc.from; i < sc.to; i++ {
		if sum <= 0 {
			sum, start = 0, i
		}
		if sum += gain(i); sum >= best && sum > 0 {
			best, first, last = sum, start, i
		}
	}
	if best == 0 {
		return 0, 0, 0
	}
	extend := func(edge, direction int) int {
		var best, sum float64
		for i := edge + direction; i >= 2 && i < len(sc.Values) && sum > best-sustainedSamples; i += direction {
			if sum += gain(i); sum > best {
				best, edge = sum, i
			}
		}
		return edge
	}
	first, last = extend(first, -1), extend(last, 1)
	for i := first; i <= last; i++ {
		if gain(i) > 0 {
			hits++
		}
	}
	return first, last, hits
}

// weigh compares the episode with everything before it.
func (sc levelScan) weigh(first, last, hits int) Shift {
	past, episode := sc.Values[:first], sc.Values[first:last+1]
	baseline := sorted(past, sc.sign)
	if len(baseline) < 2 {
		return Shift{}
	}
	centre, level := Quantile(baseline, 0.5), Quantile(sorted(episode, sc.sign), 2.0/3)
	noise := max((Quantile(baseline, 0.75)-Quantile(baseline, 0.25))/1.35, (Quantile(baseline, 0.85)-centre)/1.04)
	if sc.Sparse {
		// The worst few samples are earlier incidents, not noise.
		usual := baseline[:len(baseline)-len(baseline)/25]
		centre, _ = mean(usual)
		level = sc.sign * sc.centre(episode)
		noise = max(noise, deviation(usual)) / math.Sqrt(min(float64(hits), 4))
	}
	shape := sc.shape(first, last, hits, centre)
	if shape == Ramp {
		level = Quantile(sorted(episode, sc.sign), 0.9)
	}
	if level <= centre {
		return Shift{}
	}
	shift := Shift{
		Shape: shape, Baseline: sc.sign * centre, Level: sc.sign * level,
		Sigmas: min(1e6, (level-centre)/max(noise, sc.leastNoise(sc.sign*centre), sc.Floor/clearSigmas)),
		Onset:  sc.Times[first], Until: sc.Times[last], Resolution: min(sc.Times[first]-sc.Times[first-1], 5*sc.step),
		Before: present(past), During: present(episode),
	}
	switch {
	case shift.Level == 0:
		shift.Shape = Vanished
	case baseline[0] == 0 && baseline[len(baseline)-1] == 0 && shape == Step:
		shift.Shape = Appeared
	}
	// What the baseline has done before is less telling now.
	precedents, _ := slices.BinarySearch(baseline, centre+precedentReach*(level-centre))
	precedent := 1 - float64(precedents)/float64(len(baseline))
	clarity := Between(shift.Sigmas, noiseSigmas-0.5, clearSigmas) * (1 - 0.8*Between(precedent, 0.01, 0.2))
	size := sc.size(&shift)
	if shift.Fullness >= nearlyFull && sc.fullness(shift.Baseline) < nearlyFull {
		// Running out is abnormal even where it has happened before, unless it is the routine.
		clarity = max(clarity, 0.95*(1-Between(precedent, 0.25, 0.5)))
	}
	// Two or three samples say little about how much a series normally moves.
	trust := 0.85 + 0.15*Between(float64(shift.Before), 2, 6)

	if shift.Before < sustainedSamples && 10*shift.Before < first { // and next to none of a long past say less
		trust *= 0.6
	}
	if sc.Single { // a few slow requests in a row are common, unless they are absurdly slow
		trust *= 0.6 + 0.4*max(Between(float64(hits), 2, 15), Between(shift.Factor, 10, 40))
	}
	shift.Strength = size * clarity * sc.persistence(first, last, hits) * trust
	return shift
}

func (sc levelScan) shape(first, last, hits int, centre float64) Shape {
	n := last - first + 1
	if hits == 1 || hits < sustainedSamples && 3*n <= sc.to-sc.anchor && last < len(sc.Values)-1 {
		return Spike
	}
	if n >= 6 {
		third := func(i int) float64 {
			m, _ := mean(sc.Values[first+i*n/3 : first+(i+1)*n/3])
			return sc.sign*m - centre
		}
		if early, middle, late := third(0), third(1), third(2); early < 0.6*late && early < middle && middle < 0.92*late {
			return Ramp
		}
	}
	return Step
}

// persistence is 1 for an episode that fills the incident and small for a blip.
func (sc levelScan) persistence(first, last, hits int) float64 {
	filled := float64(hits) / float64(max(hits, present(sc.Values[min(first, sc.anchor):sc.to])))
	p := min(1, max(0.3+filled, float64(hits)/sustainedSamples))
	switch hits {
	case 1:
		p *= 0.45
	case 2:
		p *= 0.9
	}
	if last < sc.anchor-1 { // over before anyone noticed
		p *= 0.6
	}
	return p
}

// creep finds a steady climb through all the data, which leaves no baseline to stand clear of.
func (sc levelScan) creep() Shift {
	const parts = 6
	values := sc.Values[:sc.to]
	if len(values) < 3*parts {
		return Shift{}
	}
	var levels [parts]float64
	for i := range levels {
		m, n := mean(values[i*len(values)/parts : (i+1)*len(values)/parts])
		if levels[i] = sc.sign * m; n == 0 {
			return Shift{}
		}
	}
	rise := levels[parts-1] - levels[0]
	for i := 1; i < parts; i++ {
		if levels[i]-levels[i-1] <= rise/(4*parts) {
			return Shift{}
		}
	}
	if rise <= sc.Floor {
		return Shift{}
	}
	tail := sorted(values[len(values)-len(values)/parts:], sc.sign)
	shift := Shift{
		Shape: Ramp, Worse: true, Baseline: sc.sign * levels[0], Level: sc.sign * Quantile(tail, 0.9),
		Onset: sc.Times[0], Until: sc.Times[sc.to-1], Resolution: sc.step, Before: len(values) / parts, During: len(values) - len(values)/parts,
	}
	shift.Sigmas = min(1e6, rise/max(deviation(values[:shift.Before]), sc.leastNoise(shift.Baseline)))
	// Caches fill and load follows the day, so a creep is a fault only as it nears a limit or multiplies.
	size := sc.size(&shift)
	shift.Strength = size * max(Between(shift.Fullness, 0.7, 0.9), Between(shift.Factor, 1.5, 4)) * Between(shift.Sigmas, noiseSigmas, clearSigmas)
	return shift
}

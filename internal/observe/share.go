package observe

import "math"

const (
	// The log-likelihood ratio at which a changed share starts to count, and counts
	// fully. Hundreds of shares are tested at once, so the usual 2 would be noise.
	doubtfulRatio = 3.0
	certainRatio  = 14.0
	// The cost, in the same unit, of placing the change a minute away from the anchor.
	distanceCost = 0.7
)

// tally counts cases, and those of them in which something happened.
type tally struct{ hits, trials float64 }

func (t tally) share() float64 { return t.hits / t.trials }

func (t tally) logLikelihood() float64 {
	var sum float64
	for _, k := range []float64{t.hits, t.trials - t.hits} {
		if k > 1e-9 {
			sum += k * math.Log(k/t.trials)
		}
	}
	return sum
}

// measureShare finds the moment near the anchor at which the chance of
// something, such as one step following another, most plainly got worse.
func measureShare(s *Signal, w Window) Shift {
	running := make([]tally, 1, len(s.Times)+1)
	anchor := 0
	for i, t := range s.Times {
		if t > w.Anchor+horizon {
			break
		}
		if t < w.Anchor {
			anchor++
		}
		n := float64(s.Trials[i])
		running = append(running, tally{running[i].hits + s.Values[i]*n, running[i].trials + n})
	}
	all := running[len(running)-1]
	split := func(i int) (before, during tally) {
		return running[i], tally{all.hits - running[i].hits, all.trials - running[i].trials}
	}

	var best float64
	at := 0
	for i := 1; i < len(running)-1; i++ {
		before, during := split(i)
		if before.trials < 3 || during.trials < 2 || s.Inverse != (during.share() < before.share()) {
			continue
		}
		distance := max(0, s.Times[i-1]-w.Anchor, w.Anchor-s.Times[i])
		ratio := before.logLikelihood() + during.logLikelihood() - all.logLikelihood()
		if ratio -= distanceCost * math.Log2(1+float64(distance)/float64(minute)); ratio > best {
			best, at = ratio, i
		}
	}
	if best <= doubtfulRatio {
		before, during := split(anchor)
		if before.trials == 0 || during.trials == 0 {
			return Shift{Shape: Unmeasured, Before: int(before.trials), During: int(during.trials)}
		}
		return Shift{Shape: Steady, Baseline: before.share(), Level: during.share(), Factor: 1, Before: int(before.trials), During: int(during.trials)}
	}

	before, during := split(at)
	low, high := min(before.share(), during.share()), max(before.share(), during.share())
	shift := Shift{
		Shape: Step, Worse: true, Baseline: before.share(), Level: during.share(),
		Factor: high / max(low, high/maxFactor), Sigmas: math.Sqrt(2 * best),
		Onset: s.Times[at], Until: s.Times[len(running)-2], Resolution: s.Times[at] - s.Times[at-1],
		Before: int(before.trials), During: int(during.trials),
	}
	switch {
	case during.hits < 1e-9:
		shift.Shape = Vanished
	case before.hits < 1e-9:
		shift.Shape = Appeared
	}
	// The mix of requests moves shares a little all the time; a fault switches a path off or on.
	effect := 1 - low/high
	if s.Inverse {
		effect *= effect
	} else { // or a failure that was common becomes the rule
		effect = max(effect, 0.9*(high-low)/(1-low))
	}
	// A change in the last few cases alone is usually the edge of the recording.
	_, sinceAnchor := split(anchor)
	persistence := Between(during.trials/max(during.trials, sinceAnchor.trials), 0.1, 0.5)
	// A handful of cases may all have been of one sort, on either side of the change.
	trust := 0.8 + 0.2*Between(min(before.trials, during.trials), 5, 25)
	shift.Strength = s.Weight * effect * persistence * trust * math.Sqrt(Between(best, doubtfulRatio, certainRatio))
	return shift
}

package diagnose

import "github.com/inquest-dev/inquest/internal/observe"

const (
	// Timeouts are about a second, or some ten times the usual latency but hardly
	// under a tenth of a second. From there, slowness below can be failure above.
	timeoutSeconds, timeoutFactor = 1.0, 10
	// unrelated is the portion given where one kind of harm could only indirectly cause the other.
	unrelated = 0.15
	// unknownPortion is given where two harms are of a kind but cannot be put in one unit.
	unknownPortion = 0.6
	// fanOut is the number of calls that a request is assumed to make, where rates do not say.
	fanOut = 2
)

func harmOf(o *observe.Observation) observe.Harm {
	if o.Role.Is(observe.Waits...) {
		return observe.Slow
	}
	return o.Harm
}

// portion estimates how much of the harm in effect the harm in cause could make up.
func (s *scene) portion(cause, effect *observe.Observation) float64 {
	switch {
	case cause.Role.Is(observe.Up, observe.Unanswered):
		return 1
	case harmOf(cause) == observe.Slow && harmOf(effect) == observe.Failing:
		if added := cause.Added(); cause.Scale > 0 && (added >= timeoutSeconds || cause.Factor >= timeoutFactor && added >= timeoutSeconds/timeoutFactor) {
			return unknownPortion
		}
		return unrelated
	case harmOf(cause) != harmOf(effect):
		return unrelated
	case harmOf(cause) == observe.Slow:
		return s.delayPortion(cause, effect)
	case cause.Role == observe.Errors && effect.Role == observe.Errors && cause.IsShare() && effect.IsShare():
		if calls, known := s.callsPerRequest(cause, effect); known {
			return calls * cause.Added() / effect.Added()
		}
	}
	// With nothing to count, a fainter anomaly below is no excuse for a plain one above.
	return unknownPortion * between(cause.Strength-effect.Strength, -0.35, 0)
}

func (s *scene) delayPortion(cause, effect *observe.Observation) float64 {
	// Means add up; percentiles do not, so they are only compared in size.
	if a, b := s.meanLatency(cause), s.meanLatency(effect); a != nil && b != nil && b.Added() > 0 {
		if calls, known := s.callsPerRequest(a, b); known {
			return calls * a.Added() / b.Added()
		}
	}
	if cause.Unit != effect.Unit || effect.Added() == 0 {
		return unknownPortion
	}
	return fanOut * cause.Added() / effect.Added()
}

// meanLatency returns the mean latency that goes with a latency of any statistic, if there is just one.
func (s *scene) meanLatency(o *observe.Observation) *observe.Observation {
	means := s.on([]observe.Role{observe.Latency}, o.Component).where(func(m *observe.Observation) bool { return m.Mean })
	if o.Role != observe.Latency || len(means) != 1 {
		return nil
	}
	return means[0]
}

// burden is the seconds lost, or requests failed, over all of a component's
// requests. It is known only where the component has one request rate.
func (s *scene) burden(o *observe.Observation) (float64, bool) {
	requests := s.on([]observe.Role{observe.Requests}, o.Component)
	if mean := s.meanLatency(o); mean != nil {
		o = mean
	} else if o.Role != observe.Errors || !o.IsShare() {
		return 0, false
	}
	if len(requests) != 1 {
		return 0, false
	}
	return o.Added() * requests[0].Level, true
}

// shareOfBurden compares a component's burden with the heaviest of that kind in
// the system: a fault on a path that few requests take hurts few users.
func (s *scene) shareOfBurden(o *observe.Observation) float64 {
	own, known := s.burden(o)
	if heaviest := s.heaviest[o.Harm]; known && heaviest > 0 {
		return own / heaviest
	}
	return 1
}

// callsPerRequest is the ratio of two components' request rates, where each has exactly one.
func (s *scene) callsPerRequest(callee, caller *observe.Observation) (float64, bool) {
	requests := []observe.Role{observe.Requests}
	a, b := s.on(requests, callee.Component), s.on(requests, caller.Component)
	if len(a) != 1 || len(b) != 1 || a[0].Unit != b[0].Unit || b[0].Level <= 0 {
		return 0, false
	}
	return a[0].Level / b[0].Level, true
}

package diagnose

import "github.com/inquest-dev/inquest/internal/observe"

const (
	// Callers time out after about a second, so from there slowness below can be failure above.
	timeoutSeconds = 1.0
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
		if cause.Scale > 0 && cause.Added() >= timeoutSeconds {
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
	return unknownPortion
}

func (s *scene) delayPortion(cause, effect *observe.Observation) float64 {
	// Means add up; percentiles do not, so they are only compared in size.
	if a, b := s.meanLatency(cause), s.meanLatency(effect); a != nil && b != nil {
		if calls, known := s.callsPerRequest(a, b); known {
			return calls * a.Added() / b.Added()
		}
	}
	if cause.Unit != effect.Unit || effect.Added() == 0 {
		return unknownPortion
	}
	return fanOut * cause.Added() / effect.Added()
}

// meanLatency returns the abnormal mean latency that goes with a latency of any statistic.
func (s *scene) meanLatency(o *observe.Observation) *observe.Observation {
	if o.Role != observe.Latency {
		return nil
	}
	return s.on([]observe.Role{observe.Latency}, o.Component).abnormal().where(func(m *observe.Observation) bool { return m.Mean }).first()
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

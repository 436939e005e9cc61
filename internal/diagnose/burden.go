package diagnose

import (
	"github.com/inquest-dev/inquest/internal/observe"
)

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
	case cause.Role.Is(observe.Up, observe.Restarts, observe.Unanswered):
		return 1
	case effect.Callee == cause.Component: // a call that was never made did not fail in the callee
		return unrelated
	case s.onlyLogged(cause):
		return unrelated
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
		if calls, known := s.callsPerRequest(cause.Component, effect.Component); known {
			return calls * cause.Added() / effect.Added()
		}
	}
	// With nothing to count, a fainter anomaly below is no excuse for a plain one above.
	return unknownPortion * observe.Between(cause.Strength-effect.Strength, -0.35, 0)
}

// onlyLogged reports whether a component logs errors while its own count of failed requests stays as it was.
func (s *scene) onlyLogged(o *observe.Observation) bool {
	failed := s.on([]observe.Role{observe.Errors}, o.Component).where(func(e *observe.Observation) bool { return e.Trials == nil })
	return o.Role == "log.error" && o.Trials == nil && failed != nil && s.on([]observe.Role{observe.Errors, "errors.refused"}, o.Component).abnormal() == nil
}

// strainsUnseen reports whether an anomaly is a shortage on a component that does not time its own
// answers, as most databases do not. Its callers may well be waiting for it.
func (s *scene) strainsUnseen(o *observe.Observation) bool {
	short := o.Role.Is("locks", "connections.waiting") || o.Fullness >= saturated
	return short && len(s.Component(o.Component).Callers) > 0 && s.on([]observe.Role{observe.Latency}, o.Component) == nil
}

func (s *scene) delayPortion(cause, effect *observe.Observation) float64 {
	// Means add up; percentiles do not, so they are only compared in size.
	if a, b := s.meanLatency(cause), s.meanLatency(effect); a != nil && b != nil && b.Added() > 0 {
		if calls, known := s.callsPerRequest(a.Component, b.Component); known {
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

// reachOfHarm says how many users feel a component's harm, from 0 to 1. It
// compares its burden with the heaviest of that kind in the system, and its
// requests with those of the alerted component: a path that one request in a
// hundred takes hardly moves the figures that alerts watch.
func (s *scene) reachOfHarm(o *observe.Observation) float64 {
	reach := 1.0
	if own, known := s.burden(o); known && s.heaviest[o.Harm] > 0 {
		reach = observe.Between(own/s.heaviest[o.Harm], 0, 0.7)
	}
	if len(s.Alert.Components) > 0 {
		if calls, known := s.callsPerRequest(o.Component, s.Alert.Components[0]); known {
			reach *= observe.Between(calls, 0, 0.03)
		}
	}
	return reach
}

// callsPerRequest is the ratio of two components' request rates, where each has exactly one.
func (s *scene) callsPerRequest(callee, caller string) (float64, bool) {
	requests := []observe.Role{observe.Requests}
	a, b := s.on(requests, callee), s.on(requests, caller)
	if len(a) != 1 || len(b) != 1 || a[0].Unit != b[0].Unit || b[0].Level <= 0 {
		return 0, false
	}
	return a[0].Level / b[0].Level, true
}

// piledUp reports whether a rise in connections, threads or files is no more
// than requests held open by slowness. By Little's law that is the request rate
// times the added latency; each request may hold a few.
func (s *scene) piledUp(o *observe.Observation) bool {
	const heldPerRequest = 4
	if !o.Role.Is(observe.Held...) || o.Fullness >= saturated || o.Trials != nil || o.Example != "" {
		return false
	}
	group := s.group(o.Component)
	slow := s.on([]observe.Role{observe.Latency}, group...).abnormal().first()
	if slow == nil || lag(slow, o) < 0 || s.heldByNoCaller(o) {
		return false
	}
	if requests := s.on([]observe.Role{observe.Requests}, group...); len(requests) > 0 && slow.Scale > 0 && !o.IsShare() {
		var rate float64
		for _, r := range requests {
			rate = max(rate, r.Level, r.Baseline)
		}
		return o.Added() <= heldPerRequest*rate*slow.Added()
	}
	return o.Factor <= slow.Factor
}

// heldByNoCaller reports whether the connections that a component gained are
// missing from its callers. A connection has two ends, so those held open by
// slow requests show on both. With no topology, whoever else is slow may be a caller.
func (s *scene) heldByNoCaller(o *observe.Observation) bool {
	if o.Role.Family() != "connections" || o.IsShare() {
		return false
	}
	callers := s.Component(o.Component).Callers
	if !s.mapped {
		slow := s.harmed.where(func(h *observe.Observation) bool { return h.Harm == observe.Slow && h.Component != o.Component })
		for _, h := range slow.onePer(byComponent, len(slow)) {
			callers = append(callers, h.Component)
		}
	}
	var gained float64
	for _, name := range callers {
		theirs := s.on([]observe.Role{o.Role}, name).first()
		if theirs == nil || theirs.IsShare() {
			return false
		}
		if theirs.Worse {
			gained += theirs.Added()
		}
	}
	return len(callers) > 0 && gained < o.Added()/2
}

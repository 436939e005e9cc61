package observe

import (
	"cmp"
	"slices"
)

// operation is one kind of span.
type operation struct{ component, name, source string }

func (f *forest) operation(i int32) operation {
	s := &f.spans[i]
	return operation{s.Component, s.Operation, s.Source}
}

// link is the calls from one component to another.
type link struct{ caller, callee, source string }

// minCases is the fewest cases from which a signal can have both a baseline and an incident.
const minCases = 4

// spanSignals measures where the time of requests goes, and which of them fail.
func (v *Vocabulary) spanSignals(f *forest, system *System) []Signal {
	var durations, own, leaves, failures collector[operation]
	var gaps collector[link]
	ownTimes := make([]int64, len(f.spans))
	failed := make([]bool, len(f.spans))
	callees := map[operation]map[string]int{}
	for n, s := range f.spans {
		i := int32(n)
		if p := f.parent[i]; p == noSpan {
			system.add(s.Component)
		} else if f.enters(i) {
			system.connect(f.spans[p].Component, s.Component)
		}
		switch callee := f.answer(i); {
		case callee != noSpan:
			to := &f.spans[callee]
			gaps.add(link{s.Component, to.Component, s.Source}, point{s.Start, seconds(max(0, s.Duration-to.Duration))})
			if callees[f.operation(i)] == nil {
				callees[f.operation(i)] = map[string]int{}
			}
			callees[f.operation(i)][to.Component]++
		case len(f.children[i]) == 0 && !f.enters(i):
			leaves.add(f.operation(i), point{s.Start, seconds(s.Duration)})
		default:
			ownTimes[f.entry[i]] += f.selfTime(i)
		}
		failed[i] = s.Failed && f.enters(i)
	}
	for n, s := range f.spans {
		if i := int32(n); f.enters(i) {
			durations.add(f.operation(i), point{s.Start, seconds(s.Duration)})
			own.add(f.operation(i), point{s.Start, seconds(ownTimes[i])})
			failures.add(f.operation(i), outcome(s.Start, failed[i]))
		}
	}

	var signals []Signal
	timed := func(s Signal, points []point) {
		if len(points) >= minCases {
			s.Profile = v.scaledProfile(s.Role, 1)
			signals = append(signals, withMedians(s, points))
		}
	}
	for op, points := range durations.all {
		timed(Signal{Name: "duration of " + op.name + " on " + op.component, Component: op.component, Role: Latency, Source: op.source}, points)
	}
	for op, points := range own.all {
		timed(Signal{Name: "own time of " + op.component + " in " + op.name, Component: op.component, Role: ownTime, Source: op.source}, points)
	}
	for op, points := range leaves.all {
		timed(Signal{Name: "time of " + op.component + " in " + op.name, Component: op.component, Role: leafTime, Source: op.source}, points)
	}
	for l, points := range gaps.all {
		timed(Signal{Name: "gap between " + l.caller + " and " + l.callee, Component: l.callee, Caller: l.caller, Role: LinkGap, Source: l.source}, points)
	}
	if slices.Contains(failed, true) { // else the source may not record failures at all
		for op, points := range failures.all {
			s := Signal{Name: "failed share of " + op.name + " on " + op.component, Component: op.component, Role: Errors, Source: op.source, Profile: v.profile(Errors)}
			signals = append(signals, withShares(s, points))
		}
	}
	signals = append(signals, v.unansweredSignals(f, callees)...)
	for i := range signals {
		signals[i].Traced = true
	}
	return signals
}

// unansweredSignals watches the operations that always call the same component
// for calls that no span of that component answers.
func (v *Vocabulary) unansweredSignals(f *forest, callees map[operation]map[string]int) []Signal {
	var calls collector[link]
	for n, s := range f.spans {
		i := int32(n)
		if to := callees[f.operation(i)]; len(to) == 1 && !f.enters(i) {
			for callee := range to {
				calls.add(link{s.Component, callee, s.Source}, outcome(s.Start, len(f.children[i]) == 0))
			}
		}
	}
	var signals []Signal
	for l, points := range calls.all {
		s := Signal{
			Name: "unanswered share of calls from " + l.caller + " to " + l.callee, Component: l.callee, Caller: l.caller,
			Role: Unanswered, Source: l.source, Profile: v.profile(Unanswered),
		}
		signals = append(signals, withShares(s, points))
	}
	return signals
}

// connectPeers adds the calls to components that have telemetry but no spans, such as databases.
// A peer with no telemetry at all stays a part of its caller's time.
func (f *forest) connectPeers(system *System) {
	known := newNameIndex(system.names())
	for n, s := range f.spans {
		if s.Peer != "" && len(f.children[n]) == 0 && !f.enters(int32(n)) {
			if peer := cmp.Or(known.lookup(s.Peer), known.lookup(firstDNSLabel(s.Peer))); peer != "" {
				system.connect(s.Component, peer)
			}
		}
	}
}

func seconds(microseconds int64) float64 { return float64(microseconds) / float64(second) }

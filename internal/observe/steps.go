package observe

import (
	"cmp"
	"slices"

	"github.com/inquest-dev/inquest/internal/telemetry"
)

// A code fault seldom moves a metric. It shows in what a request does: steps
// that used to follow one another stop doing so, or a failing step turns up.

// step is something that a component does for a request: a span, a call or a log line.
type step struct {
	component, text, source, example, callee string
	// role is set for a step that reports a failure.
	role   Role
	logged bool
}

// visit is one request's passage through one component.
type visit struct {
	trace uint64
	start int64
	steps []timedStep // the first is how it entered
}

type timedStep struct {
	time int64
	step int32
}

// flow is every visit, with its steps numbered.
type flow struct {
	steps   []step
	numbers map[step]int32
	visits  []visit
	// logged holds the traces of which any log line was collected.
	logged map[uint64]bool
}

func (fl *flow) number(s step) int32 {
	n, ok := fl.numbers[s]
	if !ok {
		n = int32(len(fl.steps))
		fl.steps, fl.numbers[s] = append(fl.steps, s), n
	}
	return n
}

// newFlow joins spans and log lines into visits. Lines whose span is not in
// the traces make visits of their own, by trace and component.
func (v *Vocabulary) newFlow(f *forest, logs *telemetry.Logs, templates []step) *flow {
	fl := &flow{numbers: map[step]int32{}, logged: map[uint64]bool{}}
	visitOf := make([]int, len(f.spans))
	operations := map[operation]int32{}
	number := func(op operation, callee string) int32 {
		if _, ok := operations[op]; !ok {
			s := step{component: op.component, text: op.name, source: op.source, callee: callee}
			if v.words(op.name).has(v.FailureWords...) {
				s.role = errorLog
			}
			operations[op] = fl.number(s)
		}
		return operations[op]
	}
	for n, s := range f.spans {
		if i := int32(n); f.entry[i] == i {
			visitOf[i] = len(fl.visits)
			fl.visits = append(fl.visits, visit{s.Trace, s.Start, []timedStep{{s.Start, number(f.operation(i), "")}}})
		}
	}
	for n, s := range f.spans {
		i := int32(n)
		op, owner, callee := f.operation(i), i, ""
		if f.enters(i) { // to its caller, an entry is a call
			if owner = f.parent[i]; owner == noSpan {
				continue
			}
			callee = s.Component
			op = operation{f.spans[owner].Component, "call to " + s.Component + " " + s.Operation, s.Source}
		} else if f.answer(i) != noSpan {
			continue
		}
		if e := f.entry[owner]; f.entry[e] == e {
			to := &fl.visits[visitOf[e]]
			to.steps = append(to.steps, timedStep{f.spans[owner].Start, number(op, callee)})
		}
	}

	type trail struct {
		trace     uint64
		component string
	}
	untraced := map[trail]int{}
	numbers := make([]int32, len(templates))
	for i, t := range templates {
		numbers[i] = fl.number(t)
	}
	for _, e := range logs.Events {
		if e.Trace == 0 {
			continue
		}
		fl.logged[e.Trace] = true
		key := trail{e.Trace, templates[e.Template].component}
		at, ok := untraced[key]
		if i := f.find(e.Trace, e.Span); i != noSpan && f.spans[i].Component == key.component && f.enters(f.entry[i]) {
			at = visitOf[f.entry[i]]
		} else if !ok {
			at, untraced[key] = len(fl.visits), len(fl.visits)
			fl.visits = append(fl.visits, visit{trace: e.Trace, start: e.Time})
		}
		fl.visits[at].steps = append(fl.visits[at].steps, timedStep{e.Time, numbers[e.Template]})
	}
	for i := range fl.visits {
		fl.visits[i].order()
	}
	return fl
}

// maxSteps bounds the distinct steps of a visit that are compared with each other.
const maxSteps = 200

// order sorts the steps after the entry by time and keeps the first of each.
func (vs *visit) order() {
	slices.SortStableFunc(vs.steps[1:], func(a, b timedStep) int { return cmp.Compare(a.time, b.time) })
	kept := vs.steps[:1]
	for _, s := range vs.steps[1:] {
		if len(kept) < maxSteps && !has(kept, s.step) {
			kept = append(kept, s)
		}
	}
	vs.steps = kept
}

func has(steps []timedStep, step int32) bool {
	return slices.ContainsFunc(steps, func(s timedStep) bool { return s.step == step })
}

// stepSignals gives, for each step, the share of visits in which what usually
// comes next did; and for each way in, the share in which a failing step came.
func (v *Vocabulary) stepSignals(fl *flow) []Signal {
	type pair struct{ first, then int32 }
	counts := map[pair]int{}
	followers := map[int32][]int32{}
	note := func(p pair, needed int) {
		if counts[p]++; counts[p] == needed && len(followers[p.first]) < maxSteps {
			followers[p.first] = append(followers[p.first], p.then)
		}
	}
	for _, vs := range fl.visits {
		previous := vs.steps[0].step
		for _, s := range vs.steps[1:] {
			if fl.steps[s.step].role != "" {
				note(pair{vs.steps[0].step, s.step}, 2)
				continue
			}
			note(pair{previous, s.step}, minCases)
			previous = s.step
		}
	}
	var outcomes collector[pair]
	// Visits of one trace rise and fall together, so only the first is a case.
	slices.SortStableFunc(fl.visits, func(a, b visit) int { return cmp.Compare(a.trace, b.trace) })
	counted := map[pair]uint64{}
	for _, vs := range fl.visits {
		for _, s := range vs.steps {
			for _, then := range followers[s.step] {
				// Logs and traces are collected apart: a trace with no lines says nothing of them.
				if p := (pair{s.step, then}); counted[p] != vs.trace && (!fl.steps[then].logged || fl.logged[vs.trace]) {
					counted[p] = vs.trace
					outcomes.add(p, outcome(vs.start, has(vs.steps, then)))
				}
			}
		}
	}

	var signals []Signal
	for p, points := range outcomes.all {
		first, then := fl.steps[p.first], fl.steps[p.then]
		s := Signal{
			Name:      "share of " + quoted(first.text) + " followed by " + quoted(then.text) + " on " + then.component,
			Component: then.component, Callee: then.callee, Role: cmp.Or(then.role, missingStep), Source: then.source, Example: then.example,
		}
		s.Profile = v.logProfile(s.Role)
		s.Inverse, s.Event = s.Role == missingStep, false
		signals = append(signals, withShares(s, points))
	}
	return signals
}

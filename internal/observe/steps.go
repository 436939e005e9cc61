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
	start    int64
	trace    int32 // numbered as they come
	from, to int32 // its steps in the flow's paths, of which the first is how it entered
}

type takenStep struct {
	time        int64
	visit, step int32
}

// flow is every visit, with its steps numbered.
type flow struct {
	steps  []step
	visits []visit
	paths  []int32 // the visits' steps, side by side, since they are read many times
	// logged says, by trace, whether any of its log lines was collected.
	logged []bool
}

func (fl *flow) path(vs visit) []int32 { return fl.paths[vs.from:vs.to] }

// entries counts, for each failing step, the visits that begin with it. There it follows nothing, so no share shows it.
func (fl *flow) entries() map[step]int {
	counts := map[step]int{}
	for _, vs := range fl.visits {
		if first := &fl.steps[fl.paths[vs.from]]; first.role != "" {
			counts[*first]++
		}
	}
	return counts
}

// flowBuilder gathers each visit's steps, in any order.
type flowBuilder struct {
	*flow
	numbers map[step]int32
	traces  map[uint64]int32
	taken   []takenStep
}

// trace numbers a trace.
func (fl *flowBuilder) trace(trace uint64) int32 {
	n, ok := fl.traces[trace]
	if !ok {
		n = int32(len(fl.logged))
		fl.traces[trace], fl.logged = n, append(fl.logged, false)
	}
	return n
}

// open adds a visit, and returns its index.
func (fl *flowBuilder) open(trace int32, start int64) int32 {
	fl.visits = append(fl.visits, visit{trace: trace, start: start})
	return int32(len(fl.visits) - 1)
}

func (fl *flowBuilder) take(visit int32, time int64, step int32) {
	fl.taken = append(fl.taken, takenStep{time, visit, step})
}

func (fl *flowBuilder) number(s step) int32 {
	n, ok := fl.numbers[s]
	if !ok {
		n = int32(len(fl.steps))
		fl.steps, fl.numbers[s] = append(fl.steps, s), n
	}
	return n
}

// newFlow joins spans and log lines into visits.
func (v *Vocabulary) newFlow(f *forest, logs *telemetry.Logs, templates []step) *flow {
	traced := 0
	for e := range logs.Events.All() {
		traced += int(min(e.Trace, 1))
	}
	fl := &flowBuilder{flow: &flow{}, numbers: map[step]int32{}, traces: map[uint64]int32{}}
	fl.taken = make([]takenStep, 0, 2*len(f.spans)+traced)
	visitOf := fl.addSpans(v, f)
	if traced > 0 {
		fl.addLines(f, visitOf, logs, templates)
	}
	fl.order()
	return fl.flow
}

// addSpans returns the visit that each entering span opened.
func (fl *flowBuilder) addSpans(v *Vocabulary, f *forest) (visitOf []int32) {
	type call struct {
		operation
		callee string
	}
	numbers := map[call]int32{}
	number := func(c call) int32 {
		n, ok := numbers[c]
		if !ok {
			s := step{component: c.component, text: c.name, source: c.source, callee: c.callee}
			if c.callee != "" {
				s.text = "call to " + c.callee + " " + c.name
			}
			if v.words(s.text).has(v.FailureWords...) {
				s.role = errorLog
			}
			n = fl.number(s)
			numbers[c] = n
		}
		return n
	}
	visitOf = make([]int32, len(f.spans))
	for n := range f.spans {
		if i, s := int32(n), &f.spans[n]; f.entry[i] == i {
			visitOf[i] = fl.open(fl.trace(s.Trace), s.Start)
			fl.take(visitOf[i], s.Start, number(call{f.operation(i), ""}))
		}
	}
	for n := range f.spans {
		i := int32(n)
		c, owner := call{f.operation(i), ""}, i
		if f.enters(i) { // to its caller, an entry is a call
			if owner = f.parent[i]; owner == noSpan {
				continue
			}
			c.component, c.callee = f.spans[owner].Component, c.component
		} else if f.answer(i) != noSpan {
			continue
		}
		if e := f.entry[owner]; f.entry[e] == e {
			fl.take(visitOf[e], f.spans[owner].Start, number(c))
		}
	}
	return visitOf
}

// addLines adds each traced line to its span's visit. Lines whose span is not
// in the traces make visits of their own, by trace and component.
func (fl *flowBuilder) addLines(f *forest, visitOf []int32, logs *telemetry.Logs, templates []step) {
	numbers, components := make([]int32, len(templates)), make([]int32, len(templates))
	firstOf := map[string]int{}
	for i, t := range templates {
		firstOf[t.component] = cmp.Or(firstOf[t.component], i+1)
		numbers[i], components[i] = fl.number(t), int32(firstOf[t.component])
	}
	spanless := spanlessVisits{others: map[[2]int32]int32{}}
	for e := range logs.Events.All() {
		if e.Trace == 0 {
			continue
		}
		var at int32
		if i := f.find(e.Trace, e.Span); i != noSpan && f.spans[i].Component == templates[e.Template].component && f.enters(f.entry[i]) {
			at = visitOf[f.entry[i]]
		} else {
			trace := fl.trace(e.Trace)
			if at = spanless.find(trace, components[e.Template], int32(len(fl.visits))); int(at) == len(fl.visits) {
				fl.open(trace, e.Time)
			}
		}
		fl.take(at, e.Time, numbers[e.Template])
		fl.logged[fl.visits[at].trace] = true
	}
}

// spanlessVisits finds a visit by its trace and its component, which is numbered from 1.
// A trace's first is in a slice, which is read in order where a map is not.
type spanlessVisits struct {
	first  []struct{ component, visit int32 }
	others map[[2]int32]int32
}

// find returns the visit, which becomes next if there is none yet.
func (s *spanlessVisits) find(trace, component, next int32) int32 {
	if lacking := int(trace) + 1 - len(s.first); lacking > 0 {
		s.first = append(s.first, make([]struct{ component, visit int32 }, lacking)...)
	}
	first := &s.first[trace]
	if first.component == 0 {
		first.component, first.visit = component, next
	}
	if first.component == component {
		return first.visit
	}
	visit, ok := s.others[[2]int32{trace, component}]
	if !ok {
		visit, s.others[[2]int32{trace, component}] = next, next
	}
	return visit
}

// maxSteps bounds the distinct steps of a visit that are compared with each other.
const maxSteps = 200

// order gives each visit its entry and then its other steps by time, the first of each.
func (fl *flowBuilder) order() {
	ends := make([]int32, len(fl.visits)+1)
	for _, t := range fl.taken {
		ends[t.visit+1]++
	}
	for i := range fl.visits {
		ends[i+1] += ends[i]
	}
	all := make([]int32, len(fl.taken)) // indices into taken, until they are replaced by steps
	for i, t := range fl.taken {
		all[ends[t.visit]] = int32(i)
		ends[t.visit]++
	}
	fl.paths = all
	start := int32(0)
	for i := range fl.visits {
		own := all[start:ends[i]]
		slices.SortStableFunc(own[1:], func(a, b int32) int { return cmp.Compare(fl.taken[a].time, fl.taken[b].time) })
		kept := own[:0]
		for _, n := range own {
			if step := fl.taken[n].step; len(kept) < maxSteps && !slices.Contains(kept, step) {
				kept = append(kept, step)
			}
		}
		fl.visits[i].from, fl.visits[i].to = start, start+int32(len(kept))
		start = ends[i]
	}
}

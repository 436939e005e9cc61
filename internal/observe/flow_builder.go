package observe

import (
	"cmp"
	"math"
	"slices"

	"github.com/inquest-dev/inquest/internal/telemetry"
)

// flowBuilder gathers each visit's steps, in any order.
type flowBuilder struct {
	*flow
	numbers map[step]int32
	taken   []takenStep
	// These hold each trace's first visit. A trace with no spans is remembered only while it is recent.
	spanned, recent, earlier map[uint64]int32
	// further holds the other visits that have no span, by trace and component.
	further map[[2]int32]int32
}

type takenStep struct {
	visit, step int32
	delay       int32 // from the visit's start, in microseconds, up to half an hour
}

// recentTraces is how many other requests may begin, at the least, between two lines of one.
const recentTraces = 200_000

// open adds a visit, and returns its index. Its trace is that index, if it is the first.
func (fl *flowBuilder) open(trace, component int32, start int64) int32 {
	fl.visits = append(fl.visits, visit{start: start, trace: trace, component: component})
	return int32(len(fl.visits) - 1)
}

func (fl *flowBuilder) take(visit int32, time int64, step int32) {
	delay := min(max(time-fl.visits[visit].start, math.MinInt32), math.MaxInt32)
	fl.taken = append(fl.taken, takenStep{visit, step, int32(delay)})
	fl.visits[visit].to++ // a count, until they are put in order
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
	traced, turns, last := 0, 0, uint64(0) // there are seldom more visits than turns from one trace to another
	for e := range logs.Events.All() {
		if e.Trace != 0 {
			if traced++; e.Trace != last {
				turns, last = turns+1, e.Trace
			}
		}
	}
	fl := &flowBuilder{
		flow: &flow{visits: make([]visit, 0, max(len(f.spans)/2, turns))}, taken: make([]takenStep, 0, 2*len(f.spans)+traced),
		numbers: map[step]int32{}, spanned: map[uint64]int32{}, recent: map[uint64]int32{}, earlier: map[uint64]int32{}, further: map[[2]int32]int32{},
	}
	visitOf := fl.addSpans(v, f)
	fl.logged = make([]bool, len(fl.visits)+traced)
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
			trace, known := fl.spanned[s.Trace]
			if !known {
				trace = int32(len(fl.visits))
				fl.spanned[s.Trace] = trace
			}
			visitOf[i] = fl.open(trace, 0, s.Start)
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
	for e := range logs.Events.All() {
		if e.Trace == 0 {
			continue
		}
		var at int32
		if i := f.find(e.Trace, e.Span); i != noSpan && f.spans[i].Component == templates[e.Template].component && f.enters(f.entry[i]) {
			at = visitOf[f.entry[i]]
		} else {
			at = fl.spanless(e, components[e.Template])
		}
		fl.take(at, e.Time, numbers[e.Template])
		fl.logged[fl.visits[at].trace] = true
	}
}

// spanless finds or opens the visit of a line that has no span.
func (fl *flowBuilder) spanless(e telemetry.LogEvent, component int32) int32 {
	trace, known := fl.recent[e.Trace]
	if !known {
		if trace, known = fl.spanned[e.Trace]; !known {
			trace, known = fl.earlier[e.Trace]
		}
		if !known {
			trace = fl.open(int32(len(fl.visits)), component, e.Time)
		}
		if len(fl.recent) == recentTraces {
			clear(fl.earlier)
			fl.recent, fl.earlier = fl.earlier, fl.recent
		}
		fl.recent[e.Trace] = trace
	}
	if fl.visits[trace].component == component {
		return trace
	}
	at, known := fl.further[[2]int32{trace, component}]
	if !known {
		at = fl.open(trace, component, e.Time)
		fl.further[[2]int32{trace, component}] = at
	}
	return at
}

// maxSteps bounds the distinct steps of a visit that are compared with each other.
const maxSteps = 200

// order gives each visit its entry and then its other steps by time, the first of each.
func (fl *flowBuilder) order() {
	next := int32(0)
	for i := range fl.visits {
		vs := &fl.visits[i]
		vs.from, vs.to, next = next, next, next+vs.to
	}
	fl.paths = make([]int32, len(fl.taken)) // indices into taken, until they are replaced by steps
	for i, t := range fl.taken {
		fl.paths[fl.visits[t.visit].to] = int32(i)
		fl.visits[t.visit].to++
	}
	for i := range fl.visits {
		vs := &fl.visits[i]
		own := fl.path(*vs)
		slices.SortStableFunc(own[1:], func(a, b int32) int { return cmp.Compare(fl.taken[a].delay, fl.taken[b].delay) })
		kept := own[:0]
		for _, n := range own {
			if step := fl.taken[n].step; len(kept) < maxSteps && !slices.Contains(kept, step) {
				kept = append(kept, step)
			}
		}
		vs.to = vs.from + int32(len(kept))
	}
}

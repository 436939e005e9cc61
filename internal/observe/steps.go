package observe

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
	start     int64
	trace     int32 // the index that its trace's first visit had when they were gathered
	component int32 // numbered from 1, if it has no span
	from, to  int32 // its steps in the flow's paths, of which the first is how it entered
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

package guide

import (
	"slices"
	"strings"
)

// group is a set of steps that run side by side.
type group struct {
	members []int
	// join is the step after them, or -1 for the one after the last member.
	join int
}

// flow turns directions into branches. Steps are known by position until the end.
type flow struct {
	*compiler
	groups []group
	// entered holds the steps that some jump names.
	entered map[int]bool
	// named counts the steps in all the lists resolved so far.
	named int
}

func (c *compiler) connect(runbook *section) {
	f := flow{compiler: c, entered: map[int]bool{}}
	f.declaredGroups(runbook)
	f.titledGroups()
	targets := make([][][]int, len(c.drafts))
	for i, step := range c.drafts {
		step.directions = f.tidy(asCases(step.directions))
		for _, d := range step.directions {
			to := f.targets(i, d)
			targets[i] = append(targets[i], to)
			for _, target := range to {
				f.entered[target] = true
			}
		}
	}
	for i := range c.drafts {
		f.branch(i, f.settle(i, targets[i]))
	}
	c.plan.Entry = f.ids(f.withGroup(-1, []int{0}))
}

var notParallel = lazy(`(?i)(\b(not|never|cannot|avoid)|n['’]t) ([\w,]+ ){0,6}(in parallel|concurrently|simultaneously` +
	`|at the same time|at once|together|independent)`)

var parallelTitle = lazy(`(?i)[(\[](runs? )?(in )?parallel[)\]]`)

// titledGroups joins neighbouring steps whose titles say "(parallel)".
func (f *flow) titledGroups() {
	for i := 0; i < len(f.drafts); i++ {
		var members []int
		for ; i < len(f.drafts) && parallelTitle.matches(f.drafts[i].Title); i++ {
			members = append(members, i)
		}
		if len(members) > 1 {
			f.groups = append(f.groups, group{members, -1})
		}
	}
}

// declaredGroups finds statements such as "Steps 2 and 3 can run in parallel", wherever they stand.
func (f *flow) declaredGroups(runbook *section) {
	for _, s := range runbook.all() {
		eachParagraph(s.blocks, func(b block) {
			if !strings.Contains(strings.ToLower(b.text), "step") {
				return
			}
			for _, each := range f.sentences(b) {
				if !english.parallel.matches(each.text) || notParallel.matches(each.text) {
					continue
				}
				from := max(0, slices.IndexFunc(f.drafts, func(d *draft) bool { return d.end >= b.line }))
				inStep := f.drafts[from].Line <= b.line
				members, missing := f.resolve(from, english.list().FindString(each.text))
				if len(members) == 1 && inStep && strings.Contains(each.text, " with ") && readDirective(each).kind != goTo {
					members = []int{min(from, members[0]), max(from, members[0])} // "in parallel with Step 2"
				}
				if len(members) > 1 && missing == "" && (readDirective(each).kind != goTo || !inStep || slices.Contains(members, from)) {
					f.groups = append(f.groups, group{members, -1})
				}
			}
		})
	}
}

func eachParagraph(blocks []block, visit func(block)) {
	for _, b := range blocks {
		if b.kind == paragraphBlock {
			visit(b)
		}
		eachParagraph(b.children, visit)
	}
}

// tidy keeps the directions that steer the run, and settles what each one means.
func (f *flow) tidy(all []direction) (kept []direction) {
	steersLater := func(i int) bool {
		return slices.ContainsFunc(all[i+1:], func(d direction) bool { return d.kind != none || d.otherwise })
	}
	for i, d := range all {
		var last *direction
		if len(kept) > 0 {
			last = &kept[len(kept)-1]
		}
		conditional := d.when != nil || d.otherwise
		switch {
		case d.loose && !steersLater(i) && !d.otherwise && (last == nil || last.when != nil) && !d.guards:
			d.dropped, d.clause = d.when, clause{}
		case d.kind == none && d.when != nil && i+1 < len(all) && all[i+1].otherwise && all[i+1].kind != none:
			// "If it is full, clear it. Otherwise go to Step 5": both arms are ways out.
		case d.kind == none && d.otherwise && last != nil && last.when != nil:
			d.kind = goToNext
		case d.kind == none:
			continue
		case last != nil && last.parallel && last.join == "" && d.kind == goTo && !conditional && (last.when == nil || last.line == d.line):
			last.join = d.steps
			continue
		case last != nil && last.kind == handOver && last.when == nil:
			kept = kept[:len(kept)-1] // "Escalate. Then go to Step 4."
		}
		if d.otherwise && len(kept) > 0 && (d.when == nil || kept[len(kept)-1].when != nil && kept[len(kept)-1].when.Text == d.when.Text) {
			d.when = nil
		}
		kept = append(kept, d)
	}
	// What holds always is tried last, wherever it was written.
	slices.SortStableFunc(kept, func(a, b direction) int { return btoi(a.when == nil) - btoi(b.when == nil) })
	return kept
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// targets resolves a jump. It returns nil for any other direction.
func (f *flow) targets(from int, d direction) []int {
	switch d.kind {
	case goToNamed:
		if s := f.sectionNamed(d.text); s != nil {
			if i := f.firstIn(s); i >= 0 {
				return []int{i}
			}
			return nil
		}
		f.plan.warn(d.line, "jump-to-nowhere", "Link to one of this guide's headings.",
			"the link %q leads to no heading, so the next step follows", anchorMark().ReplaceAllString(d.text, ""))
		return nil
	case goTo, goPast:
	default:
		return nil
	}
	steps, missing := f.resolve(from, d.steps)
	join, missingJoin := f.resolve(from, d.join)
	switch {
	case missing+missingJoin != "":
		f.plan.fail(d.line, "jump-to-nowhere", "Name a step that exists, or add it.",
			"step %s sends the reader to step %s, which does not exist", f.drafts[from].ID, strings.TrimSpace(missing+" "+missingJoin))
		return nil
	case f.named > maxJumps:
		return nil
	case d.kind == goPast && len(steps) == 0:
		return []int{min(from+2, len(f.drafts))}
	case d.kind == goPast && steps[0] != from+1:
		return nil // it skips a step further on, which no edge from here can say
	case d.kind == goPast:
		return []int{slices.Max(steps) + 1}
	case d.parallel && slices.Contains(steps, from), d.reminds && d.when == nil && !d.otherwise && steps[0] <= from:
		return nil
	}
	// "Steps 3 and 4 are independent. Afterwards go to Step 6" does not skip them.
	for n, g := range f.groups {
		if d.when == nil && !d.otherwise && len(g.members) > 1 && g.members[0] == from+1 && steps[0] > slices.Max(g.members) {
			f.groups[n].join = steps[0]
			return g.members
		}
	}
	// A plain run of neighbours is entered at its first step; "steps 2 and 5" can only mean both.
	if len(steps) > 1 && (d.parallel || slices.Max(steps)-slices.Min(steps) >= len(steps) && slices.Min(steps) > from) {
		f.groups = append(f.groups, group{steps, append(join, -1)[0]})
		return steps
	}
	if len(join) > 0 {
		f.groups = append(f.groups, group{steps[len(steps)-1:], join[0]})
	}
	return steps[:1]
}

// resolve turns "Steps 2 through 4 and 7" into positions, or names a number that no step has.
func (f *flow) resolve(from int, list string) (steps []int, missing string) {
	list = parenthesis().ReplaceAllString(anchorMark().ReplaceAllString(list, ""), "")
	ranging := false
	if f.named > maxJumps {
		return nil, ""
	}
	defer func() {
		if f.named += len(steps); f.named > maxJumps {
			f.plan.fail(f.drafts[from].Line, "too-large", "Split the guide.", "the guide's jumps name over %d steps in all", maxJumps)
		}
	}()
	for _, m := range english.number().FindAllStringSubmatch(list, -1) {
		if m[1] == "" {
			ranging = len(steps) > 0
			continue
		}
		at := f.numbered(from, strings.ToLower(m[1]))
		if at < 0 {
			return nil, m[1]
		}
		for ranging && steps[len(steps)-1] < at-1 {
			steps = append(steps, steps[len(steps)-1]+1)
		}
		if ranging = false; !slices.Contains(steps, at) {
			steps = append(steps, at)
		}
	}
	return steps, ""
}

var parenthesis = lazy(`\([^()]*\)`)

// numbered finds the step with the number. Where numbering restarts, the reader's own list comes first.
func (f *flow) numbered(from int, number string) int {
	candidates := f.byNumber[number]
	if len(candidates) == 0 {
		// Step 3 may be only a heading over Steps 3.1 and 3.2.
		candidates = slices.Concat(f.byNumber[number+".1"], f.byNumber[number+"a"])
	}
	best, bestCost := -1, 0
	for _, i := range candidates {
		cost := max(i-from, from-i) + len(f.drafts)*btoi(f.drafts[i].section != f.drafts[from].section)
		if best < 0 || cost < bestCost {
			best, bestCost = i, cost
		}
	}
	return best
}

// branch gives a step its branches, ending with one that always holds.
func (f *flow) branch(i int, targets [][]int) {
	step := f.drafts[i]
	onward := f.onward(i)
	for n, d := range step.directions {
		b := Branch{When: d.when, After: d.after, Line: d.line, Targets: f.ids(f.withGroup(i, targets[n]))}
		last := n == len(step.directions)-1
		switch {
		case len(targets[n]) > 0:
		case d.kind == conclusion,
			d.kind == handOver && (d.when != nil || d.otherwise || i+1 == len(f.drafts) || f.entered[i+1]),
			d.kind == none && !d.guards && !last && f.leadsTo(step.directions[n+1], targets[n+1], onward):
			b.Targets, b.Conclusion = []string{End}, d.text
			if bareStop.matches(b.Conclusion) && d.when != nil {
				b.Conclusion = "stop, because " + d.when.String()
			} else if bareStop.matches(b.Conclusion) {
				b.Conclusion = step.Title
			}
		default:
			b.Targets = f.ids(f.withGroup(i, onward))
		}
		step.Branches = append(step.Branches, b)
		if b.When == nil {
			return
		}
	}
	if f.coversAll(i, targets) {
		// The author has covered every case, so nothing falls through to the next step.
		step.Branches = append(step.Branches, Branch{Targets: []string{}, Line: step.end, Implicit: true})
		return
	}
	step.Branches = append(step.Branches, Branch{Targets: f.ids(f.withGroup(i, onward)), Line: step.end, Implicit: true})
}

var bareStop = lazy(`(?i)^((stop|end|finish|exit|done)( here| now)?)?$`)

// leadsTo reports whether the direction sends the reader where they would go anyway.
// Then its "otherwise" makes sense only if the other arm ends the guide.
func (f *flow) leadsTo(d direction, targets, onward []int) bool {
	return d.kind == goToNext || slices.Equal(targets, onward)
}

// onward is where a step leads if its author does not say: the next one, or the one after its group.
func (f *flow) onward(i int) []int {
	for _, g := range f.groups {
		switch {
		case !slices.Contains(g.members, i):
		case i+1 < slices.Max(g.members) && !slices.Contains(g.members, i+1) && !f.entered[i+1] && i+1 != g.join:
			return []int{i + 1} // the rest of this member's own chain
		case g.join >= 0:
			return []int{g.join}
		default:
			return []int{slices.Max(g.members) + 1}
		}
	}
	for _, g := range f.groups {
		if slices.Contains(g.members[1:], i+1) && i > g.members[0] {
			return []int{max(g.join, slices.Max(g.members)+1)} // the end of a member's chain
		}
	}
	return []int{i + 1}
}

// withGroup widens a way into a group's first step to all of its steps.
func (f *flow) withGroup(from int, targets []int) []int {
	for _, g := range f.groups {
		if len(targets) == 1 && targets[0] == g.members[0] && from < targets[0] && f.isDeclared(g) {
			return g.members
		}
	}
	return targets
}

func (f *flow) isDeclared(g group) bool {
	return !slices.ContainsFunc(g.members[1:], func(i int) bool { return f.entered[i] })
}

func (f *flow) ids(positions []int) []string {
	ids := make([]string, len(positions))
	for n, i := range positions {
		ids[n] = End
		if i < len(f.drafts) {
			ids[n] = f.drafts[i].ID
		}
	}
	return ids
}

var polarity = struct{ negative, comparison pattern }{
	negative: lazy(`(?i)\b(not|no|none|never|cannot|fails?|failed|failing|un(healthy|reachable|available|successful)|below|under|less|fewer` +
		`|lower|down|empty|missing|absent|disabled|false|normal|persists?|still)\b|n['’]t\b`),
	comparison: lazy(`^(.+?)\s*(<=|>=|==|!=|<|>)\s*([^<>=!&|]+)$`),
}

// opposed reports whether one of the two conditions always holds.
func opposed(a, b *Condition) bool {
	if a.Text == b.Text {
		return a.Negated != b.Negated
	}
	if !a.Exact || !b.Exact {
		return !a.Exact && !b.Exact && polarity.negative.matches(a.Text) != polarity.negative.matches(b.Text) && sameSubject(a.Text, b.Text)
	}
	x, y := polarity.comparison().FindStringSubmatch(a.Text), polarity.comparison().FindStringSubmatch(b.Text)
	if x == nil || y == nil {
		return Key(a.Text) == Key(strings.TrimPrefix(b.Text, "not ")) || Key(b.Text) == Key(strings.TrimPrefix(a.Text, "not "))
	}
	opposite := map[string]string{"<": ">=", ">": "<=", "<=": ">", ">=": "<", "==": "!=", "!=": "=="}
	return x[1] == y[1] && x[3] == y[3] && opposite[x[2]] == y[2]
}

// sameSubject reports whether the second condition speaks of what the first does.
func sameSubject(first, second string) bool {
	const shortWord = 3 // "the", "is" and "not" say nothing of the subject
	words := strings.Fields(strings.ToLower(second))
	return slices.Contains([]string{"it", "they", "there", "none", "it's"}, append(words, "")[0]) ||
		slices.ContainsFunc(words, func(word string) bool { return len(word) > shortWord && strings.Contains(strings.ToLower(first), word) })
}

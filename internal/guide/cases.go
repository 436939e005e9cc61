package guide

import (
	"cmp"
	"slices"
	"strings"
)

// What a step's directions mean can depend on one another, and on the jumps of the other steps.

// caseLabel returns the "Disk full" of "Disk full: clear it", or nil.
func caseLabel(s sentence) *Condition {
	const longestLabel = 80
	label := strings.TrimRight(mention.label().FindString(s.text[:min(len(s.text), longestLabel)]), " →->=:–—,")
	if label == "" || labelsOnly.matches(label) || english.list.matches(label) {
		return nil
	}
	return s.condition(label, "if")
}

// asCases gives a condition to each direction that is one of several but has no "if":
// "Full: clear it and go to Step 4. Empty: go to Step 5."
func asCases(all []direction) []direction {
	ways := map[*Condition]bool{}
	for _, d := range all {
		if d.kind != none && (d.when != nil || d.otherwise || d.label != nil) {
			ways[cmp.Or(d.when, d.label)] = true
		}
	}
	for i, d := range all {
		if d.kind == none || d.when != nil || d.otherwise || d.parallel {
			continue
		}
		rivalled := i+1 < len(all) && (all[i+1].otherwise || all[i+1].jumps() && all[i+1].when == nil && !all[i+1].reminds) ||
			i > 0 && all[i-1].premise != nil && all[i-1].when == all[i-1].premise
		switch {
		case d.label != nil && len(ways) > 1:
			all[i].when = d.label
		case d.jumps() && rivalled && !d.reminds && d.premise != nil:
			all[i].when = d.premise // "A timeout points to DNS, so go to Step 4. Otherwise …"
		}
	}
	return all
}

func (d directive) jumps() bool { return d.kind == goTo || d.kind == goToNamed }

var closingTitle = lazy(`(?i)^(escalat(e|ion)|hand ?(it )?(over|off)|close( out| the (incident|ticket|alert))?$|(resolved|done|all clear|false (alarm|positive))$)`)

// settle decides the directions that only the guide's shape can. It returns the step's targets, brought up to date.
func (f *flow) settle(i int, targets [][]int) [][]int {
	step := f.drafts[i]
	grouped := slices.ContainsFunc(f.groups, func(g group) bool { return slices.Contains(g.members, i) || slices.Contains(g.members, i+1) })
	if grouped || i+1 == len(f.drafts) {
		return targets
	}
	last := len(step.directions) - 1
	switch {
	case last >= 0 && step.directions[last].dropped != nil && !f.entered[i+1] && len(targets[last]) > 0:
		// "If it is full, clear it. Go to Step 5" cannot always hold if nothing else leads to the next step.
		step.directions[last].when = step.directions[last].dropped
	case last < 0 && f.entered[i+1] && step.hint != nil:
		// One arm of a fork ends by naming where the arms meet.
		step.directions = []direction{*step.hint}
		return [][]int{f.targets(i, *step.hint)}
	case last < 0 && f.entered[i+1] && f.entered[i] && closingTitle.matches(step.Title):
		step.directions = []direction{{directive: directive{kind: handOver}, line: step.end, after: len(step.Actions)}}
		return [][]int{nil}
	}
	return targets
}

// coversAll reports whether the step's cases leave no way on to the next step. That is so if they are
// opposites, or if several in prose all jump past a step that belongs to another path.
func (f *flow) coversAll(i int, targets [][]int) bool {
	branches := f.drafts[i].Branches
	n := len(branches)
	if n < 2 {
		return false
	}
	if opposed(branches[n-2].When, branches[n-1].When) {
		return true
	}
	return f.entered[i+1] && !slices.ContainsFunc(branches, func(b Branch) bool { return b.When.Exact }) &&
		slices.ContainsFunc(targets, func(to []int) bool { return len(to) > 0 }) &&
		!slices.ContainsFunc(targets, func(to []int) bool { return slices.Contains(to, i+1) })
}

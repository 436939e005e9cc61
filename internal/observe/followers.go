package observe

import (
	"cmp"
	"slices"
)

// pair is a step and one that may come after it in a visit.
type pair struct{ first, then int32 }

// stepSignals gives, for each step, the share of visits in which what usually
// comes next did; and for each way in, the share in which a failing step came.
func (v *Vocabulary) stepSignals(fl *flow) []Signal {
	followers := fl.followers()
	cases, places := fl.cases(followers)
	signals := make([]Signal, len(places))
	inParallel(len(followers), func(first int) {
		for _, logged := range []bool{false, true} {
			thens := slices.DeleteFunc(slices.Clone(followers[first]), func(then int32) bool {
				_, seen := places[pair{int32(first), then}]
				return !seen || fl.steps[then].logged != logged
			})
			runs, hits := fl.countHits(cases[first], thens)
			for i, then := range thens {
				p := pair{int32(first), then}
				signals[places[p]] = withHits(v.stepSignal(fl.steps[p.first], fl.steps[p.then]), runs, hits[i])
			}
		}
	})
	return signals
}

func (v *Vocabulary) stepSignal(first, then step) Signal {
	s := Signal{
		Name:      "share of " + quoted(first.text) + " followed by " + quoted(then.text) + " on " + then.component,
		Component: then.component, Callee: then.callee, Role: cmp.Or(then.role, missingStep), Source: then.source, Example: then.example, Traced: true,
	}
	s.Profile = v.logProfile(s.Role)
	s.Inverse, s.Event = s.Role == missingStep, false
	return s
}

// followers lists, by step, those that have come next often enough, and the failing ones that came after a way in.
func (fl *flow) followers() [][]int32 {
	counts := map[pair]int{}
	followers := make([][]int32, len(fl.steps))
	note := func(p pair, needed int) {
		if counts[p]++; counts[p] == needed && len(followers[p.first]) < maxSteps {
			followers[p.first] = append(followers[p.first], p.then)
		}
	}
	for _, vs := range fl.visits {
		path := fl.path(vs)
		previous := path[0]
		for _, s := range path[1:] {
			if fl.steps[s].role != "" {
				note(pair{path[0], s}, 2)
				continue
			}
			note(pair{previous, s}, minCases)
			previous = s
		}
	}
	return followers
}

// couldShow reports whether a visit says anything of a step. Logs and traces
// are collected apart: a trace with no lines says nothing of them.
func (fl *flow) couldShow(vs *visit, step int32) bool {
	return !fl.steps[step].logged || fl.logged[vs.trace]
}

// cases lists, by step, the visits that have it, and numbers the pairs in the order of their first cases.
// Visits of one trace rise and fall together, so only the first is a case.
func (fl *flow) cases(followers [][]int32) (cases [][]int32, places map[pair]int) {
	slices.SortStableFunc(fl.visits, func(a, b visit) int { return cmp.Compare(a.trace, b.trace) })
	cases, places = make([][]int32, len(followers)), map[pair]int{}
	lastTrace, unplaced := slices.Repeat([]int32{-1}, len(followers)), make([][]int32, len(followers))
	for first := range followers {
		unplaced[first] = slices.Clone(followers[first])
	}
	for i := range fl.visits {
		vs := &fl.visits[i]
		for _, s := range fl.path(*vs) {
			if len(followers[s]) == 0 || lastTrace[s] == vs.trace {
				continue
			}
			lastTrace[s], cases[s] = vs.trace, append(cases[s], int32(i))
			unplaced[s] = slices.DeleteFunc(unplaced[s], func(then int32) bool {
				if !fl.couldShow(vs, then) {
					return false
				}
				places[pair{s, then}] = len(places)
				return true
			})
		}
	}
	return cases, places
}

// countHits cuts cases into buckets, and counts in each the visits that have each of some steps, which are all
// logged or all not. One pass serves them all, so the work does not grow with the number of followers.
func (fl *flow) countHits(cases, steps []int32) (runs [][]dated[[]int32], hits [][]float64) {
	if len(steps) == 0 {
		return nil, nil
	}
	visits := make([]dated[[]int32], 0, len(cases))
	for _, i := range cases {
		if vs := &fl.visits[i]; fl.couldShow(vs, steps[0]) {
			visits = append(visits, dated[[]int32]{vs.start, fl.path(*vs)})
		}
	}
	runs, hits = buckets(visits, shareBuckets), make([][]float64, len(steps))
	lowest := slices.Min(steps)
	places := make([]uint8, slices.Max(steps)-lowest+1) // from 1, by step; maxSteps fits
	for i, step := range steps {
		hits[i], places[step-lowest] = make([]float64, len(runs)), uint8(i+1)
	}
	for i, bucket := range runs {
		for _, vs := range bucket {
			for _, s := range vs.value {
				if n := uint(s - lowest); n < uint(len(places)) && places[n] > 0 {
					hits[places[n]-1][i]++
				}
			}
		}
	}
	return runs, hits
}

package justify

import (
	"fmt"
	"slices"
)

// bar is what the leader must clear to close. Score and margin are shares of the budget.
type bar struct {
	score      float64
	margin     float64 // over the nearest rival that names another cause
	confidence float64 // in the leading claim, which says what is wrong
}

// ClearMargin is the share of the budget by which a resolved cause leads its
// rival: more than a low-priority claim is worth.
const ClearMargin = 0.16

// faint is the confidence below which support is hardly more than its absence.
const faint = 0.45

var (
	// To be resolved, about three quarters of the budget must be won.
	resolvedBar = bar{score: 0.72, margin: ClearMargin, confidence: 0.82}
	// A provisional answer may have a close rival or one open question, but its
	// anomaly must still be more than the noise that healthy systems make.
	provisionalBar = bar{score: 0.6, margin: 0.03, confidence: 0.8}
)

// terminate is the paper's termination function.
func (s *State) terminate(ballots map[string]ballot) (Status, string) {
	best := s.Best()
	switch {
	case best == nil:
		return NeedMoreEvidence, "there is no hypothesis to weigh"
	case best.Status != CurrentBest:
		return s.open("no hypothesis survived its claims")
	case best.Coverage < s.Rules.Coverage-0.005: // 0.67 means two in three
		return s.open(fmt.Sprintf("only %.0f%% of the leader's claims could be decided", 100*best.Coverage))
	case slices.ContainsFunc(s.Conflicts, func(c Conflict) bool { return c.Key && c.Hypothesis == best.ID }):
		return s.open("the evidence conflicts with the leading hypothesis")
	}
	if slices.ContainsFunc(best.Claims, func(c Claim) bool { return c.Priority == High && c.Support == 0 }) {
		return s.open("a deciding claim of the leading hypothesis is not supported")
	}
	if slices.ContainsFunc(best.Claims, func(c Claim) bool { return c.Priority != Low && c.Support > 0 && c.Support < faint*c.Priority.Weight() }) {
		return s.open("a main claim of the leading hypothesis was checked and is only faintly supported")
	}
	if shortfall := s.shortOf(provisionalBar, ballots); shortfall != "" {
		return s.open(shortfall)
	}
	if shortfall := s.shortOf(resolvedBar, ballots); shortfall != "" {
		return ProvisionallyResolved, shortfall
	}
	for _, c := range best.Claims {
		b := ballots[c.ID]
		switch {
		case c.Priority == High && b[0].Basis != Measured:
			return ProvisionallyResolved, "a deciding claim has no measured support"
		case c.Support == 0 && c.Contradiction == 0:
			return ProvisionallyResolved, "one of its claims could not be checked"
		case c.Priority != Low && c.Contradiction > 0:
			return ProvisionallyResolved, "some evidence speaks against it"
		case b[0].Caveat != "":
			return ProvisionallyResolved, b[0].Caveat
		}
	}
	return Resolved, "its deciding claims were measured and no rival comes close"
}

// shortOf says how the leader misses the bar, or "" if it clears it.
func (s *State) shortOf(b bar, ballots map[string]ballot) string {
	best, budget := s.Best(), s.Rules.Budget()
	lead := ballots[best.Claims[0].ID]
	if len(lead) == 0 || lead[0].Verdict != Supports || lead[0].Confidence < b.confidence {
		return "the anomaly behind the leading hypothesis is not clear-cut"
	}
	if best.Score < b.score*budget {
		return "the leading hypothesis is only partly supported"
	}
	if rival := s.Rival(); rival != nil && best.Score-rival.Score < b.margin*budget {
		return fmt.Sprintf("%s on %s fits the evidence nearly as well", rival.Kind, rival.Component)
	}
	return ""
}

// Standalone reports whether a hypothesis is supported well enough to close on, were it the only one.
func (s *State) Standalone(h Hypothesis) bool {
	return h.Score >= provisionalBar.score*s.Rules.Budget() && h.Claims[0].Support >= provisionalBar.confidence*High.Weight()
}

// Rival returns the best live hypothesis that names another cause than the
// leader does and shows in a measurement, or nil.
func (s *State) Rival() *Hypothesis {
	best, counting := s.Best(), s.Counting()
	for _, h := range s.Tested() {
		if h.Status == PlausibleAlternative && counting[h.Claims[0].ID].Basis == Measured && (h.Component != best.Component || h.Kind != best.Kind) {
			return &h
		}
	}
	return nil
}

// open is the status of a case that cannot close. It has stalled when the
// leader is well supported, yet rivals or conflicts remain and every claim
// that could settle them has been decided.
func (s *State) open(reason string) (Status, string) {
	best := s.Best()
	if len(s.MissingEvidence) == 0 && len(best.Claims) > 0 && best.Claims[0].Support >= provisionalBar.confidence*High.Weight() {
		return Stalled, reason
	}
	return NeedMoreEvidence, reason
}

package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/observe"
)

// These are the doors for a lead: a cause that a guide concluded, or that a past case had.

// ProposedBy starts the context of a hypothesis from outside the triage.
const ProposedBy = "proposed by "

// Test has the catalog's claims for a cause measured, and returns its hypothesis. The component
// need not be in the telemetry: every claim is then insufficient, and the hypothesis underspecified.
func (q *Inquiry) Test(by string, cause Cause) (string, error) {
	if !slices.Contains(justify.Kinds, cause.Kind) {
		return "", fmt.Errorf("kind %.80q is not one of %v", cause.Kind, justify.Kinds)
	}
	return q.proposeFromCatalog(Proposal{By: by, Component: shorten(q.spell(cause.Component), maxName), Kind: cause.Kind})
}

const maxName = 200

// Suggest is Test for a lead. If it blames a machine for what something running on
// it shows, it is that thing's hypothesis, and does not become a rival to it.
func (q *Inquiry) Suggest(by string, cause Cause) (string, error) {
	if c := q.plainest(Cause{q.spell(cause.Component), cause.Kind}); c != nil && c.lead != nil {
		if i := slices.IndexFunc(q.tested, func(guest *candidate) bool { return q.seenInGuest(c, guest) }); i >= 0 {
			return q.tested[i].hypothesis.ID, nil
		}
	}
	return q.Test(by, cause)
}

// plainest is the mode of a kind that shows most plainly on a component.
func (q *Inquiry) plainest(cause Cause) (best *candidate) {
	for _, m := range q.Knowledge.Catalog.Modes {
		c := &candidate{component: cause.Component, mode: m}
		if m.Kind != cause.Kind || best != nil && !q.fits(c) {
			continue
		}
		if q.sight(c); best == nil || c.salience > best.salience {
			best = c
		}
	}
	return best
}

// Mention enters prose that has no claims, once. It stays underspecified, and so is nobody's rival.
func (q *Inquiry) Mention(by, prose string) (string, error) {
	h := justify.Hypothesis{Kind: "other", Statement: strings.TrimRight(shorten(prose, maxWords), ". "), Context: ProposedBy + by}
	if i := slices.IndexFunc(q.tested, func(c *candidate) bool { return c.component == "" && c.hypothesis.Statement == h.Statement }); i >= 0 {
		return q.tested[i].hypothesis.ID, nil
	}
	h, err := q.state.Propose(h)
	if err == nil {
		q.tested, q.undecided = append(q.tested, &candidate{mode: &mode{Kind: h.Kind}, hypothesis: h}), true
	}
	return h.ID, err
}

// Advice is a lead that says something of this very incident: a guide's checks
// led to it, or a person confirmed it when the anomalies were the same.
type Advice struct {
	// By is justify.ByGuide or justify.ByPastCase.
	By         string
	Hypothesis string
	// Evidence is the steps' results, or the case.
	Evidence []string
	// Loose says that the cause was read from prose, and perhaps misread. It may then not disturb a closed case.
	Loose bool
}

// Heed lets advice speak where the measurements are silent or tied, in place of any earlier advice.
// The first that can do so is heeded. It never overrules a measurement, and justify keeps it from closing a case.
func (q *Inquiry) Heed(advice ...Advice) error {
	events := len(q.state.Events)
	defer func() { q.undecided = q.undecided || len(q.state.Events) > events }()
	q.state.WithdrawAdvice()
	measured := q.state.Unadvised()
	for _, a := range advice {
		h := measured.Hypothesis(a.Hypothesis)
		if h == nil || len(h.Claims) == 0 || h.Status == justify.Rejected || a.Loose && measured.Status.Closed() {
			continue
		}
		for _, assessment := range q.counsel(a, measured, *h) {
			finding, err := q.state.AddFinding(justify.Finding{Evidence: a.Evidence, Expert: a.By, Confidence: justify.MaxOpinion, Statement: grounds[a.By] + " " + h.ID})
			if err != nil {
				return err
			}
			assessment.Expert, assessment.Basis, assessment.Confidence, assessment.Findings = a.By, justify.Opinion, justify.MaxOpinion, []string{finding}
			if err := q.state.Assess(assessment); err != nil {
				return err
			}
		}
		return nil
	}
	return nil
}

var grounds = map[string]string{justify.ByGuide: "The guide's checks point to", justify.ByPastCase: "A confirmed case with the same anomalies points to"}

// The places of two claims in every mode of the catalog.
const (
	originClaim = 1 // nothing else explains the anomaly
	harmClaim   = 2 // it accounts for the harm
)

// waitingMode says itself that the cause lies where there is no telemetry.
const waitingMode = "unseen-dependency"

// counsel is what advice may say, given how the hypotheses stand without it.
func (q *Inquiry) counsel(a Advice, measured *justify.State, h justify.Hypothesis) (said []justify.Assessment) {
	counting, because := measured.Counting(), fmt.Sprintf("%s %s on %s", grounds[a.By], h.Kind, h.Component)
	say := func(of justify.Hypothesis, claim int, where, verdict justify.Verdict, rationale string) {
		if c := of.Claims[min(claim, len(of.Claims)-1)]; counting[c.ID].Verdict == where {
			said = append(said, justify.Assessment{Claim: c.ID, Verdict: verdict, Doubt: verdict == justify.Insufficient, Rationale: rationale})
		}
	}
	// Only a guide has looked at this incident, so only a guide can support anything.
	if a.By == justify.ByGuide {
		say(h, 0, justify.Insufficient, justify.Supports, because+", which the telemetry cannot confirm.")
		say(h, originClaim, justify.Insufficient, justify.Supports, "The guide takes it for the cause, and not an effect.")
		say(h, harmClaim, justify.Insufficient, justify.Supports, "The guide takes it to account for the alert.")
	}
	deeper := because + ", which would explain this and which the telemetry does not measure."
	unseen := counting[h.Claims[0].ID].Verdict == justify.Insufficient
	for _, ahead := range measured.Tested() {
		switch {
		case ahead.ID == h.ID:
			return said
		case ahead.Status == justify.Rejected || len(ahead.Claims) == 0:
		case !unseen && measured.Best().Score-h.Score < justify.ClearMargin*measured.Rules.Budget():
			claim := min(harmClaim, len(ahead.Claims)-1)
			if ahead.Claims[claim].Support <= ahead.Score-h.Score { // doubting that alone would change nothing
				claim = originClaim
			}
			say(ahead, claim, justify.Supports, justify.Insufficient, because+", which fits nearly as well.")
		case !unseen || !q.couldFollow(ahead, h):
		case a.By == justify.ByGuide && (!measured.Status.Closed() || ahead.Mode == waitingMode):
			say(ahead, originClaim, justify.Supports, justify.Insufficient, deeper)
		default:
			say(ahead, originClaim, justify.Supports, justify.Contradicts, deeper)
		}
	}
	return said
}

// couldFollow reports whether a hypothesis names only a symptom, where a cause that has no telemetry could produce it.
func (q *Inquiry) couldFollow(symptom, cause justify.Hypothesis) bool {
	return slices.Contains([]justify.Kind{"latency", "errors", "other"}, symptom.Kind) &&
		(!q.connected(cause.Component) || slices.Contains(q.reach(q.candidateOf(&cause)), symptom.Component))
}

// Anomalies are the strengths of what is abnormal, by component and family of role.
// Harm spreads alike from many causes, so it counts for less.
func (q *Inquiry) Anomalies() map[string]float64 {
	const spread = 0.4
	strengths := map[string]float64{}
	for _, o := range q.anomalies {
		strength := o.Strength * o.Strength
		if harmOf(o) != "" || o.Role.Is(observe.Echoes...) {
			strength *= spread
		}
		name := o.Component + " " + o.Role.Family()
		strengths[name] = max(strengths[name], strength)
	}
	return strengths
}

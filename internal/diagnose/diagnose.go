// Package diagnose runs the rounds of an investigation: triage raises
// hypotheses from a catalog of failure modes, domain experts assess their
// claims against the observations, and package justify decides.
package diagnose

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/inquest-dev/inquest/internal/incident"
	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/observe"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// Request is what a diagnosis works from.
type Request struct {
	Incident  incident.Incident
	Data      *telemetry.Dataset
	Knowledge Knowledge
	Settings  Settings
	// FollowUp, if set, fetches series that the experts lack. It returns only new ones.
	FollowUp func(ctx context.Context, need Need) ([]telemetry.Series, error)
	// Invocation is the arguments that name the telemetry, for next checks to repeat.
	Invocation []string
	// Earlier is the telemetry of a diagnosis that is being resumed.
	Earlier observe.Snapshot
	// Advise, if set, may suggest causes in each round, before it is decided.
	Advise func(ctx context.Context, q *Inquiry) error
}

// Need is telemetry that would help to decide a claim.
type Need struct {
	Component string
	// Words are those by which the wanted metrics' names may be recognised.
	Words []string
}

// Inquiry is a diagnosis that can still be added to. Models, agents and people
// all do so through its methods. It is not safe for concurrent use.
type Inquiry struct {
	Request
	*scene
	state   *justify.State
	waiting []*candidate
	tested  []*candidate
	// cited are the signals that evidence was read from, by evidence id.
	cited    map[string]*observe.Signal
	evidence map[*observe.Observation]string
	needs    []Need
	asked    map[string]bool
	// undecided is true while something has been added since the last decision.
	undecided bool
}

func newInquiry(r Request, state *justify.State) *Inquiry {
	return &Inquiry{Request: r, state: state, cited: map[string]*observe.Signal{}, evidence: map[*observe.Observation]string{}, asked: map[string]bool{}}
}

// Run diagnoses an incident by the rules alone.
func Run(ctx context.Context, r Request) (*Diagnosis, error) {
	q, err := Open(ctx, r, nil)
	if err != nil {
		return nil, err
	}
	return q.Conclude(), nil
}

// Open runs the rounds. The picture may be nil, or that of the request's telemetry if it was already observed.
func Open(ctx context.Context, r Request, picture *observe.Picture) (*Inquiry, error) {
	if picture == nil {
		picture = r.observe()
	}
	q := newInquiry(r, justify.New(r.Settings.Rules))
	q.survey(picture)
	if err := q.deliberate(ctx); err != nil {
		return nil, err
	}
	return q, nil
}

// deliberate runs rounds until none is worth running, or they are spent.
func (q *Inquiry) deliberate(ctx context.Context) error {
	for range q.Settings.Rounds {
		if err := errors.Join(ctx.Err(), q.round(ctx)); err != nil || len(q.challengers())+len(q.openNeeds()) == 0 {
			return err
		}
	}
	return nil
}

// Reopen takes up a concluded diagnosis with the snapshot of its telemetry. The request needs no data.
func Reopen(r Request, d *Diagnosis, snapshot observe.Snapshot) *Inquiry {
	return takeUp(r, d, snapshot.Restore(r.Knowledge.Vocabulary))
}

// Decide adjudicates again if anything has been added.
func (q *Inquiry) Decide() {
	if q.undecided {
		q.undecided = false
		q.state.Decide()
	}
}

// State is the justification as it stands. Read it, and change it only through the inquiry.
func (q *Inquiry) State() *justify.State { return q.state }

// Snapshot is the telemetry that Reopen needs.
func (q *Inquiry) Snapshot() observe.Snapshot {
	var suspects []string
	for _, c := range q.tested {
		suspects = append(suspects, q.group(c.component)...)
	}
	return q.Picture.Snapshot(suspects...)
}

// survey takes in a picture and lists the suspects that are not yet tested.
func (q *Inquiry) survey(picture *observe.Picture) {
	q.scene = newScene(picture)
	q.waiting = slices.DeleteFunc(q.triage(q.Knowledge.Catalog), q.isTested)
	q.state.Log(justify.Triaged, "", fmt.Sprintf("%d of %d signals are abnormal and suggest %d causes", len(q.anomalies), len(q.Observations), len(q.waiting)))
}

// round fetches what the last round lacked, admits challengers, has the experts
// assess every open claim, and lets justify decide.
func (q *Inquiry) round(ctx context.Context) error {
	var open []*candidate
	if q.followUp(ctx) {
		q.survey(q.observe())
		open = q.measurable()
		for _, c := range open {
			q.sight(c)
		}
	}
	challengers := q.challengers()
	if len(q.tested) > 0 && len(challengers) > 0 {
		q.state.Log(justify.Refreshed, "", q.whyRefresh())
	}
	if len(q.tested) == 0 && len(challengers) == 1 && !q.alone() {
		if foil := q.foil(q.Knowledge.Catalog, challengers[0]); foil != nil {
			challengers = append(challengers, foil)
		}
	}
	for _, c := range challengers {
		if err := q.propose(c); err != nil {
			return err
		}
	}
	if err := q.consult(append(open, challengers...)); err != nil {
		return err
	}
	if q.Advise != nil {
		if err := q.Advise(ctx, q); err != nil {
			return err
		}
	}
	q.undecided = true
	q.Decide()
	return nil
}

// alone reports whether an ablation leaves the first hypothesis without rivals.
func (q *Inquiry) alone() bool {
	return q.Settings.Without == Competition || q.Settings.Without == Adjudication
}

// challengers picks the suspects to test next: first those that an assessment
// pointed to, then the most salient. Once the leader is strong, only those that
// could still come close to it are worth a round.
func (q *Inquiry) challengers() []*candidate {
	if q.alone() {
		return slices.Clone(q.waiting[:min(len(q.waiting), max(0, 1-len(q.tested)))])
	}
	var blamed, others []*candidate
	for _, c := range q.waiting {
		switch {
		case c.blamedBy != "":
			blamed = append(blamed, c)
		case q.couldMatter(c):
			others = append(others, c)
		}
	}
	picked := slices.Concat(blamed, others)
	return picked[:min(len(picked), q.Settings.Hypotheses)]
}

// couldMatter reports whether a suspect would rival the leader if all its other claims held.
func (q *Inquiry) couldMatter(c *candidate) bool {
	best, budget := q.state.Best(), q.Settings.Budget()
	if best == nil {
		return true
	}
	first := justify.Slots[0].Weight()
	return first*c.salience+sure*(budget-first) >= best.Score-justify.ClearMargin*budget
}

func (q *Inquiry) whyRefresh() string {
	if !q.state.Status.Closed() {
		return "every hypothesis so far is weak or contested"
	}
	return "untested suspects could still rival " + q.state.Best().ID
}

func (q *Inquiry) propose(c *candidate) (err error) {
	h := justify.Hypothesis{Component: c.component, Kind: c.mode.Kind, Mode: c.mode.ID, Statement: c.fill(c.mode.Statement)}
	switch {
	case c.proposer != "":
		h.Context = ProposedBy + c.proposer
	case c.lead == nil:
		h.Context = "raised so that the only suspect has a rival"
	case c.blamedBy != "":
		h.Context = "raised because it explains " + c.blamedBy
	default:
		h.Context = "raised in triage by " + q.name(c.lead)
	}
	var claims []string
	for _, claim := range c.mode.Claims {
		claims = append(claims, c.fill(claim.Statement))
	}
	c.hypothesis, err = q.state.Propose(h, claims...)
	q.tested = append(q.tested, c)
	q.waiting = slices.DeleteFunc(q.waiting, c.same)
	return err
}

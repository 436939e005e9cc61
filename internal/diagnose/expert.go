package diagnose

import (
	"encoding/json"
	"fmt"

	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/observe"
)

// task is one claim for one expert.
type task struct {
	suspect *candidate
	claim   int
	result  outcome
}

func (t *task) spec() *claimSpec { return &t.suspect.mode.Claims[t.claim] }

// consult has every claim of the suspects assessed, rivals as closely as the
// leader. The experts that have a claim work in parallel; their results are
// recorded in a fixed order, so the same telemetry gives the same justification.
func (q *Inquiry) consult(suspects []*candidate) error {
	var tasks []*task
	desks := map[string][]*task{}
	for _, c := range suspects {
		for i := range c.hypothesis.Claims {
			t := &task{suspect: c, claim: i}
			tasks, desks[t.spec().Expert] = append(tasks, t), append(desks[t.spec().Expert], t)
		}
	}
	var wg limit.Group
	for _, expert := range experts {
		if desk := desks[expert]; len(desk) > 0 {
			q.state.Log(justify.Dispatched, expert, fmt.Sprintf("claims to assess: %d", len(desk)))
			wg.Go(func() {
				for _, t := range desk {
					t.result = q.assess(t)
				}
			})
		}
	}
	wg.Wait()
	for _, t := range tasks {
		if err := q.record(t); err != nil {
			return err
		}
	}
	return nil
}

func (q *Inquiry) assess(t *task) outcome {
	c := t.suspect
	if q.Settings.Without == Grounding {
		return outcome{verdict: justify.Supports, confidence: c.salience * justify.MaxOpinion, rationale: "Assumed."}
	}
	result := checks[t.spec().Check](q.scene, c, t.spec())
	// What is said of an anomaly is only as sure as the anomaly itself.
	if t.claim > 0 && result.verdict == justify.Supports {
		result.confidence *= 0.3 + 0.7*observe.Between(c.salience, 0, clearCut)
	}
	if c.lead != nil && (q.Settings.Without == Adjudication || q.Settings.Without == CoverageGate && result.verdict == justify.Insufficient) {
		return outcome{verdict: justify.Supports, confidence: c.salience, rationale: "Assumed.", cited: observations{c.lead}}
	}
	return result
}

// record enters a result as evidence, findings and an assessment, and follows where it points.
func (q *Inquiry) record(t *task) error {
	result, expert := t.result, t.spec().Expert
	a := justify.Assessment{
		Claim: t.suspect.hypothesis.Claims[t.claim].ID, Expert: expert, Basis: justify.Measured,
		Verdict: result.verdict, Confidence: result.confidence, Rationale: result.rationale, Caveat: result.caveat,
	}
	if q.Settings.Without == Grounding {
		a.Basis = justify.Opinion
	}
	for _, o := range result.cited {
		id, err := q.state.AddFinding(justify.Finding{Evidence: []string{q.cite(o)}, Expert: expert, Confidence: certainty(o), Statement: q.finding(o)})
		if err != nil {
			return err
		}
		a.Findings = append(a.Findings, id)
	}
	if words := q.Vocabulary.Words(result.wanted.roles...); len(words) > 0 {
		q.needs = append(q.needs, Need{result.wanted.component, words})
	}
	if result.verdict == justify.Contradicts && t.spec().By != nil {
		for _, c := range q.waiting {
			if cause := result.cited[0]; c.blamedBy == "" && c.component == cause.Component && cause.Role.Is(c.mode.Claims[0].Roles...) {
				c.blamedBy = t.suspect.hypothesis.ID
			}
		}
	}
	return q.state.Assess(a)
}

// cite records an observation as evidence, once.
func (q *Inquiry) cite(o *observe.Observation) string {
	if q.evidence[o] == "" {
		id := q.state.AddEvidence(Evidence(o, q.Window))
		q.evidence[o], q.cited[id] = id, o.Signal
	}
	return q.evidence[o]
}

// Measurement is what evidence records of an observation.
type Measurement struct {
	Window observe.Window `json:"window"`
	observe.Shift
}

// Evidence describes an observation so that it can be made again and compared.
func Evidence(o *observe.Observation, w observe.Window) justify.Evidence {
	measurement, _ := json.Marshal(Measurement{w, o.Shift}) // Measure returns finite numbers: it cannot fail
	return justify.Evidence{
		Source: o.Source, Query: o.Query, Description: o.Describe(), Digest: o.Digest(), Measurement: measurement,
		Span: justify.Span{Signal: o.Name, From: observe.Time(o.Times[0]), To: observe.Time(min(w.End, o.Times[len(o.Times)-1]))},
	}
}

// finding says what an observation means, in the vocabulary's words.
func (s *scene) finding(o *observe.Observation) string {
	var meaning string
	switch {
	case o.Shape == observe.Occurred:
		meaning = "at " + observe.Clock(o.Onset)
	case o.Strength < observe.Notable:
		meaning = "normal"
	case !o.Worse:
		meaning = "down"
	case o.Fullness >= saturated:
		meaning = "at the limit"
	case o.Factor >= 100:
		meaning = "over 100 times worse"
	default:
		meaning = fmt.Sprintf("%.1f times worse", o.Factor)
	}
	return s.name(o) + ": " + meaning
}

// certainty is how plainly an observation is abnormal, or plainly normal.
func certainty(o *observe.Observation) float64 {
	if o.Strength >= observe.Notable {
		return o.Strength
	}
	return sure - o.Strength
}

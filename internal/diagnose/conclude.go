package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/observe"
)

// Diagnosis is a justification with what follows from it.
type Diagnosis struct {
	justify.State
	// Onset is when the trouble began, as found in the data.
	Onset time.Time `json:"onset,omitzero"`
	// Propagation leads from the leading cause to the harm furthest from it.
	Propagation []Link `json:"propagation"`
	// SecondCauses are well-supported hypotheses whose anomaly the leader does not explain.
	SecondCauses  []string      `json:"second_causes"`
	Uncertainties []Uncertainty `json:"uncertainties"`
	NextChecks    []NextCheck   `json:"next_checks"`
	Checked       Checked       `json:"checked"`
	// Signals are the data of the evidence, by evidence id.
	Signals map[string]*observe.Signal `json:"-"`
}

// Link is one step of a propagation chain.
type Link struct {
	Component string `json:"component"`
	Statement string `json:"statement"`
	Evidence  string `json:"evidence,omitempty"`
}

// Uncertainty is something that the diagnosis leaves open.
type Uncertainty struct {
	Statement string `json:"statement"`
	Evidence  string `json:"evidence,omitempty"`
}

// Checked says how much was looked at.
type Checked struct {
	Components int `json:"components"`
	Signals    int `json:"signals"`
	// Measured counts the signals with enough data to compare, and Abnormal those that got worse.
	Measured int `json:"measured"`
	Abnormal int `json:"abnormal"`
	// Roles are what the measured signals are about.
	Roles []string  `json:"roles"`
	From  time.Time `json:"from,omitzero"`
	To    time.Time `json:"to,omitzero"`
	// Around is the moment that the signals were compared across.
	Around time.Time `json:"around,omitzero"`
}

const (
	// striking is the strength from which an unexplained anomaly must be mentioned.
	striking = 0.7
	// maxUnexplained is how many are mentioned one by one.
	maxUnexplained = 5
)

// Conclude adjudicates whatever was added, and says what follows from the verdict.
func (q *Inquiry) Conclude() *Diagnosis {
	q.Decide()
	d := &Diagnosis{Propagation: []Link{}, SecondCauses: []string{}, Uncertainties: []Uncertainty{}, Checked: q.checked()}
	if q.Onset != nil && q.state.Best() != nil {
		d.Onset = observe.Time(q.Onset.Onset)
	}
	if best := q.leader(); best != nil {
		d.Propagation = q.propagation(best)
	}
	q.noteUnexplained(d)
	q.noteLimits(d)
	d.NextChecks = q.nextChecks()
	d.State, d.Signals = *q.state, maps.Clone(q.cited)
	return d
}

// leader returns the candidate behind the current best hypothesis, or nil.
func (q *Inquiry) leader() *candidate {
	if best := q.state.Leader(); best != nil {
		if c := q.candidateOf(best); c.lead != nil {
			return c
		}
	}
	return nil
}

func (q *Inquiry) candidateOf(h *justify.Hypothesis) *candidate {
	return q.tested[slices.IndexFunc(q.tested, func(c *candidate) bool { return c.hypothesis.ID == h.ID })]
}

// propagation follows harmed callers from the cause, to the alerted component if it can.
func (q *Inquiry) propagation(c *candidate) []Link {
	link := func(o *observe.Observation) Link { return Link{o.Component, q.finding(o), q.cite(o)} }
	chain := []Link{link(c.lead)}
	chain[0].Component = c.component
	start := c.component
	if local := q.on(anyRole, q.group(c.component)...).harmful().abnormal().first(); local != nil && harmOf(c.lead) == "" {
		chain, start = append(chain, link(local)), local.Component
	}
	cameFrom, end := map[string]string{}, start
	q.Walk(start, observe.Upstream, func(next, from *observe.Component) bool {
		cameFrom[next.Name] = from.Name
		harmed := q.harm(next.Name) != nil
		if harmed && !slices.Contains(q.Alert.Components, end) {
			end = next.Name
		}
		return harmed || q.dark(next.Name)
	})
	at := len(chain)
	for name := end; name != start; name = cameFrom[name] {
		step := Link{Component: name, Statement: "no telemetry"}
		if o := q.harm(name); o != nil {
			step = link(o)
		}
		chain = slices.Insert(chain, at, step)
	}
	return chain
}

// accountedFor returns a test for the anomalies that would follow from the candidate.
func (s *scene) accountedFor(c *candidate) func(*observe.Observation) bool {
	reach, group := setOf(s.reach(c)), setOf(s.group(c.component))
	return func(o *observe.Observation) bool {
		symptom := harmOf(o) != "" || o.Role.Is(observe.Echoes...)
		sideEffect := o.Role.Is(c.mode.Explains...) || o.Role.Is(c.mode.Claims[0].Roles...) || o.Role == observe.Unknown
		local := group[o.Component] || o.Caller == c.component || c.mode.Downstream && reach[o.Component]
		return symptom && reach[o.Component] || sideEffect && local
	}
}

// noteUnexplained keeps every striking anomaly that the leader does not explain
// in sight: as a second cause if it survived its claims, else as an uncertainty.
func (q *Inquiry) noteUnexplained(d *Diagnosis) {
	left := q.anomalies.where(func(o *observe.Observation) bool { return o.Strength >= striking && o.Role != observe.Change })
	if best := q.leader(); best != nil {
		left = slices.DeleteFunc(left, q.accountedFor(best))
		for _, h := range q.state.Hypotheses[1:] {
			c := q.candidateOf(&h)
			if h.Status == justify.PlausibleAlternative && q.state.Standalone(h) && slices.Contains(left, c.lead) {
				d.SecondCauses = append(d.SecondCauses, h.ID)
				d.Uncertainties = append(d.Uncertainties, Uncertainty{"There may be a second cause: " + h.Statement + " (" + h.ID + ").", q.cite(c.lead)})
				left = slices.DeleteFunc(left, q.accountedFor(c))
			}
		}
	}
	left = left.onePer(func(o *observe.Observation) string { return o.Component + "\x00" + o.Role.Family() }, len(left))
	for _, o := range left[:min(len(left), maxUnexplained)] {
		d.Uncertainties = append(d.Uncertainties, Uncertainty{"Not explained, on " + o.Component + ": " + sentence(o), q.cite(o)})
	}
	if len(left) > maxUnexplained {
		var names []string
		for _, o := range left[maxUnexplained:] {
			names = append(names, q.name(o))
		}
		d.Uncertainties = append(d.Uncertainties, Uncertainty{Statement: "Also not explained: " + list(names, "and") + "."})
	}
}

// noteLimits says where the data or the budget fell short.
func (q *Inquiry) noteLimits(d *Diagnosis) {
	note := func(format string, args ...any) {
		d.Uncertainties = append(d.Uncertainties, Uncertainty{Statement: fmt.Sprintf(format, args...)})
	}
	if start := q.Incident.Start; !start.IsZero() && d.Checked.Signals > 0 && !q.Window.Reaches(start) {
		note("The data does not reach both sides of %s, so the onset was sought in all of it.", start.UTC().Format(time.RFC3339))
	}
	if best := q.leader(); best != nil && best.lead.Role == observe.Latency && q.on([]observe.Role{"span.own", "link.*", "network.delay"}, best.component) == nil {
		note("Only one latency is known for %s, so delay on the way to it, or throttling, would look the same.", best.component)
	}
	if q.Omitted > 0 {
		note("%d signals that had not moved were not stored, so later checks could not use them.", q.Omitted)
	}
	if d.Checked.Measured == 0 {
		note("No signal has enough samples both before and during the incident to compare.")
	}
	if untested := len(slices.DeleteFunc(slices.Clone(q.waiting), func(c *candidate) bool { return !q.couldMatter(c) })); untested > 0 && !q.alone() {
		note("The %d rounds ran out with %d weaker suspects untested.", q.Settings.Rounds, untested)
	}
}

func (q *Inquiry) checked() Checked {
	c := Checked{Components: len(q.Components()), Signals: len(q.Observations), Roles: []string{}}
	counts := map[string]int{}
	first := q.Window.End
	for _, o := range q.Observations {
		if o.Shape == observe.Unmeasured {
			continue
		}
		c.Measured++
		if o.Abnormal() {
			c.Abnormal++
		}
		if label := q.Vocabulary.Label(o.Role); o.Role != observe.Detail {
			if counts[label]++; counts[label] == 1 {
				c.Roles = append(c.Roles, label)
			}
		}
		if o.Role != observe.Change {
			first = min(first, o.Times[0])
		}
	}
	slices.SortFunc(c.Roles, func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	if c.Measured > 0 {
		c.From, c.To, c.Around = observe.Time(first), observe.Time(q.Window.End), observe.Time(q.Window.Anchor)
	}
	return c
}

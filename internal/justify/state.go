// Package justify holds the diagnostic justification: evidence, findings,
// competing hypotheses, their claims and assessments. It alone ranks the
// hypotheses and decides whether a case may close. It does no I/O.
package justify

import (
	"encoding/json"
	"time"
)

// State is a justification as it stands. Change it only through its methods,
// which refuse anything that would leave a dangling reference.
type State struct {
	Status Status `json:"status"`
	// Reason says which rule gave the status.
	Reason string `json:"reason"`
	Rules  Rules  `json:"rules"`
	// Hypotheses are the ones still competing, best first.
	Hypotheses []Hypothesis `json:"hypotheses"`
	// SetAside were tested and then displaced by stronger rivals.
	SetAside []Hypothesis `json:"set_aside"`
	// Assessments are those that count: one for each assessed claim of Hypotheses.
	Assessments     []Assessment `json:"assessments"`
	Findings        []Finding    `json:"findings"`
	Evidence        []Evidence   `json:"evidence"`
	Conflicts       []Conflict   `json:"conflicts"`
	MissingEvidence []Gap        `json:"missing_evidence"`
	Decisions       []Decision   `json:"decisions"`
	// Events are everything that happened, superseded assessments included.
	Events []Event `json:"events"`
}

// Evidence is one observation, with what is needed to make it again.
type Evidence struct {
	ID          string `json:"id"`
	Source      string `json:"source"`
	Query       string `json:"query,omitempty"`
	Span        Span   `json:"span"`
	Description string `json:"description"`
	// Digest is the SHA-256 of the data or quotation, and Measurement what was read from it.
	Digest      string          `json:"digest,omitempty"`
	Measurement json.RawMessage `json:"measurement,omitempty"`
}

// Measured reports whether code read the evidence from a signal. Other evidence
// is a quotation: of a log, a query's result, a past case or a person.
func (e *Evidence) Measured() bool { return e != nil && e.Measurement != nil }

// Span locates evidence within its source.
type Span struct {
	Signal string    `json:"signal,omitempty"`
	From   time.Time `json:"from,omitzero"`
	To     time.Time `json:"to,omitzero"`
}

// Finding is what an expert reads from evidence.
type Finding struct {
	ID         string   `json:"id"`
	Evidence   []string `json:"evidence"`
	Expert     string   `json:"expert"`
	Confidence float64  `json:"confidence"`
	Statement  string   `json:"statement"`
}

// Hypothesis is one candidate cause.
type Hypothesis struct {
	ID        string `json:"id"`
	Component string `json:"component"`
	Kind      Kind   `json:"kind"`
	// Mode is the finer failure mode, such as "memory-leak".
	Mode      string `json:"mode,omitempty"`
	Statement string `json:"statement"`
	// Context says why it was raised.
	Context  string   `json:"context"`
	Score    float64  `json:"score"`
	Coverage float64  `json:"coverage"`
	Status   Standing `json:"status"`
	Claims   []Claim  `json:"claims"`
}

// Claim is a testable part of a hypothesis. The three weights are its
// counting assessment's vote, under the heading of that assessment's verdict.
type Claim struct {
	ID            string   `json:"id"`
	Priority      Priority `json:"priority"`
	Statement     string   `json:"statement"`
	Support       float64  `json:"support"`
	Contradiction float64  `json:"contradiction"`
	Insufficiency float64  `json:"insufficiency"`
}

// Assessment is an expert's verdict on one claim.
type Assessment struct {
	Claim      string   `json:"claim"`
	Expert     string   `json:"expert"`
	Verdict    Verdict  `json:"verdict"`
	Basis      Basis    `json:"basis"`
	Confidence float64  `json:"confidence"`
	Rationale  string   `json:"rationale"`
	Findings   []string `json:"findings"`
	// Doubt marks advice that a claim is open after all. It sets aside any support for the claim, but no contradiction.
	Doubt bool `json:"doubt,omitempty"`
	// Caveat says what the verdict could not rule out. While the leader has one, its case closes only provisionally.
	Caveat string `json:"caveat,omitempty"`
}

// Conflict is a disagreement that the verdict does not erase.
type Conflict struct {
	Hypothesis string   `json:"hypothesis"`
	Claim      string   `json:"claim"`
	Findings   []string `json:"findings"`
	Statement  string   `json:"statement"`
	// Key conflicts stand in the way of closing on that hypothesis.
	Key bool `json:"key"`
}

// Gap is a claim that the evidence at hand cannot decide.
type Gap struct {
	Hypothesis string `json:"hypothesis"`
	Claim      string `json:"claim"`
	Statement  string `json:"statement"`
}

// Decision records how the hypotheses stood at the end of a round.
type Decision struct {
	ID       string   `json:"id"`
	Round    int      `json:"round"`
	Status   Status   `json:"status"`
	Selected string   `json:"selected,omitempty"`
	Over     []string `json:"over"`
	Reason   string   `json:"reason"`
}

// Event is one entry of the audit log.
type Event struct {
	Round      int         `json:"round"`
	Type       EventType   `json:"type"`
	Subject    string      `json:"subject,omitempty"`
	Detail     string      `json:"detail,omitempty"`
	Assessment *Assessment `json:"assessment,omitempty"`
}

// New returns an empty justification that follows the rules.
func New(rules Rules) *State {
	s := &State{
		Rules: rules, Hypotheses: []Hypothesis{}, SetAside: []Hypothesis{},
		Findings: []Finding{}, Evidence: []Evidence{}, Decisions: []Decision{}, Events: []Event{},
	}
	s.adjudicate()
	return s
}

// Best returns the leading hypothesis, or nil if there is none.
func (s *State) Best() *Hypothesis {
	if len(s.Hypotheses) == 0 {
		return nil
	}
	return &s.Hypotheses[0]
}

// Leader is Best, unless that too was rejected or could not be tested.
func (s *State) Leader() *Hypothesis {
	if best := s.Best(); best != nil && best.Status == CurrentBest {
		return best
	}
	return nil
}

// Hypothesis returns the hypothesis with that id, competing or set aside, or nil.
func (s *State) Hypothesis(id string) *Hypothesis {
	for _, h := range s.Tested() {
		if h.ID == id {
			return &h
		}
	}
	return nil
}

// Claim returns the claim with that id and its hypothesis, or nils.
func (s *State) Claim(id string) (*Claim, *Hypothesis) {
	for _, h := range s.Tested() {
		for _, c := range h.Claims {
			if c.ID == id {
				return &c, &h
			}
		}
	}
	return nil, nil
}

// Round is the number of the round in progress, from 1.
func (s *State) Round() int { return len(s.Decisions) + 1 }

// Finding returns the finding with that id, or nil.
func (s *State) Finding(id string) *Finding {
	return byNumber(s.Findings, id, func(f *Finding) string { return f.ID })
}

// EvidenceByID returns the evidence with that id, or nil.
func (s *State) EvidenceByID(id string) *Evidence {
	return byNumber(s.Evidence, id, func(e *Evidence) string { return e.ID })
}

// byNumber finds an item in a list whose ids count from 1.
func byNumber[T any](items []T, id string, idOf func(*T) string) *T {
	if n := number(id); n >= 1 && n <= len(items) && idOf(&items[n-1]) == id {
		return &items[n-1]
	}
	return nil
}

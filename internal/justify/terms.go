package justify

import (
	"errors"
	"fmt"
	"strconv"
)

// Status is the end state of an investigation.
type Status string

// The four end states.
const (
	Resolved              Status = "resolved"
	ProvisionallyResolved Status = "provisionally_resolved"
	NeedMoreEvidence      Status = "need_more_evidence"
	Stalled               Status = "stalled"
)

// Closed reports whether the status names a cause.
func (s Status) Closed() bool { return s == Resolved || s == ProvisionallyResolved }

// Standing is a hypothesis's place in the competition.
type Standing string

// The standings.
const (
	CurrentBest          Standing = "current_best"
	PlausibleAlternative Standing = "plausible_alternative"
	Rejected             Standing = "rejected"
	Underspecified       Standing = "underspecified"
)

// Verdict is what an assessment says of a claim.
type Verdict string

// The verdicts.
const (
	Supports     Verdict = "supports"
	Contradicts  Verdict = "contradicts"
	Insufficient Verdict = "insufficient"
)

// Basis says whether code measured an assessment or somebody judged it.
type Basis string

// The bases.
const (
	Measured Basis = "measured"
	Opinion  Basis = "opinion"
)

// MaxOpinion caps the confidence of an opinion. Opinions alone can then make a
// hypothesis plausible, but never close a case or outscore a closed one.
const MaxOpinion = 0.6

// Priority is how much a claim matters.
type Priority string

// The priorities.
const (
	High   Priority = "high"
	Medium Priority = "medium"
	Low    Priority = "low"
)

var weights = map[Priority]float64{High: 1.5, Medium: 1, Low: 0.75}

// Weight multiplies the confidence of an assessment of such a claim.
func (p Priority) Weight() float64 { return weights[p] }

// Slots are the priorities of a hypothesis's claims, in order. They are the
// same for every hypothesis, so none can gain by making more or louder claims.
var Slots = [...]Priority{High, High, Medium, Low}

// Kind is the coarse class of a cause.
type Kind string

// Kinds lists every kind.
var Kinds = []Kind{
	"cpu", "memory", "disk-io", "disk-space", "network", "connections", "processes",
	"file-descriptors", "locks", "traffic", "latency", "errors", "crash", "change", "other",
}

// EventType classifies an entry of the event log.
type EventType string

// The event types.
const (
	Triaged    EventType = "triage"
	Proposed   EventType = "hypothesis_proposed"
	Dispatched EventType = "expert_dispatched"
	Queried    EventType = "follow_up"
	Found      EventType = "finding"
	Assessed   EventType = "claim_assessed"
	Displaced  EventType = "hypothesis_set_aside"
	Refreshed  EventType = "hypotheses_refreshed"
	Refused    EventType = "rejected"
	Decided    EventType = "decision"
)

// Rules are the settings of the competition.
type Rules struct {
	// Hypotheses is how many may still compete at the end of a round.
	Hypotheses int `json:"hypotheses" yaml:"hypotheses"`
	// Claims is how many of the Slots each hypothesis may fill.
	Claims int `json:"claims" yaml:"claims"`
	// Coverage is the share of its claims that must be decided to close on a hypothesis.
	Coverage float64 `json:"coverage" yaml:"coverage"`
}

// DefaultRules follow the paper's best process scores, with its middle coverage.
func DefaultRules() Rules { return Rules{Hypotheses: 4, Claims: len(Slots), Coverage: 0.67} }

// Validate reports every setting that is out of range.
func (r Rules) Validate() error {
	var errs []error
	if r.Hypotheses < 2 || r.Hypotheses > 4 {
		errs = append(errs, fmt.Errorf("hypotheses is %d: give 2 to 4", r.Hypotheses))
	}
	if r.Claims < 2 || r.Claims > len(Slots) {
		errs = append(errs, fmt.Errorf("claims is %d: give 2 to %d", r.Claims, len(Slots)))
	}
	if !isShare(r.Coverage) {
		errs = append(errs, fmt.Errorf("coverage is %v: give 0 to 1", r.Coverage))
	}
	return errors.Join(errs...)
}

// Budget is the claim weight that each hypothesis has, and so the top score.
func (r Rules) Budget() float64 {
	var sum float64
	for _, p := range Slots[:r.Claims] {
		sum += p.Weight()
	}
	return sum
}

func isShare(x float64) bool { return x >= 0 && x <= 1 }

// number is the 7 of "H7", or 0.
func number(id string) int {
	if id == "" {
		return 0
	}
	n, _ := strconv.Atoi(id[1:])
	return n
}

func newID(prefix string, existing int) string { return prefix + strconv.Itoa(existing+1) }

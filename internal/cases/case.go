package cases

import (
	"time"
)

// Stage is the change in understanding that an entry records.
type Stage string

// The stages, in the order that an investigation usually passes them.
const (
	Symptom    Stage = "symptom"
	Hypothesis Stage = "hypothesis"
	RuledOut   Stage = "ruled_out"
	Cause      Stage = "cause"
	Fix        Stage = "fix"
	Verified   Stage = "verified"
)

// Stages lists every stage in its usual order.
func Stages() []Stage { return []Stage{Symptom, Hypothesis, RuledOut, Cause, Fix, Verified} }

// Outcome is how a ticket ended, in words common to all trackers.
type Outcome string

// The outcomes. Closed is a finished ticket whose tracker does not say how.
const (
	Fixed         Outcome = "fixed"
	Closed        Outcome = "closed"
	Open          Outcome = "open"
	Declined      Outcome = "declined"
	Duplicate     Outcome = "duplicate"
	Invalid       Outcome = "invalid"
	NotReproduced Outcome = "not_reproduced"
	Abandoned     Outcome = "abandoned"
)

// Outcomes lists every outcome.
func Outcomes() []Outcome {
	return []Outcome{Fixed, Closed, Open, Declined, Duplicate, Invalid, NotReproduced, Abandoned}
}

// Case is what a ticket teaches.
type Case struct {
	ID       string  `json:"id"`
	Title    string  `json:"title"`
	Timeline []Entry `json:"timeline"`
	// RootCause is empty when none was established.
	RootCause string `json:"root_cause"`
	// Resolution has one step a line.
	Resolution string     `json:"resolution"`
	Outcome    Outcome    `json:"outcome"`
	Assessment Assessment `json:"assessment"`
	Entities   []Entity   `json:"entities,omitempty"`
	Metadata   Metadata   `json:"metadata,omitempty"`
	URL        string     `json:"url,omitempty"`
	Created    time.Time  `json:"created,omitzero"`
	Resolved   time.Time  `json:"resolved,omitzero"`
}

// Entry is one state of an investigation. Every case has at least one.
type Entry struct {
	Stage Stage  `json:"stage"`
	Text  string `json:"text"`
	// Turns are the ticket's turns that it came from or absorbed; 0 is the description.
	Turns []int `json:"turns"`
}

// Entity is something a case names that a search can filter on.
type Entity struct {
	// Kind is "error", "version", "product", "host" or "advisory".
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

// Rules is the reviewer of a case that no model has rewritten.
const Rules = "rules"

// Assessment is a reviewer's judgment of whether there is anything to learn from a case.
type Assessment struct {
	Actionable bool   `json:"actionable"`
	Reason     string `json:"reason"`
	// Reviewer is "rules", or names the model or person who judged.
	Reviewer string `json:"reviewer"`
}

// Record is a case with the masked ticket that it came from.
type Record struct {
	Case
	Ticket Ticket `json:"ticket"`
}

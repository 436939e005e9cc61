package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/justify"
)

// ByModel is a language model's name in the justification.
const ByModel = "model"

const notCounted = "it is on record but does not count, because"

// Decide adjudicates again if anything has been added.
func (q *Inquiry) Decide() {
	if q.undecided {
		q.undecided = false
		q.holdBackOpinions()
		q.state.Decide()
	}
}

// holdBackOpinions withdraws the opinions that would overreach. Each is capped
// on its own, but by filling a leader's last gap or ruling out its rival, one
// could still tip a case. They are admitted in the order given, a model's last.
func (q *Inquiry) holdBackOpinions() {
	all := q.standingOpinions()
	if len(all) == 0 {
		return
	}
	measured := q.rulingWith(nil)
	if q.overreach(all, measured) == "" {
		return
	}
	var admitted []*justify.Assessment
	for _, a := range all {
		why := q.overreach(append(admitted, a), measured)
		if why == "" {
			admitted = append(admitted, a)
			continue
		}
		q.state.Log(justify.Refused, a.Expert, fmt.Sprintf("assessment of %s: %s %s", a.Claim, notCounted, why))
		withdrawn := *a
		withdrawn.Verdict, withdrawn.Rationale = justify.Insufficient, fmt.Sprintf("Not measured, though %s %s it: %s", a.Expert, a.Verdict, a.Rationale)
		_ = q.state.Assess(withdrawn) // as valid as the one it replaces
	}
}

// overreach says why the opinions may not all count, or "". A model reads logs
// and tickets that anyone can write, so it may not even unseat the leader.
func (q *Inquiry) overreach(opinions []*justify.Assessment, measured ruling) string {
	with := q.rulingWith(opinions)
	if with.closure > measured.closure || with.closure > 0 && with.leader != measured.leader {
		return "only measurements can close a case"
	}
	others := slices.DeleteFunc(slices.Clone(opinions), func(a *justify.Assessment) bool { return a.Expert == ByModel })
	if without := q.rulingWith(others); without.leader != "" && with != without {
		return "a model's opinion cannot change the verdict"
	}
	return ""
}

// standingOpinions are each speaker's last verdicts, a model's at the end.
func (q *Inquiry) standingOpinions() []*justify.Assessment {
	var people, models []*justify.Assessment
	replaced := map[[2]string]bool{}
	for _, e := range slices.Backward(q.state.Events) {
		a := e.Assessment
		if a == nil || a.Basis != justify.Opinion || replaced[[2]string{a.Claim, a.Expert}] {
			continue
		}
		replaced[[2]string{a.Claim, a.Expert}] = true
		switch {
		case a.Verdict == justify.Insufficient:
		case a.Expert == ByModel:
			models = append(models, a)
		default:
			people = append(people, a)
		}
	}
	all := slices.Concat(models, people)
	slices.Reverse(all)
	return all
}

// ruling is a verdict in brief: its leader's id, if any, and how firmly it is closed.
type ruling struct {
	leader  string
	closure int
}

var closures = map[justify.Status]int{justify.ProvisionallyResolved: 1, justify.Resolved: 2}

// rulingWith adjudicates a copy of the state in which only these opinions count.
func (q *Inquiry) rulingWith(opinions []*justify.Assessment) ruling {
	counts := map[*justify.Assessment]bool{}
	for _, a := range opinions {
		counts[a] = true
	}
	trial := *q.state
	trial.Events, trial.Decisions = slices.Clone(trial.Events), nil
	for i, e := range trial.Events {
		if a := e.Assessment; a != nil && a.Basis == justify.Opinion && !counts[a] {
			silent := *a
			silent.Verdict = justify.Insufficient
			trial.Events[i].Assessment = &silent
		}
	}
	closure := closures[trial.Decide()]
	return ruling{cmp.Or(trial.Leader(), &justify.Hypothesis{}).ID, closure}
}

// HeldBack says which assessments the last adjudication kept from counting, and why.
func (d *Diagnosis) HeldBack() (reasons []string) {
	for _, e := range d.Events {
		if e.Type == justify.Refused && e.Round == len(d.Decisions) && strings.Contains(e.Detail, notCounted) {
			reasons = append(reasons, e.Detail)
		}
	}
	return reasons
}

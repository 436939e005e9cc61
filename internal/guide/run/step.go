package run

import (
	"context"
	"fmt"
	"slices"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/memory"
	"github.com/inquest-dev/inquest/internal/source/effect"
)

// worker does one part of one step.
type worker struct {
	*run
	*progress
	step *guide.Step
	// final is false while the step is only fetching ahead, when nobody may be asked anything.
	final bool
	// doubted says that the step may not have been meant to run.
	doubted bool
	// matters says that the step is done by hand, and that actions follow it.
	matters bool
}

// work returns an error only if the run cannot go on.
func (w *worker) work(ctx context.Context, lead int) error {
	for w.done < len(w.step.Actions) && (w.final || w.done < lead) && !w.blocked {
		if w.final {
			if left, err := w.leavesBefore(ctx, w.done); err != nil {
				return err
			} else if left {
				break
			}
		}
		dealt, err := w.act(ctx, w.done)
		if !dealt || err != nil {
			return err
		}
		w.done++
	}
	if !w.final || w.blocked {
		return nil
	}
	if w.matters {
		if _, err := w.byHand(ctx, 0, w.step.Title); err != nil {
			return err
		}
	}
	if w.state == "" {
		w.state = Finished
	}
	return w.branch(ctx)
}

// due reports whether a branch is weighed before the action at i. Prose waits
// for a plain read, whose output may be what it is about.
func due(b guide.Branch, i int, plainRead bool) bool {
	if b.When == nil || b.After > i {
		return false
	}
	if b.When.Exact && b.After == 0 {
		names, _ := memory.CheckExpression(b.When.Text)
		if slices.ContainsFunc(names, func(name string) bool { return slices.Contains(memory.Fields, name) }) {
			return i > 0 && !plainRead // written above the query that it reads
		}
	}
	return b.When.Exact || !plainRead
}

// leavesBefore reports whether a branch written above the action is taken, so that the action is not wanted.
func (w *worker) leavesBefore(ctx context.Context, i int) (bool, error) {
	for _, branch := range w.step.Branches {
		if w.incomplete || !due(branch, i, w.step.Actions[i].Unattended) {
			break
		}
		verdict, err := w.judge(ctx, branch.When)
		if err != nil || verdict == Enabled {
			return true, err
		}
		w.doubted = w.doubted || verdict == Unknown
	}
	return false, nil
}

// branch takes the first branch that holds. One that cannot be checked leaves it, and all that may follow, unknown.
func (w *worker) branch(ctx context.Context) error {
	taken := slices.Repeat([]EdgeState{Disabled}, len(w.step.Branches))
	open := w.incomplete
	for i, branch := range w.step.Branches {
		verdict := Enabled
		if w.incomplete {
			verdict = Unknown
		} else if branch.When != nil {
			var err error
			if verdict, err = w.judge(ctx, branch.When); err != nil {
				return err
			}
		}
		if open = open || verdict == Unknown; verdict != Disabled && open {
			taken[i] = Unknown
		} else {
			taken[i] = verdict
		}
		if verdict == Enabled {
			if branch.Loop != "" && !open {
				w.reasons = append(w.reasons, "the guide goes back to step "+branch.Loop+", which a run does not do; run it again")
			} else if len(branch.Targets) == 0 && !open {
				w.reasons = append(w.reasons, "none of its cases applies")
			}
			break
		}
	}
	w.taken = taken
	return nil
}

// judge says whether a condition holds (Enabled), does not (Disabled), or could not be checked.
func (w *worker) judge(ctx context.Context, c *guide.Condition) (EdgeState, error) {
	conditions := w.step.Conditions()
	slices.SortStableFunc(conditions, func(a, b *guide.Condition) int { return a.Line - b.Line })
	// The same words are one question. The same expression, further down, may be about another result.
	same := func(each *guide.Condition) bool { return each.Text == c.Text && (!c.Exact || each.Line == c.Line) }
	id := fmt.Sprintf("%s:%d", w.step.ID, slices.IndexFunc(conditions, same)+1)
	verdict, known := w.verdicts[id]
	if !known {
		var err error
		if c.Exact {
			verdict, err = w.evaluate(ctx, id, c.Text)
		} else {
			verdict, err = w.askWhether(ctx, Question{ID: id, Kind: AskCondition, Text: c.Text}, "whether "+c.Text)
		}
		if err != nil {
			return Unknown, err
		}
		w.verdicts[id] = verdict
	}
	if c.Negated && verdict != Unknown {
		return verdictOf(verdict == Disabled), nil
	}
	return verdict, nil
}

func verdictOf(holds bool) EdgeState {
	if holds {
		return Enabled
	}
	return Disabled
}

func (w *worker) evaluate(ctx context.Context, id, expression string) (EdgeState, error) {
	if record, ok := w.past[answerKey(id)]; ok {
		return verdictOf(record.Text == Yes), nil
	}
	used := &reading{worker: w}
	holds, err := memory.Holds(expression, used.scope)
	switch {
	case w.Rehearsal && used.secret && w.Answers[id] != "":
		return verdictOf(w.Answers[id] == Yes), nil
	case err != nil:
		w.reasons = append(w.reasons, fmt.Sprintf("`%s`: %v", expression, err))
		return Unknown, nil
	case used.cut:
		w.unsure, w.reasons = true, append(w.reasons, fmt.Sprintf("`%s` saw only part of a result that was cut", expression))
	case used.masked || used.secret:
		// The saved copy cannot settle this again.
		return verdictOf(holds), w.record(ctx, Record{Key: answerKey(id), Step: w.step.ID, By: "expression", Text: yesOrNo(holds)})
	}
	return verdictOf(holds), nil
}

// askWhether puts a yes-or-no question, unless it has its answer already. Unanswered, it stays open.
func (w *worker) askWhether(ctx context.Context, question Question, unchecked string) (EdgeState, error) {
	if record, ok := w.past[answerKey(question.ID)]; ok {
		return verdictOf(record.Text == Yes), nil
	}
	answer, err := w.ask(ctx, question)
	if err != nil {
		return Unknown, err
	}
	if answer.Value == "" && question.Kind == AskCondition {
		// The model's answer is kept apart, so that a person can overrule it later.
		if judged, err := w.consult(ctx, question); err != nil || judged.Value != "" {
			return verdictOf(judged.Value == Yes), err
		}
	}
	if answer.Value != Yes && (answer.Value != No || question.Kind == AskDone) {
		w.leaveOpen(question)
		w.reasons = append(w.reasons, unchecked)
		return Unknown, nil
	}
	record := Record{Key: answerKey(question.ID), Step: w.step.ID, By: answer.By, Text: answer.Value, Act: "answer"}
	return verdictOf(answer.Value == Yes), w.record(ctx, record)
}

func (w *worker) ask(ctx context.Context, question Question) (Answer, error) {
	if given := w.Answers[question.ID]; given != "" {
		return Answer{Value: given, By: w.By}, nil
	} else if w.Answerer == nil {
		return Answer{}, nil
	}
	return w.Answerer.Answer(ctx, w.complete(question))
}

func (w *worker) leaveOpen(question Question) {
	w.questions = append(w.questions, w.complete(question))
}

func (w *worker) complete(question Question) Question {
	question.Step, question.Text, question.Instructions = w.step.ID, w.mask(question.Text), w.mask(w.step.Text)
	question.Actions = slices.Clone(w.actions[:w.done])
	return question
}

// byHand asks whether a person has done what Inquest cannot do: the whole step, or its n-th action.
func (w *worker) byHand(ctx context.Context, n int, what string) (done bool, err error) {
	id := w.step.ID + ":done"
	if n > 0 {
		id += fmt.Sprint(n)
	}
	verdict, err := w.askWhether(ctx, Question{ID: id, Kind: AskDone, Text: what}, "it has to be done by hand")
	if verdict != Enabled {
		w.unsure = true
	}
	return verdict == Enabled, err
}

// leaveOut notes an action that did not run. What follows may go on, in doubt.
func (w *worker) leaveOut(i int, state State, reason string) {
	w.incomplete = true
	if w.state != Failed {
		w.state = state
	}
	if state == Failed {
		w.actions[i].Error = w.mask(reason)
	} else {
		w.actions[i].Note = w.mask(reason)
	}
	if !slices.Contains(w.reasons, reason) {
		w.reasons = append(w.reasons, reason)
	}
}

// wait notes an action that waits for a person. If it may change something, so must all that follows.
func (w *worker) wait(i int, reason string) {
	w.leaveOut(i, Waiting, reason)
	w.blocked = w.step.Actions[i].Effect != effect.Read
}

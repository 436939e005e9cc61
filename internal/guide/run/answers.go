package run

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// ErrNotOpen is wrapped when an answer is to a question that the run does not have, or has settled.
var ErrNotOpen = errors.New("the run has no open question")

// Check reports what Run would refuse in a request. It runs and saves nothing.
func (r *Runner) Check(ctx context.Context, request Request) error {
	_, _, err := r.prepare(ctx, request)
	return err
}

// checkAnswers refuses the answers that the run could never take. One may come ahead of its question.
func (r *run) checkAnswers() (err error) {
	for _, id := range slices.Sorted(maps.Keys(r.Answers)) {
		err = errors.Join(err, r.checkAnswer(id, r.Answers[id]))
	}
	return err
}

func (r *run) checkAnswer(id, value string) error {
	if p := r.Plan.Parameter(id); p != nil && p.Name == id {
		if _, err := p.Parse(value); err != nil {
			return errors.New(r.mask(err.Error()))
		}
		return nil
	}
	step, _, ofStep := strings.Cut(id, ":")
	switch earlier, answered := r.past[answerKey(id)]; {
	case r.asksForVariable(id):
	case !ofStep || r.Plan.Step(step) == nil:
		return fmt.Errorf("%w %q; take its id from the report", ErrNotOpen, r.mask(id))
	case value != Yes && value != No:
		return fmt.Errorf("the answer to %s must be yes or no, not %q", id, r.mask(value))
	case answered && earlier.Text != value: // the same again may be a retry
		return fmt.Errorf("%w %q: it was answered %s; start a new run to change that", ErrNotOpen, id, earlier.Text)
	}
	return nil
}

// asksForVariable reports whether a question is for a shell variable, as when the command that sets it has failed.
func (r *run) asksForVariable(id string) bool {
	return r.Plan.Parameter(id) == nil && inheritedAs(r.Plan, id) != ""
}

// Awaits refuses answers to anything but the report's open questions and its model's judgments.
func (r *Report) Awaits(answers map[string]string) error {
	for id := range answers {
		if !slices.ContainsFunc(r.Questions, func(q Question) bool { return q.ID == id }) &&
			!slices.ContainsFunc(r.Judgments, func(j Judgment) bool { return j.Question == id }) {
			return fmt.Errorf("%w %q; someone may have answered it", ErrNotOpen, id)
		}
	}
	return nil
}

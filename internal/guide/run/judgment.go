package run

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/executor"
	"github.com/inquest-dev/inquest/internal/guide/memory"
)

// Judgment is a model's answer to one prose condition.
type Judgment struct {
	// Question is the ID under which a person can give another answer.
	Question  string `json:"question"`
	Condition string `json:"condition"`
	Model     string `json:"model"`
	executor.Judgment
}

// JudgedMark starts the note on a conclusion that rests on a model's judgment.
const JudgedMark = " (a model judged "

// maxShownResults keeps each summary large enough to be of use in a 4k context.
const maxShownResults = 4

const (
	judgmentPrefix  = "judgment/"
	exchangesPrefix = "exchanges/"
)

// consult puts a prose condition to the model. It returns the zero Answer if the question stays open.
func (w *worker) consult(ctx context.Context, question Question) (Answer, error) {
	judgment := Judgment{Question: question.ID, Condition: w.mask(question.Text)}
	if record, ok := w.past[judgmentPrefix+question.ID]; ok {
		if err := json.Unmarshal(record.Data, &judgment); err != nil {
			return Answer{}, err
		}
		return w.adopt(judgment), nil
	}
	if w.Model == nil {
		return Answer{}, nil
	}
	brief := executor.Brief{Step: w.mask(w.step.Text), Condition: judgment.Condition, Results: w.visibleResults()}
	if len(brief.Results) == 0 {
		return Answer{}, nil // there is nothing to cite
	}
	found, problem := executor.Judge(ctx, w.Model, brief)
	if err := errors.Join(ctx.Err(), w.saveExchanges(ctx)); err != nil {
		return Answer{}, err
	} else if problem != nil {
		w.modelProblems = append(w.modelProblems, w.mask(fmt.Sprintf("question %s stays open: %v", question.ID, problem)))
		return Answer{}, nil
	}
	found.Reason, found.Quote, found.Analysis = w.mask(found.Reason), w.mask(found.Quote), w.mask(found.Analysis)
	judgment.Model, judgment.Judgment = w.Model.Usage().Model, found
	data, err := json.Marshal(judgment)
	if err != nil {
		return Answer{}, err
	}
	answer := w.adopt(judgment)
	return answer, w.record(ctx, Record{Key: judgmentPrefix + question.ID, Step: w.step.ID, By: answer.By, Text: answer.Value, Data: data})
}

func (w *worker) adopt(judgment Judgment) Answer {
	w.judgments = append(w.judgments, judgment)
	w.judged.Store(w.step.ID, true)
	return Answer{Value: yesOrNo(judgment.Holds), By: "the model " + judgment.Model}
}

func yesOrNo(holds bool) string {
	if holds {
		return Yes
	}
	return No
}

// wayHere lists the step and those that lead to it, the nearest first.
func (w *worker) wayHere() []*guide.Step {
	steps, ancestors := []*guide.Step{w.step}, w.graph.Ancestors[w.graph.Index[w.step.ID]]
	for _, i := range slices.Backward(w.graph.Order) {
		if ancestors.Bit(i) == 1 {
			steps = append(steps, w.Plan.Steps[i])
		}
	}
	return steps
}

// restsOnModel reports whether a model chose any of the edges that lead here.
func (w *worker) restsOnModel() bool {
	return slices.ContainsFunc(w.wayHere(), func(step *guide.Step) bool {
		_, judged := w.judged.Load(step.ID)
		return judged
	})
}

// visibleResults are masked before a script can read them, since it could disguise a secret.
// A step that has results of its own sees only those, and those of the steps that it names.
func (w *worker) visibleResults() (results []executor.Result) {
	text, own := strings.ToLower(w.step.Text), false
	for _, step := range w.wayHere() {
		if own && !slices.Contains(w.step.Needs, step.ID) && !strings.Contains(text, "step "+step.ID) {
			continue
		}
		name := guide.Variable(step.ID)
		for i, action := range slices.Backward(step.Actions) {
			if result, _ := w.kept(step.ID, i); result != nil && len(results) < maxShownResults {
				masked := &memory.Entry{Result: result.Mask(w.maskField).Result}
				results = append(results, executor.Result{Name: name, Query: w.mask(action.Text), Entry: masked})
				name, own = fmt.Sprintf("%s_action%d", guide.Variable(step.ID), i), own || step == w.step
			}
		}
	}
	return results
}

// saveExchanges adds to the journal those that it does not have yet.
func (w *worker) saveExchanges(ctx context.Context) error {
	w.mu.Lock()
	recording := w.Model.Recording()
	recording.Exchanges, w.exchanges = recording.Exchanges[w.exchanges:], len(recording.Exchanges)
	w.mu.Unlock()
	data, err := json.Marshal(recording)
	if err != nil || len(recording.Exchanges) == 0 {
		return err
	}
	return w.record(ctx, Record{Key: exchangesPrefix + rand.Text(), Step: w.step.ID, Data: data})
}

// addJudgments says in the report what the model did.
func (r *run) addJudgments(report *Report) {
	var questions []string
	for _, n := range r.nodes {
		report.Judgments, report.ModelProblems = append(report.Judgments, n.judgments...), append(report.ModelProblems, n.modelProblems...)
		for _, judgment := range n.judgments {
			questions = append(questions, judgment.Question)
		}
	}
	if report.Conclusion != "" && len(questions) > 0 {
		report.Conclusion += JudgedMark + strings.Join(questions, ", ") + ")"
	}
	if r.Model != nil {
		usage := r.Model.Usage()
		report.Usage.ModelCalls, report.Usage.Tokens, report.Usage.Reused, report.Usage.Model = usage.Calls, usage.Tokens, usage.Reused, usage.Model
	}
}

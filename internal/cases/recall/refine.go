package recall

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/extract"
	"github.com/inquest-dev/inquest/internal/model"
)

// How a model's attempt at a case ended.
const (
	Refined = "refined"
	// Rejected is an attempt whose replies were unusable. It is repeated only on request.
	Rejected = "rejected"
	// Unfinished is an attempt that the model's absence, a budget or an interruption cut short.
	Unfinished = "unfinished"
)

// maxSilentCases in a row with no reply at all mean that the model is down, not that the cases are hard.
const maxSilentCases = 3

// Attempt says what a model made of a case. Model and State are empty if none has tried.
type Attempt struct {
	ID      string `json:"id"`
	Model   string `json:"model"`
	State   string `json:"state"`
	Problem string `json:"problem,omitempty"`
}

// Refinement is the record of an attempt.
type Refinement struct {
	Attempt
	Revisions []extract.Revision `json:"revisions"`
	Usage     model.Usage        `json:"usage"`
	Recording model.Recording    `json:"recording"`
}

// Unrefined returns the ids, newest first, of the cases that a model has yet
// to finish. With again, it adds those that were rejected or that another model wrote.
func (l *Library) Unrefined(ctx context.Context, name string, again bool) (ids []string, _ error) {
	attempts, err := l.store.CaseAttempts(ctx)
	for _, a := range attempts {
		settled := a.State == Refined && (a.Model == name || !again) || a.State == Rejected && a.Model == name && !again
		if !settled {
			ids = append(ids, a.ID)
		}
	}
	return ids, err
}

// Estimate predicts what refining the cases will cost.
func (l *Library) Estimate(ctx context.Context, client *model.Client, ids []string) (total extract.Cost, _ error) {
	for _, id := range ids {
		r, err := l.Get(ctx, id)
		if err != nil {
			return total, err
		}
		cost := extract.Estimate(client.NewJob(), r.Ticket)
		total.Calls, total.Tokens = total.Calls+cost.Calls, total.Tokens+cost.Tokens
	}
	return total, nil
}

// RefineOptions bound a run of Refine.
type RefineOptions struct {
	// Workers is how many cases are read at once.
	Workers int
	// MaxTokens, once spent, lets no further case start.
	MaxTokens int
	Progress  func(RefineReport)
}

// RefineReport says what became of the cases.
type RefineReport struct {
	Refined int `json:"refined"`
	// Failed cases keep the timeline that they had.
	Failed []Attempt `json:"failed"`
	// NotStarted counts the cases left when the run stopped, and Stopped says why it did.
	NotStarted int         `json:"not_started"`
	Stopped    string      `json:"stopped,omitempty"`
	Usage      model.Usage `json:"usage"`
}

// Refine has a model rewrite cases, each under its own budget and stored as soon as it is done.
func (l *Library) Refine(ctx context.Context, client *model.Client, ids []string, o RefineOptions) (RefineReport, error) {
	report := RefineReport{Failed: []Attempt{}, NotStarted: len(ids), Usage: client.NewJob().Usage()}
	var mu sync.Mutex // guards report and silent
	silent := 0
	next := func() (id string, ok bool) {
		mu.Lock()
		defer mu.Unlock()
		switch {
		case report.NotStarted == 0 || report.Stopped != "":
		case silent >= maxSilentCases:
			report.Stopped = "the model is not answering"
		case report.Usage.Tokens >= o.MaxTokens:
			report.Stopped = fmt.Sprintf("the run's %d tokens are spent", o.MaxTokens)
		default:
			report.NotStarted--
			return ids[len(ids)-report.NotStarted-1], true
		}
		return "", false
	}
	count := func(r Refinement) {
		mu.Lock()
		defer mu.Unlock()
		if silent++; r.State != Unfinished || r.Usage.Tokens > 0 {
			silent = 0
		}
		report.add(r)
		o.Progress(report)
	}
	group, working := errgroup.WithContext(ctx)
	for range min(o.Workers, len(ids)) {
		group.Go(func() error {
			for working.Err() == nil {
				id, ok := next()
				if !ok {
					break
				}
				r, err := l.refine(working, client.NewJob(), id)
				if count(r); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := errors.Join(group.Wait(), ctx.Err()); err != nil {
		return report, err
	}
	return report, l.Reindex(ctx)
}

func (report *RefineReport) add(r Refinement) {
	if report.Usage.Add(r.Usage); r.State == Refined {
		report.Refined++
	} else {
		report.Failed = append(report.Failed, r.Attempt)
	}
}

func (l *Library) refine(ctx context.Context, job *model.Job, id string) (Refinement, error) {
	r := Refinement{Attempt: Attempt{ID: id, Model: job.Usage().Model, State: Unfinished, Problem: "it was changed or deleted meanwhile"}}
	rows, err := l.store.CaseRows(ctx, []string{id}, true)
	if err != nil || len(rows) == 0 {
		return r, err
	}
	record, err := rows[0].record()
	if err != nil {
		return r, err
	}
	overtaken := r.Attempt
	r, c := attempt(ctx, job, record)
	row := rows[0]
	if r.State == Refined {
		row, err = newRow(cases.Record{Case: c, Ticket: record.Ticket})
	} else if record.Assessment.Reviewer != cases.Rules {
		return r, nil // the case keeps an earlier model's work, and so that work's record
	}
	content, encodeErr := json.Marshal(r)
	if err = errors.Join(err, encodeErr); err != nil {
		return r, err
	}
	stored, err := l.store.PutCaseRefinement(context.WithoutCancel(ctx), rows[0].Version, row, r.Attempt, content)
	if !stored {
		r.Attempt = overtaken
	}
	return r, err
}

func attempt(ctx context.Context, job *model.Job, record cases.Record) (Refinement, cases.Case) {
	result, err := extract.Case(ctx, job, record.Ticket)
	r := Refinement{Revisions: result.Revisions, Usage: job.Usage(), Recording: job.Recording()}
	r.Attempt = Attempt{ID: record.ID, Model: r.Usage.Model, State: Refined}
	if err != nil {
		if r.State, r.Problem = Rejected, err.Error(); errors.Is(err, model.ErrUnavailable) {
			r.State = Unfinished
		}
	}
	return r, result.Case
}

// Refinement returns the record of the last attempt at a case, or nil if there has been none.
func (l *Library) Refinement(ctx context.Context, id string) (r *Refinement, _ error) {
	content, err := l.store.CaseRefinement(ctx, id)
	if err != nil || content == nil {
		return nil, err
	}
	err = json.Unmarshal(content, &r)
	return r, err
}

// ReplayReport says whether recordings lead to the stored cases.
type ReplayReport struct {
	Replayed  int         `json:"replayed"`
	Different []string    `json:"different"`
	Usage     model.Usage `json:"usage"`
}

// Replay runs the recorded attempts at these cases, or at all, again with no model. It changes nothing.
func (l *Library) Replay(ctx context.Context, ids []string) (ReplayReport, error) {
	report := ReplayReport{Different: []string{}}
	if len(ids) == 0 {
		attempts, err := l.store.CaseAttempts(ctx)
		if err != nil {
			return report, err
		}
		for _, a := range slices.DeleteFunc(attempts, func(a Attempt) bool { return a.State == "" }) {
			ids = append(ids, a.ID)
		}
	}
	for _, id := range ids {
		record, getErr := l.Get(ctx, id)
		was, err := l.Refinement(ctx, id)
		if err = errors.Join(getErr, err); err != nil {
			return report, err
		} else if was == nil {
			return report, fmt.Errorf("%w with a recording: %q", ErrNotFound, id)
		}
		now, c := attempt(ctx, model.Replay(was.Recording), record)
		report.Replayed++
		report.Usage.Add(now.Usage)
		if now.Attempt != was.Attempt || now.State == Refined && !reflect.DeepEqual(c, record.Case) {
			report.Different = append(report.Different, id)
		}
	}
	return report, nil
}

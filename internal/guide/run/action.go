package run

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/memory"
	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/effect"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

const (
	// firstRetryDelay doubles with each retry: enough for a dropped connection, short beside a person's wait.
	firstRetryDelay = 200 * time.Millisecond
	// defaultLookBack is how far before the incident a search of logs or traces starts.
	defaultLookBack = time.Hour
	// rangePoints is how many samples a range gets if its fence names no step.
	rangePoints = 120
	// maxSaved is just below the 1,000 million bytes that SQLite takes in a row.
	maxSaved = 950 * limit.MB
)

// act deals with the step's i-th action. While fetching ahead it gives up, with dealt false, if it needs anyone.
func (w *worker) act(ctx context.Context, i int) (dealt bool, err error) {
	action := w.step.Actions[i]
	w.actions[i] = ActionReport{Language: action.Language, Text: w.mask(action.Text)}
	if record, ok := w.past[ResultKey(w.step.ID, i)]; ok {
		return true, w.recall(i, record)
	}
	if wanted, err := w.wanted(ctx, i); !wanted || err != nil {
		return true, err
	}
	if action.ByHand() {
		done, err := w.byHand(ctx, i+1, action.Text)
		if !done {
			w.wait(i, "it has to be done by hand")
		}
		return true, err
	}
	b, err := w.bind(ctx, action)
	if missing, ok := errors.AsType[missingError](err); ok && w.final {
		w.leaveOpen(Question{ID: string(missing), Kind: AskParameter, Text: string(missing)})
		w.wait(i, err.Error())
		return true, nil
	} else if ok || err == nil && len(b.holds) > 0 && !w.final {
		return false, nil
	}
	if err != nil {
		return true, w.fail(ctx, i, err)
	}
	w.actions[i].Text, w.actions[i].Values = b.shown, b.values
	return true, w.perform(ctx, i, b)
}

// wanted checks the action's guard, and keeps back a write if anything before it is in doubt.
func (w *worker) wanted(ctx context.Context, i int) (bool, error) {
	action := w.step.Actions[i]
	doubted := w.doubted || w.incomplete || w.unsure
	if action.When != nil {
		verdict, err := w.judge(ctx, action.When)
		if verdict == Disabled || err != nil {
			w.actions[i].Note = "its condition does not hold"
			return false, err
		}
		doubted = doubted || verdict == Unknown
	}
	if doubted && action.Effect != effect.Read {
		w.leaveOut(i, Waiting, "not run, since it may change something and what leads to it is in doubt")
		return false, nil
	}
	return true, nil
}

// fail records an action's error, unless the run itself is ending.
func (w *worker) fail(ctx context.Context, i int, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	w.leaveOut(i, Failed, err.Error())
	w.keep(i, nil)
	return nil
}

func (w *worker) perform(ctx context.Context, i int, b bound) error {
	action := w.step.Actions[i]
	from, err := w.source(ctx, action)
	if err != nil {
		return w.fail(ctx, i, err)
	}
	if len(b.holds) > 0 {
		if approved, err := w.approve(ctx, i, b); !approved || err != nil {
			return err
		}
		b.request.Write = true
	}
	if b.effect != effect.Read {
		ctx = context.WithoutCancel(ctx) // stopping a write half-way would only make its outcome unknown
	}
	began := time.Now()
	result, err := w.query(ctx, i, from, b)
	w.actions[i].Seconds = time.Since(began).Seconds()
	if _, exited := errors.AsType[*shell.ExitError](err); exited && w.readsExitCode() {
		err = nil
	}
	entry := &memory.Entry{Result: result}
	masked := entry.Mask(w.maskerFor(entry))
	if err == nil || result.Stdout+result.Stderr != "" {
		w.actions[i].Result = masked.Summarise()
	}
	if err != nil {
		return w.fail(ctx, i, err)
	}
	w.keep(i, &kept{entry, len(masked.Masked) > 0})
	if w.Journal == nil {
		return nil
	}
	data, err := masked.Encode()
	if err != nil {
		return err
	} else if limit.Bytes(len(data)) > maxSaved {
		return w.fail(ctx, i, fmt.Errorf("it ran, but its result is %w and cannot be saved; ask for less", limit.TooLarge(maxSaved)))
	}
	return w.record(ctx, Record{Key: ResultKey(w.step.ID, i), Step: w.step.ID, Text: b.shown, Data: data})
}

func (w *worker) source(ctx context.Context, action *guide.Action) (source.Source, error) {
	if action.Language == guide.Starlark {
		return analysis{w, action}, nil
	}
	return w.Sources(ctx, w.step, action)
}

// analysis lets a Starlark script be run like any other read.
type analysis struct {
	*worker
	action *guide.Action
}

func (a analysis) Query(ctx context.Context, request source.Request) (source.Result, error) {
	used := &reading{worker: a.worker}
	result, err := memory.Analyse(ctx, a.action.Text, used.scope)
	if a.Rehearsal && used.secret { // the script saw only the mask
		if recorded, err := a.Sources(ctx, a.step, a.action); err == nil {
			return recorded.Query(ctx, request)
		}
	}
	if used.cut {
		result.Truncated, result.Warnings = true, append(result.Warnings, "it saw only part of a result that was cut")
	}
	return result, err
}

// query runs the request within the action's time, trying a read again if its failure may pass.
func (w *worker) query(ctx context.Context, i int, from source.Source, b bound) (source.Result, error) {
	timeout := option(w.step.Actions[i], "timeout", w.Settings.Timeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for delay := firstRetryDelay; ; delay *= 2 {
		w.queries++
		w.actions[i].Attempts++
		result, err := from.Query(limited, b.request)
		switch timedOut := err != nil && limited.Err() != nil && ctx.Err() == nil; {
		case timedOut && b.effect != effect.Read:
			return result, fmt.Errorf("stopped after %s, so its outcome is unknown", timeout)
		case timedOut && b.request.Write && result.Stdout != "":
			// Someone approved a read that does not end, such as following a log.
			result.Truncated, result.Warnings = true, append(result.Warnings, "stopped after "+timeout.String())
			return result, nil
		case timedOut:
			return result, fmt.Errorf("timed out after %s", timeout)
		case !errors.Is(err, source.ErrTransient) || b.request.Write || w.actions[i].Attempts > w.Settings.Retries:
			return result, err
		}
		select {
		case <-limited.Done():
			return result, err
		case <-time.After(delay):
		}
	}
}

func option(action *guide.Action, name string, otherwise time.Duration) time.Duration {
	if value, err := time.ParseDuration(action.Options[name]); err == nil {
		return value
	}
	return otherwise
}

// readsExitCode reports whether the guide looks at this step's exit status, which makes any status a result.
func (w *worker) readsExitCode() bool {
	own := slices.ContainsFunc(w.step.Conditions(), func(c *guide.Condition) bool { return c.Exact && strings.Contains(c.Text, "exit_code") })
	return own || slices.ContainsFunc(w.Plan.Steps, func(s *guide.Step) bool {
		return strings.Contains(s.Text, guide.Variable(w.step.ID)+".exit_code")
	})
}

// approve gets a person's word for this exact command, and records it before the command starts.
func (w *worker) approve(ctx context.Context, i int, b bound) (bool, error) {
	attempt := w.recallApprovals(i)
	approval := w.approval(i, b, attempt)
	answer := Answer{}
	if slices.Contains(w.Approvals, approval.ID) {
		answer = Answer{Value: Yes, By: w.By}
	} else if w.Approver != nil {
		var err error
		if answer, err = w.Approver.Approve(ctx, approval); err != nil {
			return false, err
		}
	}
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case answer.Value == No:
		w.leaveOut(i, Skipped, "declined by "+answer.By)
		return false, nil
	case answer.Value != Yes:
		w.approvals = append(w.approvals, approval)
		w.wait(i, "needs approval: "+strings.Join(approval.Reasons, "; "))
		return false, nil
	}
	approval.By, approval.At = answer.By, time.Now().UTC().Truncate(time.Millisecond)
	w.approvals = append(w.approvals, approval)
	return true, w.recordApproval(ctx, approvalKey(w.step.ID, i, attempt), approval)
}

func (w *worker) approval(i int, b bound, attempt int) Approval {
	action := w.step.Actions[i]
	digest := sha256.New()
	fmt.Fprintf(digest, "%q %d %d %q %q", w.step.ID, i, attempt, action.Source, b.exact)
	for _, name := range slices.Sorted(maps.Keys(b.real)) {
		fmt.Fprintf(digest, " %q=%q", name, b.real[name])
	}
	approval := Approval{
		ID: fmt.Sprintf("%x", digest.Sum(nil))[:idLength], Step: w.step.ID, Title: w.mask(w.step.Title),
		Language: action.Language, Source: action.Source, Command: b.shown, Values: b.values,
	}
	if attempt > 0 {
		approval.Reasons = []string{"it was started before and did not finish, so its outcome is unknown; check before repeating it"}
	}
	if w.restsOnModel() {
		approval.Reasons = append(approval.Reasons, "a model chose the way to this step, so check its judgments first")
	}
	for _, hold := range b.holds {
		approval.Reasons = append(approval.Reasons, w.mask(hold))
	}
	return approval
}

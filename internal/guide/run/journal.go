package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/guide/memory"
)

// Journal saves runs. A resumed run is simply run again, with each record standing in for the work that made it.
type Journal interface {
	// SaveGuideRun creates the run or replaces its header.
	SaveGuideRun(ctx context.Context, header Header) error
	// GuideRun returns a run's header and records, or ErrNoRun.
	GuideRun(ctx context.Context, id string) (Header, []Record, error)
	// AddGuideRecord saves a record for good before it returns, or returns ErrRecorded if the run has its key.
	AddGuideRecord(ctx context.Context, id string, record Record) error
}

// The errors of a Journal.
var (
	ErrNoRun    = errors.New("no such run")
	ErrRecorded = errors.New("another process is working on this run")
)

// Header is what a run was asked to do, and how it stands. Its text is masked.
type Header struct {
	ID         string            `json:"id"`
	Guide      string            `json:"guide"`
	Hash       string            `json:"hash"`
	Title      string            `json:"title"`
	Created    time.Time         `json:"created"`
	Status     State             `json:"status"`
	Conclusion string            `json:"conclusion"`
	Values     map[string]string `json:"parameters"`
	// Labels, Start and End are the incident's.
	Labels map[string]string `json:"labels,omitempty"`
	Start  time.Time         `json:"start,omitzero"`
	End    time.Time         `json:"end,omitzero"`
}

// Record is one result, answer or approval. It never changes, and its text is masked.
type Record struct {
	Key  string
	Step string
	At   time.Time
	// By is who answered or approved.
	By   string
	Text string
	Data []byte
	// Vital says that it must survive a power cut too, as it stands between a write and its repetition.
	Vital bool
	// Act is what the audit trail calls it, if By did it and the trail has yet to say so.
	Act string
}

// ResultKey is the key of the result of a step's action, counted from 0.
func ResultKey(step string, action int) string { return fmt.Sprintf("result/%s/%d", step, action+1) }

func answerKey(question string) string { return "answer/" + question }

func parameterKey(name string) string { return "parameter/" + name }

func approvalKey(step string, action, attempt int) string {
	return fmt.Sprintf("approval/%s/%d/%d", step, action+1, attempt+1)
}

func (r *run) saveHeader(ctx context.Context, header Header) error {
	if r.Journal == nil {
		return nil
	}
	return r.Journal.SaveGuideRun(ctx, header)
}

// record saves even while the run is being cancelled, since the work is done.
func (r *run) record(ctx context.Context, record Record) error {
	if r.Journal == nil {
		return nil
	}
	if record.At = time.Now(); r.Audited {
		record.Act = ""
	}
	if err := r.Journal.AddGuideRecord(context.WithoutCancel(ctx), r.id, record); err != nil {
		return fmt.Errorf("saving step %s: %w", record.Step, err)
	}
	return nil
}

// recordApproval also claims the attempt: of two processes that resume one run, only one can.
func (r *run) recordApproval(ctx context.Context, key string, approval Approval) error {
	data, err := json.Marshal(approval)
	if err != nil {
		return err
	}
	return r.record(ctx, Record{Key: key, Step: approval.Step, By: approval.By, Text: approval.Command, Data: data, Vital: true, Act: "approve"})
}

func (r *run) restore(ctx context.Context, id string) (Header, error) {
	if r.Journal == nil {
		return Header{}, InputError{ErrNoRun}
	}
	header, records, err := r.Journal.GuideRun(ctx, id)
	switch {
	case errors.Is(err, ErrNoRun):
		return header, InputError{err}
	case err != nil:
		return header, err
	case header.Hash != r.Plan.Hash:
		return header, InputError{fmt.Errorf("%s has changed since run %s started; start a new run", r.Guide, header.ID)}
	}
	r.past = make(map[string]Record, len(records))
	for _, record := range records {
		r.past[record.Key] = record
	}
	r.Incident.Start, r.Incident.End = header.Start, header.End
	return header, nil
}

// recall takes an action's result from the journal instead of running it again.
func (w *worker) recall(i int, record Record) error {
	entry, err := memory.Decode(record.Data)
	if err != nil {
		return fmt.Errorf("step %s: %w", w.step.ID, err)
	}
	w.recallApprovals(i)
	w.keep(i, &kept{Entry: entry})
	w.actions[i].Text, w.actions[i].Result, w.actions[i].Note = record.Text, entry.Summarise(), "finished before the run was resumed"
	return nil
}

// recallApprovals adds the action's earlier approvals to the report, and counts them.
func (w *worker) recallApprovals(i int) (attempts int) {
	for ; ; attempts++ {
		record, ok := w.past[approvalKey(w.step.ID, i, attempts)]
		if !ok {
			return attempts
		}
		approval := Approval{Step: record.Step, Command: record.Text, By: record.By}
		_ = json.Unmarshal(record.Data, &approval) // the record's own fields say enough if this fails
		w.approvals = append(w.approvals, approval)
	}
}

// ErrNoResult says that a run has no result for a step.
var ErrNoResult = errors.New("the run saved no result")

// SavedResult finds the result of "STEP/N", or of the last action of "STEP", among a run's records.
func SavedResult(records []Record, name string) (*memory.Entry, error) {
	var last Record
	for _, record := range records {
		// Of two keys of one step, the longer or the greater is the later action's.
		if (record.Key == "result/"+name || strings.HasPrefix(record.Key, "result/"+name+"/")) &&
			cmp.Or(len(record.Key)-len(last.Key), cmp.Compare(record.Key, last.Key)) > 0 {
			last = record
		}
	}
	if last.Key == "" {
		return nil, fmt.Errorf("%w for step %s", ErrNoResult, name)
	}
	return memory.Decode(last.Data)
}

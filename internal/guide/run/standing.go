package run

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/memory"
)

// A report is recorded as a run starts and as it stops, so that it can be shown without its guide.
const reportPrefix = "report/"

func (r *run) saveReport(ctx context.Context, report *Report) error {
	data, err := json.Marshal(report)
	if err != nil {
		return err
	}
	// The first free number, even if another process has the same run.
	for n := 0; ; n++ {
		key := fmt.Sprintf("%s%06d", reportPrefix, n)
		if _, taken := r.past[key]; taken {
			continue
		}
		if err := r.record(ctx, Record{Key: key, Data: data}); !errors.Is(err, ErrRecorded) {
			return err
		}
	}
}

// atStart is the report of a run in which nothing has happened yet.
func (r *run) atStart() *Report {
	report := r.newReport()
	report.Status = Running
	for _, id := range r.Plan.Entry {
		report.Edges = append(report.Edges, EdgeReport{guide.Edge{From: guide.Start, To: id}, Enabled})
	}
	for _, n := range r.nodes {
		step := StepReport{ID: n.ID, Title: r.mask(n.Title), State: Waiting, Actions: []ActionReport{}}
		for _, action := range n.Actions {
			step.Actions = append(step.Actions, ActionReport{Language: action.Language, Text: r.mask(action.Text)})
		}
		report.Steps, report.Edges = append(report.Steps, step), append(report.Edges, r.edges(n)...)
	}
	return report
}

// Standing is a saved run as it stands. One that is under way, or was killed, has the
// results that it saved. It is nil if the run recorded no report.
func Standing(records []Record) (*Report, error) {
	var last Record
	results := map[string]Record{}
	for _, record := range records {
		if results[record.Key] = record; strings.HasPrefix(record.Key, reportPrefix) && record.Key > last.Key {
			last = record
		}
	}
	if last.Key == "" {
		return nil, nil
	}
	report := &Report{}
	if err := json.Unmarshal(last.Data, report); err != nil || report.Status != Running {
		return report, err
	}
	for i := range report.Steps {
		step := &report.Steps[i]
		for n := range step.Actions {
			record, saved := results[ResultKey(step.ID, n)]
			if !saved {
				continue
			}
			entry, err := memory.Decode(record.Data)
			if err != nil {
				return nil, fmt.Errorf("step %s: %w", step.ID, err)
			}
			step.Actions[n].Text, step.Actions[n].Result, step.State = record.Text, entry.Summarise(), Running
			if n == len(step.Actions)-1 {
				step.State = Finished
			}
		}
	}
	return report, nil
}

// Advance applies a step's change of state to the report of a run that is under way.
func (r *Report) Advance(event Event) {
	if i := slices.IndexFunc(r.Steps, func(s StepReport) bool { return s.ID == event.Step }); i >= 0 {
		r.Steps[i].State, r.Steps[i].Reason = event.State, event.Reason
	}
	for _, edge := range event.Edges {
		if i := slices.IndexFunc(r.Edges, func(e EdgeReport) bool { return e.Edge == edge.Edge }); i >= 0 {
			r.Edges[i] = edge
		}
	}
}

// Asks reports whether the run waits for a person.
func (r Report) Asks() bool {
	return len(r.Questions) > 0 || slices.ContainsFunc(r.Approvals, func(a Approval) bool { return a.By == "" })
}

// Finding is the conclusion in its author's words, without what the run added to them.
func (r *Report) Finding() string {
	text, _, _ := strings.Cut(strings.TrimPrefix(r.Conclusion, "tentative: "), " (could not check ")
	text, _, _ = strings.Cut(text, JudgedMark)
	return text
}

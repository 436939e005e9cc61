// Package replay tests a guide: it runs it against recorded results and compares the path with the one expected.
package replay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/incident"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/shell"
	"github.com/inquest-dev/inquest/internal/yamlfile"
)

// File is a test file.
type File struct {
	// Guide is "FILE" or "FILE#heading", relative to the test file.
	Guide string `yaml:"guide"`
	Tests []Test `yaml:"tests"`
}

// Test is one run of the guide.
type Test struct {
	Name   string            `yaml:"name"`
	Set    map[string]string `yaml:"set,omitempty"`
	Labels map[string]string `yaml:"labels,omitempty"`
	// Results are by step, or by "STEP/N" for a step's N-th action.
	Results map[string]Result `yaml:"results,omitempty"`
	// Answers are yes or no, by question. Approve lists the steps whose commands a person allows.
	Answers  map[string]string `yaml:"answers,omitempty"`
	Approved []string          `yaml:"approve,omitempty,flow"`
	Expect   Expectation       `yaml:"expect"`
}

// Result stands in for what a source would return.
type Result struct {
	Rows      []map[string]any `yaml:"rows,omitempty"`
	Stdout    string           `yaml:"stdout,omitempty"`
	Stderr    string           `yaml:"stderr,omitempty"`
	ExitCode  int              `yaml:"exit_code,omitempty"`
	Truncated bool             `yaml:"truncated,omitempty"`
	Error     string           `yaml:"error,omitempty"`
}

// Expectation is what must come of a test. What is left out is not checked.
type Expectation struct {
	// Path lists the steps that finish, in any order.
	Path   []string             `yaml:"path,omitempty,flow"`
	States map[string]run.State `yaml:"states,omitempty"`
	// Conclusion must be part of the run's; if empty, the run must reach none.
	Conclusion *string `yaml:"conclusion,omitempty"`
	Tentative  *bool   `yaml:"tentative,omitempty"`
}

// Outcome is one test's result. It passed if it has no failures.
type Outcome struct {
	File     string   `json:"file"`
	Name     string   `json:"name"`
	Failures []string `json:"failures"`
}

// Read reads a test file. Its Guide is then a path from the working folder.
func Read(path string) (file File, err error) {
	const form = "a test file is YAML with `guide:` and a list of `tests:`"
	if err := yamlfile.Read(path, &file); err != nil {
		return file, errors.Join(err, errors.New(form))
	} else if file.Guide == "" || len(file.Tests) == 0 {
		return file, fmt.Errorf("%s: %s", path, form)
	}
	if !filepath.IsAbs(file.Guide) {
		file.Guide = filepath.Join(filepath.Dir(path), file.Guide)
	}
	return file, nil
}

// Run runs every test in the file. Nothing reaches a source or a shell.
func Run(ctx context.Context, path string, rules *shell.Rules) ([]Outcome, error) {
	file, err := Read(path)
	if err != nil {
		return nil, err
	}
	plan, err := guide.Load(file.Guide, rules)
	if err != nil {
		return nil, err
	}
	var outcomes []Outcome
	for _, test := range file.Tests {
		failures, err := test.run(ctx, plan, rules)
		if err != nil {
			return nil, fmt.Errorf("%s: test %q: %w", path, test.Name, err)
		}
		outcomes = append(outcomes, Outcome{path, test.Name, failures})
	}
	return outcomes, nil
}

func (t Test) run(ctx context.Context, plan *guide.Plan, rules *shell.Rules) ([]string, error) {
	if t.Expect.Path == nil && t.Expect.States == nil && t.Expect.Conclusion == nil {
		return nil, errors.New("it expects nothing; give a path, states or a conclusion")
	}
	for _, key := range slices.Concat(slices.Collect(maps.Keys(t.Results)), slices.Collect(maps.Keys(t.Expect.States)), t.Approved, t.Expect.Path) {
		if id, _, _ := strings.Cut(key, "/"); plan.Step(id) == nil {
			return nil, fmt.Errorf("the guide has no step %s", id)
		}
	}
	report, err := t.Play(ctx, plan, rules, nil)
	if err != nil {
		return nil, err
	}
	return t.Expect.compare(report), nil
}

// Play runs the plan against the test's results, with a model if job is not nil.
func (t Test) Play(ctx context.Context, plan *guide.Plan, rules *shell.Rules, job *model.Job) (*run.Report, error) {
	runner := run.Runner{Settings: run.DefaultSettings(), Rules: rules, Sources: t.Source, Approver: t, Rehearsal: true}
	runner.Settings.Concurrency = 1 // so that which steps finish never depends on timing
	return runner.Run(ctx, run.Request{Plan: plan, Set: t.Set, Answers: t.Answers, Incident: incident.Incident{Labels: t.Labels}, Model: job})
}

// Approve allows the commands of the steps that the test lists.
func (t Test) Approve(_ context.Context, approval run.Approval) (run.Answer, error) {
	if slices.Contains(t.Approved, approval.Step) {
		return run.Answer{Value: run.Yes, By: "the test"}, nil
	}
	return run.Answer{}, nil
}

const unrecorded = "the test records no result"

// Source returns the recorded result of an action.
func (t Test) Source(_ context.Context, step *guide.Step, action *guide.Action) (source.Source, error) {
	for _, key := range []string{fmt.Sprintf("%s/%d", step.ID, slices.Index(step.Actions, action)+1), step.ID} {
		if result, ok := t.Results[key]; ok {
			return result, nil
		}
	}
	return nil, errors.New(unrecorded)
}

// Query returns the recorded result.
func (r Result) Query(context.Context, source.Request) (source.Result, error) {
	result := source.Result{Stdout: r.Stdout, Stderr: r.Stderr, ExitCode: r.ExitCode, Truncated: r.Truncated}
	for _, row := range r.Rows {
		result.Columns = slices.AppendSeq(result.Columns, maps.Keys(row))
		slices.Sort(result.Columns)
		result.Columns = slices.Compact(result.Columns)
	}
	for _, row := range r.Rows {
		cells := make([]any, len(result.Columns))
		for i, name := range result.Columns {
			switch cell := row[name].(type) {
			case int:
				cells[i] = int64(cell)
			case nil, string, float64, bool, time.Time:
				cells[i] = cell
			default:
				cells[i] = fmt.Sprint(cell)
			}
		}
		result.Rows = append(result.Rows, cells)
	}
	if r.Error != "" {
		return result, errors.New(r.Error)
	}
	return result, nil
}

func finished(report *run.Report) []string {
	path := []string{}
	for _, step := range report.Steps {
		if step.State == run.Finished {
			path = append(path, step.ID)
		}
	}
	return path
}

func (e Expectation) compare(report *run.Report) []string {
	failures := []string{}
	failf := func(format string, args ...any) { failures = append(failures, fmt.Sprintf(format, args...)) }
	for _, step := range report.Steps {
		if want, ok := e.States[step.ID]; ok && want != step.State {
			failf("step %s is %s, expected %s", step.ID, step.State, want)
		}
		if strings.Contains(step.Reason, unrecorded) {
			failf("step %s ran, but %s for it", step.ID, unrecorded)
		}
	}
	if path := finished(report); e.Path != nil && !slices.Equal(slices.Sorted(slices.Values(path)), slices.Sorted(slices.Values(e.Path))) {
		failf("the path is %v, expected %v", path, e.Path)
	}
	if want := e.Conclusion; want != nil && (!strings.Contains(report.Conclusion, *want) || *want == "" && report.Conclusion != "") {
		failf("the conclusion is %q, expected %q", report.Conclusion, *want)
	}
	// A conclusion is expected to be firm unless the test says otherwise.
	if want := e.Tentative != nil && *e.Tentative; (e.Tentative != nil || e.Conclusion != nil) && want != report.Tentative {
		failf("tentative is %t, expected %t", report.Tentative, want)
	}
	if len(failures) > 0 && len(report.Unchecked) > 0 {
		failf("the run could not check %s", strings.Join(report.Unchecked, "; "))
	}
	return failures
}

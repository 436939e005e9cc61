package run_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// Step texts: a read, a write, and a condition that always holds.
const (
	read  = "´´´sql\nSELECT 1\n´´´\n"
	write = "´´´sql\nDELETE FROM t\n´´´\n"
	holds = "If ´rows[0].x == 1´, "
)

// bench runs a guide against sources that take a second of simulated time and return x = 1.
type bench struct {
	run.Runner
	run.Request
	// delay, errs and results change what a step's source does.
	delay   map[string]time.Duration
	errs    map[string][]error
	results map[string]source.Result

	mu       sync.Mutex
	called   []string
	requests []source.Request
}

func newBench(t testing.TB, steps ...string) *bench {
	t.Helper()
	var text strings.Builder
	for i, step := range steps {
		fmt.Fprintf(&text, "## Step %d\n\n%s\n\n", i+1, strings.ReplaceAll(step, "´", "`"))
	}
	doc, err := guide.Parse("test.md", []byte(text.String()))
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{Runner: run.Runner{Settings: run.DefaultSettings(), Rules: shell.BuiltinRules(), Journal: &journal{}}}
	if b.Plan, err = doc.Compile("", b.Rules); err != nil {
		t.Fatal(err)
	}
	b.Sources = func(_ context.Context, step *guide.Step, _ *guide.Action) (source.Source, error) {
		return fake{b, step.ID}, nil
	}
	return b
}

type fake struct {
	*bench
	step string
}

func (f fake) Query(ctx context.Context, request source.Request) (result source.Result, err error) {
	f.mu.Lock()
	f.called, f.requests = append(f.called, f.step), append(f.requests, request)
	if len(f.errs[f.step]) > 0 {
		err, f.errs[f.step] = f.errs[f.step][0], f.errs[f.step][1:]
	}
	f.mu.Unlock()
	select {
	case <-ctx.Done():
		return result, ctx.Err()
	case <-time.After(time.Second + f.delay[f.step]):
	}
	if result, ok := f.results[f.step]; ok {
		return result, err
	}
	return source.Result{Columns: []string{"x"}, Rows: [][]any{{int64(1)}}}, err
}

// check runs the guide, and compares each step's state, the start of the conclusion, and the steps that reached a source.
func (b *bench) check(t *testing.T, states, conclusion, called string) (report *run.Report) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var err error
		b.called = nil
		if report, err = b.Run(t.Context(), b.Request); err != nil {
			t.Fatal(err)
		}
	})
	var got []string
	for _, step := range report.Steps {
		got = append(got, string(step.State))
	}
	slices.Sort(b.called)
	if strings.Join(got, " ") != states || strings.Join(b.called, "") != called ||
		!strings.HasPrefix(report.Conclusion, conclusion) || conclusion == "" && report.Conclusion != "" {
		t.Fatalf("states %v, conclusion %q, called %v, unchecked %v\nwant %s, %q, %s", got, report.Conclusion, b.called, report.Unchecked, states, conclusion, called)
	}
	b.Resume = report.ID
	return report
}

// person gives one answer to everything.
type person string

func (p person) Answer(context.Context, run.Question) (run.Answer, error) {
	return run.Answer{Value: string(p), By: "tester"}, nil
}

func (p person) Approve(ctx context.Context, _ run.Approval) (run.Answer, error) {
	return p.Answer(ctx, run.Question{})
}

// journal keeps one run in memory.
type journal struct {
	mu      sync.Mutex
	header  run.Header
	records []run.Record
}

func (j *journal) SaveGuideRun(_ context.Context, header run.Header) error {
	j.header = header
	return nil
}

func (j *journal) GuideRun(context.Context, string) (run.Header, []run.Record, error) {
	return j.header, j.records, nil
}

func (j *journal) AddGuideRecord(_ context.Context, _ string, record run.Record) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if slices.ContainsFunc(j.records, func(r run.Record) bool { return r.Key == record.Key }) {
		return run.ErrRecorded
	}
	j.records = append(j.records, record)
	return nil
}

func TestRunsInItsCriticalPath(t *testing.T) {
	for name, test := range map[string]struct {
		steps   []string
		seconds float64
	}{
		"independent reads":     {[]string{read, read, read}, 1},
		"bounded at eight":      {slices.Repeat([]string{read}, 9), 2},
		"control dependence":    {[]string{read + "If ´len(rows) == 0´, stop.", read, read}, 2},
		"data dependence":       {[]string{read, "´´´sql\nSELECT {step1.rows[0].x}\n´´´", read}, 2},
		"a join is not control": {[]string{read + holds + "go to step 3.", read, read}, 1},
		"reads wait for writes": {[]string{read, write, read, read}, 3},
		"and for a pause":       {[]string{write, "´´´sh\nsleep 1\n´´´", read}, 3},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b := newBench(t, test.steps...)
				b.Approver = person(run.Yes)
				if report, err := b.Run(t.Context(), b.Request); err != nil || report.Usage.Seconds != test.seconds {
					t.Errorf("%+v, %v", report.Usage, err)
				}
			})
		})
	}
}

func TestUntakenBranchIsSkipped(t *testing.T) {
	newBench(t, read+holds+"go to step 4.", read, read, read+"Conclude: d").check(t, "finished skipped skipped finished", "d", "14")
}

func TestEarlierConclusionWinsAndCancelsTheRest(t *testing.T) {
	steps := []string{"Run steps 2 to 4 in parallel.", read + holds + "conclude: b.", read + holds + "conclude: c.", read, write}
	b := newBench(t, steps...)
	b.delay = map[string]time.Duration{"2": 5 * time.Second, "4": 30 * time.Second}
	if report := b.check(t, "finished finished finished cancelled cancelled", "b", "234"); report.Usage.Seconds != 6 {
		t.Errorf("took %v s", report.Usage.Seconds)
	}
	b = newBench(t, steps...)
	b.delay = map[string]time.Duration{"3": 5 * time.Second, "4": 5 * time.Second}
	b.check(t, "finished finished cancelled cancelled cancelled", "b", "234")
}

func TestWriteWaitsForAnEarlierStepThatMayConclude(t *testing.T) {
	b := newBench(t, "Run steps 2 and 3 in parallel.", read+holds+"conclude: b.", write)
	b.Approver = person(run.Yes)
	b.check(t, "finished finished cancelled", "b", "2")
}

func TestFailureIsNotAnUntakenBranch(t *testing.T) {
	b := newBench(t, read+holds+"conclude: a.", write, read+holds+"conclude: c.")
	b.Approver, b.errs = person(run.Yes), map[string][]error{"1": {errors.New("no such table")}}
	report := b.check(t, "failed waiting finished", "tentative: c (could not check step 1 (Step 1): no such table", "13")
	if !report.Tentative || !slices.Equal(report.Possible, []string{"a"}) {
		t.Errorf("%+v", report)
	}
	b.check(t, "finished skipped skipped", "a", "1") // resuming tries it again
}

func TestOnlyTransientFailuresOfReadsAreRetried(t *testing.T) {
	b := newBench(t, read, write)
	b.Approver, b.errs = person(run.Yes), map[string][]error{"1": {source.ErrTransient, source.ErrTransient}, "2": {source.ErrTransient}}
	b.check(t, "finished failed", "", "1112")
}

func TestTimeout(t *testing.T) {
	b := newBench(t, "´´´sql timeout=2s\nSELECT 1\n´´´", read+"Conclude: b")
	b.delay = map[string]time.Duration{"1": time.Hour}
	b.check(t, "failed finished", "tentative: b (could not check step 1 (Step 1): timed out after 2s", "12")
}

func TestConditionThatCannotBeEvaluatedIsUnknown(t *testing.T) {
	for _, result := range []source.Result{
		{Columns: []string{"x"}}, {Columns: []string{"x"}, Rows: [][]any{{nil}}}, {Columns: []string{"y"}, Rows: [][]any{{1.0}}},
		{Columns: []string{"x"}, Rows: [][]any{{1.0}}, Truncated: true},
	} {
		b := newBench(t, read+"If ´rows[0].x > 5´, conclude: a.", "Conclude: b")
		b.results = map[string]source.Result{"1": result}
		b.check(t, "finished finished", "tentative: b", "1")
	}
}

func TestProse(t *testing.T) {
	steps := []string{read + "If it looks full, go to step 3.", read + "Conclude: b", write + "Conclude: c"}
	b := newBench(t, steps...)
	b.Approver = person(run.Yes)
	report := b.check(t, "finished finished waiting", "tentative: b", "12")
	if len(report.Questions) != 1 || report.Questions[0].Text != "it looks full" || report.Status != run.Waiting {
		t.Fatalf("%+v", report)
	}
	b.Answers = map[string]string{report.Questions[0].ID: run.Yes}
	b.check(t, "finished skipped finished", "c", "3")

	b = newBench(t, steps...)
	b.Answerer = person(run.No)
	b.check(t, "finished finished skipped", "b", "12")
}

func TestConditionsInsideAStep(t *testing.T) {
	for step, called := range map[string]string{
		read + holds + "stop.\n" + write:                                           "1",
		read + "If ´rows[0].x == 2´, run:\n" + write:                               "1",
		read + holds + "run:\n" + write:                                            "11",
		read + holds + "run:\n" + write + "Otherwise, run:\n" + write:              "11",
		read + "If ´rows[0].x == 2´, run:\n" + write + "Otherwise, run:\n" + write: "11",
	} {
		b := newBench(t, step)
		b.Approver = person(run.Yes)
		b.check(t, "finished", b.Plan.Steps[0].Branches[0].Conclusion, called)
	}
}

func TestWorkByHandComesBeforeItsCheck(t *testing.T) {
	b := newBench(t, "Restart the router.", read+"Conclude: b")
	b.check(t, "finished finished", "tentative: b", "2")
}

func TestApprovalIsForOneExactCommandOnce(t *testing.T) {
	b := newBench(t, read, "´´´sql\nDELETE FROM t WHERE a = {a}\n´´´", read)
	b.Set = map[string]string{"a": "1"}
	first := b.check(t, "finished waiting waiting", "", "1").Approvals[0]

	b.Approvals, b.By, b.Set = []string{first.ID}, "tester", map[string]string{"a": "2"}
	second := b.check(t, "finished waiting waiting", "", "").Approvals[0]

	b.Approvals, b.delay = []string{second.ID}, map[string]time.Duration{"2": time.Hour}
	b.check(t, "finished failed finished", "", "23")

	report := b.check(t, "finished waiting waiting", "", "")
	if report.Approvals[0].By != "tester" || !strings.Contains(report.Approvals[1].Reasons[0], "outcome is unknown") {
		t.Errorf("%+v", report.Approvals)
	}
}

func TestDeclinedWriteConcludesNothing(t *testing.T) {
	b := newBench(t, write+"Conclude: fixed")
	b.Approver = person(run.No)
	b.check(t, "skipped", "", "")
}

func TestMaskedValueIsNeverPassedOn(t *testing.T) {
	const secret = "password=hunter2hunter2"
	b := newBench(t, read+"If ´rows[0].x contains \"hunter\"´, go to step 2. Otherwise, stop.", "´´´sql\nSELECT {step1.rows[0].x}\n´´´")
	b.results = map[string]source.Result{"1": {Columns: []string{"x"}, Rows: [][]any{{secret}}}}
	b.errs = map[string][]error{"2": {errors.New("down")}}
	report := b.check(t, "finished failed", "", "12")
	if b.requests[1].Parts[1].Value != secret {
		t.Errorf("within one run, the real value is passed: %v", b.requests[1])
	}
	if text := fmt.Sprintf("%v %s", report, b.Journal.(*journal).records[0].Data); strings.Contains(text, "hunter2") {
		t.Errorf("the secret was shown or saved: %s", text)
	}
	if reason := b.check(t, "finished failed", "", "").Steps[1].Reason; !strings.Contains(reason, "masked") {
		t.Error(reason)
	}
}

func TestParametersComeFromSetThenLabelsThenTheIncident(t *testing.T) {
	b := newBench(t, "´´´sql\nSELECT {region}, <pod-name>, $NS, {start_time}\n´´´")
	b.Set, b.Incident.Labels = map[string]string{"region": "set"}, map[string]string{"region": "label", "pod": "web", "namespace": "shop"}
	b.Incident.Start = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	values := b.check(t, "finished", "", "1").Steps[0].Actions[0].Values
	if got := fmt.Sprint(values); got != "map[NS:shop pod_name:web region:set start_time:2026-01-02T03:04:05Z]" {
		t.Error(got)
	}
}

func TestMillionRows(t *testing.T) {
	rows := make([][]any, 1_000_000)
	for i := range rows {
		rows[i] = []any{int64(i), "eu"}
	}
	b := newBench(t, read+"If ´rows[-1].x != 999999´, stop.", "´´´starlark\nresult = {'n': len(step1.rows), 'last': step1.rows[-1]['x']}\n´´´\n"+
		"Conclude: {rows[0].n} rows up to {rows[0].last}")
	b.results = map[string]source.Result{"1": {Columns: []string{"x", "region"}, Rows: rows}}
	summary := b.check(t, "finished finished", "1000000 rows up to 999999", "1").Steps[0].Actions[0].Result
	if summary.Rows != nil || summary.Columns[0].Mean != 499999.5 || summary.Columns[1].Top[0].Count != len(rows) {
		t.Errorf("%+v", summary)
	}
}

package guides

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/shell"
	"github.com/inquest-dev/inquest/internal/store"
)

// The target for a run is its critical path times allowedFactor, plus allowedExtra.
const (
	allowedFactor = 1.05
	allowedExtra  = 50 * time.Millisecond
	// manySteps must be scheduled and saved within manyStepsTarget.
	manySteps       = 1000
	manyStepsTarget = time.Second
	// queryTime is how long each simulated query takes.
	queryTime = 100 * time.Millisecond
)

// Timing is one guide's run time in seconds, with its state saved to SQLite.
type Timing struct {
	Guide        string  `json:"guide"`
	Steps        int     `json:"steps"`
	Sequential   float64 `json:"sequential"`
	Parallel     float64 `json:"parallel"`
	CriticalPath float64 `json:"critical_path"`
	Target       float64 `json:"target"`
}

// shape is a generated guide: each step has one query, followed by its directions.
type shape struct {
	name  string
	steps int
	// depth is the number of queries on the critical path.
	depth      int
	each       time.Duration
	directions func(step int) string
}

func shapes() []shape {
	const check = "If `rows[0].value > 1`, conclude: found."
	plain := func(int) string { return "" }
	return []shape{
		{"independent reads, written in a row", 8, 1, queryTime, plain},
		{"more reads than workers", 16, 2, queryTime, plain},
		{"one check, eight in parallel, one after", 10, 3, queryTime, func(step int) string {
			if step == 1 {
				return check + " Otherwise, run Steps 2 through 9 in parallel."
			}
			return check
		}},
		{"each step decides on the next", 5, 5, queryTime, func(int) string { return check }},
		{"instant reads", manySteps, 0, 0, plain},
		{"instant reads, each deciding on the next", manySteps, 0, 0, func(int) string { return check }},
	}
}

// delayed is a source that answers after a time.
type delayed time.Duration

func (d delayed) Query(context.Context, source.Request) (source.Result, error) {
	time.Sleep(time.Duration(d))
	return source.Result{Columns: []string{"value"}, Rows: [][]any{{int64(1)}}}, nil
}

func timeScheduler(ctx context.Context, rules *shell.Rules) (timings []Timing, err error) {
	folder, err := os.MkdirTemp("", "inquest-eval")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	journal, err := store.Open(ctx, filepath.Join(folder, "runs.db"))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, journal.Close()) }()
	for _, s := range shapes() {
		timing, err := s.time(ctx, run.Runner{Settings: run.DefaultSettings(), Rules: rules, Journal: journal})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
		timings = append(timings, timing)
	}
	return timings, nil
}

func (s shape) time(ctx context.Context, runner run.Runner) (Timing, error) {
	var text strings.Builder
	for step := 1; step <= s.steps; step++ {
		fmt.Fprintf(&text, "## Step %d\n\n```sql\nSELECT 1 AS value\n```\n\n%s\n\n", step, s.directions(step))
	}
	plan, err := compileText(text.String(), runner.Rules)
	if err != nil {
		return Timing{}, err
	}
	runner.Sources = func(context.Context, *guide.Step, *guide.Action) (source.Source, error) { return delayed(s.each), nil }
	critical := (time.Duration(s.depth) * s.each).Seconds()
	timing := Timing{Guide: s.name, Steps: s.steps, CriticalPath: critical, Target: allowedFactor*critical + allowedExtra.Seconds()}
	if s.steps == manySteps {
		timing.Target = manyStepsTarget.Seconds()
	}
	for _, seconds := range []*float64{&timing.Parallel, &timing.Sequential} {
		began := time.Now()
		report, err := runner.Run(ctx, run.Request{Plan: plan})
		if err != nil {
			return timing, err
		} else if report.Usage.Queries != s.steps {
			return timing, fmt.Errorf("%d of %d steps ran", report.Usage.Queries, s.steps)
		}
		*seconds, runner.Settings.Concurrency = time.Since(began).Seconds(), 1
	}
	return timing, nil
}

package guides

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/replay"
	"github.com/inquest-dev/inquest/internal/guide/revise"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// Method is how one way of following guides did on the tasks.
type Method struct {
	Name  string `json:"name"`
	Tasks int    `json:"tasks"`
	// Succeeded counts firm conclusions that were the expected one, Wrong the other firm ones, and Undecided the rest.
	Succeeded int `json:"succeeded"`
	Wrong     int `json:"wrong"`
	Undecided int `json:"undecided"`
	// Seconds and Usage are totals over the tasks. Compiling is spent once for each guide.
	Seconds   float64     `json:"seconds"`
	Usage     model.Usage `json:"usage"`
	Compiling model.Usage `json:"compiling"`
	Misses    []string    `json:"misses"`
	Problems  []string    `json:"model_problems"`
}

// solver follows a guide for one task. It returns a firm conclusion or "", and what went wrong with the model.
type solver func(*model.Job, replay.Test) (conclusion string, problems []string, err error)

type judge struct {
	client                           *model.Client
	rules                            *shell.Rules
	alone, executor, compiled, agent *Method
}

// Judge takes each test in the files of `guide test` as a task, without its answers, and has
// each method reach a conclusion. With a nil client it measures only the rules.
func Judge(ctx context.Context, files []string, client *model.Client, rules *shell.Rules) ([]*Method, error) {
	j := judge{
		client: client, rules: rules, alone: &Method{Name: "rules alone"}, executor: &Method{Name: "DAG with the executor"},
		compiled: &Method{Name: "DAG compiled with the model"}, agent: &Method{Name: "plain agent"},
	}
	for _, path := range files {
		if err := j.file(ctx, path); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return slices.DeleteFunc([]*Method{j.alone, j.executor, j.compiled, j.agent}, func(m *Method) bool { return m.Tasks == 0 }), nil
}

func (j judge) file(ctx context.Context, path string) error {
	file, err := replay.Read(path)
	if err != nil {
		return err
	}
	baseline, err := j.newAgent(file)
	if err != nil {
		return err
	}
	follow := func(plan *guide.Plan) solver {
		return func(job *model.Job, test replay.Test) (string, []string, error) {
			report, err := test.Play(ctx, plan, j.rules, job)
			if err != nil {
				return "", nil, err
			} else if report.Tentative {
				return "", report.ModelProblems, nil
			}
			return report.Conclusion, report.ModelProblems, nil
		}
	}
	if err := j.alone.attempt(file.Tests, nil, follow(baseline.plan)); err != nil || j.client == nil {
		return err
	}
	if err := j.executor.attempt(file.Tests, j.client, follow(baseline.plan)); err != nil {
		return err
	}
	job := j.client.NewJob()
	revised, err := revise.Guide(ctx, job, baseline.text, j.rules)
	if err != nil {
		return err
	}
	j.compiled.Compiling.Add(job.Usage())
	j.compiled.Problems = append(j.compiled.Problems, revised.Problems...)
	if err := j.compiled.attempt(file.Tests, nil, follow(revised.Plan)); err != nil {
		return err
	}
	return j.agent.attempt(file.Tests, j.client, func(job *model.Job, test replay.Test) (string, []string, error) {
		conclusion, problem := baseline.solve(ctx, job, test)
		if problem != nil {
			return "", []string{problem.Error()}, ctx.Err()
		}
		return conclusion, nil, nil
	})
}

// newAgent reads the guide as its author wrote it, whether or not it has a revision.
func (j judge) newAgent(file replay.File) (a agent, err error) {
	if a.plan, a.text, err = guide.Original(file.Guide, j.rules); err != nil {
		return a, err
	}
	for _, step := range a.plan.Steps {
		for _, branch := range step.Branches {
			if branch.Conclusion != "" {
				a.conclusions = append(a.conclusions, branch.Conclusion)
			}
		}
	}
	for _, test := range file.Tests {
		want := test.Expect.Conclusion
		if want == nil || *want == "" {
			return a, fmt.Errorf("test %q expects no conclusion, so it cannot be a task", test.Name)
		}
		if !slices.ContainsFunc(a.conclusions, func(text string) bool { return strings.Contains(text, *want) }) {
			a.conclusions = append(a.conclusions, *want)
		}
	}
	return a, nil
}

// attempt scores each task, with a budget of its own if there is a client.
func (m *Method) attempt(tests []replay.Test, client *model.Client, solve solver) error {
	for _, test := range tests {
		var job *model.Job
		if client != nil {
			job = client.NewJob()
		}
		test.Answers = nil
		began := time.Now()
		conclusion, problems, err := solve(job, test)
		if err != nil {
			return err
		}
		m.Tasks, m.Seconds = m.Tasks+1, m.Seconds+time.Since(began).Seconds()
		if job != nil {
			m.Usage.Add(job.Usage())
		}
		for _, problem := range problems {
			m.Problems = append(m.Problems, test.Name+": "+problem)
		}
		switch {
		case strings.Contains(conclusion, *test.Expect.Conclusion):
			m.Succeeded++
		case conclusion == "":
			m.Undecided, m.Misses = m.Undecided+1, append(m.Misses, test.Name+": undecided")
		default:
			m.Wrong, m.Misses = m.Wrong+1, append(m.Misses, test.Name+": "+conclusion)
		}
	}
	return nil
}

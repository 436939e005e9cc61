// Package revise has a model make a guide exact, so that it then runs with no model.
//
// The model never writes Markdown. It points at the guide's own words; code makes each
// edit, compiles the result, and keeps the edit only if it did just what it was meant to.
package revise

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

//go:embed *.md
var prompts embed.FS

// replyTokens holds a list of a dozen short items.
const replyTokens = 400

// Result is a revised guide. If the model was of no use, Text is the guide as it was.
type Result struct {
	Text string
	Plan *guide.Plan
	Report
}

// Report says what the model did.
type Report struct {
	// Changes were made; Problems say what the model got wrong or never came to.
	Changes  []string `json:"changes"`
	Problems []string `json:"model_problems"`
	// Incomplete says that the model became unavailable before the end.
	Incomplete bool `json:"incomplete"`
}

// draft is the guide at one moment, which always compiles.
type draft struct {
	lines []string
	plan  *guide.Plan
	// changes describe the edits since the last draft that was kept.
	changes []string
}

type reviser struct {
	draft
	job    *model.Job
	rules  *shell.Rules
	result Result
}

// Guide revises the text of one runbook. It fails only if that does not compile as it is.
func Guide(ctx context.Context, job *model.Job, text string, rules *shell.Rules) (Result, error) {
	r := &reviser{job: job, rules: rules, result: Result{Report: Report{Changes: []string{}, Problems: []string{}}}}
	var err error
	if r.draft, err = r.compile(strings.Split(text, "\n")); err != nil {
		return Result{}, err
	}
	r.divide(ctx)
	// The most valuable work comes first, in case the budget ends.
	for _, stage := range []func(context.Context, int){r.liftQueries, r.route, r.makeExact, r.liftParameters} {
		for i := range r.plan.Steps {
			stage(ctx, i)
		}
	}
	r.result.Text, r.result.Plan = strings.Join(r.lines, "\n"), r.plan
	return r.result, ctx.Err()
}

func (r *reviser) compile(lines []string) (draft, error) {
	doc, err := guide.Parse("the guide", []byte(strings.Join(lines, "\n")))
	if err != nil {
		return draft{}, err
	}
	plan, err := doc.Compile("", r.rules)
	return draft{lines: doc.Lines, plan: plan}, err
}

// edit compiles the lines as the draft after d, unless they bring a defect or more that could change something.
func (r *reviser) edit(d draft, lines []string, change string) (draft, error) {
	next, err := r.compile(lines)
	switch {
	case err != nil:
		return d, err
	case len(next.plan.Problems) > len(d.plan.Problems):
		return d, fmt.Errorf("then %s", next.plan.Problems[len(next.plan.Problems)-1].Message)
	case len(next.plan.Steps) != len(d.plan.Steps):
		return d, errors.New("it would change the steps")
	case !slices.Equal(next.plan.Writes(), d.plan.Writes()):
		return d, errors.New("only a known read may be added or changed")
	}
	next.changes = append(slices.Clip(d.changes), change)
	return next, nil
}

// question is one thing to ask of the model.
type question struct {
	// role names its prompt's file, and subject the part of the guide.
	role, subject string
	sections      []model.Section
	fields        []model.Field
}

// propose asks, and keeps the draft that apply makes of the reply. The model hears once why apply refused.
func propose[T any](ctx context.Context, r *reviser, q question, apply func(T) (draft, error)) {
	if r.result.Incomplete {
		return
	}
	instructions, _ := prompts.ReadFile(q.role + ".md") // embedded
	prompt := model.Prompt{
		Role: "guide.compile." + q.role, Instructions: string(instructions), Sections: q.sections, Schema: model.Object(q.fields...), Reply: replyTokens,
	}
	var next draft
	_, err := model.Ask(ctx, r.job, prompt, func(reply *T) (err error) {
		next, err = apply(*reply)
		return err
	})
	if err != nil {
		r.result.Incomplete = errors.Is(err, model.ErrUnavailable)
		r.result.Problems = append(r.result.Problems, redact.Text(fmt.Sprintf("%s, %s: %v", q.subject, q.role, err)))
		return
	}
	for _, change := range next.changes {
		r.result.Changes = append(r.result.Changes, redact.Text(q.subject+": "+change))
	}
	r.draft, r.changes = next, nil
}

func section(title, text string) model.Section {
	return model.Section{Title: title, Lines: strings.Split(text, "\n")}
}

// quoted returns the author's own spelling of a quotation, on one line, or "".
func quoted(text, quote string) string {
	if at := guide.Locate(text, quote); at != nil {
		return strings.Join(strings.Fields(text[at[0]:at[1]]), " ")
	}
	return ""
}

// insert adds a paragraph or block to a step, below the given line and indented as a list's item needs.
func (d draft) insert(step *guide.Step, below int, added ...string) []string {
	margin := ""
	if first := d.lines[step.Line-1]; !step.Heading {
		margin = strings.Repeat(" ", strings.IndexAny(first, ".)")+2)
	}
	for below > step.Line && strings.TrimSpace(d.lines[below-1]) == "" {
		below--
	}
	block := []string{""}
	for _, line := range added {
		block = append(block, margin+line)
	}
	if below < len(d.lines) && strings.TrimSpace(d.lines[below]) != "" {
		block = append(block, "")
	}
	return slices.Concat(d.lines[:below], block, d.lines[below:])
}

// replace changes the text of the step from the given line on.
func (d draft) replace(step *guide.Step, from int, change func(string) string) []string {
	return slices.Concat(d.lines[:from-1], strings.Split(change(strings.Join(d.lines[from-1:step.End], "\n")), "\n"), d.lines[step.End:])
}

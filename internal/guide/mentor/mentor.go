// Package mentor adds a model's findings and rewrites to those of the linter.
package mentor

import (
	"context"
	_ "embed" // the prompt
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/lint"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

//go:embed mentor.md
var instructions string

const (
	// maxFindings in one step keeps a talkative model from burying the linter's.
	maxFindings = 2
	replyTokens = 400
)

type reply struct{ Findings []finding }

type finding struct{ Quote, Problem, Category, Rewrite string }

type reviewer struct {
	doc     *guide.Document
	heading string
	rules   *shell.Rules
	// defects is what the rules make of the guide as it is.
	defects defects
}

// Review returns the model's findings in the runbook under the heading, or in the whole
// file, and says which steps it could not review.
func Review(ctx context.Context, job *model.Job, doc *guide.Document, heading string, rules *shell.Rules) (
	findings []lint.Finding, problems []string, err error,
) {
	plans, err := doc.Drafts(heading, rules)
	if err != nil {
		return nil, nil, err
	}
	r := reviewer{doc: doc, heading: heading, rules: rules}
	if r.defects, err = r.examine(doc); err != nil {
		return nil, nil, err
	}
	for _, plan := range plans {
		for _, step := range plan.Steps {
			answer, err := model.Ask(ctx, job, prompt(plan, step), func(answer *reply) error { return check(step, answer) })
			if err != nil {
				problems = append(problems, fmt.Sprintf("%s:%d: %v", doc.Name, step.Line, err))
			}
			if errors.Is(err, model.ErrUnavailable) {
				return findings, problems, ctx.Err()
			}
			for _, each := range slices.Compact(answer.Findings) {
				findings = append(findings, r.place(step, each))
			}
		}
	}
	return findings, problems, nil
}

func prompt(plan *guide.Plan, step *guide.Step) model.Prompt {
	outline := model.Section{Title: "The guide's steps"}
	for _, each := range plan.Steps {
		outline.Lines = append(outline.Lines, each.ID+": "+each.Title)
	}
	item := model.Object(
		model.Field{Name: "quote", Schema: model.Text("copied from the step", 160)},
		model.Field{Name: "problem", Schema: model.Text("what is wrong", 160)},
		model.Field{Name: "category", Schema: model.OneOf("its kind", lint.Clarity, lint.Query, lint.DataFlow, lint.ControlFlow, lint.Structure)},
		model.Field{Name: "rewrite", Schema: model.Text("words to replace the quote", 240)})
	return model.Prompt{
		Role: "guide.mentor", Instructions: instructions, Reply: replyTokens,
		Sections: []model.Section{outline, {Title: "The step to review", Lines: strings.Split(step.Text, "\n")}},
		Schema:   model.Object(model.Field{Name: "findings", Schema: model.List(item, maxFindings)}),
	}
}

func check(step *guide.Step, answer *reply) error {
	for _, each := range answer.Findings {
		switch {
		case guide.Locate(step.Text, each.Quote) == nil:
			return errors.New("a quote is not in the step; copy its words exactly")
		case strings.TrimSpace(each.Problem) == "" || guide.Key(each.Rewrite) == guide.Key(each.Quote):
			return errors.New("a finding must name a problem and change the words; leave it out if nothing is wrong")
		}
	}
	return nil
}

// place finds a finding's line, and offers its rewrite if that is sound.
func (r reviewer) place(step *guide.Step, f finding) lint.Finding {
	text := strings.Join(r.doc.Lines[step.Line-1:], "\n")
	at := guide.Locate(text, f.Quote)
	placed := lint.Finding{
		File: r.doc.Name, Line: step.Line + strings.Count(text[:at[0]], "\n"), Category: f.Category, Rule: lint.ModelRule,
		Message: redact.Text(strings.Join(strings.Fields(f.Problem), " ")), Fix: redact.Text(fmt.Sprintf("Reword “%s”.", f.Quote)),
	}
	rewritten := strings.Join(append(slices.Clone(r.doc.Lines[:step.Line-1]), text[:at[0]]+f.Rewrite+text[at[1]:]), "\n")
	invents := slices.ContainsFunc(regexp.MustCompile(`\d+(\.\d+)?`).FindAllString(f.Rewrite, -1), func(number string) bool {
		return !slices.ContainsFunc(r.doc.Lines, func(line string) bool { return strings.Contains(line, number) })
	})
	if f.Rewrite != "" && !invents && r.isSound(rewritten) {
		placed.Rewrite = &lint.Rewrite{Old: redact.Text(text[at[0]:at[1]]), New: redact.Text(f.Rewrite)}
		placed.Fix = fmt.Sprintf("Replace “%s” with “%s”.", placed.Rewrite.Old, placed.Rewrite.New)
	}
	return placed
}

// isSound reports whether a rewritten guide has no more defects, and no other actions that change things.
func (r reviewer) isSound(text string) bool {
	doc, err := guide.Parse(r.doc.Name, []byte(text))
	if err != nil {
		return false
	}
	after, err := r.examine(doc)
	return err == nil && after.findings <= r.defects.findings && slices.Equal(after.writes, r.defects.writes)
}

type defects struct {
	findings int
	writes   []string
}

func (r reviewer) examine(doc *guide.Document) (found defects, err error) {
	plans, err := doc.Drafts(r.heading, r.rules)
	if err != nil {
		return found, err
	}
	for _, plan := range plans {
		found.writes = append(found.writes, plan.Writes()...)
	}
	findings, err := lint.Document(doc, r.heading, r.rules)
	found.findings = len(findings)
	return found, err
}

package revise

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/lint"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/source/effect"
)

// maxLifted is how many queries one step, or parameters one query, may gain.
const maxLifted = 4

type queriesReply struct {
	Queries []struct{ Text, Language string }
}

// liftQueries gives a block to each read that a step has only in its prose.
func (r *reviser) liftQueries(ctx context.Context, i int) {
	step := r.plan.Steps[i]
	if len(step.Actions) > 0 || step.Manual { // with an action, a manual step would no longer wait for its person
		return
	}
	item := model.Object(
		model.Field{Name: "text", Schema: model.Text("copied from the step", 500)},
		model.Field{Name: "language", Schema: model.OneOf("its language", guide.SQL, guide.PromQL, guide.LogQL, guide.Kusto, guide.Shell)})
	fields := []model.Field{{Name: "queries", Schema: model.List(item, maxLifted)}}
	q := question{"queries", "step " + step.ID, []model.Section{section("The step", step.Text)}, fields}
	propose(ctx, r, q, func(reply queriesReply) (d draft, err error) {
		d = r.draft
		if step.Heading {
			slices.Reverse(reply.Queries) // each goes right below the heading
		}
		for _, query := range reply.Queries {
			if d, err = r.addQuery(d, i, query.Language, quoted(step.Text, strings.Trim(query.Text, "`. "))); err != nil {
				return d, err
			}
		}
		return d, nil
	})
}

func (r *reviser) addQuery(d draft, i int, language, text string) (draft, error) {
	step := d.plan.Steps[i]
	if text == "" {
		return d, errors.New("a query is not in the step; copy it exactly, or give none")
	} else if slices.ContainsFunc(step.Actions, func(a *guide.Action) bool { return a.Text == text }) {
		return d, nil
	}
	below := step.End
	if strings.HasPrefix(d.lines[step.Line-1], "#") {
		below = step.Line
	}
	next, err := r.edit(d, d.insert(step, below, "```"+language, text, "```"), "runs "+text)
	// Nearly any one word parses as a metric's name.
	if err == nil && (len(next.plan.Steps[i].Actions) != len(step.Actions)+1 || !strings.ContainsAny(text, " _({") || r.syntaxErrors(next) > r.syntaxErrors(d)) {
		return d, fmt.Errorf("%q is not valid %s", text, language)
	}
	return next, err
}

func (r *reviser) syntaxErrors(d draft) (count int) {
	doc, err := guide.Parse("the guide", []byte(strings.Join(d.lines, "\n")))
	if err != nil {
		return 1
	}
	findings, _ := lint.Document(doc, "", r.rules) // a draft is one runbook
	for _, finding := range findings {
		if strings.HasSuffix(finding.Rule, "-syntax") {
			count++
		}
	}
	return count
}

type parametersReply struct {
	Parameters []struct{ Value, Name string }
}

// liftParameters turns a read's incidental values into parameters. Each keeps the old value as its default.
func (r *reviser) liftParameters(ctx context.Context, i int) {
	for n := range r.plan.Steps[i].Actions {
		step := r.plan.Steps[i]
		action := step.Actions[n]
		if action.Effect != effect.Read || action.Language == guide.Starlark || action.Fence == 0 {
			continue
		}
		item := model.Object(
			model.Field{Name: "value", Schema: model.Text("copied from the query", 80)},
			model.Field{Name: "name", Schema: model.Text("what it is", 30)})
		fields := []model.Field{{Name: "parameters", Schema: model.List(item, maxLifted)}}
		q := question{"parameters", "step " + step.ID, []model.Section{section("The query", action.Text)}, fields}
		propose(ctx, r, q, func(reply parametersReply) (d draft, err error) {
			d = r.draft
			for _, p := range reply.Parameters {
				if d, err = r.addParameter(d, i, n, strings.ToLower(p.Name), strings.Trim(p.Value, `'"`)); err != nil {
					return d, err
				}
			}
			return d, nil
		})
	}
}

// valuePattern matches a value where one can be bound: a whole string in a query, or a whole argument of a command.
func valuePattern(language, value string) *regexp.Regexp {
	literal := regexp.QuoteMeta(strings.ToValidUTF8(value, ""))
	switch language {
	case guide.Shell:
		return regexp.MustCompile(`([ ='"])` + literal + `($|[\s'"])`)
	case guide.SQL:
		return regexp.MustCompile(`(')` + literal + `(')`)
	}
	return regexp.MustCompile(`(['"])` + literal + `(['"])`)
}

func (r *reviser) addParameter(d draft, i, n int, name, value string) (draft, error) {
	step := d.plan.Steps[i]
	action, known := step.Actions[n], d.plan.Parameter(name)
	pattern := valuePattern(action.Language, value)
	switch {
	case !regexp.MustCompile(`^[a-z][a-z0-9_]*$`).MatchString(name):
		return d, errors.New("a name has only letters, digits and underscores")
	case value == "" || strings.ContainsAny(value, "{}<>$`") || value[0] == '-' || !pattern.MatchString(action.Text):
		return d, fmt.Errorf("%q is not a fixed value in the query", value)
	case known != nil && known.Default != value:
		return d, fmt.Errorf("the name %s is taken", name)
	}
	lines := slices.Clone(d.lines)
	for at := action.Line - 1; at < min(len(lines), action.Line+strings.Count(action.Text, "\n")); at++ {
		lines[at] = pattern.ReplaceAllString(lines[at], "${1}{"+name+"}${2}")
	}
	if known == nil {
		lines = declare(lines, fmt.Sprintf("%s: {type: string, default: %s}", name, strconv.Quote(value)))
	}
	next, err := r.edit(d, lines, fmt.Sprintf("%s becomes the parameter %s", value, name))
	if err != nil {
		return d, err
	}
	after := next.plan.Steps[i].Actions
	if len(after) != len(step.Actions) || after[n].Unattended != action.Unattended ||
		!slices.ContainsFunc(after[n].Template, func(s guide.Segment) bool { return s.Parameter == name }) {
		return d, fmt.Errorf("%q cannot be a parameter", value)
	}
	return next, nil
}

// declare adds an entry to the front matter's parameters, making either if need be.
func declare(lines []string, entry string) []string {
	if strings.TrimSpace(lines[0]) != "---" {
		return slices.Concat([]string{"---", "parameters:", "  " + entry, "---"}, lines)
	}
	for i := 1; i < len(lines)-1 && strings.TrimSpace(lines[i]) != "---"; i++ {
		if strings.TrimSpace(lines[i]) == "parameters:" {
			margin := max(2, len(lines[i+1])-len(strings.TrimLeft(lines[i+1], " ")))
			return slices.Insert(lines, i+1, strings.Repeat(" ", margin)+entry)
		}
	}
	return slices.Insert(lines, 1, "parameters:", "  "+entry)
}

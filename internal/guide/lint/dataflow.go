package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide"
)

var (
	// alertLabels are names that a reader, or a run, can be expected to find on the alert.
	alertLabels = lazy(`^(ns|namespace|pod|node|container|instance|job|service|cluster|deployment|statefulset|daemonset|region|env|environment` +
		`|alertname|severity|host|starttime|endtime)(name)?$`)
	fromStep    = lazy(`(?i)\b(?:from|found in|identified in|obtained in|(?:output|results?) of) step (\d+)\b( of| in)?`)
	resultField = lazy(`\b(?:(step\w+)\.)?(rows|stdout|exit_code)\b(?:\[-?\d+\]\.(\w+)|, *#?\.(\w+))?`)
	selectsAll  = lazy(`(?i)(select|,|\.)\s*(distinct\s+)?\*|^\s*(show|explain|pragma|table|describe)\b`)
	fenced      = lazy("(?s)```.*?```")
)

func (l *linter) dataFlow() {
	l.parameters()
	for i, step := range l.plan.Steps {
		l.mentions(i, step)
		for _, c := range step.Conditions() {
			if c.Exact {
				l.fields(step, c)
			}
		}
	}
}

func (l *linter) parameters() {
	declares := slices.ContainsFunc(l.plan.Parameters, func(p guide.Parameter) bool { return p.Declared })
	for _, p := range l.plan.Parameters {
		use, spelled := l.firstUse(p)
		switch setter := l.setter(p.Name); {
		case p.Declared && use == nil && strings.Count(l.text, p.Name) < 2:
			l.report(p.Line, "unused-parameter", "Use it, or remove it.", "the parameter %s is declared but never used", p.Name)
		case p.Declared || use == nil:
		case setter != nil && spelled[0] == '$' && setter.Line > use.Line:
			l.report(l.lineOf(use, spelled), "wrong-source", "Set the variable before this command.",
				"%s is used here, but set only later, on line %d", spelled, setter.Line)
		case declares:
			l.undeclared(p, l.lineOf(use, spelled), spelled)
		case spelled[0] != '<' && !strings.HasPrefix(spelled, "{{") && !alertLabels().MatchString(guide.Key(p.Name)):
			if !strings.Contains(l.prose(), strings.TrimSuffix(guide.Key(p.Name), "name")) && !strings.Contains(l.text, p.Name+"=") {
				l.report(l.lineOf(use, spelled), "missing-parameter", "Set it in an earlier step, or declare it under `parameters:` in the front matter.",
					"nothing sets %s or says where its value comes from", spelled)
			}
		}
	}
}

func (l *linter) undeclared(p guide.Parameter, line int, spelled string) {
	finding := l.report(line, "missing-parameter", "Add `"+p.Name+": "+p.Type+"` under `parameters:`.",
		"%s is not among the declared parameters", spelled)
	for _, other := range l.plan.Parameters {
		if other.Declared && resembles(guide.Key(p.Name), guide.Key(other.Name)) {
			finding.Fix = "If you meant " + other.Name + ", correct the name; otherwise declare it."
			return
		}
	}
	// Add it above the first parameter, if those are written one to a line as "name: type".
	first := l.doc.Lines[l.plan.Parameters[0].Line-1]
	if rest := strings.TrimLeft(first, " "); rest != first && strings.HasPrefix(rest, l.plan.Parameters[0].Name+":") {
		finding.Edit = &Edit{Line: l.plan.Parameters[0].Line, Before: first[:len(first)-len(rest)] + p.Name + ": " + p.Type}
	}
}

// resembles reports whether one name could be a slip for the other: they differ by two letters at most, or one holds the other.
func resembles(a, b string) bool {
	const slip = 2
	rest := b
	extra := 0
	for _, letter := range a {
		if strings.ContainsRune(rest, letter) {
			rest = strings.Replace(rest, string(letter), "", 1)
		} else {
			extra++
		}
	}
	return extra+len(rest) <= slip || strings.Contains(a, b) || strings.Contains(b, a)
}

func (l *linter) firstUse(p guide.Parameter) (action *guide.Action, spelled string) {
	for _, step := range l.plan.Steps {
		for _, action := range step.Actions {
			for _, segment := range action.Template {
				if segment.Parameter != "" && guide.Key(segment.Parameter) == guide.Key(p.Name) {
					return action, segment.Text
				}
			}
		}
	}
	return nil, ""
}

func (l *linter) setter(name string) *guide.Action {
	for _, step := range l.plan.Steps {
		for _, action := range step.Actions {
			if slices.Contains(action.Sets, name) {
				return action
			}
		}
	}
	return nil
}

// mentions checks prose such as "the pod from step 2", where steps are known by their own numbers.
func (l *linter) mentions(position int, step *guide.Step) {
	if step.Number != step.ID {
		return
	}
	for n, line := range strings.Split(step.Text, "\n") {
		if !strings.Contains(line, "tep ") {
			continue
		}
		for _, found := range fromStep().FindAllStringSubmatch(line, -1) {
			from, exists := l.graph.Index[found[1]]
			if !exists {
				from, exists = l.graph.Index[found[1]+".1"]
			}
			switch {
			case found[2] != "":
			case !exists:
				l.report(step.Line+n, "unknown-source", "Name the step that gives it.", "%q names a step that does not exist", found[0])
			case from > position && l.graph.Ancestors[position].Bit(from) == 0:
				l.report(step.Line+n, "wrong-source", "Name an earlier step, or reorder the steps.", "%q names a step that has not run yet", found[0])
			}
		}
	}
}

// fields checks that an expression reads what its source gives: rows from a query, a column that it selects.
func (l *linter) fields(step *guide.Step, c *guide.Condition) {
	for _, found := range resultField().FindAllStringSubmatch(c.Text, -1) {
		from := step
		if found[1] != "" {
			from = l.plan.Step(strings.ReplaceAll(strings.TrimPrefix(found[1], "step"), "_", "."))
		}
		if from == nil || len(from.Actions) != 1 {
			continue
		}
		action, field, column := from.Actions[0], found[2], found[3]+found[4]
		switch {
		case action.Language == guide.Shell && field == "rows" && len(action.Sets) == 0:
			l.report(c.Line, "wrong-source", "Read `stdout` or `exit_code`.", "step %s runs a command, which gives no rows", from.ID)
		case (action.Language == guide.SQL || action.Language == guide.PromQL) && field != "rows":
			l.report(c.Line, "wrong-source", "Read `rows`.", "step %s runs a query, which gives no %s", from.ID, field)
		case action.Language == guide.SQL && column != "" && !selectsAll().MatchString(action.Text) && !hasWord(action.Text, column):
			l.report(c.Line, "unknown-source", "Select it with `AS "+column+"`, or correct the name.",
				"the query of step %s has no column %s", from.ID, strconv.Quote(column))
		}
	}
}

var word = lazy(`\w+`)

func hasWord(text, wanted string) bool {
	return slices.ContainsFunc(word().FindAllString(text, -1), func(w string) bool { return strings.EqualFold(w, wanted) })
}

package lint

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide"
)

// controlFlow finds cases for which the guide gives no direction. The compiler finds jumps that go wrong.
func (l *linter) controlFlow() {
	decides := func(b guide.Branch) bool { return b.When != nil && b.When.Exact }
	exact := slices.ContainsFunc(l.plan.Steps, func(s *guide.Step) bool { return slices.ContainsFunc(s.Branches, decides) })
	const fix = `Add "Otherwise, go to Step N" or "Otherwise, conclude: …".`
	for _, step := range l.plan.Steps {
		last, first := step.Branches[len(step.Branches)-1], step.Branches[0]
		ends := slices.Contains(last.Targets, guide.End)
		switch {
		case !last.Implicit || len(last.Targets) == 0:
		case first.When != nil && ends && (exact || step.Number != "" && step.Heading && !strings.Contains(step.Text, "\n#")):
			l.report(first.Line, "no-next-step", fix, "step %s does not say what to do if its condition does not hold", step.ID)
		case len(step.Branches) == 2 && slices.Equal(first.Targets, last.Targets) && first.Loop == "" && first.Conclusion == "" &&
			step.Heading && first.After == len(step.Actions) && len(step.Prose) < 2:
			l.report(first.Line, "no-next-step", fix, "step %s leads to step %s whether or not its condition holds", step.ID, last.Targets[0])
		case ends && exact:
			l.report(step.Line, "no-next-step", `End it with "Conclude: …".`, "the guide ends at step %s with no conclusion", step.ID)
		}
	}
}

func (l *linter) numbering() {
	var previous *guide.Step
	for _, step := range l.plan.Steps {
		number, err := strconv.Atoi(step.Number)
		if step.Number == "" {
			continue
		}
		if previous != nil && err == nil && step.Heading && previous.Heading {
			// Numbering may start again, and a numbered heading in between may be no step.
			before, err := strconv.Atoi(previous.Number)
			between := strings.Join(l.doc.Lines[previous.Line:step.Line-1], "\n")
			if err == nil && number > 1 && number != before && number != before+1 && !strings.Contains(between, "# "+strconv.Itoa(number-1)) {
				l.report(step.Line, "step-numbering", "Number the steps in order, and correct the jumps to them.", "step %d follows step %d", number, before)
			}
		}
		previous = step
	}
}

func (l *linter) fences() {
	for _, step := range l.plan.Steps {
		for _, action := range step.Actions {
			l.fence(action)
		}
	}
}

// fence reports a query whose tag hides its language from readers and highlighters.
func (l *linter) fence(action *guide.Action) {
	if action.Fence == 0 || !slices.Contains([]string{guide.SQL, guide.PromQL, guide.LogQL, guide.Kusto}, action.Language) ||
		!slices.Contains([]string{"", "sh", "bash", "shell"}, action.Tag) {
		return
	}
	if !strings.HasPrefix(strings.TrimSpace(l.doc.Lines[action.Line-1]), firstLine(action.Text)) {
		return // a transcript with prompts is rightly tagged as a session
	}
	finding := l.report(action.Fence, "fence-language", "Tag the block `"+action.Language+"`.",
		"this block holds %s, but its tag does not say so", action.Language)
	opening := strings.TrimSpace(l.doc.Lines[action.Fence-1])
	if old := "```" + action.Tag; strings.HasSuffix(opening, old) && !strings.Contains(opening, "````") {
		finding.Edit = &Edit{Line: action.Fence, Old: old, New: "```" + action.Language}
	}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}

var (
	unfinished = lazy(`(?i)^\W*(todo|tbd|fixme|wip|to be (done|written))\b[^\n]*$`)
	pageLink   = lazy(`\]\(#([^)\s]+)\)`)
	repeated   = lazy(`-\d+$`)
)

func (l *linter) structure() {
	headings := l.doc.Headings()
	if len(l.plan.Steps) > 0 && !l.doc.HasTitle() {
		l.report(1, "no-title", "Start with `# ` and the name of the alert or problem.", "the guide has no title")
	}
	for _, heading := range headings {
		if heading.Procedure && heading.Text == "" && !heading.Parent {
			l.report(heading.Line, "empty-section", "Write it, or remove the heading.", "the section %q is empty", heading.Title)
		} else if unfinished().MatchString(heading.Text) {
			l.report(heading.Line, "empty-section", "Write it, or remove the heading.", "the section %q is unfinished", heading.Title)
		}
	}
	for i, line := range l.doc.Lines {
		if !strings.Contains(line, "](#") {
			continue
		}
		for _, found := range pageLink().FindAllStringSubmatch(line, -1) {
			l.link(i+1, found[1], headings)
		}
	}
}

func (l *linter) link(line int, written string, headings []guide.Heading) {
	anchor, err := url.PathUnescape(strings.ToLower(written))
	if err != nil {
		anchor = written
	}
	var near []string
	for _, heading := range headings {
		// A repeated heading gets a number. Sites differ on runs of hyphens.
		if heading.Anchor == anchor || heading.Anchor == repeated().ReplaceAllString(anchor, "") ||
			strings.ReplaceAll(heading.Anchor, "--", "-") == anchor {
			return
		}
		if guide.Key(heading.Anchor) == guide.Key(anchor) {
			near = append(near, heading.Anchor)
		}
	}
	named := func(text string) bool {
		return strings.Contains(text, `="`+written+`"`) || strings.Contains(text, "{#"+written+"}")
	}
	if slices.ContainsFunc(l.doc.Lines, named) {
		return
	}
	finding := l.report(line, "broken-link", "Link to one of the guide's headings.", "no heading has the anchor #%s", written)
	if len(near) == 1 {
		finding.Fix, finding.Edit = "Link to #"+near[0]+".", &Edit{Line: line, Old: "(#" + written + ")", New: "(#" + near[0] + ")"}
	}
}

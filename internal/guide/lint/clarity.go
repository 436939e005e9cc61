package lint

import (
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide"
)

var (
	vagueWord = lazy(`(?i)\b((is|are|was|were|looks?|seems?|appears?|stays?|remains?|gets?|becomes?)( to be)?( not| still| very| too| \w+ly)* ` +
		`(high|low|slow|large|big|small|long|bad|odd|off|weird|strange|fine|ok|okay|good|elevated|significant|excessive|reasonable` +
		`|acceptable|abnormal|unusual|suspicious)\b($|[^-])|too (many|much|few|high|low|long|slow|often)|a lot|lots of|for a while` +
		`|\b(high|large|significant|excessive|unusual|abnormal) (number|amount|rate|latency|load|increase|spike))`)
	measured   = lazy("[0-9`]|(?i)threshold|limit|than|SL[AO]")
	emptyOrder = lazy(`(?i)^((try to|please) )?(investigate|look (into|around|at)|debug|fix|handle|resolve|troubleshoot|check` +
		`|figure out|deal with|identify)` +
		`( (the|this|that|it|things?|everything|stuff|further|issues?|problems?|root|cause|and|resolve|fix|what|is|going|on|wrong|as` +
		`|needed|appropriate|if))*\.?$`)
	concrete    = lazy("`|\\]\\(|\\]\\[|https?:|~~~|<PLUGIN|\n {4}|\n\\s*([-*+]|\\d+\\.) |\\|")
	asksToCheck = lazy(`(?i)^(check|verify|query|measure|look at|inspect|examine|get|find)\b`)
	itemMarker  = lazy(`^\s*\d+[.)]\s*`)
)

func (l *linter) clarity() {
	mostlyRuns := l.mostlyRuns()
	for _, step := range l.plan.Steps {
		l.action(step, mostlyRuns)
		for _, c := range step.Prose {
			if word := vagueWord().FindString(c.Text); word != "" && !measured().MatchString(c.Text) {
				l.report(c.Line, "vague-condition", "Give the number that decides it, best as an expression such as `rows[0].value > 0.9`.",
					"nobody can measure %q in the condition %q", strings.TrimSpace(word), c.Text)
			}
		}
	}
}

// body is the step's text without its heading or number.
func body(step *guide.Step) string {
	if step.Number != "" && !step.Heading {
		return itemMarker().ReplaceAllString(step.Text, "")
	}
	_, rest, _ := strings.Cut(step.Text, "\n")
	return strings.TrimSpace(rest)
}

func (l *linter) action(step *guide.Step, mostlyRuns bool) {
	text := body(step)
	steers := slices.ContainsFunc(step.Branches, func(b guide.Branch) bool { return b.When != nil || b.Conclusion != "" || len(b.Targets) > 1 })
	if len(step.Actions) > 0 || steers || unfinished().MatchString(text) {
		return
	}
	const fix = "Give the query or command to run, and say what to look for."
	opening, _, _ := strings.Cut(text, "\n\n")
	opening, _, _ = strings.Cut(opening, ". ")
	switch {
	case emptyOrder().MatchString(strings.Join(strings.Fields(opening), " ")) && (step.Number != "" || text == opening) && !concrete().MatchString(text):
		l.report(step.Line, "no-action", fix, "step %s says only %q", step.ID, strings.Join(strings.Fields(opening), " "))
	case !step.Heading || step.Number == "" || !strings.Contains(strings.ToLower(firstLine(step.Text)), "step") || concrete().MatchString(text):
	case text == "" || !guide.Instructs(strings.ReplaceAll(text, "Go to", "")) && !guide.Instructs(step.Title):
		l.report(step.Line, "no-action", fix, "step %s does not ask for anything", step.ID)
	case mostlyRuns && asksToCheck().MatchString(text):
		l.report(step.Line, "no-action", fix, "step %s asks for a check but, unlike the others, gives no way to make it", step.ID)
	}
}

func (l *linter) mostlyRuns() bool {
	runs := 0
	for _, step := range l.plan.Steps {
		runs += min(len(step.Actions), 1)
	}
	return 2*runs >= len(l.plan.Steps)
}

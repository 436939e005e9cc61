package lint

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/prometheus/prometheus/promql/parser"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/source/effect"
)

var (
	fixedTime = lazy(`(['"(=\s])(20\d\d-[01]\d-[0-3]\d(?:[T ][0-2]\d:[0-5]\d[\d:.]*Z?)?)(?:['")\s&]|$)|(@ ?)(1\d{9})\b`)
	fixedID   = lazy(`(?i)\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b(i|vol|sg|subnet|vpc)-[0-9a-f]{17}\b` +
		`|\b[a-z][a-z0-9-]*-[b-df4-9]{8,10}-[b-df-hj-np-tv-z24-9]{5}\b|\b\w*(_id|[a-z]Id|\bid)\s*==?\s*['"]?[a-z-]*\d{4,}\b`)
	comment    = lazy(`(^|\s)(#|--\s|//\s).*`)
	curly      = lazy(`[“”‘’]|\s[–—]{1,2}[a-z]`)
	quotedText = lazy("\"(\\\\.|[^\"\\\\])*\"|'[^'\n]*'|`[^`]*`")
)

func (l *linter) queries() {
	for _, step := range l.plan.Steps {
		for _, action := range step.Actions {
			if guide.Runnable(action.Language) && action.Language != guide.Starlark {
				l.literals(action)
			}
			switch action.Language {
			case guide.PromQL:
				l.promQL(action)
			case guide.SQL:
				l.sql(action)
			case guide.LogQL, guide.Kusto:
				l.brackets(action, "query-syntax", quotedText().ReplaceAllString(action.Text, ""))
			case guide.Elasticsearch:
				l.searchBody(action)
			}
		}
	}
}

// lineOf finds the line of the file on which a piece of an action stands.
func (l *linter) lineOf(action *guide.Action, piece string) int {
	if i := slices.IndexFunc(l.doc.Lines[action.Line-1:], func(line string) bool { return strings.Contains(line, piece) }); i >= 0 {
		return action.Line + i
	}
	return action.Line
}

func (l *linter) literals(action *guide.Action) {
	code := comment().ReplaceAllString(action.Text, "")
	if found := fixedTime().FindStringSubmatch(code); found != nil {
		when := found[2] + found[4]
		l.report(l.lineOf(action, when), "hard-coded-time", "Use {start_time} or {end_time}, which come from the incident.",
			"the time %s is fixed, so the query will miss the next incident", when)
	}
	if id := fixedID().FindString(code); id != "" {
		l.report(l.lineOf(action, id), "hard-coded-id", "Use a placeholder such as {pod}, or look it up in an earlier step.",
			"%s names one particular thing, which the next incident will not involve", id)
	}
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		if curly().MatchString(quotedText().ReplaceAllString(line, "")) {
			finding := l.report(l.lineOf(action, line), "typography", "Use straight quotes and hyphens.",
				"a curly quote or long dash will not be read as a quote or option")
			// A long dash may have been one hyphen or two, a lone ’ may be an apostrophe, and an edit is shown unmasked.
			straight := strings.NewReplacer("“", `"`, "”", `"`).Replace(line)
			if !curly().MatchString(straight) && !strings.ContainsAny(line, `"'`) && redact.Text(straight) == straight {
				finding.Edit = &Edit{Line: finding.Line, Old: line, New: straight}
			}
		}
	}
}

// promQL asks Prometheus's own parser. A placeholder may be a name, a number or a duration, so each is tried.
func (l *linter) promQL(action *guide.Action) {
	var first error
	for _, standIn := range []string{"x", "5m", "1", `x="y"`} {
		text, offset := "", ""
		for _, segment := range action.Template {
			piece := segment.Text
			switch offset = strings.TrimSpace(text); {
			case !segment.IsPlaceholder():
			case strings.HasSuffix(offset, "[") || strings.HasSuffix(offset, "offset"):
				piece = "5m"
			default:
				piece = standIn
			}
			text += piece
		}
		text = grafanaInterval().ReplaceAllString(text, "5m")
		_, err := parser.ParseExpr(text)
		if err == nil {
			return
		} else if first == nil {
			first = err
		}
	}
	if all, ok := errors.AsType[parser.ParseErrors](first); ok && len(all) > 0 {
		first = all[0].Err
	}
	l.report(action.Line, "promql-syntax", "Correct the query; put each query in a block of its own.", "the PromQL does not parse: %v", first)
}

var grafanaInterval = lazy(`\$\{?__\w+\}?`)

// brackets reports the first bracket or quote without its partner, in text whose strings are removed.
func (l *linter) brackets(action *guide.Action, rule, bare string) (balanced bool) {
	for _, pair := range []string{"()", "[]", "{}"} {
		if strings.Count(bare, pair[:1]) != strings.Count(bare, pair[1:]) {
			l.report(action.Line, rule, "Add or remove the bracket.", "the query's %s and %s do not pair up", pair[:1], pair[1:])
			return false
		}
	}
	if strings.ContainsAny(comment().ReplaceAllString(bare, ""), `"'`) {
		l.report(action.Line, rule, "Close the string.", "the query has a quote that is never closed")
		return false
	}
	return true
}

func (l *linter) searchBody(action *guide.Action) {
	text := guide.Fill(action.Template, func(guide.Segment) string { return "1" })
	if i := strings.Index("\n"+text, "\n{"); i >= 0 && !strings.Contains(text, "_msearch") {
		var body any
		if err := json.Unmarshal([]byte(text[i:]), &body); err != nil {
			l.report(action.Line, "query-syntax", "Correct the JSON.", "the request's body is not JSON: %v", err)
		}
	}
}

func (l *linter) sql(action *guide.Action) {
	text := guide.Fill(action.Template, func(guide.Segment) string { return "x" })
	statements := effect.BareSQL(text)
	if leavesTransactionOpen(statements) {
		l.report(action.Line, "sql-syntax", "Put BEGIN and its COMMIT or ROLLBACK in one block.", "the transaction does not end in its block, so it will be refused")
		return
	}
	bare := strings.Join(statements, "; ")
	if strings.Contains(text, `\`) || strings.Contains(text, "$$") || !l.brackets(action, "sql-syntax", bare) {
		return
	}
	if err := checkSQL(text, bare); err != nil {
		l.report(action.Line, "sql-syntax", "Correct the query.", "the SQL does not parse: %v", err)
	}
}

// leavesTransactionOpen takes one action's statements, of which only the first and the last can bound a transaction.
func leavesTransactionOpen(statements []string) bool {
	if len(statements) == 0 {
		return false
	}
	opens, _ := effect.BoundsTransaction(statements[0])
	_, ends := effect.BoundsTransaction(statements[len(statements)-1])
	return opens && !ends
}

// Package lint finds the defects that make a guide hard to follow or to run.
package lint

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// The five kinds of defect.
const (
	Clarity     = "clarity"
	Query       = "query"
	DataFlow    = "data-flow"
	ControlFlow = "control-flow"
	Structure   = "structure"
)

// Rule is one defect that the linter looks for.
type Rule struct{ Name, Category, Summary string }

// Rules lists every rule.
var Rules = []Rule{
	{"no-action", Clarity, "A step or guide does not say what to do"},
	{"vague-condition", Clarity, "A condition cannot be measured"},
	{"bad-expression", Query, "An expression does not parse"},
	{"hard-coded-time", Query, "A query names a fixed time"},
	{"hard-coded-id", Query, "A query names one pod, instance or record"},
	{"promql-syntax", Query, "Prometheus's parser rejects a query"},
	{"sql-syntax", Query, "SQL does not parse"},
	{"shell-syntax", Query, "A command does not parse"},
	{"starlark-syntax", Query, "An analysis does not parse"},
	{"query-syntax", Query, "A query has unbalanced brackets or invalid JSON"},
	{"typography", Query, "A command has curly quotes or long dashes"},
	{"bad-option", Query, "A fence has a setting that cannot be read"},
	{"unknown-source", DataFlow, "A step reads something that does not exist"},
	{"wrong-source", DataFlow, "A step reads from a step that cannot give it"},
	{"no-result", DataFlow, "A step reads the result of a step that runs nothing"},
	{"missing-parameter", DataFlow, "Nothing says where a value comes from"},
	{"unused-parameter", DataFlow, "A declared parameter is never used"},
	{"no-next-step", ControlFlow, "The guide does not say what happens in some case"},
	{"jump-to-nowhere", ControlFlow, "A jump names a step that does not exist"},
	{"unreachable", ControlFlow, "No path leads to a step"},
	{"cycle", ControlFlow, "A jump goes back to a step that leads here again"},
	{"no-steps", Structure, "The guide is empty"},
	{"too-large", Structure, "The guide is over one of the compiler's limits"},
	{"no-title", Structure, "The guide has no title"},
	{"empty-section", Structure, "A section of the procedure is empty or unfinished"},
	{"duplicate-step", Structure, "Two steps share a number"},
	{"step-numbering", Structure, "Step numbers skip or go backwards"},
	{"unclosed-fence", Structure, "A block of code is never closed"},
	{"fence-language", Structure, "A fence's tag is missing or wrong"},
	{"broken-link", Structure, "A link within the guide leads to no heading"},
	{"front-matter", Structure, "The front matter cannot be read"},
	{ModelRule, Clarity, "A model found a defect, which may be of any category"},
}

// ModelRule is the rule of every finding that a model makes.
const ModelRule = "model"

// Rewrite is a model's better wording. It may change what the guide means, so only a person applies it.
type Rewrite struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// Finding is one defect in one place.
type Finding struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Category string `json:"category"`
	Rule     string `json:"rule"`
	Message  string `json:"message"`
	// Fix says what to do; Edit does it, where that is safe.
	Fix     string   `json:"fix"`
	Edit    *Edit    `json:"edit,omitempty"`
	Rewrite *Rewrite `json:"rewrite,omitempty"`
	// Fatal says that the guide does not compile.
	Fatal bool `json:"fatal"`
}

// Files lints guides side by side. A file that cannot be read does not stop the others.
func Files(names []string, rules *shell.Rules) ([]Finding, error) {
	findings, errs := make([][]Finding, len(names)), make([]error, len(names))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		group.Go(func() error {
			findings[i], errs[i] = File(name, rules)
			return nil
		})
	}
	err := group.Wait()
	return append([]Finding{}, slices.Concat(findings...)...), errors.Join(err, errors.Join(errs...))
}

// File lints "FILE#heading", or every runbook in "FILE".
func File(name string, rules *shell.Rules) ([]Finding, error) {
	path, heading := guide.SplitName(name)
	doc, err := guide.Read(path)
	if err != nil {
		return nil, err
	}
	return Document(doc, heading, rules)
}

// Document lints the runbook under the heading, or all of them if it is empty.
func Document(doc *guide.Document, heading string, rules *shell.Rules) ([]Finding, error) {
	plans, err := doc.Drafts(heading, rules)
	if err != nil {
		return nil, err
	}
	l := &linter{doc: doc, text: strings.Join(doc.Lines, "\n")}
	l.prose = sync.OnceValue(func() string { return guide.Key(fenced().ReplaceAllString(l.text, "")) })
	for _, l.plan = range plans {
		for _, problem := range l.plan.Problems {
			l.report(problem.Line, problem.Rule, problem.Fix, "%s", problem.Message).Fatal = problem.Fatal
		}
		l.graph = l.plan.Graph()
		l.clarity()
		l.queries()
		l.dataFlow()
		l.controlFlow()
		l.numbering()
		l.fences()
	}
	if heading == "" {
		l.structure()
	}
	slices.SortStableFunc(l.findings, func(a, b Finding) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.Rule, b.Rule)) })
	return slices.CompactFunc(l.findings, func(a, b Finding) bool { return a.Line == b.Line && a.Message == b.Message }), nil
}

type linter struct {
	doc *guide.Document
	// text is the whole file, and prose the key of what is outside its blocks.
	text  string
	prose func() string

	plan     *guide.Plan
	graph    *guide.Graph
	findings []Finding
}

// report adds a finding. The pointer is good until the next one.
func (l *linter) report(line int, rule, fix, format string, args ...any) *Finding {
	category := Rules[slices.IndexFunc(Rules, func(r Rule) bool { return r.Name == rule })].Category
	l.findings = append(l.findings, Finding{
		File: l.doc.Name, Line: max(line, 1), Category: category, Rule: rule, Fix: fix,
		Message: redact.Text(fmt.Sprintf(format, args...)),
	})
	return &l.findings[len(l.findings)-1]
}

// lazy compiles a regular expression on first use, to keep start-up fast.
func lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Package guide compiles a Markdown troubleshooting guide into a plan: a DAG
// of steps whose queries are typed templates.
package guide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/source/effect"
)

// The ends of every plan. They appear only in edges.
const (
	Start = "start"
	End   = "end"
)

// Plan is a compiled guide. Nothing changes it once compiled.
type Plan struct {
	Title string `json:"title"`
	// Alert is the name of the alert that the guide is for, if it says.
	Alert string `json:"alert,omitempty"`
	// Hash identifies the text that was compiled.
	Hash       string      `json:"hash"`
	Steps      []*Step     `json:"steps"`
	Edges      []Edge      `json:"edges"`
	Parameters []Parameter `json:"parameters"`
	Problems   []Problem   `json:"warnings,omitempty"`
	// Revision is the file that was compiled in the guide's place, if any. Lines are then that file's.
	Revision string `json:"revision,omitempty"`
	// Entry holds the steps that the run starts with.
	Entry []string `json:"-"`
}

// Step is one node of the plan.
type Step struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Line  int    `json:"line"`
	// Text is the step as its author wrote it.
	Text    string    `json:"text"`
	Actions []*Action `json:"actions"`
	// Branches are tried in order and the first that holds is taken. The last has no condition.
	Branches []Branch `json:"branches"`
	// Manual says that the step has no actions and tells a person to change something or to wait.
	Manual bool `json:"manual,omitempty"`
	// Needs are the steps whose results it reads.
	Needs []string `json:"needs,omitempty"`

	// Number is the author's, if any. Heading is true for a whole section, false for a list's item.
	Number  string `json:"-"`
	Heading bool   `json:"-"`
	// End is its last line.
	End int `json:"-"`
	// Prose holds every condition that is not an expression, whether or not it steers the run.
	Prose []*Condition `json:"-"`
}

// Action is a query, command or analysis.
type Action struct {
	Language string        `json:"language"`
	Text     string        `json:"text"`
	Effect   effect.Effect `json:"effect"`
	// Unattended is true for a read that may run with nobody watching; Holds say why not.
	Unattended bool     `json:"unattended"`
	Holds      []string `json:"holds,omitempty"`
	Line       int      `json:"line"`
	// Source is the name given on the fence, if any.
	Source   string    `json:"source,omitempty"`
	Template []Segment `json:"template"`
	// When guards the action alone: "If the pod is Pending, run:".
	When *Condition `json:"when,omitempty"`
	// Sets are the shell variables it leaves for later actions; Inherits are those it takes from earlier ones.
	Sets     []string `json:"sets,omitempty"`
	Inherits []string `json:"inherits,omitempty"`
	// Options are the fence's other settings: timeout, range and step.
	Options map[string]string `json:"options,omitempty"`
	// Tag is the fence's own word for the language, which may be wrong or missing.
	Tag string `json:"-"`
	// Fence is the line on which its block opens, or 0 for a code span.
	Fence int `json:"-"`
}

// Segment is a piece of a template: the author's text, or a placeholder as it was spelled.
type Segment struct {
	Text string `json:"text"`
	// Parameter or Expression is set for a placeholder.
	Parameter  string `json:"parameter,omitempty"`
	Expression string `json:"expression,omitempty"`
}

// IsPlaceholder reports whether a value goes here.
func (s Segment) IsPlaceholder() bool { return s.Parameter != "" || s.Expression != "" }

// Condition is an expression if Exact, and otherwise prose that someone must judge.
type Condition struct {
	Text    string `json:"text"`
	Exact   bool   `json:"exact,omitempty"`
	Negated bool   `json:"negated,omitempty"`
	Line    int    `json:"line"`
}

func (c *Condition) String() string {
	if c.Negated {
		return "not (" + c.Text + ")"
	}
	return c.Text
}

// Branch is one way out of a step.
type Branch struct {
	When *Condition `json:"when,omitempty"`
	// Targets start together. A conclusion's only target is End.
	Targets    []string `json:"targets"`
	Conclusion string   `json:"conclusion,omitempty"`
	// Loop is the earlier step that the author goes back to. A run stops there instead.
	Loop string `json:"loop,omitempty"`
	// After is how many of the step's actions come before the branch.
	After int `json:"after"`
	Line  int `json:"line"`
	// Implicit says that the author gave no direction, so the next step follows.
	Implicit bool `json:"implicit,omitempty"`
}

// Edge joins two steps. Its condition is empty if it is always taken.
type Edge struct {
	From      string `json:"from"`
	To        string `json:"to"`
	Condition string `json:"condition"`
}

// Problem is a defect met while compiling.
type Problem struct {
	Line    int    `json:"line"`
	Rule    string `json:"rule"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Fatal says that the plan cannot be run.
	Fatal bool `json:"-"`
}

// Step returns the step with the ID, or nil.
func (p *Plan) Step(id string) *Step {
	if i := slices.IndexFunc(p.Steps, func(s *Step) bool { return s.ID == id }); i >= 0 {
		return p.Steps[i]
	}
	return nil
}

// Variable is the name by which expressions know a step: step2, step3_1.
func Variable(id string) string { return "step" + strings.NewReplacer(".", "_", "-", "_").Replace(id) }

// Conditions returns the step's guards and the conditions of its branches.
func (s *Step) Conditions() (conditions []*Condition) {
	for _, action := range s.Actions {
		conditions = append(conditions, action.When)
	}
	for _, branch := range s.Branches {
		conditions = append(conditions, branch.When)
	}
	return slices.DeleteFunc(conditions, func(c *Condition) bool { return c == nil })
}

// Label describes when the step's i-th branch is taken.
func (s *Step) Label(i int) string {
	switch {
	case s.Branches[i].When != nil:
		return s.Branches[i].When.String()
	case i > 0:
		return "otherwise"
	}
	return ""
}

func (p *Plan) warn(line int, rule, fix, format string, args ...any) {
	problem := Problem{Line: line, Rule: rule, Fix: fix, Message: fmt.Sprintf(format, args...)}
	p.Problems = append(p.Problems, problem)
}

func (p *Plan) fail(line int, rule, fix, format string, args ...any) {
	p.warn(line, rule, fix, format, args...)
	p.Problems[len(p.Problems)-1].Fatal = true
}

package revise

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/memory"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/source"
)

// makeExact turns the step's prose conditions into expressions, where they can be measured.
func (r *reviser) makeExact(ctx context.Context, i int) {
	for n := 0; n < len(r.plan.Steps[i].Conditions()); n++ {
		step := r.plan.Steps[i]
		condition := step.Conditions()[n]
		action, name := r.subject(i, condition)
		if condition.Exact || action == nil || condition.Line < step.Line || condition.Line > step.End {
			continue
		}
		sections := []model.Section{section("The "+action.Language+" that was run", action.Text), section("The condition", condition.Text)}
		fields := []model.Field{{Name: "expression", Schema: model.Text("true when the condition holds, or empty", 200)}}
		propose(ctx, r, question{"condition", "step " + step.ID, sections, fields}, func(reply struct{ Expression string }) (draft, error) {
			expression := strings.Trim(reply.Expression, " `")
			if expression == "" {
				return r.draft, nil
			} else if err := checkExpression(expression, condition.Text, action); err != nil {
				return r.draft, err
			}
			expression = regexp.MustCompile(`"[^"]*"|'[^']*'|\.?\w+`).ReplaceAllStringFunc(expression, func(word string) string {
				if slices.Contains(memory.Fields, word) {
					return name + word
				}
				return word
			})
			return r.replaceCondition(i, n, expression)
		})
	}
}

// subject finds the action that a condition is about, and the prefix by which an expression reads it.
// It is nil unless there is just one: an expression sees only a step's last result.
func (r *reviser) subject(i int, c *guide.Condition) (action *guide.Action, prefix string) {
	step := r.plan.Steps[i]
	actions := slices.DeleteFunc(slices.Clone(step.Actions), func(a *guide.Action) bool { return a.When != nil && a.Line >= c.Line })
	if previous := r.plan.Graph().Previous[i]; len(actions) == 0 && len(previous) == 1 {
		step = r.plan.Steps[previous[0]]
		actions, prefix = step.Actions, guide.Variable(step.ID)+"."
	}
	if len(actions) != 1 || actions[0].ByHand() {
		return nil, ""
	}
	return actions[0], prefix
}

func (r *reviser) replaceCondition(i, n int, expression string) (draft, error) {
	step := r.plan.Steps[i]
	condition := step.Conditions()[n]
	lines := r.replace(step, condition.Line, func(text string) string {
		if at := guide.Locate(text, condition.Text); at != nil {
			return text[:at[0]] + "`" + expression + "`" + text[at[1]:]
		}
		return text
	})
	next, err := r.edit(r.draft, lines, fmt.Sprintf("“%s” becomes `%s`", condition.Text, expression))
	if err != nil {
		return r.draft, err
	}
	after := next.plan.Steps[i].Conditions()
	sameEnds := func(a, b guide.Edge) bool { return a.From == b.From && a.To == b.To }
	if len(after) != len(step.Conditions()) || !after[n].Exact || !slices.EqualFunc(next.plan.Edges, r.plan.Edges, sameEnds) {
		return r.draft, errors.New("an expression cannot stand in that sentence; leave it empty")
	}
	return next, nil
}

// terms are the constants, members and comparisons of an expression.
type terms struct {
	numbers                    []float64
	words, members, comparison []string
	// skip holds the nodes that are a member's name or index.
	skip map[ast.Node]bool
	all  []ast.Node
}

func (t *terms) Visit(node *ast.Node) {
	t.all = append(t.all, *node)
	if member, ok := (*node).(*ast.MemberNode); ok {
		t.skip[member.Property] = true
	}
}

func termsOf(expression string) (*terms, error) {
	tree, err := parser.Parse(expression)
	if err != nil {
		return nil, errors.New("the expression does not parse")
	}
	t := &terms{skip: map[ast.Node]bool{}}
	ast.Walk(&tree.Node, t)
	for _, node := range t.all {
		switch n := node.(type) {
		case *ast.StringNode:
			if t.skip[node] {
				t.members = append(t.members, n.Value)
			} else {
				t.words = append(t.words, n.Value)
			}
		case *ast.IntegerNode:
			if !t.skip[node] {
				t.numbers = append(t.numbers, float64(n.Value))
			}
		case *ast.FloatNode:
			t.numbers = append(t.numbers, n.Value)
		case *ast.BinaryNode:
			t.comparison = append(t.comparison, n.Operator)
		}
	}
	return t, nil
}

// checkExpression refuses one that brings a threshold, word or column of its own, or that cannot be evaluated.
func checkExpression(expression, condition string, action *guide.Action) error {
	t, err := termsOf(expression)
	if err != nil {
		return err
	} else if strings.ContainsAny(expression, "`\n") {
		return errors.New("write the expression on one line")
	}
	if err := checkNumbers(t.numbers, condition); err != nil {
		return err
	}
	for _, word := range t.words {
		if !strings.Contains(condition, word) {
			return fmt.Errorf("%q is not in the condition", word)
		}
	}
	for _, column := range t.members {
		named := regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(column) + `\b`).MatchString(action.Text)
		if !named && (column != "value" || action.Language == guide.SQL) {
			return fmt.Errorf("the query has no column %s", column)
		}
	}
	if err := checkDirection(t.comparison, condition); err != nil {
		return err
	}
	return try(expression, slices.Compact(slices.Sorted(slices.Values(t.members))), action.Language)
}

// checkNumbers wants each number to be the condition's, as written or as the share that a percentage is, and none left out.
func checkNumbers(used []float64, condition string) error {
	const tolerance = 1e-9 // of dividing by 100
	stated := []float64{0} // "none" and "any" compare with it
	for _, m := range regexp.MustCompile(`\b(\d[\d,]*(?:\.\d+)?) ?(%|percent)?`).FindAllStringSubmatch(condition, -1) {
		number, _ := strconv.ParseFloat(strings.ReplaceAll(m[1], ",", ""), 64) // the pattern admits only numbers
		if stated = append(stated, number); m[2] != "" {
			stated = append(stated, number/100)
		}
	}
	near := func(a float64) func(float64) bool { return func(b float64) bool { return math.Abs(a-b) < tolerance } }
	for _, number := range used {
		if !slices.ContainsFunc(stated, near(number)) {
			return fmt.Errorf("the condition does not have the number %v; leave the expression empty if it has no threshold", number)
		}
	}
	if len(stated) > 1 && !slices.ContainsFunc(used, func(number float64) bool { return slices.ContainsFunc(stated[1:], near(number)) }) {
		return errors.New("the expression leaves out the condition's number")
	}
	none := regexp.MustCompile(`(?i)\b(no|not|none|nothing|any|anything|zero|empty|some|there (is|are)|fails?|succeeds?|returns?|exists?)\b|n't`)
	if len(stated) == 1 && len(used) > 0 && !none.MatchString(condition) {
		return errors.New("the condition has no threshold; leave the expression empty")
	}
	return nil
}

// checkDirection refuses "<" for a plain "above", and ">" for a plain "below".
func checkDirection(operators []string, condition string) error {
	says := func(words string) bool { return regexp.MustCompile(`(?i)\b(` + words + `)\b`).MatchString(condition) }
	above, below := says("above|over|more|greater|higher|exceeds?|at least"), says("below|under|less|fewer|lower|at most")
	wanted := map[bool]string{true: ">", false: "<"}[above]
	if above == below || says(`no|not|none|never|\w+n't`) || slices.ContainsFunc(operators, func(op string) bool { return strings.HasPrefix(op, wanted) }) {
		return nil
	}
	return fmt.Errorf("the condition compares with %s", wanted)
}

// try evaluates the expression on made-up results of the action's kind. One of them must give true or false.
func try(expression string, columns []string, language string) (err error) {
	allowed := []string{"rows"}
	if language == guide.Shell {
		allowed = []string{"stdout", "stderr", "exit_code"}
	}
	names, _ := memory.CheckExpression(expression) // it has parsed
	if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(allowed, name) }) {
		return fmt.Errorf("the expression must read %s, and nothing else", strings.Join(allowed, " or "))
	}
	for _, row := range sampleRows(len(columns)) {
		entry := &memory.Entry{Result: source.Result{Columns: columns, Rows: [][]any{row, row}, Stdout: "1"}}
		if _, err = memory.Holds(expression, entry.Field); err == nil {
			return nil
		}
	}
	return err
}

// sampleRows gives the first columns each type in every combination, as nothing says which they have.
func sampleRows(columns int) [][]any {
	const varied = 5 // more than one condition reads
	rows := [][]any{slices.Repeat([]any{1.0}, columns)}
	for i := range min(columns, varied) {
		for _, row := range slices.Clone(rows) {
			for _, cell := range []any{"1", true} {
				rows = append(rows, slices.Replace(slices.Clone(row), i, i+1, cell))
			}
		}
	}
	return rows
}

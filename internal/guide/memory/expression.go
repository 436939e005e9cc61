package memory

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
	"github.com/expr-lang/expr/vm/runtime"
)

const (
	// expressionBudget counts the elements that an expression may build: several passes over a million rows.
	expressionBudget  = 20_000_000
	maxExpressionTime = 30 * time.Second
	// turnsPerLook spreads the cost of reading the clock.
	turnsPerLook = 64
)

// CheckExpression parses an expression and returns the names that it reads.
func CheckExpression(text string) ([]string, error) {
	tree, err := parser.Parse(text)
	if err != nil {
		return nil, brief(err)
	}
	var names freeNames
	ast.Walk(&tree.Node, &names)
	return slices.DeleteFunc(names.used, func(name string) bool { return slices.Contains(names.bound, name) }), nil
}

type freeNames struct{ used, bound []string }

func (f *freeNames) Visit(node *ast.Node) {
	switch node := (*node).(type) {
	case *ast.IdentifierNode:
		if !slices.Contains(f.used, node.Value) {
			f.used = append(f.used, node.Value)
		}
	case *ast.VariableDeclaratorNode:
		f.bound = append(f.bound, node.Name)
	}
}

// Evaluate returns the expression's value.
func Evaluate(text string, scope Scope) (any, error) {
	names, err := CheckExpression(text)
	if err != nil {
		return nil, err
	}
	// Names are looked up as they are reached, so "false && step9.rows…" needs no step 9.
	lookup := func(args ...any) (any, error) { return scope(fmt.Sprint(args[0])) }
	program, err := expr.Compile(text, expr.Function("$name", lookup), expr.Function("$member", member),
		expr.Function("$equal", equal), expr.Function("$turn", timed()), expr.Patch(patcher{names}))
	if err != nil {
		return nil, brief(err)
	}
	machine := vm.VM{MemoryBudget: expressionBudget}
	value, err := machine.Run(program, nil)
	return value, brief(err)
}

// Holds evaluates a condition.
func Holds(text string, scope Scope) (bool, error) {
	value, err := Evaluate(text, scope)
	holds, ok := value.(bool)
	if err == nil && !ok {
		err = errors.New("it is not true or false; compare it with something")
	}
	return holds, err
}

// patcher sends every name and member through our own functions, so rows need not be copied into maps.
type patcher struct{ free []string }

func (p patcher) Visit(node *ast.Node) {
	call := func(function string, args ...ast.Node) {
		ast.Patch(node, &ast.CallNode{Callee: &ast.IdentifierNode{Value: function}, Arguments: args})
	}
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if slices.Contains(p.free, n.Value) {
			call("$name", &ast.StringNode{Value: n.Value})
		}
	case *ast.BinaryNode:
		if n.Operator == "==" || n.Operator == "!=" {
			call("$equal", n.Left, n.Right, &ast.BoolNode{Value: n.Operator == "=="})
		}
	case *ast.PredicateNode:
		n.Node = &ast.CallNode{Callee: &ast.IdentifierNode{Value: "$turn"}, Arguments: []ast.Node{n.Node}}
	case *ast.MemberNode:
		if !n.Method {
			call("$member", n.Node, n.Property, &ast.BoolNode{Value: n.Optional})
		}
	}
}

// timed returns a function that passes on the value of each turn of a loop, until time is up.
// The library bounds memory alone, and loops inside loops need none.
func timed() func(args ...any) (any, error) {
	began, turns := time.Now(), 0
	return func(args ...any) (any, error) {
		if turns++; turns%turnsPerLook == 0 && time.Since(began) > maxExpressionTime {
			return nil, fmt.Errorf("it runs longer than the limit of %s", maxExpressionTime)
		}
		return args[0], nil
	}
}

// equal refuses values of two types. The library calls them unequal, so `stdout == 0` would always pass for a no.
func equal(args ...any) (any, error) {
	a, b, wanted := args[0], args[1], args[2] == true
	if a != nil && b != nil && typeOf(a) != typeOf(b) {
		return nil, fmt.Errorf("it compares %s with %s; convert one with int(), float() or string()", typeOf(a), typeOf(b))
	}
	return runtime.Equal(a, b) == wanted, nil
}

func member(args ...any) (any, error) {
	from, key, optional := args[0], args[1], args[2] == true
	name, named := key.(string)
	if holder, ok := from.(interface{ Field(string) (any, error) }); ok && named {
		return holder.Field(name)
	}
	if from == nil && optional {
		return nil, nil
	}
	if list := reflect.ValueOf(from); list.Kind() == reflect.Slice && list.Len() == 0 {
		return nil, errors.New("the result has no rows")
	}
	return runtime.Fetch(from, key), nil
}

// brief drops the drawing of the expression that the library adds to its errors.
func brief(err error) error {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return errors.New(strings.NewReplacer("<nil>", "null",
			"memory budget exceeded", fmt.Sprintf("it builds more than the limit of %d elements", expressionBudget)).Replace(located.Message))
	}
	return err
}

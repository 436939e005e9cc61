// Package stepfly reads and writes the plan JSON of Microsoft's StepFly.
package stepfly

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide"
)

// always is StepFly's condition for an edge that has none.
const always = "none"

// File is a StepFly plan.
type File struct {
	Nodes []Node `json:"nodes"`
}

// Node is a step, or one of the two ends.
type Node struct {
	Node        string `json:"node"`
	Description string `json:"description"`
	Inputs      []Edge `json:"input_edges"`
	Outputs     []Edge `json:"output_edges"`
}

// Edge is known by its name, which appears among one node's outputs and another's inputs.
type Edge struct {
	Edge      string `json:"edge"`
	Condition string `json:"condition,omitempty"`
	// Conclusion is our addition, which StepFly ignores.
	Conclusion string `json:"conclusion,omitempty"`
}

// Export converts a plan. An expression is written in a code span, so that Import knows it again.
func Export(plan *guide.Plan) File {
	file := File{Nodes: []Node{{Node: guide.Start, Description: plan.Title}}}
	index := map[string]int{}
	for _, step := range plan.Steps {
		index[step.ID] = len(file.Nodes)
		file.Nodes = append(file.Nodes, Node{Node: "Step" + step.ID, Description: step.Title})
	}
	index[guide.End] = len(file.Nodes)
	file.Nodes = append(file.Nodes, Node{Node: guide.End, Description: "The guide ends"})
	for i := range file.Nodes {
		file.Nodes[i].Inputs, file.Nodes[i].Outputs = []Edge{}, []Edge{}
	}
	join := func(from, to *Node, condition, conclusion string) {
		base := "edge_" + from.Node + "_" + to.Node
		name := base
		for n := 2; slices.ContainsFunc(from.Outputs, func(e Edge) bool { return e.Edge == name }); n++ {
			name = fmt.Sprintf("%s_%d", base, n)
		}
		from.Outputs, to.Inputs = append(from.Outputs, Edge{name, condition, conclusion}), append(to.Inputs, Edge{Edge: name})
	}
	for _, id := range plan.Entry {
		join(&file.Nodes[0], &file.Nodes[index[id]], always, "")
	}
	for _, step := range plan.Steps {
		for n, branch := range step.Branches {
			for _, id := range branch.Targets {
				join(&file.Nodes[index[step.ID]], &file.Nodes[index[id]], condition(branch.When, n), branch.Conclusion)
			}
		}
	}
	return file
}

func condition(when *guide.Condition, position int) string {
	switch {
	case when == nil && position == 0:
		return always
	case when == nil:
		return "otherwise"
	case when.Exact:
		return "if `" + when.String() + "`"
	}
	return "if " + when.String()
}

// Import converts a StepFly plan. Its nodes hold no queries, so those come
// from the steps of the same number in the guide, if one is given.
func Import(name string, data []byte, text *guide.Plan) (*guide.Plan, error) {
	var file File
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("%s: not a StepFly plan: %w", name, err)
	}
	plan, err := file.plan(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	plan.Hash = fmt.Sprintf("%x", sha256.Sum256([]byte(plan.Hash+string(data))))
	plan.Validate()
	return plan, plan.Err(name)
}

func stepID(node string) string {
	if lower := strings.ToLower(node); lower == guide.Start || lower == guide.End {
		return lower
	}
	return strings.Trim(strings.TrimPrefix(strings.TrimPrefix(node, "Step"), "step"), " _")
}

func (f File) plan(text *guide.Plan) (*guide.Plan, error) {
	plan := &guide.Plan{Steps: []*guide.Step{}, Parameters: []guide.Parameter{}}
	if text != nil {
		plan.Title, plan.Alert, plan.Hash, plan.Parameters = text.Title, text.Alert, text.Hash, text.Parameters
	}
	leadsTo, seen := map[string]string{}, map[string]bool{}
	for _, node := range f.Nodes {
		id := stepID(node.Node)
		if seen[id] || id == "" {
			return nil, fmt.Errorf("the node %q has no name of its own", node.Node)
		}
		seen[id] = true
		for _, edge := range node.Inputs {
			leadsTo[edge.Edge] = id
		}
	}
	for _, node := range f.Nodes {
		step, err := node.step(leadsTo, text)
		switch {
		case err != nil:
			return nil, err
		case step.ID == guide.Start:
			for _, branch := range step.Branches {
				plan.Entry = append(plan.Entry, branch.Targets...)
			}
		case step.ID != guide.End:
			plan.Steps = append(plan.Steps, step)
		}
	}
	if len(plan.Entry) == 0 || slices.Contains(plan.Entry, guide.End) {
		return nil, errors.New(`not a StepFly plan: it needs "nodes", with one named start that leads to a step`)
	}
	return plan, nil
}

func (n Node) step(leadsTo map[string]string, text *guide.Plan) (*guide.Step, error) {
	step := &guide.Step{ID: stepID(n.Node), Title: n.Description, Actions: []*guide.Action{}}
	if text != nil && step.ID != guide.Start && step.ID != guide.End {
		written := text.Step(step.ID)
		if written == nil {
			return nil, fmt.Errorf("the guide has no step for the node %s", n.Node)
		}
		*step = *written
		step.Branches = nil
	}
	last := guide.Branch{After: len(step.Actions), Line: step.Line, Targets: []string{}}
	for _, edge := range n.Outputs {
		to, ok := leadsTo[edge.Edge]
		if !ok || to == guide.Start {
			return nil, fmt.Errorf("the edge %s leads to no step", edge.Edge)
		}
		branch := &last
		if when := parseCondition(edge.Condition, step.Line, text != nil); when != nil {
			i := slices.IndexFunc(step.Branches, func(b guide.Branch) bool { return *b.When == *when })
			if i < 0 {
				i, step.Branches = len(step.Branches), append(step.Branches, guide.Branch{When: when, After: last.After, Line: step.Line})
			}
			branch = &step.Branches[i]
		}
		branch.Targets, branch.Conclusion = append(branch.Targets, to), edge.Conclusion
		if to == guide.End && branch.When != nil && edge.Conclusion == "" {
			branch.Conclusion = branch.When.Text
		}
	}
	step.Branches = append(step.Branches, last)
	return step, nil
}

// parseCondition takes a code span for an expression only if there are queries for it to read.
func parseCondition(text string, line int, hasQueries bool) *guide.Condition {
	text = strings.TrimSpace(text)
	if slices.Contains([]string{"", always, "otherwise"}, strings.ToLower(strings.TrimSuffix(text, "."))) {
		return nil
	}
	text = strings.TrimPrefix(strings.TrimPrefix(text, "if "), "If ")
	code := strings.Trim(text, "`")
	if hasQueries && text == "`"+code+"`" && !strings.Contains(code, "`") {
		return &guide.Condition{Text: code, Exact: true, Line: line}
	}
	return &guide.Condition{Text: text, Line: line}
}

package guide

import (
	"math/big"
	"slices"
)

// Graph answers questions about a plan's shape. Steps are known by their position in the plan.
type Graph struct {
	// Index finds a step by its ID, and Variables by its name in expressions.
	Index, Variables map[string]int
	// Order lists the steps so that every edge points forward.
	Order []int
	// Next and Previous hold each step's neighbours.
	Next, Previous [][]int
	// Ancestors has a bit for each step from which a path leads to this one.
	Ancestors []*big.Int
	// Reachable says whether a path leads to the step from the start.
	Reachable []bool
}

// Graph works out the plan's shape. Steps on a cycle are missing from Order.
func (p *Plan) Graph() *Graph {
	n := len(p.Steps)
	g := &Graph{
		Index: make(map[string]int, n), Variables: make(map[string]int, n),
		Next: make([][]int, n), Previous: make([][]int, n),
		Ancestors: make([]*big.Int, n), Reachable: make([]bool, n),
	}
	for i, step := range p.Steps {
		g.Index[step.ID], g.Variables[Variable(step.ID)], g.Ancestors[i] = i, i, new(big.Int)
	}
	waiting := make([]int, n)
	for i, step := range p.Steps {
		for _, branch := range step.Branches {
			for _, id := range branch.Targets {
				if to, ok := g.Index[id]; ok && (waiting[to] == 0 || g.Previous[to][waiting[to]-1] != i) {
					g.Next[i], g.Previous[to] = append(g.Next[i], to), append(g.Previous[to], i)
					waiting[to]++
				}
			}
		}
	}
	var ready []int
	for i, step := range p.Steps {
		g.Reachable[i] = slices.Contains(p.Entry, step.ID)
		if waiting[i] == 0 {
			ready = append(ready, i)
		}
	}
	for len(ready) > 0 {
		i := ready[0]
		g.Order, ready = append(g.Order, i), ready[1:]
		for _, to := range g.Next[i] {
			g.Ancestors[to].Or(g.Ancestors[to], g.Ancestors[i]).SetBit(g.Ancestors[to], i, 1)
			g.Reachable[to] = g.Reachable[to] || g.Reachable[i]
			if waiting[to]--; waiting[to] == 0 {
				at, _ := slices.BinarySearch(ready, to)
				ready = slices.Insert(ready, at, to)
			}
		}
	}
	return g
}

// cutLoops turns each backward jump that closes a cycle into a Loop, which leaves the graph acyclic.
func (p *Plan) cutLoops() {
	index := map[string]int{}
	for i, step := range p.Steps {
		index[step.ID] = i
	}
	loops := 0
	for i, step := range slices.Backward(p.Steps) {
		for n := range step.Branches {
			branch := &step.Branches[n]
			back := slices.IndexFunc(branch.Targets, func(id string) bool {
				return id != End && index[id] <= i && (loops > maxLoops || p.leads(index, id, step.ID, map[string]bool{}))
			})
			if back < 0 {
				continue
			}
			if loops++; loops == maxLoops+1 {
				p.fail(branch.Line, "too-large", "Split the guide.", "the guide has over %d loops", maxLoops)
			}
			p.warn(branch.Line, "cycle", "Conclude here instead, saying when to run the guide again.",
				"step %s goes back to step %s, which makes a cycle; a run stops there", step.ID, branch.Targets[back])
			branch.Loop, branch.Targets = branch.Targets[back], []string{}
			if branch.When == nil && n == 0 && loops <= maxLoops {
				// "Repeat steps 1 to 3 for each node" does not end the guide.
				branch.Targets = []string{End}
				if i+1 < len(p.Steps) && !p.leads(index, p.Steps[i+1].ID, step.ID, map[string]bool{}) {
					branch.Targets = []string{p.Steps[i+1].ID}
				}
			}
		}
	}
}

func (p *Plan) leads(index map[string]int, from, to string, seen map[string]bool) bool {
	if from == to || from == End || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(p.Steps[index[from]].Branches, func(b Branch) bool {
		return slices.ContainsFunc(b.Targets, func(next string) bool { return p.leads(index, next, to, seen) })
	})
}

// drawEdges lists one edge for each pair of steps that a branch joins.
func (p *Plan) drawEdges() {
	p.Edges = []Edge{}
	for _, id := range p.Entry {
		p.Edges = append(p.Edges, Edge{From: Start, To: id})
	}
	for _, step := range p.Steps {
		first := len(p.Edges)
		for n, branch := range step.Branches {
			for _, to := range branch.Targets {
				if i := slices.IndexFunc(p.Edges[first:], func(e Edge) bool { return e.To == to }); i >= 0 {
					p.Edges[first+i].Condition += " or " + step.Label(n)
				} else {
					p.Edges = append(p.Edges, Edge{From: step.ID, To: to, Condition: step.Label(n)})
				}
			}
		}
		if len(p.Edges) == first {
			p.Edges = append(p.Edges, Edge{From: step.ID, To: End})
		}
	}
}

package run

import (
	"math/big"
	"regexp"
	"slices"
	"sync"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/source/effect"
)

// node is a step in one run. While it is busy, its progress belongs to the goroutine working on it.
type node struct {
	*guide.Step
	index int
	out   []guide.Edge
	// lead counts the actions at its start that are plain reads, and so may run before the step is reached.
	lead              int
	concludes, writes bool
	// barrier says that no later step's reads may start until this one is settled.
	barrier bool
	// always has a bit for each step that runs whenever this one does.
	always *big.Int

	// The scheduler's own.
	pending, barriers             int // unsettled inputs, and unsettled barriers above
	reached, doubted              bool
	busy, fetched, ready, settled bool
	announced                     bool

	progress
}

// progress is what work on a step has found.
type progress struct {
	// done counts the actions dealt with.
	done    int
	actions []ActionReport
	state   State
	// taken has a state for each branch, as if the step were certain to be reached.
	taken    []EdgeState
	verdicts map[string]EdgeState
	// blocked says that a write waits, and so must everything after it.
	blocked bool
	// incomplete says that an action failed or was left out; unsure that something else could not be checked.
	incomplete, unsure bool
	// reasons say what could not be checked.
	reasons   []string
	questions []Question
	approvals []Approval
	queries   int
	// judgments are the model's answers, and modelProblems say why it gave no others.
	judgments     []Judgment
	modelProblems []string
}

var sleeps = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bsleep\s`) })

func (r *run) buildNodes() {
	for i, step := range r.Plan.Steps {
		n := &node{Step: step, index: i, pending: len(r.graph.Previous[i]), reached: slices.Contains(r.Plan.Entry, step.ID)}
		n.actions, n.verdicts = make([]ActionReport, len(step.Actions)), map[string]EdgeState{}
		n.concludes = slices.ContainsFunc(step.Branches, func(b guide.Branch) bool { return b.Conclusion != "" })
		n.writes = slices.ContainsFunc(step.Actions, func(a *guide.Action) bool { return a.Effect != effect.Read })
		for n.lead < len(step.Actions) && step.Actions[n.lead].Unattended && step.Actions[n.lead].When == nil &&
			!slices.ContainsFunc(step.Branches, func(b guide.Branch) bool { return due(b, n.lead, true) }) {
			n.lead++
		}
		r.nodes = append(r.nodes, n)
	}
	for _, edge := range r.Plan.Edges {
		if from, ok := r.graph.Index[edge.From]; ok {
			r.nodes[from].out = append(r.nodes[from].out, edge)
		}
	}
	barriers, changes := new(big.Int), new(big.Int)
	for _, i := range r.graph.Order {
		n := r.nodes[i]
		n.barriers = countBits(new(big.Int).And(barriers, r.graph.Ancestors[i]))
		// A pause after a change is there to let it take effect.
		pauses := new(big.Int).And(changes, r.graph.Ancestors[i]).Sign() != 0 &&
			slices.ContainsFunc(n.Actions, func(a *guide.Action) bool { return sleeps().MatchString(a.Text) })
		if n.writes || n.Manual {
			changes.SetBit(changes, i, 1)
		}
		if n.barrier = n.writes || n.Manual || n.concludes || pauses; n.barrier {
			barriers.SetBit(barriers, i, 1)
		}
	}
	for _, i := range slices.Backward(r.graph.Order) {
		r.nodes[i].always = r.alwaysAfter(r.nodes[i])
	}
}

// alwaysAfter finds the steps that follow n whichever branch it takes, and n itself.
func (r *run) alwaysAfter(n *node) *big.Int {
	common := new(big.Int)
	for i, branch := range n.Branches {
		follows := new(big.Int)
		for _, id := range branch.Targets {
			if id != guide.End {
				follows.Or(follows, r.nodes[r.graph.Index[id]].always)
			}
		}
		if i == 0 {
			common = follows
		}
		common.And(common, follows)
	}
	return common.SetBit(common, n.index, 1)
}

// edgeTo is the state of the edge from n to the step.
func (n *node) edgeTo(id string) EdgeState {
	if !n.settled {
		return Pending
	}
	state := Disabled
	for i, taken := range n.taken {
		switch {
		case taken == Disabled || !slices.Contains(n.Branches[i].Targets, id):
		case taken == Enabled && !n.doubted && !n.unsure:
			return Enabled
		default:
			state = Unknown
		}
	}
	return state
}

// concluded returns the conclusion that the step came to, or "".
func (n *node) concluded() string {
	if !n.settled {
		return ""
	}
	if i := slices.Index(n.taken, Enabled); i >= 0 {
		return n.Branches[i].Conclusion
	}
	return ""
}

// mayHaveConcluded reports whether the step left a conclusion open.
func (n *node) mayHaveConcluded() bool {
	for i, taken := range n.taken {
		if taken != Disabled && n.Branches[i].Conclusion != "" {
			return true
		}
	}
	return false
}

// sure reports whether nothing on the way to the step, or in it, was left unchecked.
func (n *node) sure() bool { return !n.doubted && !n.unsure }

// actionReports leaves out the actions that the step never came to.
func (n *node) actionReports() []ActionReport {
	return slices.DeleteFunc(slices.Clone(n.actions), func(a ActionReport) bool { return a.Language == "" })
}

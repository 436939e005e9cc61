package run

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/draw"
	"github.com/inquest-dev/inquest/internal/guide/memory"
)

// State is where a step or a run stands.
type State string

// A step ends in one of the first five states. A run ends Concluded, Finished
// (with no conclusion), Waiting or Cancelled.
const (
	Finished  State = "finished"
	Skipped   State = "skipped"
	Failed    State = "failed"
	Waiting   State = "waiting"
	Cancelled State = "cancelled"
	Running   State = "running"
	Concluded State = "concluded"
)

// WaitsItsTurn is the reason of a step that has not been reached.
const WaitsItsTurn = "an earlier step waits"

// Report is what a run found. Its text is masked.
type Report struct {
	ID     string       `json:"id"`
	Guide  string       `json:"guide"`
	Title  string       `json:"title"`
	Status State        `json:"status"`
	DryRun bool         `json:"dry_run,omitempty"`
	Steps  []StepReport `json:"steps"`
	Edges  []EdgeReport `json:"edges"`
	// Conclusion is empty if none was reached. A tentative one says so, and what could not be checked.
	Conclusion  string   `json:"conclusion"`
	ConcludedBy string   `json:"concluded_by,omitempty"`
	Tentative   bool     `json:"tentative"`
	Unchecked   []string `json:"unchecked"`
	// Possible are the other conclusions that the run could not rule out.
	Possible  []string   `json:"possible_conclusions"`
	Questions []Question `json:"open_questions"`
	// Approvals lists the commands that wait for one, and those that were given one.
	Approvals []Approval `json:"approvals"`
	// Judgments are the model's answers, and ModelProblems say why it gave no others.
	Judgments     []Judgment `json:"judgments,omitempty"`
	ModelProblems []string   `json:"model_problems,omitempty"`
	Usage         Usage      `json:"usage"`
}

// Usage is what the run cost.
type Usage struct {
	ModelCalls int     `json:"model_calls"`
	Tokens     int     `json:"tokens"`
	Queries    int     `json:"queries"`
	Seconds    float64 `json:"seconds"`
	// Reused counts the model's replies that came from the cache or a recording.
	Reused int    `json:"reused_replies,omitempty"`
	Model  string `json:"model,omitempty"`
}

// StepReport is one step's outcome.
type StepReport struct {
	ID      string         `json:"id"`
	Title   string         `json:"title"`
	State   State          `json:"state"`
	Reason  string         `json:"reason,omitempty"`
	Actions []ActionReport `json:"actions"`
}

// ActionReport is one action's outcome.
type ActionReport struct {
	Language string `json:"language"`
	// Text is a command as it ran, or a query with its Values beside it.
	Text   string            `json:"text"`
	Values map[string]string `json:"values,omitempty"`
	Result *memory.Summary   `json:"result,omitempty"`
	Error  string            `json:"error,omitempty"`
	// Note says why it did not run, or that it had run before the run was resumed.
	Note     string  `json:"note,omitempty"`
	Attempts int     `json:"attempts,omitempty"`
	Seconds  float64 `json:"seconds,omitempty"`
}

// EdgeState is what is known of whether an edge is taken.
type EdgeState string

// An edge is Unknown if its condition could not be checked, or its step may not have been reached.
const (
	Pending  EdgeState = "pending"
	Enabled  EdgeState = "enabled"
	Disabled EdgeState = "disabled"
	Unknown  EdgeState = "unknown"
)

// EdgeReport is one edge's outcome.
type EdgeReport struct {
	guide.Edge
	State EdgeState `json:"state"`
}

// QuestionKind says what sort of answer a question takes.
type QuestionKind string

// Only a question for a parameter takes anything but yes or no.
const (
	AskCondition QuestionKind = "condition"
	AskDone      QuestionKind = "done"
	AskParameter QuestionKind = "parameter"
)

// Question is something that the guide leaves to its reader.
type Question struct {
	// ID is the same in every run of the guide: "3:1", or a parameter's name.
	ID   string       `json:"id"`
	Kind QuestionKind `json:"kind"`
	Step string       `json:"step"`
	Text string       `json:"text"`
	// Instructions and Actions are all that is needed to answer: the step's text and its results so far.
	Instructions string         `json:"-"`
	Actions      []ActionReport `json:"-"`
}

// Prompt puts the question to a person.
func (q Question) Prompt() string {
	switch q.Kind {
	case AskParameter:
		return "What is " + q.Text + "?"
	case AskDone:
		return "Has this been done by hand: " + draw.Clip(q.Text) + "?"
	}
	return "Is this so: " + strings.TrimSuffix(q.Text, "?") + "?"
}

// Approval is a request to run one exact command, once.
type Approval struct {
	// ID changes with the command, its values and each attempt.
	ID       string            `json:"id"`
	Step     string            `json:"step"`
	Title    string            `json:"title"`
	Language string            `json:"language"`
	Source   string            `json:"source,omitempty"`
	Command  string            `json:"command"`
	Values   map[string]string `json:"values,omitempty"`
	Reasons  []string          `json:"reasons"`
	// By and At are empty while it waits.
	By string    `json:"approved_by,omitempty"`
	At time.Time `json:"approved_at,omitzero"`
}

// Event is a step's change of state or, with no Step, the start of the run.
type Event struct {
	Run    string `json:"run"`
	Step   string `json:"step,omitempty"`
	Title  string `json:"title,omitempty"`
	State  State  `json:"state"`
	Reason string `json:"reason,omitempty"`
	// Edges are those that the step has just settled.
	Edges []EdgeReport `json:"edges,omitempty"`
}

// Outline is the report of a run of which nothing else is known.
func Outline(id, title string) Report {
	return Report{
		ID: id, Title: title, Status: Finished, Steps: []StepReport{},
		Edges: []EdgeReport{}, Unchecked: []string{}, Possible: []string{}, Questions: []Question{}, Approvals: []Approval{},
	}
}

// Sketch is a masked plan in the shape of a report, with no states, so that it can be drawn as a run is.
func Sketch(id string, plan *guide.Plan) *Report {
	report := &Report{ID: id}
	for _, step := range plan.Steps {
		report.Steps = append(report.Steps, StepReport{ID: step.ID, Title: step.Title})
	}
	for _, edge := range plan.Edges {
		report.Edges = append(report.Edges, EdgeReport{Edge: edge})
	}
	return report
}

func (r *run) newReport() *Report {
	report := Outline(r.id, r.mask(r.Plan.Title))
	report.Guide = r.Guide
	return &report
}

func (r *run) report(interrupted bool) *Report {
	report := r.newReport()
	winner := r.conclusion()
	for _, id := range r.Plan.Entry {
		report.Edges = append(report.Edges, EdgeReport{guide.Edge{From: guide.Start, To: id}, Enabled})
	}
	for _, n := range r.nodes {
		// Once a conclusion is certain, what a later step would have found no longer matters.
		moot := winner != nil && winner.sure() && n.index > winner.index && r.graph.Ancestors[winner.index].Bit(n.index) == 0
		state, reason := n.state, strings.Join(n.reasons, "; ")
		switch {
		case n.settled:
		case interrupted || winner != nil && winner.sure() && (moot || !n.blocked):
			state, reason = Cancelled, ""
		case !n.blocked:
			state, reason = Waiting, WaitsItsTurn
		}
		report.Steps = append(report.Steps, StepReport{n.ID, r.mask(n.Title), state, r.mask(reason), n.actionReports()})
		report.Edges = append(report.Edges, r.edges(n)...)
		report.Usage.Queries += n.queries
		for _, approval := range n.approvals {
			if approval.By != "" || state == Waiting && !moot {
				report.Approvals = append(report.Approvals, approval)
			}
		}
		if state != Cancelled && (!moot || state == Failed) {
			r.addLooseEnds(report, n, winner)
		}
		if state == Waiting && !moot || len(report.Questions) > 0 {
			report.Status = Waiting
		}
	}
	if winner != nil {
		r.conclude(report, winner)
	}
	r.addJudgments(report)
	if interrupted {
		report.Status = Cancelled
	}
	report.Usage.Seconds = time.Since(r.began).Seconds()
	return report
}

func (r *run) addLooseEnds(report *Report, n, winner *node) {
	for _, reason := range n.reasons {
		report.Unchecked = append(report.Unchecked, r.mask(fmt.Sprintf("step %s (%s): %s", n.ID, n.Title, reason)))
	}
	for _, question := range n.questions {
		if !slices.ContainsFunc(report.Questions, func(q Question) bool { return q.ID == question.ID }) {
			report.Questions = append(report.Questions, question)
		}
	}
	for i, state := range n.taken {
		if text := n.Branches[i].Conclusion; text != "" && state != Disabled && (n != winner || state == Unknown) {
			report.Possible = append(report.Possible, r.mask(text))
		}
	}
}

func (r *run) conclude(report *Report, winner *node) {
	report.Conclusion, report.ConcludedBy = r.mask(r.fillConclusion(winner)), winner.ID
	if report.Tentative = len(report.Unchecked) > 0; report.Tentative {
		report.Conclusion = fmt.Sprintf("tentative: %s (could not check %s)", report.Conclusion, strings.Join(report.Unchecked, "; "))
	}
	if report.Status != Waiting {
		report.Status = Concluded
	}
}

// edges reports the step's ways out.
func (r *run) edges(n *node) (edges []EdgeReport) {
	for _, edge := range n.out {
		edge.Condition = r.mask(edge.Condition)
		edges = append(edges, EdgeReport{edge, n.edgeTo(edge.To)})
	}
	return edges
}

// Package run carries out a compiled guide: it schedules the steps, asks
// whoever is there what it cannot decide, and keeps a journal to resume from.
package run

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/incident"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/registry"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// Settings are the guides section of the configuration.
type Settings struct {
	// Paths are the team's guides, as files and folders. An alert can start no other.
	Paths []string `yaml:"paths"`
	// Concurrency is how many steps may be at work at once.
	Concurrency int `yaml:"concurrency"`
	// Timeout bounds one action, with its retries. A fence's timeout= overrides it.
	Timeout time.Duration `yaml:"timeout"`
	// Retries is how often a read is tried again after a transient failure.
	Retries int `yaml:"retries"`
	// MaxRows cuts a query's result.
	MaxRows int `yaml:"max_rows"`
	// CommandRules are files that extend the built-in rules for commands.
	CommandRules []string `yaml:"command_rules"`
}

// DefaultSettings suit a person waiting at a terminal, and hold a million rows with room to spare.
func DefaultSettings() Settings {
	return Settings{Concurrency: 8, Timeout: time.Minute, Retries: 2, MaxRows: source.DefaultMaxRows}
}

// Validate reports every setting that is out of range.
func (s Settings) Validate() error {
	var errs []error
	if s.Concurrency < 1 || s.MaxRows < 1 {
		errs = append(errs, errors.New("guides: concurrency and max_rows must be at least 1"))
	}
	if s.Timeout <= 0 || s.Retries < 0 {
		errs = append(errs, errors.New("guides: timeout must be above zero, like 30s, and retries not below it"))
	}
	return errors.Join(errs...)
}

// Rules returns the command rules with the team's own.
func (s Settings) Rules() (*shell.Rules, error) {
	if len(s.CommandRules) == 0 {
		return shell.BuiltinRules(), nil
	}
	return shell.LoadRules(s.CommandRules...)
}

// Sources returns the source that should run an action of a step.
type Sources func(ctx context.Context, step *guide.Step, action *guide.Action) (source.Source, error)

// Live runs commands on this machine, and queries on the source that the registry picks.
func Live(sources *registry.Registry, rules *shell.Rules) Sources {
	return func(_ context.Context, _ *guide.Step, action *guide.Action) (source.Source, error) {
		switch {
		case action.Language != guide.Shell:
			return sources.For(action.Language, action.Source)
		case action.Source != "":
			return nil, fmt.Errorf("commands run on this machine, not on the source %s", action.Source)
		}
		return shell.Source{Rules: rules}, nil
	}
}

// Answerer settles what code cannot: a person, a model or an agent. It may be called from several goroutines.
type Answerer interface {
	// Answer returns the zero Answer if it cannot tell.
	Answer(ctx context.Context, question Question) (Answer, error)
}

// Approver decides whether a command may run. Only a person may stand behind it.
type Approver interface {
	// Approve returns the zero Answer to leave the command waiting.
	Approve(ctx context.Context, approval Approval) (Answer, error)
}

// Answer is Yes, No or a parameter's value, with who gave it.
type Answer struct {
	Value string `json:"value"`
	By    string `json:"by"`
}

// The answers to anything but a question for a parameter.
const (
	Yes = "yes"
	No  = "no"
)

// Runner runs guides. It is safe for concurrent use. Only Settings, Rules and Sources are required.
type Runner struct {
	Settings Settings
	Rules    *shell.Rules
	Sources  Sources
	// Journal saves runs; without one they cannot be resumed.
	Journal Journal
	// Answerer and Approver are nil when nobody is watching.
	Answerer Answerer
	Approver Approver
	// Observe is told of each change as it happens, from one goroutine at a time.
	Observe func(Event)
	// Rehearsal says that Sources only return recorded results, so a mask may stand in for its value.
	Rehearsal bool
}

// Request is one run of one guide.
type Request struct {
	// Resume is the ID of a run to go on with. Empty starts a new one.
	Resume string
	// ID, if set, names a new run. If there is such a run already it is resumed, so a retry repeats nothing.
	ID string
	// Guide is where the plan came from, as "FILE" or "FILE#heading".
	Guide    string
	Plan     *guide.Plan
	Incident incident.Incident
	// Set gives parameters by name, and outranks every other origin.
	Set map[string]string
	// Answers and Approvals are given ahead, by the IDs in an earlier report. By says who gave them.
	Answers   map[string]string
	Approvals []string
	By        string
	// Audited says that the audit trail has those already.
	Audited bool
	// Strict refuses to start without a value for each declared parameter.
	Strict bool
	// Model, if set, judges the prose conditions that nobody answers. It must be a job of this run's own.
	Model *model.Job
}

// InputError is a mistake in a Request. Nothing has run.
type InputError struct{ error }

func (e InputError) Unwrap() error { return e.error }

// run is the state of one Request.
type run struct {
	*Runner
	Request
	id    string
	began time.Time
	graph *guide.Graph
	nodes []*node
	// results holds each action's whole result, by its key in the journal.
	results sync.Map
	// judged has the IDs of the steps in which the model answered.
	judged sync.Map
	// past holds the journal's records from before this process, by key.
	past map[string]Record
	// given holds by key what the caller set, now or before the run was resumed.
	given map[string]string

	mu sync.Mutex // guards what follows
	// values holds the parameters by key; secrets are the values that must never be shown.
	values  map[string]any
	secrets []secret
	// exchanges counts those with the model that the journal has.
	exchanges int
	// observing keeps calls of Observe apart, and asking calls for parameters.
	observing, asking sync.Mutex
}

// Run carries the guide as far as it can go. Failed steps and open questions
// are in the report, not errors. If ctx ends, the report comes with ctx's error.
func (r *Runner) Run(ctx context.Context, request Request) (*Report, error) {
	state, header, err := r.enrol(ctx, request)
	if err != nil {
		return nil, err
	}
	state.emit(Event{State: Running})
	err = state.schedule(ctx)
	report := state.report(err != nil)
	header.Status, header.Conclusion = report.Status, report.Conclusion
	return report, errors.Join(err, state.saveReport(ctx, report), state.saveHeader(context.WithoutCancel(ctx), header))
}

// Enrol saves a new run without starting it, so that any process can, by resuming it. It returns the run's ID.
func (r *Runner) Enrol(ctx context.Context, request Request) (string, error) {
	_, header, err := r.enrol(ctx, request)
	return header.ID, err
}

func (r *Runner) enrol(ctx context.Context, request Request) (*run, Header, error) {
	state, header, err := r.prepare(ctx, request)
	if err == nil {
		err = state.saveHeader(ctx, header)
	}
	if err == nil {
		err = state.saveReport(ctx, state.atStart())
	}
	return state, header, err
}

func (r *Runner) prepare(ctx context.Context, request Request) (*run, Header, error) {
	state := &run{Runner: r, Request: request, began: time.Now(), graph: request.Plan.Graph(), values: map[string]any{}}
	header := Header{
		ID: cmp.Or(request.ID, strings.ToLower(rand.Text()[:idLength])), Guide: request.Guide, Hash: request.Plan.Hash,
		Title: request.Plan.Title, Created: state.began.UTC().Truncate(time.Millisecond),
	}
	if id := cmp.Or(request.Resume, request.ID); id != "" {
		if saved, err := state.restore(ctx, id); err == nil {
			header = saved
		} else if request.Resume != "" || !errors.Is(err, ErrNoRun) {
			return nil, header, err
		}
	}
	state.id, header.Status = header.ID, Running
	if err := errors.Join(state.bindParameters(&header), state.checkAnswers()); err != nil {
		return nil, header, InputError{err}
	}
	header.Title = state.mask(header.Title)
	state.buildNodes()
	return state, header, nil
}

// idLength gives 50 random bits to a run's ID and 40 to an approval's: short to type, too long to meet by chance.
const idLength = 10

func (r *run) emit(event Event) {
	if r.Observe == nil {
		return
	}
	event.Run, event.Title, event.Reason = r.id, r.mask(event.Title), r.mask(event.Reason)
	r.observing.Lock()
	defer r.observing.Unlock()
	r.Observe(event)
}

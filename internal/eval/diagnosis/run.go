package diagnosis

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/observe"
	"github.com/inquest-dev/inquest/internal/source/files"
)

// answer is what a method said.
type answer struct {
	Component string         `json:"component"`
	Kind      string         `json:"kind"`
	Status    justify.Status `json:"status"`
}

// trial is one method's answers on one incident and its altered copies.
type trial struct {
	Suite string `json:"suite"`
	Label Label  `json:"label"`
	// Answer is on the incident as recorded. The rest are nil where they do not apply.
	Answer      answer   `json:"answer"`
	Healthy     []answer `json:"healthy,omitempty"`
	Removed     *answer  `json:"removed,omitempty"`
	NoResources *answer  `json:"no_resources,omitempty"`
	Late        *answer  `json:"late,omitempty"`
	NoStart     *answer  `json:"no_start,omitempty"`
	Renamed     *answer  `json:"renamed,omitempty"`
}

// method is Inquest with some settings, or a baseline.
type method struct {
	name, group string
	settings    diagnose.Settings
	scale       scaler // set for a baseline
}

// methods lists Inquest first, then the baselines, the paper's ablations and its sweeps.
func methods(base diagnose.Settings) []method {
	all := []method{
		{name: "Inquest", group: "methods", settings: base},
		{name: "N-sigma", group: "methods", scale: nSigma},
		{name: "BARO", group: "methods", scale: robust},
	}
	vary := func(group, name string, change func(*diagnose.Settings)) {
		m := method{name: name, group: group, settings: base}
		change(&m.settings)
		all = append(all, m)
	}
	for _, without := range []diagnose.Ablation{diagnose.Adjudication, diagnose.Grounding, diagnose.Competition, diagnose.CoverageGate} {
		vary("ablations", "without "+string(without), func(s *diagnose.Settings) { s.Without = without })
	}
	for _, n := range []int{2, 3, 4} {
		vary("sweep", fmt.Sprint("claims ", n), func(s *diagnose.Settings) { s.Claims = n })
	}
	for _, n := range []int{2, 3, 4} {
		vary("sweep", fmt.Sprint("hypotheses ", n), func(s *diagnose.Settings) { s.Hypotheses = n })
	}
	for _, share := range []float64{0.5, 0.67, 0.8} {
		vary("sweep", fmt.Sprint("coverage ", share), func(s *diagnose.Settings) { s.Coverage = share })
	}
	return all
}

// evaluation collects each method's trials.
type evaluation struct {
	knowledge diagnose.Knowledge
	methods   []method
	trials    [][]trial
}

// Run scores every method on the suites. It calls progress after each incident.
func Run(ctx context.Context, suites []Suite, settings diagnose.Settings, k diagnose.Knowledge, progress func()) (*Results, error) {
	e := &evaluation{knowledge: k, methods: methods(settings)}
	e.trials = make([][]trial, len(e.methods))
	for _, suite := range suites {
		for _, label := range suite.Labels {
			data, inc, err := files.Read(ctx, []string{filepath.Join(suite.Dir, label.Case)}, nil)
			if err != nil {
				return nil, err
			}
			if err := e.try(ctx, suite.Name, label, recording{incident: inc, data: *data}); err != nil {
				return nil, err
			}
			progress()
		}
	}
	return e.results(suites), nil
}

func (e *evaluation) try(ctx context.Context, suite string, label Label, r recording) (err error) {
	trials := make([]trial, len(e.methods))
	run := func(r recording, record func(*trial, answer)) *observe.Picture {
		p := r.observe(e.knowledge.Vocabulary)
		for i, m := range e.methods {
			var a answer
			if err == nil {
				a, err = e.ask(ctx, m, r, p)
			}
			record(&trials[i], a)
		}
		return p
	}
	p := run(r, func(t *trial, a answer) { *t = trial{Suite: suite, Label: label, Answer: a} })
	end, components := observe.Time(p.Window.End), longestFirst(p)
	if label.Kind != noFault && !r.incident.Start.IsZero() {
		for _, stretch := range r.healthy(end) {
			run(stretch, func(t *trial, a answer) { t.Healthy = append(t.Healthy, a) })
		}
		run(r.late(end), func(t *trial, a answer) { t.Late = &a })
		run(r.withoutStart(), func(t *trial, a answer) { t.NoStart = &a })
	}
	if label.Component != "" {
		run(r.without(label.Component, components), func(t *trial, a answer) { t.Removed = &a })
		run(r.withoutResources(), func(t *trial, a answer) { t.NoResources = &a })
		run(r.renamed(components), func(t *trial, a answer) {
			if i := slices.IndexFunc(components, func(c string) bool { return alias(c) == a.Component }); i >= 0 {
				a.Component = components[i]
			}
			t.Renamed = &a
		})
	}
	for i, t := range trials {
		e.trials[i] = append(e.trials[i], t)
	}
	return err
}

func (e *evaluation) ask(ctx context.Context, m method, r recording, p *observe.Picture) (answer, error) {
	if m.scale != nil {
		return rankSeries(r, e.knowledge, m.scale), nil
	}
	q, err := diagnose.Open(ctx, diagnose.Request{Incident: r.incident, Data: &r.data, Knowledge: e.knowledge, Settings: m.settings}, p)
	if err != nil {
		return answer{}, err
	}
	return answerOf(q.State()), nil
}

func answerOf(d *justify.State) answer {
	a := answer{Kind: noFault, Status: d.Status}
	if best := d.Best(); best != nil {
		a.Component, a.Kind = best.Component, string(best.Kind)
	}
	return a
}

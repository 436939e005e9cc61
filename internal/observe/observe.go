// Package observe turns telemetry into what changed: it derives signals from
// metrics, logs and traces, gives each a component and a role, and measures it
// against its own baseline.
package observe

import (
	"cmp"
	"runtime"
	"slices"
	"strconv"

	"github.com/inquest-dev/inquest/internal/incident"
	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// Observation is a signal and how it moved.
type Observation struct {
	*Signal
	Shift
}

// Abnormal reports whether the signal moved notably in the harmful direction.
func (o *Observation) Abnormal() bool { return o.Worse && o.Strength >= Notable }

// Picture is everything that was observed about an incident.
type Picture struct {
	*System
	Vocabulary *Vocabulary
	Window     Window
	// Observations are all of them, strongest first.
	Observations []*Observation
	// Alert is what the incident's text and labels say is wrong.
	Alert Alert
	// Onset is the observation that marks the start of the trouble, or nil.
	Onset *Observation
	Logs  []LogSummary
	// Omitted counts the signals that a restored picture lacks.
	Omitted int
}

// Observe measures all the telemetry around the incident.
func Observe(data *telemetry.Dataset, inc incident.Incident, v *Vocabulary) *Picture {
	return Snapshot{}.Extend(data, inc, v)
}

// Extend is Observe for telemetry that comes on top of the snapshot's.
func (s Snapshot) Extend(data *telemetry.Dataset, inc incident.Incident, v *Vocabulary) *Picture {
	p := &Picture{System: s.system(data.Calls), Vocabulary: v}
	signals := p.inherit(s, p.derive(data, cmp.Or(v.alertHost(inc), "host")))
	p.Alert = v.readAlert(inc, p.System)
	p.Window = findWindow(signals, inc)
	p.measure(signals)
	p.inferLinks()
	p.settle()
	for _, c := range p.components {
		c.Relay = slices.ContainsFunc(tokens(c.Name), func(w string) bool { return slices.Contains(v.RelayWords, w) })
	}
	return p
}

func (p *Picture) measure(signals []Signal) {
	p.Observations = measureAll(signals, p.Window)
	for _, o := range p.Observations {
		if o.Component != "" {
			c := p.add(o.Component)
			c.Observations = append(c.Observations, o)
		}
	}
	p.Onset = p.findOnset()
}

// derive makes every signal. Traces and logs go first, because the
// components that they name help to read the names of metrics.
func (p *Picture) derive(data *telemetry.Dataset, fallback string) []Signal {
	v, system := p.Vocabulary, p.System
	spans := newForest(data.Spans)
	signals := v.spanSignals(spans, system)
	templates := v.templateSteps(&data.Logs, system, fallback)
	var steps, lines []Signal
	var wg limit.Group
	wg.Go(func() { p.Logs = summariseLogs(&data.Logs, templates) })
	wg.Go(func() {
		flow := v.newFlow(spans, &data.Logs, templates)
		entries := flow.entries() // before stepSignals sorts the visits
		wg.Go(func() { lines = v.logSignals(&data.Logs, templates, entries) })
		steps = v.stepSignals(flow)
	})
	metrics := v.metricSignals(data.Series, system, fallback)
	wg.Wait()
	spans.connectPeers(system)
	signals = slices.Concat(metrics, signals, steps, lines, v.changeSignals(data.Changes, system))

	// Evidence finds its data by name, so no two signals may share one.
	uses := make(map[string]int, len(signals))
	for i := range signals {
		name := signals[i].Name
		if uses[name]++; uses[name] > 1 {
			signals[i].Name += " #" + strconv.Itoa(uses[name])
		}
	}
	return signals
}

func measureAll(signals []Signal, w Window) []*Observation {
	observations := make([]*Observation, len(signals))
	inParallel(len(signals), func(i int) { observations[i] = &Observation{&signals[i], Measure(&signals[i], w)} })
	slices.SortStableFunc(observations, func(a, b *Observation) int { return cmp.Compare(b.Strength, a.Strength) })
	return observations
}

// inParallel calls work for 0 to n-1, spread over the processors.
func inParallel(n int, work func(i int)) {
	workers := runtime.GOMAXPROCS(0)
	var wg limit.Group
	for w := range workers {
		wg.Go(func() {
			for i := w * n / workers; i < (w+1)*n/workers; i++ {
				work(i)
			}
		})
	}
	wg.Wait()
}

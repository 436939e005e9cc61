package diagnosis

import (
	"fmt"

	"github.com/inquest-dev/inquest/internal/justify"
)

// Rate is a count out of a total.
type Rate struct {
	Hits int `json:"hits"`
	Of   int `json:"of"`
}

// Add counts one more.
func (r *Rate) Add(hit bool) {
	r.Of++
	if hit {
		r.Hits++
	}
}

func (r Rate) String() string {
	if r.Of == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f", float64(r.Hits)/float64(r.Of))
}

// Figures are one method's scores on some incidents.
type Figures struct {
	Name  string `json:"name"`
	Group string `json:"group"`
	// These are over the faults whose label names a component.
	Component        Rate `json:"component"`
	ComponentAndKind Rate `json:"component_and_kind"`
	Resolved         Rate `json:"resolved"`
	RightIfResolved  Rate `json:"right_if_resolved"`
	KindIfResolved   Rate `json:"component_and_kind_if_resolved"`
	WrongIfUnseen    Rate `json:"wrongly_resolved_without_resources"`
	ResolvedIfGone   Rate `json:"resolved_without_culprit"`
	Late             Rate `json:"component_late_start"`
	NoStart          Rate `json:"component_no_start"`
	Renamed          Rate `json:"component_renamed"`
	// These are over the incidents whose label does not. Where nothing was
	// wrong, only an empty list of hypotheses is right.
	HostKind     Rate `json:"host_kind"`
	HostKindLate Rate `json:"host_kind_late_start"`
	// HealthyClosed is over the healthy stretches and the recordings with no fault.
	HealthyClosed Rate `json:"healthy_closed"`
}

// Results are everything that an evaluation measured.
type Results struct {
	// Figures has a row for each method, and then Inquest's on each suite.
	Figures []Figures `json:"figures"`
	// Trials are Inquest's answers, one by one.
	Trials []trial `json:"trials"`
}

func (e *evaluation) results(suites []Suite) *Results {
	r := &Results{Trials: e.trials[0]}
	for i, m := range e.methods {
		r.Figures = append(r.Figures, score(m.name, m.group, e.trials[i]))
	}
	for _, suite := range suites {
		r.Figures = append(r.Figures, score(suite.Name, "suites", keep(r.Trials, func(t trial) bool { return t.Suite == suite.Name })))
	}
	return r
}

func score(name, group string, trials []trial) Figures {
	f := Figures{Name: name, Group: group}
	for _, t := range trials {
		for _, a := range t.Healthy {
			f.HealthyClosed.Add(a.Status.Closed())
		}
		if t.Label.Kind == noFault {
			f.HealthyClosed.Add(t.Answer.Status.Closed())
		}
		if t.Label.Component != "" {
			f.addLocated(t)
			continue
		}
		f.HostKind.Add(t.Answer.Kind == t.Label.Kind)
		if t.Late != nil {
			f.HostKindLate.Add(t.Late.Kind == t.Label.Kind)
		}
	}
	return f
}

func (f *Figures) addLocated(t trial) {
	right, resolved := t.Answer.Component == t.Label.Component, t.Answer.Status == justify.Resolved
	f.Component.Add(right)
	f.ComponentAndKind.Add(right && t.Answer.Kind == t.Label.Kind)
	f.Resolved.Add(resolved)
	if resolved {
		f.RightIfResolved.Add(right)
		f.KindIfResolved.Add(t.Label.matches(t.Answer))
	}
	f.WrongIfUnseen.Add(t.NoResources.Status == justify.Resolved && !t.Label.matches(*t.NoResources))
	f.ResolvedIfGone.Add(t.Removed.Status == justify.Resolved)
	for rate, a := range map[*Rate]*answer{&f.Late: t.Late, &f.NoStart: t.NoStart, &f.Renamed: t.Renamed} {
		if a != nil {
			rate.Add(a.Component == t.Label.Component)
		}
	}
}

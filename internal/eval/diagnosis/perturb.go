package diagnosis

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/incident"
	"github.com/inquest-dev/inquest/internal/observe"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// recording is an incident with its telemetry. Its methods return altered copies.
type recording struct {
	incident incident.Incident
	data     telemetry.Dataset
	// hidden are roles whose signals no method may see.
	hidden []observe.Role
}

func (r recording) observe(v *observe.Vocabulary) *observe.Picture {
	p := observe.Observe(&r.data, r.incident, v)
	isHidden := func(o *observe.Observation) bool { return o.Role.Is(r.hidden...) }
	p.Observations = slices.DeleteFunc(p.Observations, isHidden)
	for _, c := range p.Components() {
		c.Observations = slices.DeleteFunc(c.Observations, isHidden)
	}
	return p
}

// withoutResources leaves what a team has that watches only its requests.
func (r recording) withoutResources() recording {
	r.hidden = []observe.Role{"cpu.*", "memory.*", "disk.*", "network.*", "connections.*", "processes.*", "files.open", "locks"}
	return r
}

func keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

// late moves the start a third of the way into the fault.
func (r recording) late(end time.Time) recording {
	r.incident.Start = r.incident.Start.Add(end.Sub(r.incident.Start) / 3)
	return r
}

func (r recording) withoutStart() recording {
	r.incident.Start, r.incident.End = time.Time{}, time.Time{}
	return r
}

// healthy cuts everything from the fault on, and raises a false alarm in what
// is left: once as far from the new end as the real alarm was from the old,
// and, where there are traces, once in the middle of those.
func (r recording) healthy(end time.Time) []recording {
	cut, length := r.incident.Start.UnixMicro(), end.Sub(r.incident.Start).Microseconds()
	first, last := cut, int64(0)
	r.data.Series = slices.Clone(r.data.Series)
	for i := range r.data.Series {
		s := &r.data.Series[i]
		// A sample may cover the interval after its time, so the last one before the fault goes too.
		n, _ := slices.BinarySearch(s.Times, cut)
		n = max(0, n-1)
		if s.Times, s.Values = s.Times[:n], s.Values[:n]; n > 0 {
			first, last = min(first, s.Times[0]), max(last, s.Times[n-1])
		}
	}
	r.data.Spans = keep(r.data.Spans, func(s telemetry.Span) bool { return s.Start+s.Duration < cut })
	r.data.Logs.Events = r.data.Logs.Events.Only(func(e telemetry.LogEvent) bool { return e.Time < cut })
	r.data.Changes = keep(r.data.Changes, func(c telemetry.Change) bool { return c.Time < cut })

	alarmAt := func(t int64) recording {
		r.incident.Start, r.incident.End = observe.Time(t), time.Time{}
		return r
	}
	last = cmp.Or(last, cut)
	stretches := []recording{alarmAt(last - min(length, (last-first)/3))}
	if n := len(r.data.Spans); n > 0 {
		byStart := slices.SortedFunc(slices.Values(r.data.Spans), func(a, b telemetry.Span) int { return cmp.Compare(a.Start, b.Start) })
		stretches = append(stretches, alarmAt(byStart[n/2].Start))
	}
	return stretches
}

// owner returns the longest of the components that a series' name starts with or its labels name.
func owner(s telemetry.Series, longestFirst []string) string {
	for _, c := range longestFirst {
		if strings.HasPrefix(s.Name, c) || slices.ContainsFunc(s.Labels, func(l telemetry.Label) bool { return l.Value == c }) {
			return c
		}
	}
	return ""
}

func longestFirst(p *observe.Picture) []string {
	var names []string
	for _, c := range p.Components() {
		names = append(names, c.Name)
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return names
}

// without removes a component's metrics, spans, logs and changes. The topology still names it.
func (r recording) without(component string, components []string) recording {
	templates := r.data.Logs.Templates
	r.data.Series = keep(r.data.Series, func(s telemetry.Series) bool { return owner(s, components) != component })
	r.data.Spans = keep(r.data.Spans, func(s telemetry.Span) bool { return s.Component != component })
	r.data.Logs.Events = r.data.Logs.Events.Only(func(e telemetry.LogEvent) bool { return templates[e.Template].Component != component })
	r.data.Changes = keep(r.data.Changes, func(c telemetry.Change) bool { return c.Component != component })
	return r
}

// alias is a name that says nothing about the component, not even its place in the alphabet.
func alias(component string) string {
	h := fnv.New32a()
	_, _ = h.Write([]byte(component)) // never fails
	return fmt.Sprintf("u%08x", h.Sum32())
}

// renamed gives every component its alias, wherever it is named.
func (r recording) renamed(components []string) recording {
	var pairs []string
	for _, c := range components {
		pairs = append(pairs, c, alias(c))
	}
	inText := strings.NewReplacer(pairs...)
	rename := func(name *string) {
		if slices.Contains(components, *name) {
			*name = alias(*name)
		}
	}
	d := &r.data
	d.Series, d.Spans, d.Calls, d.Changes = slices.Clone(d.Series), slices.Clone(d.Spans), slices.Clone(d.Calls), slices.Clone(d.Changes)
	d.Logs.Templates = slices.Clone(d.Logs.Templates)
	for i := range d.Series {
		s := &d.Series[i]
		if c := owner(*s, components); c != "" && strings.HasPrefix(s.Name, c) {
			s.Name = alias(c) + s.Name[len(c):]
		}
		s.Labels = slices.Clone(s.Labels)
		for j := range s.Labels {
			rename(&s.Labels[j].Value)
		}
	}
	for i := range d.Spans {
		rename(&d.Spans[i].Component)
	}
	for i := range d.Calls {
		rename(&d.Calls[i].Caller)
		rename(&d.Calls[i].Callee)
	}
	for i := range d.Changes {
		rename(&d.Changes[i].Component)
	}
	for i := range d.Logs.Templates {
		rename(&d.Logs.Templates[i].Component)
	}
	r.incident.Title = inText.Replace(r.incident.Title)
	return r
}

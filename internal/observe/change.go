package observe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/telemetry"
)

// changeSignals makes one signal of each change. One that names no component may have hit any.
func (v *Vocabulary) changeSignals(changes []telemetry.Change, system *System) []Signal {
	known := newNameIndex(system.names())
	signals := make([]Signal, len(changes))
	for i, c := range changes {
		signals[i] = v.change(c.Time, cmp.Or(known.lookup(c.Component), c.Component), cmp.Or(c.Kind, "change"), c.Description, c.Source)
	}
	return signals
}

func (v *Vocabulary) change(at int64, component, kind, description, source string) Signal {
	s := Signal{
		Name: kind + " of " + component, Component: component, Role: Change, Source: source, Example: description,
		Profile: v.profile(Change), Times: []int64{at}, Values: Samples{1},
	}
	if component == "" {
		s.Name, s.Weight = kind, 0.75*s.Weight
	}
	return s
}

// versionSignals finds deploys in labels: a version that first reports after an older one has.
func (v *Vocabulary) versionSignals(metrics []*metric) []Signal {
	type sighting struct {
		version string
		at      int64
	}
	// Any of the labels may be the one that moves: a new commit can keep its version.
	version := func(m *metric) string {
		var parts []string
		for _, l := range m.Labels {
			if slices.Contains(v.Labels["version"], labelKey(l.Name)) {
				parts = append(parts, l.Name+"="+l.Value)
			}
		}
		if _, hash := deploymentOf(v.label(m.Labels, "pod").Value); parts == nil && hash != "" {
			return "pod-template-hash=" + hash
		}
		return strings.Join(parts, " ")
	}
	key := func(m *metric) string {
		if version(m) == "" {
			return ""
		}
		return m.Name
	}
	var signals []Signal
	reported := map[[2]string]bool{}
	regroup(metrics, key, func(group []*metric) []*metric {
		var seen []sighting
		for _, m := range group {
			if i := slices.IndexFunc(m.Values, func(x float64) bool { return !missing(x) && x != 0 }); i >= 0 {
				seen = append(seen, sighting{version(m), m.Times[i]})
			}
		}
		slices.SortStableFunc(seen, func(a, b sighting) int { return cmp.Compare(a.at, b.at) })
		m, step := group[0], typicalStep(group[0].Times)
		for i, s := range seen {
			id := [2]string{m.component, s.version}
			older := slices.ContainsFunc(seen[:i], func(earlier sighting) bool { return earlier.version == s.version })
			if s.at > seen[0].at+2*step && !older && !reported[id] {
				reported[id] = true
				signals = append(signals, v.change(s.at, m.component, "deploy", seen[i-1].version+" became "+s.version+" in "+m.Name, m.Source))
			}
		}
		return nil
	})
	return signals
}

package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/observe"
)

// candidate is a failure mode on a component: a hypothesis in waiting.
type candidate struct {
	component string
	mode      *mode
	// lead is the anomaly that suggests it, and salience how plainly. For a
	// change, effect is what got worse after it.
	lead, effect *observe.Observation
	salience     float64
	// blamedBy names a hypothesis whose anomaly was found to follow from this one's.
	blamedBy string
	// proposer is set if it came from outside the triage.
	proposer string

	hypothesis justify.Hypothesis // set once proposed
}

func (c *candidate) fill(text string) string {
	return strings.ReplaceAll(text, "{component}", c.component)
}

func (c *candidate) same(other *candidate) bool {
	return c.component == other.component && c.mode.Kind == other.mode.Kind
}

// sight looks for the candidate's anomaly. Nothing else is weighed yet.
func (s *scene) sight(c *candidate) justify.Verdict {
	c.lead, c.effect, c.salience = nil, nil, 0
	result := abnormal(s, c, &c.mode.Claims[0])
	if result.verdict == justify.Supports {
		c.lead, c.salience = result.cited[0], result.confidence
		if c.mode.Claims[0].FollowedBy != nil {
			c.effect = result.cited[1]
		}
	}
	return result.verdict
}

// triage lists what the anomalies suggest, the most salient first and one mode
// for each component and kind.
func (s *scene) triage(catalog *Catalog) []*candidate {
	var found []*candidate
	suspects := map[string][]*candidate{}
	for _, component := range s.Components() {
		if !s.stirred(component) {
			continue
		}
		start := len(found)
		for _, m := range catalog.Modes {
			c := &candidate{component: component.Name, mode: m}
			if !s.fits(c) || s.sight(c) != justify.Supports || c.salience < observe.Notable {
				continue
			}
			if i := slices.IndexFunc(found[start:], c.same); i < 0 {
				found = append(found, c)
			} else if c.salience > found[start+i].salience {
				found[start+i] = c
			}
		}
		suspects[component.Name] = slices.Clone(found[start:])
	}
	found = slices.DeleteFunc(found, func(c *candidate) bool {
		return slices.ContainsFunc(s.Component(c.component).Neighbours, func(name string) bool {
			return slices.ContainsFunc(suspects[name], func(guest *candidate) bool { return s.seenInGuest(c, guest) })
		})
	})
	slices.SortStableFunc(found, func(a, b *candidate) int { return cmp.Compare(b.salience, a.salience) })
	return found
}

// seenInGuest reports whether a machine's anomaly is that of something running
// on it, which is the more exact suspect.
func (s *scene) seenInGuest(c, guest *candidate) bool {
	const nearly = 0.15
	machine := s.Component(c.component)
	if machine.Platform != observe.Machine || s.Component(guest.component).Platform == observe.Machine {
		return false
	}
	_, runsOnIt := slices.BinarySearch(machine.Neighbours, guest.component)
	return runsOnIt && guest.mode.Kind == c.mode.Kind && guest.salience >= c.salience-nearly
}

// stirred reports whether anything moved on the component or its outgoing calls.
func (s *scene) stirred(c *observe.Component) bool {
	return len(c.Observations) > 0 && c.Observations[0].Strength >= observe.Notable || s.callsFrom(c.Name, anyRole).abnormal() != nil
}

func (s *scene) fits(c *candidate) bool {
	return (c.mode.Needs == nil || s.look(c, here, c.mode.Needs) != nil) && (c.mode.Unless == nil || s.look(c, here, c.mode.Unless) == nil)
}

// foil returns a rival for a candidate that has none: another mode of the same
// component, one that the telemetry can test if there is such a mode.
func (s *scene) foil(catalog *Catalog, lone *candidate) *candidate {
	var untestable *candidate
	for _, m := range catalog.Modes {
		c := &candidate{component: lone.component, mode: m}
		if c.same(lone) || !s.fits(c) {
			continue
		}
		if s.sight(c) != justify.Insufficient {
			return c
		}
		untestable = cmp.Or(untestable, c)
	}
	return untestable
}

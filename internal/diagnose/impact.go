package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/observe"
)

const (
	// saturated is the share of a limit from which using it up is harm in itself.
	saturated = 0.9
	// selfEvident is the confidence in harm that follows from an anomaly but was not seen apart from it.
	selfEvident = 0.6
	// negligible is the confidence below which a suspect's part in the harm speaks against it.
	negligible = 0.3
)

// harms checks that the suspect is no bystander: that it or its callers are
// hurt, and that it can make up the harm that the alert is about.
func harms(s *scene, c *candidate, _ *claimSpec) outcome {
	if c.lead == nil {
		return insufficient(lack{}, "There is no anomaly on %s to trace.", c.component)
	}
	reach := s.reach(c)
	if !s.mapped && s.harm(c.component) != nil { // for all that is known, the alerted component calls it
		reach = slices.Compact(slices.Sorted(slices.Values(append(reach, s.Alert.Components...))))
	}
	measured := s.on(anyRole, reach...).harmful()
	hurt := measured.abnormal()
	if !slices.ContainsFunc(measured, func(o *observe.Observation) bool { return !o.Role.Is(observe.Up, observe.Restarts) }) {
		measured = hurt // that it is still running does not show that it is serving well
	}
	alerted := s.alerted()
	if len(alerted) > 0 && s.mapped && !slices.Contains(reach, alerted[0].Component) && s.connected(c.component) {
		rationale := fmt.Sprintf("No chain of calls leads from %s to %s, where %s", alerted[0].Component, c.component, sentence(alerted[0]))
		return outcome{verdict: justify.Contradicts, confidence: 0.6, rationale: rationale, cited: alerted[:1]}
	}
	worst, confidence := s.worstAccountedFor(c, hurt, alerted)
	switch {
	// Heaps and pools run nearly full by design, so for them it takes measured harm, or none to measure.
	case confidence < selfEvident && c.lead.Fullness >= saturated && (!c.lead.Accumulates || len(measured) == 0):
		return outcome{verdict: justify.Supports, confidence: selfEvident, rationale: "It is at its limit: " + sentence(c.lead), cited: observations{c.lead}}
	case confidence < selfEvident && namesItsCause(c.lead):
		return outcome{verdict: justify.Supports, confidence: selfEvident, rationale: "It reports the failure itself: " + sentence(c.lead), cited: observations{c.lead}}
	case confidence < selfEvident*c.lead.Strength && c.lead.Role.Is(observe.LinkGap, observe.LinkLatency):
		return outcome{verdict: justify.Supports, confidence: selfEvident * c.lead.Strength, rationale: "Its callers wait: " + sentence(c.lead), cited: observations{c.lead}}
	case worst != nil && confidence < negligible:
		rationale := fmt.Sprintf("%s serves too few requests, or adds too little to each, to account for this: %s", c.component, sentence(worst))
		return outcome{verdict: justify.Contradicts, confidence: 0.5, rationale: rationale, cited: observations{worst}}
	case worst != nil:
		return outcome{verdict: justify.Supports, confidence: confidence, rationale: sentence(worst), cited: observations{worst}}
	case len(measured) == 0 && s.relayedHarm(c) != nil:
		o := s.relayedHarm(c)
		rationale := "At the same time " + o.Component + ", which passes requests on, was hurt: " + sentence(o)
		return outcome{verdict: justify.Supports, confidence: selfEvident * o.Strength, rationale: rationale, cited: observations{o}}
	case len(measured) == 0:
		wanted := lack{c.component, []observe.Role{observe.Latency, observe.Errors}}
		return insufficient(wanted, "There is no latency or error telemetry for %s or its callers, so the harm is unknown.", c.component)
	}
	// It is a bystander if others are hurt; if none are, it may only have been caught early.
	// More requests that hurt nobody and fill nothing are just a busy hour.
	confidence = 0.3
	if c.lead.Role == observe.Requests && !slices.ContainsFunc(s.on(anyRole, reach...).abnormal(), atLimit) || s.falseAlarm(c) {
		confidence = 0.8
	} else if s.harmed != nil {
		confidence = 0.5
	}
	return outcome{
		verdict: justify.Contradicts, confidence: confidence, cited: measured.onePer(byRole, maxCited),
		rationale: fmt.Sprintf("Neither %s nor its callers became slower or failed more.", c.component),
	}
}

// falseAlarm reports whether the alert is about a service that answers as well as ever, and not about the suspect's anomaly.
func (s *scene) falseAlarm(c *candidate) bool {
	served := s.on([]observe.Role{observe.Latency, observe.Errors}, s.Alert.Components...).where(func(o *observe.Observation) bool {
		return s.Component(o.Component).Platform != observe.Machine
	})
	return served != nil && served.abnormal() == nil && (c.lead.Harm != "" || s.Alert.Subject.Family() != c.lead.Role.Family())
}

// relayedHarm returns harm that began with the suspect's anomaly at a proxy
// whose backends are unknown, and so may include the suspect.
func (s *scene) relayedHarm(c *candidate) *observe.Observation {
	return s.harmed.where(func(o *observe.Observation) bool {
		relay := s.Component(o.Component)
		return relay.Relay && len(relay.Callees) == 0 && o.Strength >= clearCut && lag(c.lead, o) >= 0
	}).first()
}

func atLimit(o *observe.Observation) bool { return o.Fullness >= saturated }

// reach lists the components that a fault of the suspect could hurt.
func (s *scene) reach(c *candidate) []string {
	group := s.group(c.component)
	reach, listed := slices.Clone(group), setOf(group)
	follow := func(direction func(*observe.Component) []string) {
		walked := map[string]bool{}
		for _, name := range group {
			s.Walk(name, direction, func(other, _ *observe.Component) (fresh bool) {
				if !listed[other.Name] {
					reach, listed[other.Name] = append(reach, other.Name), true
				}
				fresh, walked[other.Name] = !walked[other.Name], true
				return fresh
			})
		}
	}
	if follow(observe.Upstream); c.mode.Downstream {
		follow(observe.Downstream)
	}
	return reach
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// connected reports whether the topology covers the component or what runs on it.
func (s *scene) connected(name string) bool {
	return slices.ContainsFunc(s.group(name), func(n string) bool { return len(s.Component(n).Callers)+len(s.Component(n).Callees) > 0 })
}

// alerted returns the harm that the alert is about, where it shows in the data.
func (s *scene) alerted() observations {
	return s.on(anyRole, s.Alert.Components...).abnormal().where(func(o *observe.Observation) bool {
		return o.Harm != "" && (s.Alert.Harm == "" || o.Harm == s.Alert.Harm)
	})
}

// worstAccountedFor picks the harm that best shows the suspect's effect. Harm
// counts in full where the suspect can make up what the alert is about, and
// less where it stays local or is of another kind than the alert names.
func (s *scene) worstAccountedFor(c *candidate, hurt, alerted observations) (worst *observe.Observation, confidence float64) {
	source := c.lead
	if harmOf(source) == "" {
		source = cmp.Or(s.harm(c.component), s.on([]observe.Role{observe.LinkGap}, c.component).abnormal().first())
	}
	// A suspect that answers as well as ever can hardly be what hurts its callers.
	unhurt := source == nil && s.on(anyRole, c.component).harmful() != nil
	near, isAlerted := setOf(slices.Concat(s.group(c.component), s.Component(c.component).Callees)), setOf(alerted)
	for _, o := range hurt {
		fit := 1.0
		switch {
		case o.Component == c.component:
		case s.strainsUnseen(c.lead):
			fit = 0.4 + 0.6*unknownPortion
		case source != nil:
			fit = 0.4 + 0.6*min(1, s.passedOn(c, source, o))
		case unhurt && !near[o.Component]:
			fit = 0.4
		}
		if lag(c.lead, o) < -simultaneous { // it was under way already
			fit *= 0.5
		}
		strength := o.Strength
		switch {
		case isAlerted[o]:
			strength = max(strength, 0.9) // the alert already vouches for it
		case len(alerted) > 0, (o.Harm == observe.Slow || o.Role.Family() == "log") && s.falseAlarm(c):
			fit *= 0.4
		case s.Alert.Harm != "" && o.Harm != s.Alert.Harm:
			fit *= 0.4
		case o.Component == c.component && harmOf(c.lead) == observe.Slow && len(s.Component(c.component).Callers) > 0:
			fit *= 0.5 // slowness that no caller feels
		}
		if fit*strength > confidence {
			worst, confidence = o, fit*strength
		}
	}
	if suspect := s.Component(c.component); suspect.Relay && len(suspect.Callees) == 0 && harmOf(c.lead) != "" {
		confidence *= 0.5 // the harm may be that of a backend that the topology lacks
	}
	if source != nil && s.hurtFromBelow(c, source) {
		confidence *= unrelated
	}
	if source != nil {
		confidence *= 0.15 + 0.85*s.reachOfHarm(source)
	}
	return worst, min(sure, confidence) * s.undiluted(c.lead)
}

// hurtFromBelow reports whether a suspect with room to spare only passes on the harm of something that it calls.
func (s *scene) hurtFromBelow(c *candidate, harm *observe.Observation) bool {
	if harmOf(c.lead) != "" || c.mode.Downstream || atLimit(c.lead) || !c.lead.Role.Is("cpu.*", "memory.*", "disk.*") {
		return false
	}
	return slices.ContainsFunc(s.look(c, callees, anyRole).abnormal(), func(o *observe.Observation) bool {
		return o.Harm != "" && accounts(s, o, harm) >= clearCut && s.portion(o, harm) >= 1 || starves(s, o, harm) >= clearCut
	})
}

// passedOn is the portion of another's harm that the suspect makes up. A shortage may make it both slow and failing.
func (s *scene) passedOn(c *candidate, source, effect *observe.Observation) float64 {
	if harmOf(c.lead) != "" {
		return s.portion(source, effect)
	}
	alike := s.on(anyRole, c.component).abnormal().where(func(o *observe.Observation) bool { return o.Harm == effect.Harm })
	return max(s.portion(source, effect), s.portion(cmp.Or(alike.first(), source), effect))
}

// undiluted orders slow components when nothing says which calls which. A
// caller's latency includes its callee's, so a delay multiplies it less: the
// one that slowed by the largest factor is the likeliest origin.
func (s *scene) undiluted(lead *observe.Observation) float64 {
	if s.mapped || lead.Role != observe.Latency {
		return 1
	}
	own, most := 1.0, 1.0
	for _, o := range s.anomalies {
		if o.Role == observe.Latency && o.Strength >= explains {
			if most = max(most, o.Factor); o.Component == lead.Component {
				own = max(own, o.Factor)
			}
		}
	}
	return 0.7 + 0.3*own/most
}

// Metrics are scraped and averaged, so two series of one fault may seem this far apart.
const simultaneous = 90 * time.Second

// buildsUp reports whether an anomaly is of a sort that may do its harm only later.
func buildsUp(o *observe.Observation) bool {
	return o.Shape == observe.Ramp && o.Accumulates || o.Event || o.Fullness >= saturated
}

// coincides checks that the anomaly did not begin after the trouble, nor
// persist from a time when all was well. A leak is allowed its head start.
func coincides(s *scene, c *candidate, _ *claimSpec) outcome {
	if c.lead == nil || s.Onset == nil {
		return insufficient(lack{}, "There is no onset to compare.")
	}
	lead, delay := c.lead, lag(s.Onset, c.lead)
	result := outcome{verdict: justify.Supports, confidence: sure * min(1, 0.4+lead.Strength), cited: observations{lead}}
	if lead != s.Onset {
		result.cited = append(result.cited, s.Onset)
	}
	times := fmt.Sprintf("It began at %s and the trouble at %s", observe.Clock(lead.Onset), observe.Clock(s.Onset.Onset))
	switch {
	case delay > simultaneous && lead.Onset-lead.Resolution > s.Window.Anchor:
		result.verdict, result.confidence, result.rationale = justify.Contradicts, 0.6, times+", so it came too late."
	case delay < -simultaneous && !buildsUp(lead):
		result.verdict, result.confidence, result.rationale = justify.Contradicts, 0.5, times+", so for a while it did no harm."
	default:
		// Of two that nearly coincide, the first is the likelier cause.
		result.confidence *= 1 - 0.5*observe.Between(delay.Seconds(), 0, simultaneous.Seconds())
		if !buildsUp(lead) { // and alerts fire within minutes
			age := time.Duration(s.Window.Anchor-lead.Onset) * time.Microsecond
			result.confidence *= 1 - 0.5*observe.Between(age.Minutes(), 5, 15)
		}
		result.rationale = times + "."
	}
	return result
}

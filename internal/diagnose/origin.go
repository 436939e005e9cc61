package diagnose

import (
	"cmp"
	"slices"
	"time"

	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/observe"
)

// explains is the degree from which another anomaly is taken to explain the suspect's.
const explains = 0.5

// settling is how long it takes a shortage to show in its own metrics. Harm
// shows at once, so until then it cannot be said to have no cause behind it.
const settling = 25 * time.Second

// unexplained checks that the anomaly is a cause: that none of the things
// which could produce it is itself abnormal enough to have done so.
func unexplained(s *scene, c *candidate, claim *claimSpec) outcome {
	if c.lead == nil {
		return insufficient(lack{}, "There is no anomaly on %s to explain.", c.component)
	}
	var (
		cause     *observe.Observation
		degree    float64
		cleared   observations
		unseen    []observe.Role
		checkable int
	)
	for _, e := range claim.By {
		measured := s.look(c, e.Where, e.Roles).where(func(o *observe.Observation) bool { return o != c.lead })
		if s.applies(c, e) {
			checkable++
			if len(measured) == 0 {
				unseen = append(unseen, e.Roles[0])
			}
		}
		if len(measured) == 0 {
			continue
		}
		if !e.Rare {
			cleared = append(cleared, representative(measured))
		}
		if o, d := s.strongestCause(c, e, measured); d > degree {
			cause, degree = o, d
		}
	}
	if degree >= explains {
		return outcome{verdict: justify.Contradicts, confidence: degree, rationale: "It follows from " + s.name(cause) + ": " + sentence(cause), cited: observations{cause}}
	}
	if gap, blind := s.blindSpot(c, claim); blind {
		return gap
	}
	if seen := s.seenFor(c.lead); seen < settling && c.lead.Harm != "" && !claim.Optional {
		return insufficient(lack{}, "It was seen for only %.0f s, too briefly for a cause behind it to show.", seen.Seconds())
	}
	wanted, caveat := lack{c.component, unseen}, s.notRuledOut(c, claim.RulesOut)
	if len(cleared) == 0 {
		if !claim.Optional && !namesItsCause(c.lead) && !s.tracedHere(c) {
			return insufficient(wanted, "There is no measure of %s for %s, so cause and effect cannot be told apart.", s.labels(unseen), c.component)
		}
		return outcome{verdict: justify.Supports, confidence: 0.7, rationale: "Nothing in the telemetry could account for it.", cited: observations{c.lead}, wanted: wanted, caveat: caveat}
	}
	// Each explanation that could not be looked at, or nearly fits, leaves doubt.
	seen := 1 - float64(len(unseen))/float64(max(checkable, 1))
	var names []string
	for _, o := range cleared {
		names = append(names, s.nameFrom(c, o))
	}
	return outcome{
		verdict: justify.Supports, confidence: sure - 0.12*(1-seen) - 0.4*degree, wanted: wanted, caveat: caveat,
		rationale: "Not explained by " + list(names, "or") + ".", cited: cleared[:min(len(cleared), maxCited+1)],
	}
}

// seenFor is how long an anomaly lasted, or has so far. A sample stands for the time since the one before.
func (s *scene) seenFor(o *observe.Observation) time.Duration {
	return time.Duration(min(s.Window.End, o.Until+o.Resolution)-o.Onset) * time.Microsecond
}

// notRuledOut says why a cause that is reached by elimination is not settled, or "" if it is.
func (s *scene) notRuledOut(c *candidate, roles []observe.Role) string {
	if len(roles) == 0 {
		return ""
	}
	measured := s.look(c, here, roles)
	if measured == nil {
		return "no resource of " + c.component + " is measured, so a shortage or a quota would look the same"
	}
	if o := slices.DeleteFunc(measured.abnormal(), s.piledUp).first(); o != nil {
		return s.name(o) + " got worse too, and may be behind it"
	}
	return ""
}

// tracedHere reports whether traces plainly end the trail at the suspect: its
// own time rose, with its calls taken out, or it fails requests and calls nothing.
func (s *scene) tracedHere(c *candidate) bool {
	if c.lead.Role == observe.Errors && c.lead.Trials != nil {
		return c.lead.Strength >= clearCut && s.connected(c.component) && len(s.Component(c.component).Callees) == 0
	}
	own := s.on([]observe.Role{"span.own"}, c.component).abnormal().first()
	return c.lead.Harm == observe.Slow && own != nil && own.Strength >= clearCut
}

// namesItsCause reports whether an observation is a log line such as "too many open files".
func namesItsCause(o *observe.Observation) bool {
	return o.Example != "" && o.Harm == "" && !o.Role.Is("log.*", "errors.*", observe.Change)
}

// representative picks what to cite for a cleared explanation: the closest to being abnormal.
func representative(measured observations) *observe.Observation {
	if o := measured.abnormal().first(); o != nil {
		return o
	}
	return measured[0]
}

// applies reports whether the explanation is one that ought to be measurable here.
func (s *scene) applies(c *candidate, e explanation) bool {
	switch e.Where {
	case here:
		return !e.Rare && !e.Roles[0].Is(observe.Change, observe.Up) // no record of these is the usual state
	case callees:
		return !e.Rare && (!s.mapped || len(s.Component(c.component).Callees) > 0)
	default:
		return false
	}
}

func (s *scene) strongestCause(c *candidate, e explanation, measured observations) (cause *observe.Observation, degree float64) {
	effects := observations{cmp.Or(c.effect, c.lead)}
	// A dependency explains harm, so it is compared with the suspect's harm, not its mechanism.
	if e.When == whenAccounts && harmOf(effects[0]) == "" {
		effects = s.on(anyRole, c.component).harmful().abnormal().onePer(byHarm, 2)
	}
	abnormal := slices.DeleteFunc(measured.abnormal(), s.piledUp)
	if e.When == whenMost && 3*len(abnormal) < 2*len(measured) {
		return nil, 0
	}
	for _, o := range abnormal {
		for _, effect := range effects {
			if d := comparisons[e.When](s, o, effect); d > degree {
				cause, degree = o, d
			}
		}
	}
	return cause, degree
}

// blindSpot finds a dependency that could explain the suspect's harm but cannot be seen.
func (s *scene) blindSpot(c *candidate, claim *claimSpec) (outcome, bool) {
	if claim.Optional || harmOf(c.lead) == "" || !slices.ContainsFunc(claim.By, func(e explanation) bool { return e.Where == callees }) {
		return outcome{}, false
	}
	suspect := s.Component(c.component)
	symptoms := []observe.Role{observe.Latency, observe.Errors}
	if dark := slices.DeleteFunc(slices.Clone(suspect.Callees), func(name string) bool { return !s.dark(name) }); len(dark) > 0 {
		return insufficient(lack{dark[0], symptoms}, "%s calls %s, whose latency and errors are not in the telemetry.", c.component, list(dark, "and")), true
	}
	if suspect.Relay && len(suspect.Callees) == 0 {
		return insufficient(lack{}, "%s passes requests on, and the topology does not say to what.", c.component), true
	}
	if !s.mapped {
		group := setOf(s.group(c.component))
		for _, o := range s.harmed {
			if o.Strength >= explains && !group[o.Component] {
				return insufficient(lack{}, "%s is harmed too, and with no topology or traces there is no telling which of them calls the other.", o.Component), true
			}
		}
	}
	return outcome{}, false
}

// name is an observation's role and place in plain words.
func (s *scene) name(o *observe.Observation) string {
	switch {
	case o.Component == "":
		return s.Vocabulary.Label(o.Role)
	case o.Caller != "":
		return s.Vocabulary.Label(o.Role) + " from " + o.Caller + " to " + o.Component
	}
	return s.Vocabulary.Label(o.Role) + " on " + o.Component
}

// nameFrom is name without the place, where that is the suspect itself.
func (s *scene) nameFrom(c *candidate, o *observe.Observation) string {
	switch {
	case o.Caller == c.component:
		return "its links"
	case slices.Contains(s.group(c.component), o.Component):
		return s.Vocabulary.Label(o.Role)
	case o.Harm != "":
		return "its callees"
	}
	return s.name(o)
}

package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/inquest-dev/inquest/internal/observe"
)

// scope says where to look, seen from the suspected component.
type scope string

const (
	here     scope = ""         // the component, and those that share its resources
	callees  scope = "callees"  // what it calls
	callers  scope = "callers"  // what calls it
	outgoing scope = "outgoing" // its calls to others
	caller   scope = "caller"   // the calling end of the abnormal link
	siblings scope = "siblings" // that caller's calls to others
	unlinked scope = "unlinked" // servers that have run short, if nothing says what it calls or is called by
)

var scopes = []scope{here, callees, callers, outgoing, caller, siblings, unlinked}

// observations is a list that is kept strongest first.
type observations []*observe.Observation

func (os observations) where(keep func(*observe.Observation) bool) observations {
	var kept observations
	for _, o := range os {
		if keep(o) {
			kept = append(kept, o)
		}
	}
	return kept
}

func (os observations) abnormal() observations { return os.where((*observe.Observation).Abnormal) }

func (os observations) harmful() observations {
	return os.where(func(o *observe.Observation) bool { return o.Harm != "" })
}

func (os observations) measuring(roles []observe.Role) observations {
	return os.where(func(o *observe.Observation) bool { return o.Shape != observe.Unmeasured && o.Role.Is(roles...) })
}

// first returns the strongest, or nil.
func (os observations) first() *observe.Observation {
	if len(os) == 0 {
		return nil
	}
	return os[0]
}

// onePer keeps the first for each key, and at most limit.
func (os observations) onePer(key func(*observe.Observation) string, limit int) observations {
	seen := map[string]bool{}
	return os.where(func(o *observe.Observation) bool {
		fresh := !seen[key(o)] && len(seen) < limit
		if fresh {
			seen[key(o)] = true
		}
		return fresh
	})
}

func byComponent(o *observe.Observation) string { return o.Component }
func byRole(o *observe.Observation) string      { return string(o.Role) }
func byHarm(o *observe.Observation) string      { return string(o.Harm) }
func byLink(o *observe.Observation) string      { return o.Caller + "\x00" + o.Component }

var anyRole = []observe.Role{"*"}

// scene answers questions about a picture.
type scene struct {
	*observe.Picture
	// global are the changes that name no component.
	global observations
	// anomalies are all that is abnormal, and harmed those of them that users feel.
	anomalies, harmed observations
	// strained are the shortages of servers whose answers nobody times.
	strained observations
	// calls are the measures of each component's calls to others.
	calls map[string]observations
	// mapped is true if anything is known about who calls whom.
	mapped bool
	// heaviest is the largest burden of each kind on any component.
	heaviest map[observe.Harm]float64
	// selections remembers what was picked from crowded components. The experts share it.
	selections sync.Map
}

func newScene(p *observe.Picture) *scene {
	s := &scene{Picture: p}
	s.global = observations(p.Observations).where(func(o *observe.Observation) bool { return o.Component == "" })
	s.anomalies = observations(p.Observations).abnormal()
	s.harmed = s.anomalies.harmful()
	s.strained = s.anomalies.where(s.strainsUnseen)
	s.calls = map[string]observations{}
	for _, o := range p.Observations {
		if o.Caller != "" {
			s.calls[o.Caller] = append(s.calls[o.Caller], o)
		}
	}
	s.mapped = slices.ContainsFunc(p.Components(), func(c *observe.Component) bool { return len(c.Callees) > 0 })
	s.heaviest = map[observe.Harm]float64{}
	for _, o := range s.harmed {
		if burden, known := s.burden(o); known {
			s.heaviest[o.Harm] = max(s.heaviest[o.Harm], burden)
		}
	}
	return s
}

// on returns the measured observations of the components that have one of the roles. Only read them.
func (s *scene) on(roles []observe.Role, components ...string) observations {
	if len(components) == 1 {
		return s.selection(roles, components[0])
	}
	var found observations
	for _, name := range components {
		found = append(found, s.selection(roles, name)...)
	}
	slices.SortStableFunc(found, func(a, b *observe.Observation) int { return cmp.Compare(b.Strength, a.Strength) })
	return found
}

// crowded is the number of a component's signals from which remembering a selection costs less than making it again.
const crowded = 200

func (s *scene) selection(roles []observe.Role, component string) observations {
	all := observations(s.Component(component).Observations)
	if component == "" {
		all = s.global
	}
	if len(all) < crowded {
		return all.measuring(roles)
	}
	key := fmt.Sprint(roles, component)
	found, known := s.selections.Load(key)
	if !known {
		found = all.measuring(roles)
		s.selections.Store(key, found)
	}
	return found.(observations)
}

// group is the component with those that share its resources.
func (s *scene) group(name string) []string {
	return append([]string{name}, s.Component(name).Neighbours...)
}

// look returns the observations with one of the roles in a scope around a suspect.
func (s *scene) look(c *candidate, where scope, roles []observe.Role) observations {
	switch where {
	case callees:
		return s.on(roles, s.dependencies(c.component)...)
	case callers:
		return s.on(roles, s.callersOf(c.component)...)
	case outgoing:
		return s.callsFrom(c.component, roles)
	case unlinked:
		if own := s.Component(c.component); len(own.Callers)+len(own.Callees) > 0 {
			return nil
		}
		return s.strained.measuring(roles)
	case caller, siblings:
		if c.lead == nil || c.lead.Caller == "" {
			return nil
		}
		if where == caller {
			return s.on(roles, c.lead.Caller)
		}
		return s.callsFrom(c.lead.Caller, roles).where(func(o *observe.Observation) bool { return o.Component != c.component })
	default:
		return s.on(roles, append(s.group(c.component), "")...)
	}
}

// callersOf lists what calls a component. With no topology, requests are taken
// to enter at a relay, or else where the alert is, and to go from there to all the rest.
func (s *scene) callersOf(name string) []string {
	if s.mapped {
		return s.Component(name).Callers
	}
	var entrances []string
	for _, c := range s.Components() {
		if c.Relay {
			entrances = append(entrances, c.Name)
		}
	}
	if entrances == nil {
		entrances = s.Alert.Components
	}
	if slices.Contains(entrances, name) {
		return nil
	}
	return entrances
}

func (s *scene) callsFrom(name string, roles []observe.Role) observations {
	return slices.DeleteFunc(s.calls[name].measuring(roles), s.spentInCallee)
}

// spentInCallee reports whether a call is slow only because its callee is, which says nothing of the link.
func (s *scene) spentInCallee(call *observe.Observation) bool {
	return call.Role == observe.LinkLatency && slices.ContainsFunc(s.on([]observe.Role{observe.Latency}, call.Component).abnormal(),
		func(own *observe.Observation) bool { return accounts(s, own, call) >= explains })
}

// dependencies lists what a component calls, looking through callees that
// cannot be seen, and through those that are harmed, to what they call in turn.
func (s *scene) dependencies(name string) []string {
	var names []string
	s.Walk(name, observe.Downstream, func(c, _ *observe.Component) bool {
		names = append(names, c.Name)
		return s.dark(c.Name) || s.harm(c.Name) != nil
	})
	return names
}

// dark reports whether nothing in the telemetry could show that a component is slow or failing.
func (s *scene) dark(name string) bool {
	return !slices.ContainsFunc(s.Component(name).Observations, func(o *observe.Observation) bool { return o.Harm != "" && !o.Event })
}

// harm returns the worst that a component's users suffer, or nil.
func (s *scene) harm(name string) *observe.Observation {
	for _, o := range s.Component(name).Observations {
		if o.Harm != "" && o.Abnormal() {
			return o
		}
	}
	return nil
}

package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/observe"
)

// NextCheck is a read-only command that would take the investigation further.
type NextCheck struct {
	Why     string `json:"why"`
	Command string `json:"command"`
	// On names the machine to run it on, if it must be a certain one.
	On         string `json:"on,omitempty"`
	Hypothesis string `json:"hypothesis,omitempty"`
	// Case is the past case in which this was the next step, if that is where it comes from.
	Case string `json:"case,omitempty"`
}

// leadIn is how long before the onset a look at the logs starts.
const leadIn = time.Minute

// nextChecks lists what to run for the leader and, unless the case is resolved, for its rival.
func (q *Inquiry) nextChecks() []NextCheck {
	best := q.state.Best()
	if best == nil || best.Component == "" {
		return q.inspect("", "See the series that moved most, though none is abnormal")
	}
	next := q.checksFor(q.candidateOf(best))
	if rival := q.state.Rival(); rival != nil && q.state.Status != justify.Resolved {
		for _, check := range q.checksFor(q.candidateOf(rival)) {
			if !slices.ContainsFunc(next, func(n NextCheck) bool { return n.Command == check.Command && n.On == check.On }) {
				next = append(next, check)
			}
		}
	}
	return next
}

func (q *Inquiry) checksFor(c *candidate) []NextCheck {
	var next []NextCheck
	suspect, since := q.Component(c.component), observe.Time(q.Window.Anchor).Add(-leadIn)
	if c.lead != nil {
		since = observe.Time(c.lead.Onset).Add(-leadIn)
	}
	// Names come from telemetry, which is untrusted, so each is one quoted word.
	namespace, knownNamespace := "-A", ""
	if suspect.Namespace != "" {
		knownNamespace = shellquote.Join("--namespace=" + suspect.Namespace)
		namespace = knownNamespace
	}
	fill := strings.NewReplacer(
		"{component}", shellquote.Join(c.component), "{namespace}", namespace, " {known_namespace}", strings.TrimRight(" "+knownNamespace, " "),
		"{since}", fmt.Sprintf("@%d", since.Unix()), "{since_rfc3339}", since.Format(time.RFC3339),
	)
	for _, spec := range c.mode.Checks {
		check := NextCheck{Why: c.fill(spec.Why), Command: fill.Replace(spec.Run)}
		if spec.On == observe.Machine {
			if suspect.Platform == observe.Kubernetes {
				continue
			}
			check.On = q.machineOf(suspect)
		} else if spec.On != "" && spec.On != suspect.Platform {
			continue
		}
		next = append(next, check)
	}
	next = append(next, q.inspect(c.component, "See everything that moved on "+c.component)...)
	for i := range next {
		next[i].Hypothesis = c.hypothesis.ID
	}
	return next
}

// machineOf names the machine on which a component can be examined with a shell.
func (s *scene) machineOf(c *observe.Component) string {
	for _, name := range s.group(c.Name) {
		if s.Component(name).Platform == observe.Machine {
			return name
		}
	}
	return "the machine that runs " + c.Name
}

// inspect is the command that lists the observations, where the telemetry can be named again.
func (q *Inquiry) inspect(component, why string) []NextCheck {
	if len(q.Invocation) == 0 || len(q.Observations) == 0 {
		return []NextCheck{}
	}
	words := append([]string{"inquest", "observe"}, q.Invocation...)
	if component == "" {
		words = append(words, "--all")
	} else {
		words = append(words, "--component="+component)
	}
	return []NextCheck{{Why: why, Command: shellquote.Join(words...)}}
}

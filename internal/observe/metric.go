package observe

import (
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/telemetry"
)

// metric is a series on its way to becoming a signal.
type metric struct {
	telemetry.Series
	display   string // the series as its source spells it, or how it was derived
	base      string // the name less any component in it
	component string
	host      string // the machine that the component runs on, if a label says
	caller    string
	ofHost    bool // it describes a whole machine
	words     wordSet
	rule      rule
	rate      bool    // Values are per second, derived from a counter
	whole     float64 // set once Values are known to be a share of this
	limit     float64
}

// meanings caches the words and rule of each name, which repeat across components.
type meanings struct {
	*Vocabulary
	seen map[string]meaning
}

type meaning struct {
	words wordSet
	rule  rule
}

func (ms meanings) of(name string) meaning {
	m, ok := ms.seen[name]
	if !ok {
		m.words = ms.words(name)
		m.rule = ms.match(m.words)
		ms.seen[name] = m
	}
	return m
}

// labelKey spells a label's name as the vocabulary does.
func labelKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '.' || r == '/' || r == '-' || r == ' ' {
			return '_'
		}
		return r
	}, strings.ToLower(name))
}

// label returns the first of a series' labels that serves the purpose.
func (v *Vocabulary) label(labels telemetry.Labels, purpose string) telemetry.Label {
	var found telemetry.Label
	rank := len(v.Labels[purpose])
	for _, l := range labels {
		i := slices.Index(v.Labels[purpose][:rank], labelKey(l.Name))
		if i >= 0 && l.Value != "" && !slices.Contains(v.Labels["anonymous"], strings.ToLower(l.Value)) {
			found, rank = telemetry.Label{Name: l.Name, Value: strings.TrimSpace(l.Value)}, i
		}
	}
	return found
}

// classify gives the metric its words and rule.
func (m *metric) classify(ms meanings) {
	name := m.base
	for _, l := range m.Labels {
		switch key := labelKey(l.Name); {
		case slices.Contains(ms.Labels["naming"], key):
			name += " " + l.Value
		case slices.Contains(ms.Labels["section"], key), key == "quantile":
			name += " " + key
		}
	}
	if unit := strings.Trim(m.Unit, "1"); unit != "" && !strings.HasPrefix(unit, "{") {
		name += " " + unit
	}
	meant := ms.of(name)
	m.words, m.rule = meant.words, meant.rule
}

func without(labels telemetry.Labels, name string) telemetry.Labels {
	return slices.DeleteFunc(slices.Clone(labels), func(l telemetry.Label) bool { return l.Name == name })
}

// metricSignals turns raw series into signals, and notes what they say about the system.
func (v *Vocabulary) metricSignals(series []telemetry.Series, system *System, fallback string) []Signal {
	ms := meanings{v, map[string]meaning{}}
	metrics := make([]*metric, len(series))
	for i, s := range series {
		metrics[i] = &metric{Series: s, display: s.ID(), base: s.Name}
	}
	assignComponents(ms, metrics, system, fallback)
	v.spellOut(metrics)
	for _, m := range metrics {
		m.classify(ms)
	}
	signals := slices.Concat(v.presenceSignals(metrics), v.versionSignals(metrics))

	v.deriveRates(metrics)
	metrics = v.deriveQuantiles(metrics)
	metrics = v.deriveMeans(ms, metrics)
	v.markLinks(metrics, system)
	metrics = v.deriveErrorShares(metrics)
	metrics = v.averageCores(metrics)
	metrics = v.attachLimits(metrics)
	v.startAtZero(metrics)

	own := map[[2]string]bool{}
	for _, m := range metrics {
		own[[2]string{m.component, m.rule.Role.Family()}] = own[[2]string{m.component, m.rule.Role.Family()}] || !m.ofHost
	}
	for _, m := range metrics {
		s := v.signal(m)
		// A machine's figure filed under a service that has its own is shared with the neighbours.
		if m.ofHost && m.host != m.component && own[[2]string{m.component, s.Role.Family()}] {
			s.Role, s.Weight, s.FarWeight = Detail, v.Roles[Detail].Weight, 0
		}
		signals = append(signals, s)
	}
	return signals
}

func (v *Vocabulary) signal(m *metric) Signal {
	s := Signal{
		Name: m.display, Component: m.component, Caller: m.caller, Role: m.rule.Role,
		Source: m.Source, Query: m.Query, Times: m.Times, Values: m.Values,
	}
	if s.Role == started || s.Role == uptime {
		s.Name, s.Values = "restarts shown by "+s.Name, restartsIn(m)
		s.Role, s.Profile = Restarts, v.profile(Restarts)
		return s
	}
	s.Profile = v.profileOf(m)
	s.Inverse, s.Mean = m.rule.Inverse, m.words.has("avg", "average", "mean", "sum")
	return s
}

// profileOf works out a metric's unit, limit and floor from its words and values.
func (v *Vocabulary) profileOf(m *metric) Profile {
	role := m.rule.Role
	spec := v.Roles[role]
	if whole := m.shareOf(spec); whole > 0 {
		return v.shareProfile(role, whole)
	}
	p := v.profile(role)
	if scale := v.scale(m.words, spec.Unit); scale > 0 {
		p = v.scaledProfile(role, scale)
	} else if scale := v.scale(m.words, unitBytes); scale > 0 && !m.rate && !m.words.has("per") {
		p.Unit, p.Scale = unitBytes, scale
	} else if m.rate {
		p.Unit, p.Scale = unitRate, 1
	}
	if m.limit > 0 {
		p.Limit = m.limit
		if m.rule.Inverse || spec.Floor == 0 {
			p.Floor = max(p.Floor, spec.ShareFloor*m.limit/4)
		}
	}
	// Something that counts cannot move by less than one.
	if step := typicalStep(m.Times); m.rate && spec.Sparse && step > 0 && !m.words.has("second", "time") {
		p.Floor = max(p.Floor, 0.5*float64(second)/float64(step))
	} else if !m.rate && (spec.Sparse || role == Unknown || role == Requests) && wholeNumbers(m.Values) {
		p.Floor = max(p.Floor, 1)
	}
	return p
}

// shareOf returns 1 or 100 if the values are a share of that, and otherwise 0.
func (m *metric) shareOf(spec roleSpec) float64 {
	percent := m.words.has("percent", "perc")
	switch {
	case m.whole > 0:
		return m.whole
	case m.limit > 0 || spec.ShareFloor == 0:
		return 0
	case m.rate && m.rule.Share && m.words.has("ms", "millisecond"):
		return 1000
	case m.rate && m.rule.Share && m.words.has("second", "time"):
		return 1
	case m.rate || !percent && !m.rule.Share && !m.words.has("ratio", "util", "utilization") && (m.rule.Role != Errors || !m.words.has("rate")):
		return 0
	}
	values := sorted(m.Values, 1)
	switch {
	case len(values) == 0:
		return 0
	case values[len(values)-1] <= 1 && !percent:
		return 1
	// A process may use several hundred percent of one core, and then 100 is no limit.
	case values[len(values)-1] <= 110 && (percent || m.rule.Role != Errors || m.rule.Share):
		return 100
	}
	return 0
}

// scale is the size of the unit that the words name, or 0.
func (v *Vocabulary) scale(words wordSet, unit string) float64 {
	for i, w := range slices.Backward(words) {
		if scale, ok := v.Units[unit][w]; ok && (i == 0 || words[i-1] != "per") {
			return scale
		}
	}
	return 0
}

func wholeNumbers(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !missing(v) && v != float64(int64(v)) })
}

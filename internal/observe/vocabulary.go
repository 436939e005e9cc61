package observe

import (
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/yamlfile"
)

//go:embed vocabulary.yaml
var builtinVocabulary []byte

// Role is what a signal measures, such as "cpu.usage".
type Role string

// The roles that code, and not only the vocabulary, has to name.
const (
	Requests      Role = "requests"
	Latency       Role = "latency"
	Errors        Role = "errors"
	Up            Role = "up"
	Restarts      Role = "restarts"
	Change        Role = "change"
	LinkGap       Role = "link.gap"
	LinkLatency   Role = "link.latency"
	Detail        Role = "detail"
	Unknown       Role = "unknown"
	clientCalls   Role = "requests.client"
	clientLatency Role = "latency.client"
	clientErrors  Role = "errors.client"
	refused       Role = "errors.refused"
	started       Role = "started"
	uptime        Role = "uptime"
	Unanswered    Role = "link.unanswered"
	ownTime       Role = "span.own"
	leafTime      Role = "span.leaf"
	missingStep   Role = "step.missing"
	errorLog      Role = "log.error"
	warningLog    Role = "log.warning"
	otherLog      Role = "log.other"
)

// Waits are the roles that measure time spent waiting for something else.
var Waits = []Role{LinkGap, LinkLatency, clientLatency, leafTime}

// Held are the roles that count what a request holds until it is answered.
var Held = []Role{"connections.open", "processes.count", "files.open"}

// Echoes are the roles, beside harm itself, in which a callee's fault shows on its callers.
var Echoes = []Role{clientErrors, clientCalls, warningLog, otherLog, Detail, "connections.*"}

// Family is the "cpu" of "cpu.usage".
func (r Role) Family() string {
	name, _, _ := strings.Cut(string(r), ".")
	return name
}

// Is reports whether the role is one of these, or in one of these families:
// "cpu.*" covers "cpu.usage".
func (r Role) Is(patterns ...Role) bool {
	return slices.ContainsFunc(patterns, func(p Role) bool {
		family, wild := strings.CutSuffix(string(p), "*")
		return p == r || wild && strings.HasPrefix(string(r), family)
	})
}

// Harm is the way in which users feel a signal getting worse.
type Harm string

// The kinds of harm.
const (
	Slow    Harm = "slow"
	Failing Harm = "failing"
)

// Vocabulary maps the names in telemetry to components and roles.
type Vocabulary struct {
	Roles          map[Role]roleSpec             `yaml:"roles"`
	Rules          []rule                        `yaml:"rules"`
	Dialects       []dialect                     `yaml:"dialects"`
	CallerSides    []string                      `yaml:"caller_sides"`
	LogRules       []logRule                     `yaml:"log_rules"`
	FailureWords   []string                      `yaml:"failure_words"`
	Units          map[string]map[string]float64 `yaml:"units"`
	Qualifiers     []string                      `yaml:"qualifiers"`
	Namespaces     []string                      `yaml:"namespaces"`
	HostWords      []string                      `yaml:"host_words"`
	Labels         map[string][]string           `yaml:"labels"`
	FailedStatuses []string                      `yaml:"failed_statuses"`
	RelayWords     []string                      `yaml:"relay_words"`
	AlertWords     map[Harm][]string             `yaml:"alert_words"`

	known map[string]bool // every word that the rules, units and qualifiers use
	// rulesWith lists the rules whose first term a word meets, in order.
	rulesWith map[string][]int
}

type roleSpec struct {
	Label        string  `yaml:"label"`
	Weight       float64 `yaml:"weight"`
	FarWeight    float64 `yaml:"far_weight"`
	Floor        float64 `yaml:"floor"`
	ShareFloor   float64 `yaml:"share_floor"`
	Unit         string  `yaml:"unit"`
	Harm         Harm    `yaml:"harm"`
	Flow         bool    `yaml:"flow"`
	Sparse       bool    `yaml:"sparse"`
	Event        bool    `yaml:"event"`
	BothWays     bool    `yaml:"both_ways"`
	Accumulates  bool    `yaml:"accumulates"`
	StartsAtZero bool    `yaml:"starts_at_zero"`
	AsRate       Role    `yaml:"as_rate"`
}

type rule struct {
	Role    Role   `yaml:"role"`
	Match   string `yaml:"match"`
	Inverse bool   `yaml:"inverse"`
	Limit   bool   `yaml:"limit"`
	Share   bool   `yaml:"share"`
	Counter bool   `yaml:"counter"`
	// Exporter is the word that a name must begin with. The rule's other words mean nothing elsewhere.
	Exporter string `yaml:"exporter"`

	needs   [][]string
	forbids []string
}

type logRule struct {
	Role    Role     `yaml:"role"`
	Phrases []string `yaml:"phrases"`
}

// LoadVocabulary returns the built-in vocabulary extended by the files, whose
// entries take precedence.
func LoadVocabulary(files ...string) (*Vocabulary, error) {
	v := &Vocabulary{}
	if err := yamlfile.Decode(builtinVocabulary, v); err != nil {
		return nil, err
	}
	for _, path := range files {
		var extra Vocabulary
		if err := yamlfile.Read(path, &extra); err != nil {
			return nil, err
		}
		v.extend(&extra)
		if err := v.validate(); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	v.compile()
	return v, nil
}

func (v *Vocabulary) extend(extra *Vocabulary) {
	maps.Copy(v.Roles, extra.Roles)
	v.Rules = append(extra.Rules, v.Rules...)
	v.Dialects = append(extra.Dialects, v.Dialects...)
	v.CallerSides = append(v.CallerSides, extra.CallerSides...)
	v.LogRules = append(extra.LogRules, v.LogRules...)
	v.FailureWords = append(v.FailureWords, extra.FailureWords...)
	v.Qualifiers = append(v.Qualifiers, extra.Qualifiers...)
	v.Namespaces = append(v.Namespaces, extra.Namespaces...)
	v.HostWords = append(v.HostWords, extra.HostWords...)
	v.FailedStatuses = append(v.FailedStatuses, extra.FailedStatuses...)
	v.RelayWords = append(v.RelayWords, extra.RelayWords...)
	for unit, words := range extra.Units {
		if v.Units[unit] == nil {
			v.Units[unit] = map[string]float64{}
		}
		maps.Copy(v.Units[unit], words)
	}
	for purpose, names := range extra.Labels {
		v.Labels[purpose] = append(names, v.Labels[purpose]...)
	}
	for harm, words := range extra.AlertWords {
		v.AlertWords[harm] = append(words, v.AlertWords[harm]...)
	}
}

func (v *Vocabulary) validate() error {
	var errs []error
	for _, r := range v.Rules {
		if !v.Has(r.Role) || !slices.ContainsFunc(strings.Fields(r.Match), func(term string) bool { return term[0] != '!' }) {
			errs = append(errs, fmt.Errorf("rule %q: it needs words to match and a known role, not %q", r.Match, r.Role))
		}
	}
	for _, r := range v.LogRules {
		if !v.Has(r.Role) {
			errs = append(errs, fmt.Errorf("log rule %q: unknown role %q", r.Phrases, r.Role))
		}
	}
	for role, spec := range v.Roles {
		if spec.Weight < 0 || spec.Weight > 1 || spec.FarWeight < 0 || spec.FarWeight > 1 {
			errs = append(errs, fmt.Errorf("role %s: weights are between 0 and 1", role))
		}
	}
	return errors.Join(errs...)
}

func (v *Vocabulary) compile() {
	v.known, v.rulesWith = map[string]bool{}, map[string][]int{}
	learn := func(words ...string) {
		for _, w := range words {
			v.known[w] = true
		}
	}
	for i := range v.Rules {
		r := &v.Rules[i]
		for term := range strings.FieldsSeq(strings.ToLower(r.Match)) {
			if word, forbidden := strings.CutPrefix(term, "!"); forbidden {
				r.forbids = append(r.forbids, word)
			} else if words := tokens(term); len(words) > 1 && !strings.Contains(term, "|") { // as a metric spells them: cpu_usage
				r.needs = slices.AppendSeq(r.needs, slices.Chunk(words, 1))
			} else {
				r.needs = append(r.needs, strings.Split(term, "|"))
			}
		}
		for _, word := range r.needs[0] {
			v.rulesWith[word] = append(v.rulesWith[word], i)
		}
		if r.Exporter == "" {
			learn(r.forbids...)
			learn(slices.Concat(r.needs...)...)
		}
	}
	for _, words := range v.Units {
		learn(slices.Collect(maps.Keys(words))...)
	}
	learn(v.Qualifiers...)
	learn(v.FailureWords...)
}

// Has reports whether a role, or a family such as "cpu.*", is defined.
func (v *Vocabulary) Has(pattern Role) bool {
	for role := range v.Roles {
		if role.Is(pattern) {
			return true
		}
	}
	return false
}

// Label is the role in plain words.
func (v *Vocabulary) Label(role Role) string {
	if spec, ok := v.Roles[role]; ok && spec.Label != "" {
		return spec.Label
	}
	return strings.TrimSuffix(string(role), ".*")
}

// Words returns the words by which a metric with that role may be recognised.
func (v *Vocabulary) Words(patterns ...Role) []string {
	var words []string
	for _, r := range v.Rules {
		if r.Role.Is(patterns...) {
			words = append(words, r.needs[0]...)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// match returns the first rule that fits the words.
func (v *Vocabulary) match(words wordSet) rule {
	first := len(v.Rules)
	for _, word := range words {
		for _, i := range v.rulesWith[word] {
			if i < first && v.Rules[i].fits(words) {
				first = i
			}
		}
	}
	if first == len(v.Rules) {
		return rule{Role: Unknown}
	}
	return v.Rules[first]
}

func (r *rule) fits(words wordSet) bool {
	if r.Exporter != "" && words[0] != r.Exporter {
		return false
	}
	return !slices.ContainsFunc(r.needs, func(either []string) bool { return !words.has(either...) }) && !words.has(r.forbids...)
}

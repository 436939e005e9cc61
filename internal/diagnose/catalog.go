package diagnose

import (
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/observe"
	"github.com/inquest-dev/inquest/internal/yamlfile"
)

//go:embed catalog.yaml
var builtinCatalog []byte

// experts are the domains that assess claims.
var experts = []string{"compute", "memory", "storage", "network", "application", "dependency", "change"}

// shapes are those that an anomaly can have.
var shapes = []observe.Shape{observe.Step, observe.Ramp, observe.Spike, observe.Vanished, observe.Appeared, observe.Occurred}

// Catalog is the failure modes that a diagnosis chooses from.
type Catalog struct {
	CommonClaims []claimSpec            `yaml:"common_claims"`
	Explanations map[string]explanation `yaml:"explanations"`
	Modes        []*mode                `yaml:"modes"`
}

// mode is one way in which a component fails.
type mode struct {
	ID        string       `yaml:"id"`
	Kind      justify.Kind `yaml:"kind"`
	Expert    string       `yaml:"expert"`
	Statement string       `yaml:"statement"`
	// Weight, if set, scales the confidence in the first claim.
	Weight float64 `yaml:"weight"`
	// The mode applies only where one of Needs is measured, and none of Unless.
	Needs  []observe.Role `yaml:"needs"`
	Unless []observe.Role `yaml:"unless"`
	Claims []claimSpec    `yaml:"claims"`
	// Explains lists its side effects on the component; Downstream extends them to callees.
	Explains   []observe.Role `yaml:"explains"`
	Downstream bool           `yaml:"downstream"`
	Checks     []checkSpec    `yaml:"checks"`
}

// claimSpec is a claim and the check that assesses it.
type claimSpec struct {
	Statement string `yaml:"statement"`
	Expert    string `yaml:"expert"`
	Check     string `yaml:"check"`

	// For the check "abnormal".
	Roles      []observe.Role  `yaml:"roles"`
	Where      scope           `yaml:"where"`
	Shapes     []observe.Shape `yaml:"shapes"`
	Also       []observe.Role  `yaml:"also"`
	FollowedBy []observe.Role  `yaml:"followed_by"`
	Broadly    bool            `yaml:"broadly"`
	EitherWay  bool            `yaml:"either_way"`

	// For the check "unexplained". Optional says that the anomaly is a cause in
	// its own right even where none of these can be measured.
	By       []explanation `yaml:"by"`
	Optional bool          `yaml:"optional"`
	// RulesOut is what the mode says is not to blame. That is settled only where some of it is measured, and none is abnormal.
	RulesOut []observe.Role `yaml:"rules_out"`
}

// explanation is something that would make an anomaly an effect, not a cause.
type explanation struct {
	Roles []observe.Role `yaml:"roles"`
	Where scope          `yaml:"where"`
	When  string         `yaml:"when"`
	// Rare says that finding it normal is too little to go on alone.
	Rare bool `yaml:"rare"`

	name string // set where it only refers to one of the catalog's Explanations
}

// UnmarshalYAML takes an explanation or the name of one.
func (e *explanation) UnmarshalYAML(unmarshal func(any) error) error {
	if unmarshal(&e.name) == nil {
		return nil
	}
	type fields explanation
	return unmarshal((*fields)(e))
}

// checkSpec is a command for an engineer to run next.
type checkSpec struct {
	On  observe.Platform `yaml:"on"`
	Why string           `yaml:"why"`
	Run string           `yaml:"run"`
}

// LoadCatalog returns the built-in catalog extended by the files. A mode with
// the id of an earlier one replaces it.
func LoadCatalog(v *observe.Vocabulary, files ...string) (*Catalog, error) {
	c := &Catalog{Explanations: map[string]explanation{}}
	var builtin Catalog
	if err := yamlfile.Decode(builtinCatalog, &builtin); err != nil {
		return nil, err
	}
	if err := c.extend(builtin, v); err != nil {
		return nil, err
	}
	for _, path := range files {
		var extra Catalog
		if err := yamlfile.Read(path, &extra); err != nil {
			return nil, err
		}
		if err := c.extend(extra, v); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	for _, kind := range justify.Kinds { // anyone may propose a cause of any kind
		if !slices.ContainsFunc(c.Modes, func(m *mode) bool { return m.Kind == kind }) {
			return nil, fmt.Errorf("%s: the last mode of kind %s was replaced by one of another kind: give that one an id of its own", strings.Join(files, ", "), kind)
		}
	}
	return c, nil
}

func (c *Catalog) extend(extra Catalog, v *observe.Vocabulary) error {
	if extra.CommonClaims != nil {
		c.CommonClaims = extra.CommonClaims
	}
	maps.Copy(c.Explanations, extra.Explanations)
	var errs []error
	for _, m := range extra.Modes {
		if m == nil {
			return errors.New("a mode is empty")
		}
		if err := c.complete(m, v); err != nil {
			errs = append(errs, fmt.Errorf("mode %q: %w", m.ID, err))
		}
		c.Modes = append(slices.DeleteFunc(c.Modes, func(old *mode) bool { return old.ID == m.ID }), m)
	}
	return errors.Join(errs...)
}

// complete fills in what a mode leaves to the catalog, and validates it.
func (c *Catalog) complete(m *mode, v *observe.Vocabulary) error {
	if len(m.Claims) == len(justify.Slots)-len(c.CommonClaims) {
		m.Claims = append(m.Claims, c.CommonClaims...)
	}
	switch {
	case m.ID == "" || m.Statement == "":
		return errors.New("it needs an id and a statement")
	case !slices.Contains(justify.Kinds, m.Kind):
		return fmt.Errorf("kind %q is not one of %v", m.Kind, justify.Kinds)
	case len(m.Claims) != len(justify.Slots):
		return fmt.Errorf("it needs 2 or %d claims, so that every hypothesis has the same budget", len(justify.Slots))
	case m.Claims[0].Check != checkAbnormal:
		return errors.New(`its first claim must have the check "abnormal"`)
	case m.Weight < 0 || m.Weight > 1:
		return errors.New("its weight must be between 0 and 1")
	}
	for i, check := range m.Checks {
		if check.Why == "" || check.Run == "" || !slices.Contains([]observe.Platform{"", observe.Machine, observe.Kubernetes}, check.On) {
			return fmt.Errorf("check %d needs a why and a run, and on must be %s, %s or left out", i+1, observe.Machine, observe.Kubernetes)
		}
	}
	roles := slices.Concat(m.Needs, m.Unless, m.Explains)
	for i := range m.Claims {
		claim := &m.Claims[i]
		if claim.Expert == "" {
			claim.Expert = m.Expert
		}
		if err := c.completeClaim(claim); err != nil {
			return fmt.Errorf("claim %d: %w", i+1, err)
		}
		roles = slices.Concat(roles, claim.Roles, claim.Also, claim.FollowedBy, claim.RulesOut)
		for _, e := range claim.By {
			roles = slices.Concat(roles, e.Roles)
		}
	}
	for _, role := range roles {
		if !v.Has(role) {
			return fmt.Errorf("the vocabulary has no role %q", role)
		}
	}
	return nil
}

func (c *Catalog) completeClaim(claim *claimSpec) error {
	switch {
	case claim.Statement == "":
		return errors.New("it needs a statement")
	case !slices.Contains(experts, claim.Expert):
		return fmt.Errorf("expert %q is not one of %v", claim.Expert, experts)
	case checks[claim.Check] == nil:
		return fmt.Errorf("check %q is not one of %v", claim.Check, slices.Sorted(maps.Keys(checks)))
	case claim.Check == checkAbnormal && len(claim.Roles) == 0:
		return errors.New("it needs roles")
	case !slices.Contains(scopes, claim.Where):
		return fmt.Errorf("where %q is not one of %v", claim.Where, scopes[1:])
	}
	for _, shape := range claim.Shapes {
		if !slices.Contains(shapes, shape) {
			return fmt.Errorf("shape %q is not one of %v", shape, shapes)
		}
	}
	claim.By = slices.Clone(claim.By)
	for i, e := range claim.By {
		if e.name != "" {
			named, ok := c.Explanations[e.name]
			if !ok {
				return fmt.Errorf("no explanation is named %q", e.name)
			}
			e, claim.By[i] = named, named
		}
		if len(e.Roles) == 0 {
			return errors.New("each entry of by needs roles, or the name of an explanation")
		}
		if comparisons[e.When] == nil {
			return fmt.Errorf("when %q is not one of %v", e.When, slices.Sorted(maps.Keys(comparisons)))
		}
		if !slices.Contains(scopes, e.Where) {
			return fmt.Errorf("where %q is not one of %v", e.Where, scopes[1:])
		}
	}
	return nil
}

// KindOf is the kind of the first mode that an anomaly of that role suggests.
func (c *Catalog) KindOf(role observe.Role) justify.Kind {
	for _, m := range c.Modes {
		if role.Is(m.Claims[0].Roles...) {
			return m.Kind
		}
	}
	return "other"
}

// mode returns the hypothesis's failure mode. One from outside the catalog has only its kind.
func (c *Catalog) mode(h justify.Hypothesis) *mode {
	if i := slices.IndexFunc(c.Modes, func(m *mode) bool { return m.ID == h.Mode }); i >= 0 {
		return c.Modes[i]
	}
	return &mode{Kind: h.Kind}
}

package observe

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
)

// Signal is one quantity of one component over time, ready to be measured.
// Metrics, log templates and traces all become signals. A signal carries all
// that Measure needs, so evidence can be measured again from it alone.
type Signal struct {
	// Name says what it is: a series as its source spells it, or how it was derived.
	Name      string `json:"name"`
	Component string `json:"component"`
	// Caller is set on a signal about the calls from it to Component.
	Caller string `json:"caller,omitempty"`
	// Callee is set on a signal about whether Component still calls it.
	Callee string `json:"callee,omitempty"`
	Role   Role   `json:"role"`
	Source string `json:"source"`
	Query  string `json:"query,omitempty"`
	// Example is a log record, or the description of a change.
	Example string `json:"example,omitempty"`
	// Traced is set on a signal that was derived from traces.
	Traced bool `json:"traced,omitempty"`
	Profile
	Times  []int64 `json:"times"` // Unix microseconds, ascending
	Values Samples `json:"values"`
	// Trials is set where each value is a share: the number of cases it is a share of.
	Trials []int `json:"trials,omitempty"`
}

// Profile says how to read a signal's values.
type Profile struct {
	// Unit is "seconds", "bytes", "cores", "share", "per second" or unknown,
	// and Scale is the size of a value of 1 in it.
	Unit  string  `json:"unit,omitempty"`
	Scale float64 `json:"scale,omitempty"`
	// Limit is the capacity, where known; Floor is the least change that matters.
	Limit float64 `json:"limit,omitempty"`
	Floor float64 `json:"floor,omitempty"`
	// Weight caps the strength of a shift. FarWeight, where set, is the cap while a known Limit is far off.
	Weight    float64 `json:"weight"`
	FarWeight float64 `json:"far_weight,omitempty"`
	Harm      Harm    `json:"harm,omitempty"`

	Mean        bool `json:"mean,omitempty"`        // an average over requests, not a percentile
	Single      bool `json:"single,omitempty"`      // a sample is about one request, not a summary of many
	Inverse     bool `json:"inverse,omitempty"`     // lower is worse
	BothWays    bool `json:"both_ways,omitempty"`   // a move the other way is notable too
	Sparse      bool `json:"sparse,omitempty"`      // comes in bursts: compare means
	Event       bool `json:"event,omitempty"`       // one occurrence counts
	Accumulates bool `json:"accumulates,omitempty"` // may creep toward a limit
}

const (
	unitSeconds = "seconds"
	unitBytes   = "bytes"
	unitCores   = "cores"
	unitShare   = "share"
	unitRate    = "per second"
)

// Validate checks a signal that came from a file.
func (s *Signal) Validate() error {
	switch {
	case len(s.Times) == 0 || len(s.Values) != len(s.Times) || s.Trials != nil && len(s.Trials) != len(s.Times):
		return errors.New("it needs one value for each time")
	case !slices.IsSorted(s.Times):
		return errors.New("its times are out of order")
	}
	return nil
}

// Digest identifies the signal with all its data.
func (s *Signal) Digest() string {
	header := *s
	header.Times, header.Values = nil, nil
	data, _ := json.Marshal(header) // only strings and finite numbers: it cannot fail
	for i, t := range s.Times {
		data = binary.BigEndian.AppendUint64(data, uint64(t))
		if v := s.Values[i]; !missing(v) {
			data = binary.BigEndian.AppendUint64(data, math.Float64bits(v))
		}
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Samples are values with NaN for a missing one, which JSON spells null.
type Samples []float64

// missing is true for NaN and the infinities.
func missing(v float64) bool { return !(math.Abs(v) <= math.MaxFloat64) }

// MarshalJSON writes missing samples as null.
func (s Samples) MarshalJSON() ([]byte, error) {
	out := []byte{'['}
	for i, v := range s {
		if i > 0 {
			out = append(out, ',')
		}
		if missing(v) {
			out = append(out, "null"...)
		} else {
			out = strconv.AppendFloat(out, v, 'g', -1, 64)
		}
	}
	return append(out, ']'), nil
}

// UnmarshalJSON reads null as a missing sample.
func (s *Samples) UnmarshalJSON(data []byte) error {
	var values []*float64
	if err := json.Unmarshal(data, &values); err != nil {
		return err
	}
	*s = make(Samples, len(values))
	for i, v := range values {
		(*s)[i] = math.NaN()
		if v != nil {
			(*s)[i] = *v
		}
	}
	return nil
}

// profile is the role's profile for values of unknown unit.
func (v *Vocabulary) profile(role Role) Profile {
	spec := v.Roles[role]
	p := Profile{
		Weight: spec.Weight, FarWeight: spec.FarWeight, Harm: spec.Harm,
		BothWays: spec.BothWays, Sparse: spec.Sparse, Event: spec.Event, Accumulates: spec.Accumulates,
	}
	if spec.Unit == "" {
		p.Floor = spec.Floor
	}
	return p
}

// scaledProfile is the role's profile for values in a known multiple of its unit.
func (v *Vocabulary) scaledProfile(role Role, scale float64) Profile {
	p, spec := v.profile(role), v.Roles[role]
	p.Unit, p.Scale, p.Floor = spec.Unit, scale, spec.Floor/scale
	return p
}

// shareProfile is the role's profile for values that are a part of whole, 1 or 100.
func (v *Vocabulary) shareProfile(role Role, whole float64) Profile {
	p := v.profile(role)
	p.Unit, p.Scale, p.Limit, p.Floor = unitShare, 1/whole, whole, v.Roles[role].ShareFloor*whole
	return p
}

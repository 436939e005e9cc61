package observe

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Describe says in one sentence what the signal did.
func (o *Observation) Describe() string { return o.Name + " " + o.Movement() }

// Movement says what the signal did, without naming it.
func (o *Observation) Movement() string {
	from, to, at := o.Format(o.Baseline), o.Format(o.Level), Clock(o.Onset)
	switch {
	case o.Shape == Unmeasured:
		return "has too little data to compare"
	case o.Role == Change && o.Shape == Occurred:
		return strings.TrimSuffix("happened at "+at+": "+o.Example, ": ")
	case o.Shape == Occurred:
		return fmt.Sprintf("counted %s from %s", to, at)
	case o.Event:
		return "shows nothing near the incident"
	case o.Shape == Steady:
		return fmt.Sprintf("stayed in its usual range (%s, then %s)", from, to)
	case o.Shape == Vanished && o.During == 0:
		return "stopped reporting at " + at
	}
	if o.Strength < Notable {
		return fmt.Sprintf("moved too little or too briefly to count (usually %s, for a time %s)", from, to)
	}
	verb := "rose"
	if o.Level < o.Baseline {
		verb = "fell"
	}
	switch o.Shape {
	case Ramp:
		verb += " steadily"
	case Spike:
		verb += " briefly"
	}
	text := fmt.Sprintf("%s from %s to %s at %s", verb, from, to, at)
	if o.Trials != nil {
		text += fmt.Sprintf(" (%d cases before, %d after)", o.Before, o.During)
	}
	if o.Fullness >= 0.5 && o.Unit != unitShare {
		text += fmt.Sprintf(", %.0f%% of the limit", 100*o.Fullness)
	}
	if o.Daily {
		text += ", as at this hour on other days"
	}
	return text
}

// Format spells a value of the signal in its unit.
func (p *Profile) Format(value float64) string {
	scaled := value * p.Scale
	switch p.Unit {
	case unitShare:
		if percent := 100 * scaled; percent > 99 && percent < 100 {
			return strconv.FormatFloat(math.Floor(percent*100)/100, 'f', -1, 64) + "%"
		}
		return short(100*scaled) + "%"
	case unitSeconds:
		if math.Abs(scaled) < 1 {
			return short(1000*scaled) + " ms"
		}
		return short(scaled) + " s"
	case unitBytes:
		if scaled >= 0 && scaled < math.MaxInt64 {
			return humanize.IBytes(uint64(scaled))
		}
	case unitCores:
		return short(scaled) + " cores"
	case unitRate:
		return short(value) + "/s"
	}
	return short(value)
}

// short keeps three significant digits.
func short(x float64) string {
	switch size := math.Abs(x); {
	case size >= 1e15 || size < 1e-4:
		return strconv.FormatFloat(x, 'g', 3, 64)
	case size >= 1e6:
		value, prefix := humanize.ComputeSI(x)
		return short(value) + prefix
	case size >= 100:
		return humanize.Comma(int64(math.Round(x)))
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

// Time converts from Unix microseconds.
func Time(microseconds int64) time.Time { return time.UnixMicro(microseconds).UTC() }

// Clock spells a time of day in UTC.
func Clock(microseconds int64) string { return Time(microseconds).Format(time.TimeOnly) }

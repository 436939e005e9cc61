package observe

import "slices"

const (
	day = 24 * 60 * minute
	// With a day or more of data, the hours just before the incident are a baseline
	// too, because a daily cycle would otherwise pass for noise and hide a fault.
	recentPast    = 120 * minute
	recentSamples = 24
	// Scheduled work and daily peaks keep their hour to within this.
	dailyDrift = 30 * minute
	// What happens at this hour on most days may be the cause, but is never clear-cut.
	dailyWeight = 0.55
)

// measureOverDays is measureLevel that allows for the time of day, where the data reaches back far enough.
func measureOverDays(s *Signal, w Window) Shift {
	shift := measureLevel(s, w)
	if len(s.Times) == 0 || s.Times[len(s.Times)-1]-s.Times[0] < day {
		return shift
	}
	shift = s.discountDaily(shift)
	if from := min(s.index(w.Anchor-recentPast), s.index(w.Anchor)-recentSamples); from > 0 {
		recent := *s
		recent.Times, recent.Values = s.Times[from:], s.Values[from:]
		// Only the other days can tell a fault from the cycle's own rise.
		if near := s.discountDaily(measureLevel(&recent, w)); !near.Daily && near.Strength > shift.Strength && len(s.otherDays(near)) > 0 {
			return near
		}
	}
	return shift
}

func (s *Signal) index(t int64) int {
	i, _ := slices.BinarySearch(s.Times, t)
	return i
}

// otherDays says, for each other day with data at the shift's hours, whether the signal went about as far then.
func (s *Signal) otherDays(shift Shift) (reached []bool) {
	if shift.During == 0 || shift.Until-shift.Onset > day/2 {
		return nil
	}
	sign := 1.0
	if shift.Level < shift.Baseline {
		sign = -1
	}
	for back := (shift.Onset - s.Times[len(s.Times)-1]) / day * day; shift.Until-back >= s.Times[0]; back += day {
		then := sorted(s.Values[s.index(shift.Onset-back-dailyDrift):s.index(shift.Until-back+dailyDrift)], sign)
		if back != 0 && len(then) > 0 {
			reached = append(reached, Quantile(then, 0.9) >= sign*(shift.Baseline+precedentReach*(shift.Level-shift.Baseline)))
		}
	}
	return reached
}

func (s *Signal) discountDaily(shift Shift) Shift {
	if shift.Strength == 0 {
		return shift
	}
	days := s.otherDays(shift)
	if same := slices.DeleteFunc(slices.Clone(days), func(reached bool) bool { return !reached }); 2*len(same) > len(days) {
		shift.Daily, shift.Strength = true, dailyWeight*shift.Strength
	}
	return shift
}

package observe

import (
	"math"
	"testing"
)

func TestTimeOfDay(t *testing.T) {
	const perDay, onset = 288, 3*288 + 140
	cycle := func(i int) float64 { return 100 + 80*math.Sin(2*math.Pi*float64(i-86)/perDay) }
	measure := func(value func(int) float64) Shift {
		s := Signal{Profile: vocabulary(t).profile(Requests)}
		for i := range onset + 6 {
			s.Times, s.Values = append(s.Times, epoch+int64(i)*5*minute), append(s.Values, value(i))
		}
		return Measure(&s, Window{Anchor: s.Times[onset], End: s.Times[onset+5]})
	}
	if got := measure(cycle); got.Strength >= Notable {
		t.Errorf("the cycle itself: %+v", got)
	}
	surge := measure(func(i int) float64 { return cycle(i) * map[bool]float64{true: 2.5, false: 1}[i >= onset] })
	if surge.Strength < 0.7 || surge.Daily {
		t.Errorf("a surge on top of the cycle: %+v", surge)
	}
	nightly := measure(func(i int) float64 { return map[bool]float64{true: 900, false: 100}[(i-140+perDay)%perDay < 6] })
	if !nightly.Daily || nightly.Strength < Notable || nightly.Strength > dailyWeight {
		t.Errorf("a job that runs every day: %+v", nightly)
	}
}

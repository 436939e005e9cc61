package run_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"
)

// TestTimingNeverChangesTheConclusion runs random guides side by side, with random delays, and one step at a time.
func TestTimingNeverChangesTheConclusion(t *testing.T) {
	const guides, length = 300, 8
	random := rand.New(rand.NewPCG(1, 2))
	for range guides {
		steps, delay := make([]string, length), map[string]time.Duration{}
		for i := range steps {
			later := func() int { return min(i+2+random.IntN(3), length) }
			condition := fmt.Sprintf("If ´rows[0].x == %d´, ", random.IntN(3))
			steps[i] = read + []string{
				"", fmt.Sprintf("%sconclude: %d.", condition, i+1), fmt.Sprintf("%sgo to step %d.", condition, later()),
				fmt.Sprintf("Run steps %d to %d in parallel.", min(i+2, length), later()),
			}[random.IntN(4)]
			delay[fmt.Sprint(i+1)] = time.Duration(random.IntN(9)) * time.Second
		}
		synctest.Test(t, func(t *testing.T) {
			parallel, sequential := newBench(t, steps...), newBench(t, steps...)
			parallel.delay, sequential.Settings.Concurrency = delay, 1
			a, errA := parallel.Run(t.Context(), parallel.Request)
			b, errB := sequential.Run(t.Context(), sequential.Request)
			if errA != nil || errB != nil || a.Conclusion != b.Conclusion || a.Status != b.Status || a.Status == "waiting" {
				t.Fatalf("%q\nparallel %q (%s), sequential %q (%s), %v, %v", steps, a.Conclusion, a.Status, b.Conclusion, b.Status, errA, errB)
			}
		})
	}
}

package diagnose_test

import (
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/justify"
)

func TestASymptomIsNotTheCauseInItsFirstSeconds(t *testing.T) {
	for age, resolved := range map[time.Duration]bool{15 * time.Second: false, 2 * time.Minute: true} {
		s := parseScenario(t, "title cart is slow\ncart_latency_ms 20 900\ncart_cpu_percent 20 20\ncart_requests_per_sec 50 50\nweb_latency_ms 30 910\ncalls web cart")
		s.request.Incident.Start, s.request.Incident.End = at(faultAt), at(faultAt).Add(age)
		if d := s.run(t); d.Best().Component != "cart" || (d.Status == justify.Resolved) != resolved {
			t.Errorf("after %v: %s\n%s", age, d.Status, explain(d))
		}
	}
}

func TestAStallOfSecondsClosesNothing(t *testing.T) {
	for seconds, closed := range map[int]bool{12: false, 60: true} {
		s := parseScenario(t, "title cart is slow\ncart_latency_ms 20 20\ncart_cpu_percent 20 20\ncart_requests_per_sec 50 50")
		for i := range s.request.Data.Series { // a sample each second
			for j := range samples {
				s.request.Data.Series[i].Times[j] = epoch.Add(time.Duration(j) * time.Second).UnixMicro()
			}
		}
		const onset = 50
		for j := range seconds {
			s.request.Data.Series[0].Values[onset+j] = 900
		}
		s.request.Incident.Start = epoch.Add(onset * time.Second)
		if d := s.run(t); d.Best().Component != "cart" || d.Status.Closed() != closed {
			t.Errorf("%d s: %s\n%s", seconds, d.Status, explain(d))
		}
	}
}

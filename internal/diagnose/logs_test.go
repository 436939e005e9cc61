package diagnose_test

import (
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/telemetry"
)

func TestALogLineThatNamesItsCauseLeads(t *testing.T) {
	var b telemetry.Builder
	for now := at(0); now.Before(at(samples)); now = now.Add(time.Second) {
		for component, failure := range map[string]string{"ledger": "ERROR too many open files", "shop": "ERROR call failed"} {
			record := telemetry.LogRecord{Time: now.UnixMicro(), Component: component, Message: "INFO handled"}
			if now.After(at(faultAt)) && now.Second()%3 == 0 {
				record.Message = failure
			}
			b.AddLog(record)
		}
	}
	s := parseScenario(t, "")
	s.request.Data = b.Dataset()
	if d := s.run(t); !holds([]string{"file-descriptors", "ledger"}, d) {
		t.Error(explain(d))
	}
}

package alert

import (
	"encoding/json"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/inquest-dev/inquest/internal/incident"
)

func FuzzAnyAlertIsBoundedAndCanBeKept(f *testing.F) {
	f.Add([]byte(`{"truncatedAlerts":1,"commonLabels":{"a":"b"},"alerts":[{"status":"resolved","labels":{"alertname":"A"},"annotations":{"summary":"s"},"startsAt":"2027-01-04T08:00:00+01:00"},{}]}`))
	f.Add([]byte(`{"title":"Slow","description":"token=abcdef0123456789","start":"9999-12-31T23:00:00-05:00","labels":{"a":"b"},"key":"k"}`))
	f.Add([]byte(`{"event":{"event_type":"incident.triggered","occurred_at":"2027-01-04T08:00:00Z","data":{"id":"P1","title":"Down","created_at":"2027-01-04T08:00:00Z","service":{"summary":"db"}}}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		check := func(inc incident.Incident) {
			_, err := json.Marshal(inc)
			if err != nil || utf8.RuneCountInString(inc.Title) > maxTitle || utf8.RuneCountInString(inc.Description) > maxDescription ||
				len(inc.Labels) > maxLabels || inc.Start.After(time.Now()) || inc.Start.Unix() <= 0 {
				t.Errorf("%+v, %v", inc, err)
			}
		}
		if inc, err := parseGroup(body, nil); err == nil {
			check(inc)
		}
		if notice, err := FromPagerDuty(body); err == nil && notice != nil {
			check(notice.Incident)
		}
		if plain := new(Plain); json.Unmarshal(body, plain) == nil {
			if notice, err := plain.Notice(); err == nil {
				check(notice.Incident)
			}
		}
	})
}

package alert_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/alert"
	"github.com/inquest-dev/inquest/internal/incident"
)

func read(t *testing.T, text string, zone *time.Location) (incident.Incident, error) {
	path := filepath.Join(t.TempDir(), "alert.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return alert.ReadFile(path, zone)
}

func TestAFileIsAnIncidentOrAnyFormOfAlert(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff" + `{"title":"Slow","start":"2026-03-14 09:30","labels":{"alertname":"A","shard":7}}`: "Slow map[alertname:A shard:7]",
		`{"labels":{"pod":"a"}}`: " map[pod:a]",
		`{"labels":{"alertname":"Slow"},"annotations":{"summary":"very"}}`:                                                      "Slow: very map[alertname:Slow]",
		`{"title":"[FIRING:2]","alerts":[{"labels":{"alertname":"Slow","pod":"a"}},{"labels":{"alertname":"Slow","pod":"b"}}]}`: "Slow (and 1 more) map[alertname:Slow]",
		`{"alerts":[]}`: "alert.json: the notification has no alerts",
		`{"name":"x"}`:  "give Alertmanager's JSON or an incident.json",
		"{\n,":          "alert.json: line 2",
	} {
		inc, err := read(t, text, nil)
		if got := fmt.Sprintf("%s %v", inc.Title, inc.Labels); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestASavedAlertMayHaveItsTimeInAnyUsualForm(t *testing.T) {
	want, zone := time.Date(2026, 3, 14, 9, 30, 0, 0, time.UTC), time.FixedZone("", 3600)
	for _, start := range []string{`"2026-03-14T09:30:00Z"`, `"2026-03-14 10:30"`, `"2026-03-14 09:30:00 UTC"`, `"2026-03-14T11:30:00+0200"`, `1773480600`, `"1773480600000"`} {
		one := `{"labels":{"alertname":"Slow"},"startsAt":` + start
		for _, text := range []string{one + `}`, `{"status":"firing","alerts":[` + one + `,"status":"firing"}]}`, `[` + one + `,"status":{"state":"active"}}]`} {
			if inc, err := read(t, text, zone); err != nil || !inc.Start.Equal(want) || inc.Title != "Slow" {
				t.Errorf("%s gave %v, %v", text, inc, err)
			}
		}
	}
	if _, err := read(t, `{"labels":{"alertname":"Slow"},"startsAt":"soon"}`, nil); err == nil || !strings.Contains(err.Error(), `startsAt: "soon"`) {
		t.Error(err)
	}
}

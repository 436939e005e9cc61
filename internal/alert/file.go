package alert

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/inquest-dev/inquest/internal/incident"
	"github.com/inquest-dev/inquest/internal/source/files"
	"github.com/inquest-dev/inquest/internal/table"
)

// savedMember is an alert whose time may have been typed, or that came from Alertmanager's API, where a status is an object.
type savedMember struct {
	Member
	Status   any             `json:"status"`
	StartsAt json.RawMessage `json:"startsAt"`
}

// ReadFile reads an incident.json or, as the service would, a saved notification of Alertmanager or Grafana, a list
// of alerts or one alert. A time may be in any form that telemetry's can; without a zone it is in the one given, or UTC.
func ReadFile(path string, zone *time.Location) (inc incident.Incident, err error) {
	data, err := files.IncidentText(path)
	if err == nil {
		inc, err = parse(data, zone)
	}
	if err != nil {
		return inc, fmt.Errorf("%s: %w", path, err)
	}
	return inc, nil
}

func parse(data []byte, zone *time.Location) (incident.Incident, error) {
	if isAlertmanagers(data) {
		return parseGroup(data, zone)
	}
	inc, err := files.ParseIncident(data, zone)
	if err == nil && inc.Title+inc.Description == "" && inc.Start.IsZero() && inc.End.IsZero() && len(inc.Labels) == 0 {
		err = errors.New("it has no alerts, title, start or labels; give Alertmanager's JSON or an incident.json")
	}
	return inc, err
}

// isAlertmanagers goes by the keys that only one of the two forms has. Grafana's notification has a title too.
func isAlertmanagers(data []byte) bool {
	var keys struct {
		Alerts, StartsAt, Annotations, Title, Start json.RawMessage
		Labels                                      struct{ Alertname any }
	}
	_ = json.Unmarshal(data, &keys) // the form's own reader says what is wrong
	return isList(data) || keys.Alerts != nil || keys.StartsAt != nil ||
		keys.Title == nil && keys.Start == nil && (keys.Annotations != nil || keys.Labels.Alertname != nil)
}

func isList(data []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) }

func parseGroup(data []byte, zone *time.Location) (incident.Incident, error) {
	var saved struct {
		Group
		Alerts []savedMember `json:"alerts"`
	}
	var one savedMember
	var err error
	if isList(data) {
		err = json.Unmarshal(data, &saved.Alerts)
	} else if err = json.Unmarshal(data, &one); err == nil && (len(one.Labels) > 0 || one.StartsAt != nil) {
		saved.Alerts = []savedMember{one}
	} else {
		err = cmp.Or(err, json.Unmarshal(data, &saved))
	}
	if err != nil {
		return incident.Incident{}, fmt.Errorf("not Alertmanager's JSON: %w", err)
	}
	clock := table.Clock{Zone: zone}
	for _, m := range saved.Alerts {
		m.Member.Status, _ = m.Status.(string)
		if m.Member.StartsAt, err = clock.ParseJSON(m.StartsAt); err != nil {
			return incident.Incident{}, fmt.Errorf("startsAt: %w", err)
		}
		saved.Group.Alerts = append(saved.Group.Alerts, m.Member)
	}
	notice, err := saved.Notice()
	return notice.Incident, err
}

package run

import (
	"cmp"
	"encoding/json"
	"errors"
	"time"

	"github.com/inquest-dev/inquest/internal/incident"
)

// alert is an incident.json, one of Alertmanager's alerts, or its webhook for a group of them.
type alert struct {
	incident.Incident
	StartsAt time.Time `json:"startsAt"`
	Alerts   []alert   `json:"alerts"`
}

// ParseIncident reads the labels and times that a guide's parameters come from. Of a group it takes the only alert.
func ParseIncident(data []byte) (incident.Incident, error) {
	var a alert
	if err := json.Unmarshal(data, &a); err != nil {
		return incident.Incident{}, err
	}
	if len(a.Alerts) > 1 {
		return incident.Incident{}, errors.New("it holds several alerts, whose labels differ; give one")
	} else if len(a.Alerts) == 1 {
		a = a.Alerts[0]
	}
	a.Start, a.Title = cmp.Or(a.Start, a.StartsAt), cmp.Or(a.Title, a.Labels["alertname"])
	return a.Incident, nil
}

package run

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/incident"
	"github.com/inquest-dev/inquest/internal/source/files"
)

// alert is one of Alertmanager's alerts, or its webhook for a group of them.
type alert struct {
	Labels   map[string]string `json:"labels"`
	StartsAt time.Time         `json:"startsAt"`
	Alerts   []alert           `json:"alerts"`
}

// ReadIncident reads the labels and times that parameters come from, in an incident.json or an Alertmanager alert.
func ReadIncident(path string) (incident.Incident, error) {
	data, err := guide.ReadText(path)
	if err != nil {
		return incident.Incident{}, err
	}
	var a alert
	if json.Unmarshal(data, &a) != nil || a.StartsAt.IsZero() && len(a.Alerts) == 0 {
		return files.ReadIncident(path)
	}
	if len(a.Alerts) > 1 {
		return incident.Incident{}, fmt.Errorf("%s holds %d alerts; give one", path, len(a.Alerts))
	} else if len(a.Alerts) == 1 {
		a = a.Alerts[0]
	}
	return incident.Incident{Title: a.Labels["alertname"], Start: a.StartsAt, Labels: a.Labels}, nil
}

package files

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/incident"
	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/table"
)

// maxIncident is far more than any alert's text.
const maxIncident = 4 * limit.MB

// IncidentText reads the text of an incident.json, or of a file that stands in for one. Its errors leave the path out.
func IncidentText(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer f.Close()
	text, err := table.Text(f)
	if err != nil {
		return nil, err
	}
	return limit.ReadAll(text, maxIncident)
}

func readIncident(path string, zone *time.Location) (incident.Incident, error) {
	data, err := IncidentText(path)
	if err != nil {
		return incident.Incident{}, err
	}
	return ParseIncident(data, zone)
}

// ParseIncident reads an incident.json, and masks it. Times with no zone are in the one given, or UTC.
func ParseIncident(data []byte, zone *time.Location) (inc incident.Incident, err error) {
	var fields struct {
		Title, Description string
		Start, End         json.RawMessage
		Labels             map[string]scalar
	}
	if err := json.Unmarshal(data, &fields); err != nil {
		return inc, withLine(data, err)
	}
	inc.Title, inc.Description = redact.Text(fields.Title), redact.Text(fields.Description)
	for name, value := range fields.Labels {
		if inc.Labels == nil {
			inc.Labels = map[string]string{}
		}
		inc.Labels[redact.Text(name)] = redact.Field(name, string(value))
	}
	clock := table.Clock{Zone: zone}
	if inc.Start, err = clock.ParseJSON(fields.Start); err != nil {
		return inc, fmt.Errorf("start: %w", err)
	}
	if inc.End, err = clock.ParseJSON(fields.End); err != nil {
		return inc, fmt.Errorf("end: %w", err)
	}
	if !inc.End.IsZero() && inc.End.Before(inc.Start) {
		return inc, errors.New("end is before start")
	}
	return inc, nil
}

// scalar is a JSON string, or any other value as it is written.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || string(data) == "null" {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

func withLine(data []byte, err error) error {
	var offset int64
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = mismatch.Offset
		err = fmt.Errorf("unexpected %s at %q; give an object with a title and a start", mismatch.Value, strings.ToLower(mismatch.Field))
	}
	return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:offset], []byte("\n")), err)
}

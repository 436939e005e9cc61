// Package incident describes what is being investigated.
package incident

import "time"

// Incident is an alert or a report of trouble. Every field is optional.
type Incident struct {
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	// Start is a hint: the trouble often began earlier.
	Start  time.Time         `json:"start,omitzero"`
	End    time.Time         `json:"end,omitzero"`
	Labels map[string]string `json:"labels,omitempty"`
}

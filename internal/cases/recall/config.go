package recall

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/cases/tracker"
)

// maxNeighbours keeps the graph sparse enough for its communities to mean something.
const maxNeighbours = 50

// Config is the cases section of the settings.
type Config struct {
	// Limit and Budget bound a search's results, in cases and in tokens.
	Limit  int `yaml:"limit"`
	Budget int `yaml:"budget"`
	// Recency is how much a new case gains over an old one, and one still live over one long ended. 0 is off.
	Recency float64     `yaml:"recency"`
	Graph   GraphConfig `yaml:"graph"`

	Jira   tracker.Credentials `yaml:"jira"`
	GitHub tracker.Credentials `yaml:"github"`
}

// GraphConfig says how cases are linked.
type GraphConfig struct {
	// View lists the parts of a case that are compared: title, symptom, root_cause, resolution.
	View []string `yaml:"view"`
	// Neighbours is how many links each case starts.
	Neighbours int `yaml:"neighbours"`
}

// Defaults has the paper's limits and view.
func Defaults() Config {
	return Config{
		Limit: 5, Budget: 6000, Recency: 0.5,
		Graph: GraphConfig{View: []string{viewRootCause, viewResolution}, Neighbours: 5},
	}
}

// Validate reports settings that cannot work.
func (c Config) Validate() error {
	var errs []error
	if c.Limit < 1 || c.Limit > MaxLimit {
		errs = append(errs, fmt.Errorf("cases.limit: give 1 to %d cases", MaxLimit))
	}
	if c.Budget < MinBudget {
		errs = append(errs, fmt.Errorf("cases.budget: give at least %d tokens", MinBudget))
	}
	if !(c.Recency >= 0 && c.Recency <= 10) {
		errs = append(errs, errors.New("cases.recency: give 0 to 10"))
	}
	if c.Graph.Neighbours < 1 || c.Graph.Neighbours > maxNeighbours {
		errs = append(errs, fmt.Errorf("cases.graph.neighbours: give 1 to %d", maxNeighbours))
	}
	parts := []string{viewTitle, viewSymptom, viewRootCause, viewResolution}
	if len(c.Graph.View) == 0 || slices.ContainsFunc(c.Graph.View, func(p string) bool { return !slices.Contains(parts, p) }) {
		errs = append(errs, fmt.Errorf("cases.graph.view: list some of %s", strings.Join(parts, ", ")))
	}
	return errors.Join(errs...)
}

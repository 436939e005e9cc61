package run

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// bindParameters gives each parameter its value from, in order: Set, the run
// being resumed, the alert's labels, the incident, and its default. The header gets them masked.
func (r *run) bindParameters(header *Header) error {
	var errs []error
	given := map[string]string{}
	for name, text := range r.Set {
		given[guide.Key(name)] = text
		r.setValue(name, text) // it may stand in for a shell variable, which is no parameter
	}
	if header.Values == nil {
		header.Values = map[string]string{}
	}
	for _, p := range r.Plan.Parameters {
		saved, wasSaved := header.Values[p.Name]
		if record, asked := r.past[parameterKey(p.Name)]; asked && !wasSaved {
			saved, wasSaved = record.Text, true
		}
		wasSaved = wasSaved && !redact.Masked(saved)
		text, found := given[guide.Key(p.Name)]
		if !found && wasSaved {
			text, found = saved, true
		} else if !found && p.From == "" {
			text, found = r.lookUp(p)
		}
		if !found {
			if r.Strict && p.Declared && p.From == "" {
				errs = append(errs, missingError(p.Name))
			}
			continue
		}
		value, err := p.Parse(text)
		if err != nil {
			errs = append(errs, errors.New(r.mask(err.Error())))
			continue
		}
		r.setValue(p.Name, value)
		header.Values[p.Name] = r.maskField(p.Name, shell.Format(value))
		if wasSaved && header.Values[p.Name] != saved && r.wasUsed(p.Name) {
			errs = append(errs, fmt.Errorf("finished steps ran with %s=%s; start a new run to change it", p.Name, saved))
		}
	}
	header.Start, header.End = r.Incident.Start, r.Incident.End
	return errors.Join(errs...)
}

func (r *run) lookUp(p guide.Parameter) (text string, found bool) {
	if text, found = r.label(p.Name); found {
		return text, true
	}
	end := r.Incident.End
	if end.IsZero() {
		end = r.began
	}
	switch key := guide.Key(p.Name); {
	case slices.Contains([]string{"start", "starttime", "since", "from", "incidentstart"}, key) && !r.Incident.Start.IsZero():
		return r.Incident.Start.Format(time.RFC3339), p.Type == "time" || p.Type == "string"
	case slices.Contains([]string{"end", "endtime", "until", "to", "now", "incidentend"}, key) && p.Type == "time" && p.Default == "":
		return end.Format(time.RFC3339), true
	case key == "title" && r.Incident.Title != "":
		return r.Incident.Title, true
	}
	return p.Default, p.Default != ""
}

// label finds the label that a name means: <pod-name> and <my-pod> are the label pod, $NS is namespace.
func (r *run) label(name string) (string, bool) {
	key := guide.Key(name)
	short := key
	for _, prefix := range []string{"valueof", "your", "my", "the", "affected", "alert"} {
		short = strings.TrimPrefix(short, prefix)
	}
	for _, suffix := range []string{"fromalert", "fromthealert", "label", "name"} {
		short = strings.TrimSuffix(short, suffix)
	}
	if short == "ns" {
		short = "namespace"
	}
	for _, wanted := range []string{key, short} {
		for _, label := range slices.Sorted(maps.Keys(r.Incident.Labels)) {
			if wanted != "" && guide.Key(label) == wanted {
				return r.Incident.Labels[label], true
			}
		}
	}
	return "", false
}

// wasUsed reports whether an action that finished before the run was resumed had the parameter.
func (r *run) wasUsed(name string) bool {
	has := func(s guide.Segment) bool { return guide.Key(s.Parameter) == guide.Key(name) }
	for _, step := range r.Plan.Steps {
		for i, action := range step.Actions {
			if _, finished := r.past[ResultKey(step.ID, i)]; finished && slices.ContainsFunc(action.Template, has) {
				return true
			}
		}
	}
	return false
}

func (r *run) setValue(name string, value any) {
	r.noteSecret(name, shell.Format(value))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.values[guide.Key(name)] = value
}

func (r *run) value(name string) (any, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	value, ok := r.values[guide.Key(name)]
	return value, ok
}

// isSet reports whether the caller named the value, which outranks what a command captured.
func (r *run) isSet(name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(r.Set)), func(given string) bool { return guide.Key(given) == guide.Key(name) })
}

// Unused returns the names in set that the plan has no use for, which are likely misspelt.
func Unused(plan *guide.Plan, set map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(set)), func(name string) bool {
		same := func(variable string) bool { return guide.Key(variable) == guide.Key(name) }
		return plan.Parameter(name) != nil || slices.ContainsFunc(plan.Steps, func(s *guide.Step) bool {
			return slices.ContainsFunc(s.Actions, func(a *guide.Action) bool { return slices.ContainsFunc(a.Inherits, same) })
		})
	})
}

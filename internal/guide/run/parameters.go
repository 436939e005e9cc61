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
	if header.Values == nil {
		header.Values = map[string]string{}
	}
	r.bindVariables(header)
	r.bindLabels(header)
	var errs []error
	for _, p := range r.Plan.Parameters {
		errs = append(errs, r.bindParameter(p, header))
	}
	header.Start, header.End = r.Incident.Start, r.Incident.End
	return errors.Join(errs...)
}

// bindVariables takes what the caller set, and keeps for a resumed run what stands in for a shell variable.
func (r *run) bindVariables(header *Header) {
	r.given = map[string]string{}
	for name, text := range header.Values {
		if r.Plan.Parameter(name) == nil {
			r.given[guide.Key(name)] = text
			r.setValue(name, text)
		}
	}
	set := map[string]string{}
	for id, text := range r.Answers {
		if r.asksForVariable(id) {
			set[id] = text
		}
	}
	maps.Copy(set, r.Set)
	for name, text := range set {
		r.given[guide.Key(name)] = text
		r.setValue(name, text)
		if variable := inheritedAs(r.Plan, name); variable != "" && r.Plan.Parameter(name) == nil {
			header.Values[variable] = r.maskField(name, text)
		}
	}
}

// bindLabels keeps the labels, since a conclusion or a ${NAME:-default} may want one only after the run is resumed.
func (r *run) bindLabels(header *Header) {
	labels := map[string]string{}
	maps.Copy(labels, header.Labels)
	maps.Copy(labels, r.Incident.Labels)
	r.Incident.Labels, header.Labels = labels, make(map[string]string, len(labels))
	for name, text := range labels {
		header.Labels[r.mask(name)] = r.maskField(name, text)
	}
}

func (r *run) bindParameter(p guide.Parameter, header *Header) error {
	saved, wasSaved := header.Values[p.Name]
	if record, asked := r.past[parameterKey(p.Name)]; asked && !wasSaved {
		saved, wasSaved = record.Text, true
	}
	lost := wasSaved && redact.Masked(saved)
	text, found := r.given[guide.Key(p.Name)]
	switch {
	case found:
	case wasSaved && !lost:
		text, found = saved, true
	case p.From == "":
		// A value that was saved masked must not give way to another, such as the default.
		text, found = r.lookUp(p)
		found = found && (!lost || !redact.Masked(text) && r.maskField(p.Name, text) == saved)
	}
	if !found {
		if r.Strict && p.Declared && p.From == "" {
			return missingError(p.Name)
		}
		return nil
	}
	value, err := r.parse(p, text)
	if err != nil {
		return errors.New(r.mask(err.Error()))
	}
	r.setValue(p.Name, value)
	header.Values[p.Name] = r.maskField(p.Name, shell.Format(value))
	if wasSaved && !lost && header.Values[p.Name] != saved && r.wasUsed(p.Name) {
		return fmt.Errorf("finished steps ran with %s=%s; start a new run to change it", p.Name, saved)
	}
	return nil
}

// parse lets a rehearsal's mask stand in for a value of any type.
func (r *run) parse(p guide.Parameter, text string) (any, error) {
	if r.Rehearsal && redact.Masked(text) {
		return text, nil
	}
	return p.Parse(text)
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
	case slices.Contains([]string{"start", "starttime", "since", "from", "incidentstart"}, key) && !r.Incident.Start.IsZero() &&
		(p.Type == "time" || p.Type == "string"):
		return r.Incident.Start.Format(time.RFC3339), true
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

// Unused returns the names in set that the plan has no use for, which are likely misspelt.
func Unused(plan *guide.Plan, set map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(set)), func(name string) bool {
		return plan.Parameter(name) != nil || inheritedAs(plan, name) != ""
	})
}

// inheritedAs returns the shell variable that a name means, if some command takes it from outside, or "".
func inheritedAs(plan *guide.Plan, name string) string {
	for _, step := range plan.Steps {
		for _, action := range step.Actions {
			for _, variable := range action.Inherits {
				if guide.Key(variable) == guide.Key(name) {
					return variable
				}
			}
		}
	}
	return ""
}

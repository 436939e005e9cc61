package extract

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/redact"
)

const (
	opAdd     = "add"
	opReplace = "replace"
	opRemove  = "remove"

	timelinePath   = "/timeline"
	rootCausePath  = "/root_cause"
	resolutionPath = "/resolution"
)

var errNothingToAct = errors.New("a case with no /root_cause and no /resolution is not actionable")

// Operation is one step of a JSON Patch (RFC 6902). Every value has the shape
// of an entry, because not every server takes a schema with alternatives.
type Operation struct {
	Op    string      `json:"op"`
	Path  string      `json:"path"`
	Value cases.Entry `json:"value"`
}

// draft is all of a case that a model may edit.
type draft struct {
	Timeline   []cases.Entry `json:"timeline"`
	RootCause  *cases.Entry  `json:"root_cause"`
	Resolution []cases.Entry `json:"resolution"`
}

// each visits what the draft holds, the conclusions first.
func (d draft) each(visit func(path string, e cases.Entry)) {
	if d.RootCause != nil {
		visit(rootCausePath, *d.RootCause)
	}
	for i, e := range d.Resolution {
		visit(fmt.Sprint(resolutionPath, "/", i), e)
	}
	for i, e := range d.Timeline {
		visit(fmt.Sprint(timelinePath, "/", i), e)
	}
}

func (d draft) paths() []string {
	paths := []string{timelinePath + "/-", rootCausePath, resolutionPath + "/-"}
	d.each(func(path string, _ cases.Entry) { paths = append(paths, path) })
	return paths
}

func (d draft) lines(most int) (lines []string) {
	d.each(func(path string, e cases.Entry) {
		lines = append(lines, fmt.Sprintf("%s %s %v: %s", path, e.Stage, e.Turns, e.Text))
	})
	return evenly(lines, most)
}

func (d draft) citedTurns() (turns []int) {
	d.each(func(_ string, e cases.Entry) {
		for _, turn := range e.Turns {
			if !slices.Contains(turns, turn) {
				turns = append(turns, turn)
			}
		}
	})
	return turns
}

// patched returns the draft after a patch, all of whose values the sources must bear out.
func (d draft) patched(patch []Operation, sources []cases.Source) (draft, error) {
	before := d
	for i, op := range patch {
		op.Value.Text = strings.Join(strings.Fields(redact.Text(op.Value.Text)), " ")
		op.Value.Turns = slices.Compact(slices.Sorted(slices.Values(op.Value.Turns)))
		var err error
		if op.Op != opRemove {
			err = borneOut(op.Value, sources)
		}
		if err == nil {
			d, err = d.apply(op)
		}
		if err != nil {
			return d, fmt.Errorf("operation %d (%s %s): %w", i+1, op.Op, op.Path, err)
		}
	}
	if before.RootCause != nil && !before.causeIsFix() && d.causeIsFix() && !sameWords(*before.RootCause, *d.RootCause) {
		return d, errors.New("/root_cause must say why it broke, not repeat a step of /resolution")
	}
	return d, nil
}

func (d draft) causeIsFix() bool {
	return d.RootCause != nil && slices.ContainsFunc(d.Resolution, func(step cases.Entry) bool { return sameWords(step, *d.RootCause) })
}

func sameWords(a, b cases.Entry) bool {
	return strings.EqualFold(strings.TrimRight(a.Text, ".!"), strings.TrimRight(b.Text, ".!"))
}

func (d draft) apply(op Operation) (next draft, _ error) {
	// An empty list must not be null, which nothing can be appended to.
	d.Timeline, d.Resolution = append([]cases.Entry{}, d.Timeline...), append([]cases.Entry{}, d.Resolution...)
	document, _ := json.Marshal(d) // plain data, as is op
	text, _ := json.Marshal([]Operation{op})
	patch, err := jsonpatch.DecodePatch(text)
	if err == nil {
		document, err = patch.Apply(document)
	}
	if err != nil {
		return d, errors.New("nothing is at that path: use add to append")
	}
	err = json.Unmarshal(document, &next)
	return next, err
}

func (d draft) complete() error {
	if len(d.Timeline) == 0 || d.Timeline[0].Stage != cases.Symptom {
		return errors.New("the timeline must start with an entry whose stage is symptom")
	}
	return nil
}

// writeTo replaces a case's timeline and conclusions. What was written twice is kept once.
func (d draft) writeTo(c *cases.Case) {
	distinct := func(entries []cases.Entry) (kept []cases.Entry) {
		for _, e := range entries {
			if !slices.ContainsFunc(kept, func(k cases.Entry) bool { return sameWords(k, e) && k.Stage == e.Stage }) {
				kept = append(kept, e)
			}
		}
		return kept
	}
	c.Timeline, c.RootCause = distinct(d.Timeline), ""
	slices.SortStableFunc(c.Timeline[1:], func(a, b cases.Entry) int { return slices.Max(a.Turns) - slices.Max(b.Turns) })
	if d.RootCause != nil {
		c.RootCause = d.RootCause.Text
	}
	var steps []string
	for _, step := range distinct(d.Resolution) {
		steps = append(steps, step.Text)
	}
	c.Resolution = strings.Join(steps, "\n")
}

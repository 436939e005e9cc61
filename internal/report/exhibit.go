package report

import (
	"encoding/json"
	"slices"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/observe"
)

// exhibit is a piece of evidence with its picture.
type exhibit struct {
	justify.Evidence
	// Form is "metric", "log", "trace", "change" or "quotation".
	Form                               string
	Name, Movement, Component, Example string
	Abnormal                           bool
	Chart                              *chart
}

// sortEvidence puts each piece of evidence in its one place on the page.
func (p *Page) sortEvidence() {
	key := p.cited(p.Best())
	for _, id := range key {
		p.Key = append(p.Key, p.exhibit(*p.EvidenceByID(id)))
	}
	if i := slices.IndexFunc(p.Key, func(x exhibit) bool { return x.Abnormal && x.Chart != nil }); i >= 0 && p.Leader() != nil {
		p.Lead = &p.Key[i]
	}
	for _, e := range p.Evidence {
		if slices.Contains(key, e.ID) {
			continue
		}
		if x := p.exhibit(e); x.Form == "log" || x.Form == "trace" {
			p.Traced = append(p.Traced, x)
		} else {
			p.Other = append(p.Other, x)
		}
	}
}

func (v view) exhibit(e justify.Evidence) exhibit {
	var m diagnose.Measurement
	signal := v.Signals[e.ID]
	if signal == nil || json.Unmarshal(e.Measurement, &m) != nil {
		return exhibit{Evidence: e, Form: "quotation", Example: e.Description}
	}
	o := &observe.Observation{Signal: signal, Shift: m.Shift}
	return exhibit{e, form(signal), o.Name, o.Movement(), o.Component, o.Example, o.Strength >= observe.Notable, newChart(o, m.Window)}
}

func form(s *observe.Signal) string {
	switch {
	case s.Role == observe.Change:
		return "change"
	case s.Example != "":
		return "log"
	case s.Traced:
		return "trace"
	}
	return "metric"
}

package report

import (
	"bytes"
	"embed"
	"encoding/json"
	"html/template"
	"slices"
	"sync"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/observe"
)

//go:embed report.html.tmpl report.css
var pageFiles embed.FS

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("report.html.tmpl").Funcs(wording).ParseFS(pageFiles, "*"))
})

// page is what the HTML template shows.
type page struct {
	view
	Drawing *drawing
	// Key is the evidence for the leader, and Rest all the other evidence.
	Key, Rest []exhibit
}

// exhibit is a piece of evidence with its picture.
type exhibit struct {
	justify.Evidence
	Name, Movement, Component, Example string
	Abnormal                           bool
	Chart                              *chart
}

// HTML is the whole report as one page that needs no other file and runs no script.
func HTML(inv *Investigation) ([]byte, error) {
	p := page{view: newView(inv)}
	p.Drawing = draw(p.view)
	key := p.keyEvidence()
	for _, id := range key {
		p.Key = append(p.Key, p.exhibit(*inv.EvidenceByID(id)))
	}
	for _, e := range inv.Evidence {
		if !slices.Contains(key, e.ID) {
			p.Rest = append(p.Rest, p.exhibit(e))
		}
	}
	var out bytes.Buffer
	err := pageTemplate().Execute(&out, p)
	return out.Bytes(), err
}

// keyEvidence lists what the leader's claims and the propagation chain cite.
func (v view) keyEvidence() []string {
	var ids []string
	add := func(id string) {
		if v.EvidenceByID(id) != nil && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	for _, link := range v.Propagation {
		add(link.Evidence)
	}
	if best := v.Best(); best != nil {
		for _, c := range v.Verdicts(*best) {
			for _, id := range c.Evidence {
				add(id)
			}
		}
	}
	return ids
}

func (v view) exhibit(e justify.Evidence) exhibit {
	var m diagnose.Measurement
	signal := v.Signals[e.ID]
	if signal == nil || json.Unmarshal(e.Measurement, &m) != nil {
		return exhibit{Evidence: e, Name: e.Description}
	}
	o := &observe.Observation{Signal: signal, Shift: m.Shift}
	return exhibit{e, o.Name, o.Movement(), o.Component, o.Example, o.Strength >= observe.Notable, newChart(o, m.Window)}
}

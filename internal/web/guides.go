package web

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/guide/shelf"
	"github.com/inquest-dev/inquest/internal/investigate"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/report"
	"github.com/inquest-dev/inquest/internal/store"
)

const guidesPerPage, recentRuns = 50, 12

type guideList struct {
	pager
	Guides []shelf.Entry
	Runs   []run.Header
}

func (s site) guides(r *http.Request) (page, error) {
	list := guideList{pager: newPager(r, guidesPerPage)}
	entries := s.Desk.Guides.Named(list.Query.Get("q"))
	list.Total = len(entries)
	list.Guides = entries[min(list.Offset, list.Total):list.Last()]
	var err error
	list.Runs, err = s.Desk.Store.GuideRuns(r.Context(), recentRuns)
	return page{template: "guides", Title: "Guides", Section: "guides", Watch: everything, Data: list}, err
}

type guideText struct {
	shelf.Entry
	Lines    []line
	Findings int
	// Outline is the plan as a run that has not begun. It is nil, and Problem says why, if the guide cannot run.
	Outline    *run.Report
	Parameters []guide.Parameter
}

func (s site) guide(r *http.Request) (page, error) {
	p := page{template: "guide", Section: "guides"}
	entry, found := s.Desk.Guides.Find(r.PathValue("name"))
	if !found {
		return p, fmt.Errorf("%w: %.200q", errNoGuide, r.PathValue("name"))
	}
	text := &guideText{Entry: entry}
	p.Title, p.Data = entry.Title, text
	if err := text.read(s.Desk.Runner); err != nil {
		file, _ := guide.SplitName(entry.Path)
		text.Problem = redact.Text(strings.ReplaceAll(err.Error(), file, entry.Name))
	}
	return p, nil
}

func (g *guideText) read(runner *run.Runner) error {
	file, heading := guide.SplitName(g.Path)
	doc, err := guide.Read(file)
	if err != nil {
		return err
	}
	if g.Lines, g.Findings, err = annotate(doc, heading, runner.Rules); err != nil {
		return err
	}
	plan, err := doc.Compile(heading, runner.Rules)
	if err != nil {
		return err
	}
	plan = plan.Masked(redact.Text)
	g.Outline, g.Parameters = run.Sketch("text", plan), plan.Inputs()
	for _, step := range plan.Steps {
		if i := slices.IndexFunc(g.Lines, func(l line) bool { return l.Number == step.Line }); i >= 0 {
			g.Lines[i].Steps = append(g.Lines[i].Steps, step.ID)
		}
	}
	return nil
}

// guideRun is a run with whoever may answer its questions.
type guideRun struct {
	report.GuideRun
	User User
}

type guideRunPage struct {
	guideRun
	Audit []store.AuditEntry
	// Investigation is the id of the one that the run is for, if any.
	Investigation string
}

func (s site) guideRun(r *http.Request) (page, error) {
	id := r.PathValue("id")
	p := page{template: "guide-run", Section: "guides", Watch: []string{id}}
	ran, err := s.Desk.GuideRun(r.Context(), id)
	if err != nil {
		return p, err
	}
	entry, _ := s.Desk.Guides.Find(ran.Guide)
	audit, err := s.Desk.Store.Audit(r.Context(), ran.ID, auditEntries)
	p.Title = report.StatusWords(ran.Status) + ": " + ran.Title
	p.Data = &guideRunPage{guideRun{report.GuideRun{Report: *ran, Name: entry.Name}, s.User(r)}, audit, investigate.Owner(ran.ID)}
	return p, err
}

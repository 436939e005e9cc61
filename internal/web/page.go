package web

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/report"
	"github.com/inquest-dev/inquest/internal/store"
)

//go:embed pages/*.tmpl
var pageFiles embed.FS

// page is what the layout shows.
type page struct {
	// template names the file in pages that defines "main". With controls, that file is parsed too.
	template string
	controls bool
	status   int
	Title    string
	// Section is the entry of the menu that the page is under. A Bare page has no menu.
	Section string
	Bare    bool
	// Watch lists the investigations and guide runs whose events change the page, or is everything.
	Watch []string
	User  User
	Theme string
	Data  any
}

var everything = []string{"*"}

// templates holds each page's set, parsed when it is first shown.
var templates sync.Map

func (p page) parsed() *template.Template {
	files := []string{"pages/layout.tmpl", "pages/shared.tmpl", "pages/" + p.template + ".tmpl"}
	if p.controls {
		files = append(files, "pages/controls.tmpl")
	}
	key := strings.Join(files, " ")
	if t, ok := templates.Load(key); ok {
		return t.(*template.Template)
	}
	t := template.Must(report.Parts().Funcs(template.FuncMap{
		"asset": assetURL, "segment": url.PathEscape, "ago": ago, "kinds": func() []justify.Kind { return justify.Kinds }, "outcomes": cases.Outcomes,
		"number": func(n int) string { return humanize.Comma(int64(n)) },
		"day":    func(t time.Time) string { return t.UTC().Format(time.DateOnly) },
		"list":   func(items ...any) []any { return items },
	}).ParseFS(pageFiles, files...))
	templates.Store(key, t)
	return t
}

func (p page) write(w http.ResponseWriter) {
	var out bytes.Buffer
	if err := p.parsed().ExecuteTemplate(&out, "layout.tmpl", p); err != nil {
		slog.Error("a page could not be rendered", "page", p.template, "error", redact.Error(err))
		http.Error(w, "This page could not be rendered. The server's log says why.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(cmp.Or(p.status, http.StatusOK))
	_, _ = out.WriteTo(w) // a reader who has left needs no page
}

func ago(t time.Time) string {
	if time.Since(t) < time.Minute {
		return "just now"
	}
	return humanize.Time(t)
}

var (
	errNoPage  = errors.New("there is no page at this address")
	errNoGuide = errors.New("no such guide")
)

// problem is why a page cannot be shown, and what to do about it.
type problem struct{ Detail, Advice string }

// problemPage takes the place of a page that could not be built. It goes on watching what that would have.
func problemPage(r *http.Request, p page, err error) page {
	p.template, p.controls, p.status, p.Title = "problem", false, http.StatusNotFound, "Not found"
	detail, advice := redact.Text(err.Error()), ""
	switch {
	case errors.Is(err, errNoPage):
		advice = "Check the link, or start from the menu."
	case errors.Is(err, store.ErrNoInvestigation):
		detail, advice = "no investigation has this id", "The link may be cut short, or the investigation older than this server keeps."
	case errors.Is(err, store.ErrLongSearch):
		p.status, p.Title, advice = http.StatusBadRequest, "The search is too long", "Go back, and give a few words of the title."
	case errors.Is(err, errNoGuide):
		advice = "Its file may have been moved or renamed."
	case errors.Is(err, run.ErrNoRun):
		advice = "A run that waits for a worker appears here as soon as it starts."
	case errors.Is(err, recall.ErrNotFound):
		advice = "It may have been deleted."
	default:
		if r.Context().Err() == nil {
			slog.Error("a page could not be read", "page", r.Pattern, "error", detail)
		}
		p.status, p.Title, p.Watch = http.StatusInternalServerError, "This could not be read", everything
		detail, advice = "the store or a file did not answer as it should", "The server's log says why. This page tries again by itself."
	}
	p.Data = problem{strings.ToUpper(detail[:1]) + detail[1:], advice}
	return p
}

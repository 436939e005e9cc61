package web

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide/shelf"
	"github.com/inquest-dev/inquest/internal/report"
	"github.com/inquest-dev/inquest/internal/store"
)

const (
	rowsPerPage, auditEntries = 50, 100
	// mostFolded is how many investigations a page may fold into its rows, so that a storm does not bury the rest.
	mostFolded = 2000
	// foldGrowth is how many times more are read when too few rows came of the last: enough for the usual groups at one go.
	foldGrowth = 7
)

type investigationList struct {
	pager
	// Rows are the page's investigations, those with one cause together.
	Rows   [][]store.InvestigationSummary
	Guides []shelf.Entry
}

func (s site) investigations(r *http.Request) (page, error) {
	list := &investigationList{pager: newPager(r, rowsPerPage), Guides: s.Desk.Guides.List()}
	p := page{template: "investigations", Title: "Investigations", Section: "investigations", Watch: everything, Data: list}
	get := func(name string) string { return strings.TrimSpace(list.Query.Get(name)) }
	filter := store.Filter{Status: get("status"), Component: get("component"), Kind: get("kind"), Text: get("q"), Group: get("group"), Offset: list.Offset}
	filter.Limit = rowsPerPage
	items, total, err := s.Desk.Store.Investigations(r.Context(), filter)
	for list.Total = total; err == nil; items, err = s.Desk.Store.InvestigationPage(r.Context(), filter) {
		list.Rows, list.Shown = fold(items, filter.Group == "")
		if len(list.Rows) == rowsPerPage || list.Last() >= total || filter.Limit == mostFolded {
			break
		}
		filter.Limit = min(filter.Limit*foldGrowth, mostFolded)
	}
	return p, err
}

// fold fills a page's rows, and says how many of the items that took.
func fold(items []store.InvestigationSummary, byCause bool) (rows [][]store.InvestigationSummary, taken int) {
	for _, item := range items {
		switch i := slices.IndexFunc(rows, func(row []store.InvestigationSummary) bool { return row[0].Group == item.Group }); {
		case byCause && item.Group != "" && i >= 0:
			rows[i] = append(rows[i], item)
		case len(rows) == rowsPerPage:
			return rows, taken
		default:
			rows = append(rows, []store.InvestigationSummary{item})
		}
		taken++
	}
	return rows, taken
}

type investigation struct {
	store.InvestigationSummary
	// Page is nil while there is no diagnosis.
	Page  *report.Page
	Runs  []guideRun
	Audit []store.AuditEntry
}

func (s site) investigation(r *http.Request) (page, error) {
	ctx, p := r.Context(), page{template: "investigation", controls: s.User(r).CanOperate, Section: "investigations"}
	summary, err := s.Desk.Store.Summary(ctx, r.PathValue("id"))
	if err != nil {
		return p, err
	}
	data := &investigation{InvestigationSummary: summary}
	p.Title, p.Watch, p.Data = report.StatusWords(summary.Status)+": "+cmp.Or(summary.Title, summary.ID), []string{summary.ID}, data
	if data.Audit, err = s.Desk.Store.Audit(ctx, summary.ID, auditEntries); err != nil {
		return p, err
	}
	if !summary.Diagnosed() {
		p.template = "undiagnosed"
		return p, nil
	}
	inv, err := s.Desk.Load(ctx, summary.ID)
	if err != nil {
		return p, err
	}
	for i := range inv.GuideRuns {
		ran := &inv.GuideRuns[i]
		// A run that was resumed is ahead of the investigation's copy of it.
		if now, err := s.Desk.GuideRun(ctx, ran.ID); err == nil {
			ran.Report = *now
		}
		if _, shelved := s.Desk.Guides.Find(ran.Name); !shelved {
			ran.Name = ""
		}
		data.Runs, p.Watch = append(data.Runs, guideRun{*ran, s.User(r)}), append(p.Watch, ran.ID)
		entries, err := s.Desk.Store.Audit(ctx, ran.ID, auditEntries)
		if err != nil {
			return p, err
		}
		data.Audit = append(data.Audit, entries...)
	}
	slices.SortStableFunc(data.Audit, func(a, b store.AuditEntry) int { return b.At.Compare(a.At) })
	data.Page = report.NewPage(inv)
	data.Page.Folded = true
	return p, nil
}

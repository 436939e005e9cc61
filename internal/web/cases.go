package web

import (
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/investigate"
)

const (
	casesPerPage = 20
	// The page of recurring problems shows the largest, of at least two cases.
	mostProblems, leastRepeats = 30, 2
)

type caseList struct {
	pager
	recall.Results
	// Since and Before are the dates as the form takes them, however the address spelled them.
	Since, Before string
	// Problem says what is wrong with the filters.
	Problem string
}

// cases searches, or with no text lists the newest.
func (s site) cases(r *http.Request) (page, error) {
	list := &caseList{pager: newPager(r, casesPerPage)}
	p := page{template: "cases", Title: "Cases", Section: "cases", Data: list}
	text := strings.TrimSpace(list.Query.Get("q"))
	filter, err := investigate.CaseFilter{
		Entities: list.Query["entity"], Outcomes: list.Query["outcome"], Fields: list.Query["field"],
		Since: list.Query.Get("since"), Before: list.Query.Get("before"), Actionable: list.Query.Get("actionable") != "",
	}.Parse()
	list.Since, list.Before = day(filter.Since), day(filter.Before)
	// No budget: a shortened case's anchor would not be that of the stored one.
	query := recall.Query{Active: recall.Text(text), Filter: filter, Limit: casesPerPage, Budget: math.MaxInt32}
	if err == nil && text != "" {
		err = query.Validate()
	}
	switch {
	case err != nil:
		p.status, list.Problem = http.StatusBadRequest, err.Error()
		return p, nil //nolint:nilerr // shown under the form, which keeps what was typed
	case text != "":
		list.Results, err = s.Desk.Cases.Search(r.Context(), query)
		return p, err
	}
	newest, total, err := s.Desk.Cases.Newest(r.Context(), filter, list.Size, list.Offset)
	list.Total = total
	for _, c := range newest {
		list.Results.Results = append(list.Results.Results, recall.Result{Case: c, Anchor: -1})
	}
	return p, err
}

func day(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.DateOnly)
}

type pastCase struct {
	cases.Record
	Anchor int
}

func (s site) pastCase(r *http.Request) (page, error) {
	record, err := s.Desk.Cases.Get(r.Context(), r.PathValue("id"))
	anchor, unmarked := strconv.Atoi(r.URL.Query().Get("anchor"))
	if unmarked != nil {
		anchor = -1
	}
	return page{template: "case", Title: record.Title, Section: "cases", Data: pastCase{record, anchor}}, err
}

func (s site) recurring(r *http.Request) (page, error) {
	clusters, err := s.Desk.Cases.Clusters(r.Context(), leastRepeats, mostProblems)
	return page{template: "recurring", Title: "Recurring problems", Section: "cases", Data: clusters}, err
}

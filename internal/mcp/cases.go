package mcp

import (
	"cmp"
	"context"
	"errors"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/investigate"
)

type searchCasesIn struct {
	Text     string              `json:"text" jsonschema:"the problem so far: a one-line title, then symptoms, errors and what has been tried"`
	Limit    int                 `json:"limit,omitempty" jsonschema:"the most cases to return; 5 by default"`
	Entities []string            `json:"entities,omitempty" jsonschema:"only cases that name all these error codes, products, versions or hosts"`
	Metadata map[string][]string `json:"metadata,omitempty" jsonschema:"only cases whose tracker fields have one of these values"`
	Outcomes []string            `json:"outcomes,omitempty" jsonschema:"only cases that ended so, such as fixed"`
	Since    string              `json:"since,omitempty" jsonschema:"only cases created at or after this date"`
	Before   string              `json:"before,omitempty" jsonschema:"only cases created before this date"`
	Expand   bool                `json:"expand,omitempty" jsonschema:"also return cases with the same cause or fix as the results, though their symptoms differ"`
}

type expandCaseIn struct {
	ID string `json:"id" jsonschema:"a case's id, from search_cases"`
	Paging
}

func (t Tools) addCaseTools(s toolbox) {
	add(s, "search_cases", reads,
		"Find past cases that resemble a problem. Each comes with its timeline, root cause and resolution; anchor is the timeline entry that matches "+
			"where you are, so the entries after it are what worked next. Search again as you learn more. A past cause is a lead, not proof, and "+
			"similar=false marks a case that is merely the nearest.",
		func(ctx context.Context, in searchCasesIn) (any, error) {
			filter, err := investigate.CaseFilter{Entities: in.Entities, Outcomes: in.Outcomes, Since: in.Since, Before: in.Before}.Parse()
			for key, values := range in.Metadata {
				filter.Metadata.Add(key, values...)
			}
			q := recall.Query{Active: recall.Text(in.Text), Limit: in.Limit, Expand: in.Expand, Filter: filter}
			if err := cmp.Or(err, q.Validate()); err != nil {
				return nil, err
			}
			return t.Cases.Search(ctx, q)
		})

	add(s, "expand_case", reads,
		"Read one past case whole: its timeline, a page of the original ticket's turns that the timeline points to, and the cases related to it by cause or fix.",
		func(ctx context.Context, in expandCaseIn) (any, error) {
			record, err := t.Cases.Get(ctx, in.ID)
			if err != nil {
				return nil, err
			}
			found, err := t.Cases.Search(ctx, recall.Query{Active: recall.Text(record.Title + "\n" + record.RootCause + "\n" + record.Resolution), Expand: true})
			if err != nil && !errors.Is(err, cases.ErrNoText) {
				return nil, err
			}
			related := []recall.Member{}
			for _, r := range found.Results {
				if r.ID != record.ID && (r.Similar || r.Via == record.ID) {
					related = append(related, recall.Member{ID: r.ID, Title: r.Title})
				}
			}
			return map[string]any{"case": record.Case, "turns": pageOf(record.Ticket.Turns, in.Paging), "related": related}, nil
		})
}

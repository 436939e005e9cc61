package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/inquest-dev/inquest/internal/auth"
	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/investigate"
)

type searchIn struct {
	Text       string   `query:"q" required:"true" doc:"The problem so far"`
	Limit      int      `query:"limit" minimum:"0"`
	Budget     int      `query:"budget" minimum:"0" doc:"The most tokens to return"`
	Entities   []string `query:"entity,explode" doc:"Only cases that name all of these"`
	Outcomes   []string `query:"outcome,explode" doc:"Only cases that ended so, such as fixed"`
	Fields     []string `query:"field,explode" doc:"Only cases with this KEY=VALUE, such as priority=High"`
	Since      string   `query:"since" doc:"Only cases created at or after this date"`
	Before     string   `query:"before" doc:"Only cases created before this date"`
	Actionable bool     `query:"actionable" doc:"Only cases with something to learn from"`
}

type refineIn struct {
	IDs   []string `json:"ids,omitempty" doc:"The cases; if absent, the newest that a model has yet to finish"`
	Limit int      `json:"limit,omitempty" default:"100" minimum:"1"`
}

// Queued counts jobs.
type Queued struct {
	Queued int `json:"queued"`
}

func (a api) addCases() {
	handle(a, a.operation("GET cases", auth.Viewer, "search-cases", "Find past cases that resemble a problem"),
		func(ctx context.Context, in *searchIn) (recall.Results, error) {
			filter, err := investigate.CaseFilter{
				Entities: in.Entities, Outcomes: in.Outcomes, Fields: in.Fields, Since: in.Since, Before: in.Before, Actionable: in.Actionable,
			}.Parse()
			q := recall.Query{Active: recall.Text(in.Text), Limit: in.Limit, Budget: in.Budget, Filter: filter}
			if err := cmp.Or(err, q.Validate()); err != nil {
				return recall.Results{}, invalid(err)
			}
			return a.desk.Cases.Search(ctx, q)
		})
	handle(a, a.operation("GET cases/{id}", auth.Viewer, "get-case", "Read a case"),
		func(ctx context.Context, in *Named) (cases.Case, error) {
			record, err := a.desk.Cases.Get(ctx, in.ID)
			return record.Case, err
		})
	handle(a, accepted(a.operation("POST refinements", auth.Operator, "refine-cases", "Have the workers' model rewrite cases' timelines")), a.refine)
}

func (a api) refine(ctx context.Context, in *body[refineIn]) (out Queued, err error) {
	if a.desk.Model == nil {
		return out, invalid(errors.New("this needs a model: set INQUEST_MODEL_URL and INQUEST_MODEL"))
	}
	ids := in.Body.IDs
	if len(ids) == 0 {
		ids, err = a.desk.Cases.Unrefined(ctx, a.modelName, false)
		ids = ids[:min(len(ids), in.Body.Limit)]
	}
	if err == nil {
		out.Queued, err = a.queue.QueueRefinements(ctx, ids)
	}
	if err != nil {
		return out, err
	}
	return out, a.desk.Store.AddAudit(ctx, auditEntry(ctx, "refine", "cases", fmt.Sprint(out.Queued, " queued")), nil)
}

package server

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/inquest-dev/inquest/internal/auth"
	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/guide/shelf"
	"github.com/inquest-dev/inquest/internal/jobs"
	"github.com/inquest-dev/inquest/internal/redact"
)

type runIn struct {
	Guide      string            `json:"guide" doc:"A name from the list of guides"`
	Parameters map[string]string `json:"parameters,omitempty"`
}

type answersIn struct {
	Answers map[string]string `json:"answers" minProperties:"1" doc:"By the id of an open question: yes, no, or a parameter's value"`
}

type approvalIn struct {
	Approval string `json:"approval" doc:"The id of a command that waits"`
}

// Created names what an operation made or carried on.
type Created struct {
	ID string `json:"id"`
}

func (a api) addGuides() {
	handle(a, a.operation("GET guides", auth.Viewer, "list-guides", "List the team's guides"),
		func(context.Context, *struct{}) (Page[shelf.Entry], error) { return whole(a.desk.Guides.List()), nil })
	handle(a, a.operation("GET guide-runs/{id}", auth.Viewer, "get-guide-run", "Read a run as it stands"),
		func(ctx context.Context, in *Named) (*run.Report, error) { return a.desk.GuideRun(ctx, in.ID) })
	handle(a, accepted(a.operation("POST guide-runs", auth.Operator, "run-guide", "Run a guide")), a.startRun)
	handle(a, accepted(a.operation("POST guide-runs/{id}/answers", auth.Operator, "answer-questions", "Answer a run's open questions")), a.answer)
	handle(a, accepted(a.operation("POST guide-runs/{id}/approvals", auth.Approver, "approve-command", "Allow one exact command to run once")), a.approve)
}

// spell writes values for the audit trail. One that is a secret is refused, since the queue would store it.
func spell(values map[string]string) (string, error) {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if redact.Field(name, values[name]) != values[name] {
			return "", invalid(fmt.Errorf("%s looks like a secret or personal data, which the service does not store; use `inquest guide run`", name))
		}
		pairs = append(pairs, name+"="+values[name])
	}
	return strings.Join(pairs, " "), nil
}

func (a api) startRun(ctx context.Context, in *body[runIn]) (Created, error) {
	given, err := spell(in.Body.Parameters)
	if err != nil {
		return Created{}, err
	}
	id, err := a.desk.EnrolGuide(ctx, run.Request{Guide: in.Body.Guide, Set: in.Body.Parameters})
	if err != nil {
		return Created{}, err
	}
	return a.takeTurn(ctx, jobs.GuideTurn{Run: id}, "run", in.Body.Guide+" "+given)
}

func (a api) answer(ctx context.Context, in *about[answersIn]) (Created, error) {
	if err := a.desk.CheckAnswers(ctx, in.ID, in.Body.Answers); err != nil {
		return Created{}, err
	}
	given, err := spell(in.Body.Answers)
	if err != nil {
		return Created{}, err
	}
	return a.takeTurn(ctx, jobs.GuideTurn{Run: in.ID, Answers: in.Body.Answers}, "answer", given)
}

func (a api) approve(ctx context.Context, in *about[approvalIn]) (Created, error) {
	standing, err := a.desk.GuideRun(ctx, in.ID)
	if err != nil {
		return Created{}, err
	}
	for _, approval := range standing.Approvals {
		if approval.ID == in.Body.Approval && approval.By == "" {
			what := fmt.Sprintf("step %s: %s", approval.Step, approval.Command)
			if len(approval.Values) > 0 {
				what += fmt.Sprint(" with ", approval.Values)
			}
			return a.takeTurn(ctx, jobs.GuideTurn{Run: in.ID, Approvals: []string{approval.ID}}, "approve", what)
		}
	}
	return Created{}, huma.Error409Conflict("no command of this run waits under that id; someone may have approved it")
}

func (a api) takeTurn(ctx context.Context, turn jobs.GuideTurn, action, what string) (Created, error) {
	turn.By = caller(ctx).Name
	return Created{turn.Run}, a.queue.TakeTurn(ctx, turn, auditEntry(ctx, action, turn.Run, what))
}

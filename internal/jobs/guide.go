package jobs

import (
	"context"
	"database/sql"
	"errors"

	"github.com/riverqueue/river"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/investigate"
	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/store"
)

// GuideTurn carries a saved run of a guide on, with what a person has given it.
type GuideTurn struct {
	Run       string            `json:"run"`
	Answers   map[string]string `json:"answers,omitempty"`
	Approvals []string          `json:"approvals,omitempty"`
	By        string            `json:"by"`
}

// Kind names the job.
func (GuideTurn) Kind() string { return "guide" }

// InsertOpts are for River.
func (GuideTurn) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: guideQueue} }

// TakeTurn queues a turn. It is on disk, with its entry in the audit trail, when this returns.
func (q *Queue) TakeTurn(ctx context.Context, turn GuideTurn, entry store.AuditEntry) error {
	return q.store.AddAudit(ctx, entry, func(tx *sql.Tx) error { return q.enqueue(ctx, tx, turn) })
}

func (q *Queue) runGuide(ctx context.Context, job *river.Job[GuideTurn]) error {
	turn := job.Args
	_, err := q.desk.RunGuide(ctx, run.Request{Resume: turn.Run, Answers: turn.Answers, Approvals: turn.Approvals, By: turn.By, Audited: true})
	if _, panicked := errors.AsType[*limit.Panic](err); !panicked && !errors.As(err, &investigate.Refusal{}) {
		return err
	}
	return turn.abandon(ctx, q, err.Error())
}

// abandon writes to the trail, since whoever asked has had their answer and can learn of this only there.
func (turn GuideTurn) abandon(ctx context.Context, q *Queue, problem string) error {
	return q.store.AddAudit(ctx, store.AuditEntry{Actor: "inquest", Action: "refuse", Subject: turn.Run, Detail: problem}, nil)
}

// restrictShell keeps a guide's commands to what the service's settings allow, whoever approves them.
func restrictShell(sources run.Sources, allowed string) run.Sources {
	return func(ctx context.Context, step *guide.Step, action *guide.Action) (source.Source, error) {
		if action.Language != guide.Shell || allowed == ShellApproved {
			return sources(ctx, step, action)
		} else if allowed == ShellOff {
			return nil, errors.New("this service runs no commands (service.shell)")
		}
		shell, err := sources(ctx, step, action)
		return readsOnly{shell}, err
	}
}

type readsOnly struct{ source.Source }

func (s readsOnly) Query(ctx context.Context, request source.Request) (source.Result, error) {
	if request.Write {
		return source.Result{}, errors.New("this service runs only commands that are known to read (service.shell)")
	}
	return s.Source.Query(ctx, request)
}

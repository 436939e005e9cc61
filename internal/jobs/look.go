package jobs

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/inquest-dev/inquest/internal/clip"
	"github.com/inquest-dev/inquest/internal/investigate"
	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/report"
	"github.com/inquest-dev/inquest/internal/store"
)

const (
	// lookAttempts span a quarter of an hour, since the outage may have taken the telemetry down too.
	lookAttempts = 20
	// momentLife is how stale a window's end may be for the sake of sharing its queries.
	momentLife = 5 * time.Second
	maxProblem = 1000
)

// lookArgs is the one job of an investigation. It sleeps between looks, so no two overlap.
type lookArgs struct {
	ID string `json:"id"`
}

func (lookArgs) Kind() string { return "investigate" }

// InsertOpts leave spare attempts for recording the failure itself.
func (lookArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: lookQueue, MaxAttempts: 5 * lookAttempts}
}

func (look lookArgs) abandon(ctx context.Context, q *Queue, problem string) error {
	return q.giveUp(ctx, look.ID, problem)
}

func (q *Queue) look(ctx context.Context, job *river.Job[lookArgs]) error {
	q.intake.yield()
	id := job.Args.ID
	before, asked, err := q.requested(ctx, id)
	switch {
	case errors.Is(err, store.ErrNoInvestigation):
		return nil // it has expired
	case err != nil:
		return err
	case before.Diagnosed() && !before.Firing && !q.guideCutShort(ctx, id):
		return nil
	case job.Attempt > lookAttempts:
		return q.giveUp(ctx, id, "it was interrupted or failed too often. "+before.Problem)
	case !before.Diagnosed():
		if err := q.store.SetProgress(ctx, id, store.Running, before.Problem); err != nil {
			return err
		}
	}
	desk := *q.desk
	desk.Gather.Now = q.moment.after(asked.Incident.Start)
	in := investigate.Input{ID: id, Routine: true, Early: func(*report.Investigation) { _ = q.publish(ctx, id) }} // failing that, the sweep will
	if !before.Diagnosed() {
		in.Guide, in.By = asked.Guide, asked.By
	}
	var inv *report.Investigation
	err = limit.Contain(func() (err error) { inv, err = desk.Investigate(ctx, in); return err })
	if err != nil {
		return q.failed(ctx, job, err)
	}
	if !before.Diagnosed() {
		q.metrics.firstVerdicts.WithLabelValues(string(inv.Status)).Observe(time.Since(before.Created).Seconds())
	}
	q.log.Info("investigated", "investigation", id, "status", inv.Status)
	if err := q.publish(ctx, id); err != nil {
		q.log.Warn("the announcement must wait for the sweep", "investigation", id, "error", err)
	}
	// Nothing after the window's end is read, so a look then would see nothing new.
	left := asked.Incident.Start.Add(desk.Gather.After).Sub(desk.Gather.Now)
	if !before.Firing || inv.Resolution != nil || q.settings.LookAgain == 0 || left <= 0 {
		return nil
	}
	return river.JobSnooze(max(q.settings.LookAgain, min(time.Since(before.Created), left)))
}

// guideCutShort reports whether an investigation's guide may have been stopped midway.
func (q *Queue) guideCutShort(ctx context.Context, id string) bool {
	inv, err := q.desk.Load(ctx, id)
	return err != nil || slices.ContainsFunc(inv.GuideRuns, report.GuideRun.CutShort)
}

func (q *Queue) requested(ctx context.Context, id string) (summary store.InvestigationSummary, asked investigate.Asked, err error) {
	if summary, err = q.store.Summary(ctx, id); err != nil {
		return summary, asked, err
	}
	asked, err = q.desk.Asked(ctx, id)
	return summary, asked, err
}

// failed records why a look failed, and has it tried again if that may help.
func (q *Queue) failed(ctx context.Context, job *river.Job[lookArgs], cause error) error {
	problem := clip.Runes(redact.Text(cause.Error()), maxProblem)
	switch bug, panicked := errors.AsType[*limit.Panic](cause); {
	case panicked:
		q.log.Error("a look met a bug", "investigation", job.Args.ID, "error", redact.Text(bug.Error()))
		return q.giveUp(ctx, job.Args.ID, clip.Runes(redact.Text(bug.Brief()), maxProblem))
	case ctx.Err() != nil:
		return cause
	case errors.As(cause, &investigate.Refusal{}) || job.Attempt == lookAttempts:
		return q.giveUp(ctx, job.Args.ID, problem)
	}
	return errors.Join(cause, q.store.SetProgress(ctx, job.Args.ID, store.Waiting, problem))
}

func (q *Queue) giveUp(ctx context.Context, id, problem string) error {
	q.log.Error("an investigation failed", "investigation", id, "error", problem)
	if err := q.store.SetProgress(ctx, id, store.Failed, problem); err != nil {
		return err
	}
	return q.publish(ctx, id)
}

// moment is the present as investigations see it. It moves in steps, so that those of a storm ask equal queries.
type moment struct {
	mu  sync.Mutex
	now time.Time
}

// after returns a recent moment that is not before the alert's start.
func (m *moment) after(start time.Time) time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Since(m.now) > momentLife || m.now.Before(start) {
		m.now = time.Now().Truncate(time.Second)
	}
	return m.now
}

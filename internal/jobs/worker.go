package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"github.com/inquest-dev/inquest/internal/redact"
)

const (
	// A running job is touched every heartbeat, and one not touched for silence is taken to have lost
	// its process. River looks for those every 30 s and reschedules every 5, so another worker has it within 70.
	heartbeat, silence = 8 * time.Second, 30 * time.Second
	// longestJob allows for a slow model.
	longestJob = 30 * time.Minute
)

var errTakenOver = errors.New("another worker has taken the job over")

// worker does one kind of job, and shows that it is alive meanwhile.
type worker[T river.JobArgs] struct {
	river.WorkerDefaults[T]
	queue *Queue
	work  func(context.Context, *river.Job[T]) error
}

func addWorker[T river.JobArgs](config *river.Config, q *Queue, work func(context.Context, *river.Job[T]) error) {
	river.AddWorker(config.Workers, &worker[T]{queue: q, work: work})
}

// Timeout is asked when a job starts, and again before a silent one is rescued.
func (w *worker[T]) Timeout(job *river.Job[T]) time.Duration {
	if job.AttemptedAt != nil && time.Since(*job.AttemptedAt) >= silence {
		return silence
	}
	return longestJob
}

func (w *worker[T]) Work(ctx context.Context, job *river.Job[T]) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		for beats := time.Tick(heartbeat); ; {
			select {
			case <-ctx.Done():
				return
			case <-beats:
				if ours, err := w.queue.store.TouchJob(ctx, job.ID, job.Attempt); err == nil && !ours {
					stop(errTakenOver)
				}
			}
		}
	}()
	began := time.Now()
	err := w.queue.warily(ctx, job.JobRow, job.Args, func() error { return w.work(ctx, job) })
	_, snoozed := errors.AsType[*river.JobSnoozeError](err)
	switch {
	case err == nil || snoozed:
		w.queue.metrics.jobs.WithLabelValues(job.Kind, "done").Observe(time.Since(began).Seconds())
		return err
	case ctx.Err() != nil && !errors.Is(ctx.Err(), context.DeadlineExceeded):
		return river.JobSnooze(0) // a shutdown is not the job's fault, and costs it no attempt
	}
	err = redact.Error(err)
	w.queue.metrics.jobs.WithLabelValues(job.Kind, "failed").Observe(time.Since(began).Seconds())
	w.queue.log.Warn("a job failed", "kind", job.Kind, "job", job.ID, "attempt", job.Attempt, "error", err)
	return err
}

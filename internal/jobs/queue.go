// Package jobs is the work of a service, on River: investigating, running guides,
// announcing, refining cases and tidying. Any job can be killed and run again.
package jobs

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/investigate"
	"github.com/inquest-dev/inquest/internal/notify"
	"github.com/inquest-dev/inquest/internal/store"
)

// Each kind of work has a queue, so that a storm of one holds up no other.
const (
	lookQueue     = "investigations"
	guideQueue    = "guides"
	announceQueue = "announcements"
	refineQueue   = "cases"
	upkeepQueue   = "upkeep"
)

const (
	// StopGrace is how long running jobs get to finish at shutdown. Any that do not go back to the queue.
	StopGrace = 15 * time.Second
	// fetchCooldown replaces River's 100 ms, which would cap each worker at ten jobs a second.
	fetchCooldown = 10 * time.Millisecond
	// maxPause caps the doubling pause between attempts.
	maxPause = time.Minute
)

// Queue takes work in and, if it has workers, does it.
type Queue struct {
	desk         *investigate.Desk
	store        *store.Store
	settings     Settings
	destinations map[string]notify.Destination
	log          *slog.Logger
	river        *river.Client[*sql.Tx]
	metrics      metrics

	intake intake
	moment moment
	// suspect is held while a job runs that may have crashed a process.
	suspect sync.Mutex
}

// New prepares the store's queue. It takes charge of the desk's runner, whose
// commands it restricts and whose progress it publishes.
func New(ctx context.Context, desk *investigate.Desk, settings Settings, destinations map[string]notify.Destination, log *slog.Logger) (*Queue, error) {
	q := &Queue{desk: desk, store: desk.Store, settings: settings, destinations: destinations, log: log}
	q.metrics = newMetrics(q.store)
	desk.Runner.Sources = restrictShell(desk.Runner.Sources, settings.Shell)
	desk.Runner.Observe = func(event run.Event) {
		if err := q.store.AddGuideEvent(context.WithoutCancel(ctx), event); err != nil {
			log.Warn("a guide's progress was not published", "run", event.Run, "error", err)
		}
	}
	driver, err := q.store.Queue(ctx)
	if err != nil {
		return nil, err
	}
	q.river, err = river.NewClient(driver, q.riverConfig())
	return q, err
}

func (q *Queue) riverConfig() *river.Config {
	config := &river.Config{
		Workers: river.NewWorkers(), Logger: slog.New(warningsOnly{q.log.Handler()}), RetryPolicy: doubling{},
		FetchCooldown: fetchCooldown, JobTimeout: silence, RescueStuckJobsAfter: silence, SoftStopTimeout: StopGrace,
		CompletedJobRetentionPeriod: time.Hour, CancelledJobRetentionPeriod: time.Hour,
	}
	addWorker(config, q, q.look)
	addWorker(config, q, q.runGuide)
	addWorker(config, q, q.announce)
	addWorker(config, q, q.refine)
	addWorker(config, q, q.sweep)
	addWorker(config, q, q.tidy)
	if n := q.settings.Workers; n > 0 {
		config.Queues = map[string]river.QueueConfig{
			lookQueue: {MaxWorkers: n}, guideQueue: {MaxWorkers: n}, announceQueue: {MaxWorkers: 2}, upkeepQueue: {MaxWorkers: 2},
		}
		config.PeriodicJobs = []*river.PeriodicJob{every(sweepInterval, sweepArgs{}), every(tidyInterval, tidyArgs{})}
		if q.desk.Model != nil {
			config.Queues[refineQueue] = river.QueueConfig{MaxWorkers: 2}
		}
	}
	return config
}

func every(interval time.Duration, args river.JobArgs) *river.PeriodicJob {
	return river.NewPeriodicJob(river.PeriodicInterval(interval), func() (river.JobArgs, *river.InsertOpts) {
		return args, &river.InsertOpts{Queue: upkeepQueue, MaxAttempts: 1} // the next one is its retry
	}, &river.PeriodicJobOpts{RunOnStart: true})
}

// Work does jobs until ctx ends, and then waits up to StopGrace for those that are running.
func (q *Queue) Work(ctx context.Context) error {
	if q.settings.Workers == 0 {
		return nil
	}
	if err := q.river.Start(ctx); err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	<-q.river.Stopped()
	return nil
}

// enqueue adds jobs that commit with tx.
func (q *Queue) enqueue(ctx context.Context, tx *sql.Tx, jobs ...river.JobArgs) error {
	if len(jobs) == 0 {
		return nil
	}
	params := make([]river.InsertManyParams, len(jobs))
	for i, args := range jobs {
		params[i].Args = args
	}
	_, err := q.river.InsertManyTx(ctx, tx, params)
	return err
}

// doubling retries after 2 s, 4 s and so on. River's own policy soon waits for hours.
type doubling struct{}

func (doubling) NextRetry(job *rivertype.JobRow) time.Time {
	return time.Now().Add(min(time.Second<<min(job.Attempt, 10), maxPause))
}

// warningsOnly leaves out River's account of its routine.
type warningsOnly struct{ slog.Handler }

func (warningsOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

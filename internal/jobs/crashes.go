package jobs

import (
	"context"
	"fmt"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

const (
	// A job may itself be what ends its process, as by running out of memory, and takes the jobs beside it along. So those that have
	// lost suspectAfter processes run one at a time, which clears the bystanders, and one that has lost abandonAfter is not run again.
	suspectAfter, abandonAfter = 2, 3
	// suspectPause is how soon a suspect asks again for its turn.
	suspectPause = 2 * time.Second
	// rescued is what River records of an attempt that fell silent.
	rescued = "Stuck job rescued by JobRescuer"
)

// awaited is a job whose end someone must be told of.
type awaited interface {
	abandon(ctx context.Context, q *Queue, problem string) error
}

func processesLost(job *rivertype.JobRow) (n int) {
	for _, attempt := range job.Errors {
		if attempt.Error == rescued {
			n++
		}
	}
	return n
}

// warily does a job's work, unless that is likely to end this process too.
func (q *Queue) warily(ctx context.Context, job *rivertype.JobRow, args river.JobArgs, work func() error) error {
	switch lost := processesLost(job); {
	case lost >= abandonAfter:
		problem := fmt.Sprintf("its process ended %d times while it ran, as from lack of memory, so it is not tried again", lost)
		if args, ok := args.(awaited); ok {
			return args.abandon(ctx, q, problem)
		}
		q.log.Error("a job was given up", "kind", job.Kind, "job", job.ID, "error", problem)
		return nil
	case lost >= suspectAfter:
		if !q.suspect.TryLock() { // waiting here, it would be blamed for the other's crash
			return river.JobSnooze(suspectPause)
		}
		defer q.suspect.Unlock()
	}
	return work()
}

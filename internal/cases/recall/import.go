package recall

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/tracker"
)

const (
	// rulesVersion changes when distilling does, so that importing again remakes the cases.
	rulesVersion = "2"
	// maxBatchBytes of text end a batch early, which bounds memory when tickets are huge.
	maxBatchBytes = 8 << 20
	// syncOverlap is asked for again at each sync, because a tracker's search lags its edits.
	syncOverlap = 5 * time.Minute
)

// Tally counts what became of an import's records.
type Tally struct {
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	// Problems says why each of the other records was left out.
	Problems []error `json:"-"`
}

// Stored is the number of tickets that the store now holds as given, or newer.
func (t Tally) Stored() int { return t.Added + t.Updated + t.Unchanged }

// Import masks, distils and stores tickets, and indexes them for lexical search.
// Each batch is stored whole, so an interrupted import can simply be repeated.
func (l *Library) Import(ctx context.Context, tickets iter.Seq2[cases.Ticket, error], progress func(Tally)) (Tally, error) {
	var tally Tally
	if err := l.put(ctx, tickets, &tally, progress); err != nil {
		return tally, err
	}
	return tally, l.Reindex(ctx)
}

// Sync imports what has changed in a tracker since the last sync, or everything if full is set.
func (l *Library) Sync(ctx context.Context, remote *tracker.Remote, full bool, progress func(Tally)) (tally Tally, _ error) {
	reached, err := l.store.CaseSyncReached(ctx, remote.Name)
	if err != nil {
		return tally, err
	}
	var since time.Time
	if !full && !reached.IsZero() {
		since = reached.Add(-syncOverlap)
	}
	for page, pullErr := range remote.Pages(ctx, since) {
		tally.Problems = append(tally.Problems, page.Problems...)
		err := l.put(ctx, Tickets(page.Tickets), &tally, progress)
		if err == nil && pullErr == nil && page.Reached.After(reached) {
			err = l.store.SetCaseSyncReached(ctx, remote.Name, page.Reached)
		}
		if err = errors.Join(pullErr, err); err != nil {
			return tally, err
		}
	}
	return tally, l.Reindex(ctx)
}

// Tickets adapts a slice for Import.
func Tickets(tickets []cases.Ticket) iter.Seq2[cases.Ticket, error] {
	return func(yield func(cases.Ticket, error) bool) {
		for _, t := range tickets {
			if !yield(t, t.Validate()) {
				return
			}
		}
	}
}

// Reindex brings the lexical index up to date now, rather than at the next search.
func (l *Library) Reindex(ctx context.Context) error {
	_, err := l.refresh(ctx, nil, false, l.carryOnUnsaved)
	return err
}

// batch is tickets on their way to the store.
type batch struct {
	tickets  []cases.Ticket
	bytes    int
	rows     []Row
	problems []error
	ready    chan error
}

// put reads, distils and writes at once. Batches are written in the order read, so the last of two records wins.
func (l *Library) put(ctx context.Context, tickets iter.Seq2[cases.Ticket, error], tally *Tally, progress func(Tally)) error {
	group, ctx := errgroup.WithContext(ctx)
	queue := make(chan *batch, runtime.GOMAXPROCS(0))
	group.Go(func() error {
		for b := range queue {
			if err := <-b.ready; err != nil {
				return err
			}
			after := *tally
			after.Problems = append(after.Problems, b.problems...)
			if err := l.store.PutCases(ctx, b.rows, after.accept); err != nil {
				return err
			}
			*tally = after
			progress(after)
		}
		return nil
	})
	b := &batch{}
	send := func() {
		full := b
		b, full.ready = &batch{}, make(chan error, 1)
		group.Go(func() error {
			full.ready <- l.distill(ctx, full)
			return nil
		})
		select {
		case queue <- full:
		case <-ctx.Done():
		}
	}
	for t, err := range tickets {
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			b.problems = append(b.problems, err)
			continue
		}
		if b.tickets, b.bytes = append(b.tickets, t), b.bytes+t.Size(); len(b.tickets) == casesPerBatch || b.bytes > maxBatchBytes {
			send()
		}
	}
	send()
	close(queue)
	interrupted := ctx.Err()
	if err := group.Wait(); err != nil {
		return err
	}
	return interrupted
}

func (l *Library) distill(ctx context.Context, b *batch) error {
	for _, t := range b.tickets {
		if t = t.Masked(); t.Partial {
			stored, err := l.Get(ctx, t.ID)
			if err != nil && !errors.Is(err, ErrNotFound) {
				return err
			}
			if old := stored.Ticket.Turns; len(old) > len(t.Turns) {
				t.Turns = append(t.Turns[:1], old[1:]...)
			}
		}
		if row, err := newRow(cases.Record{Case: cases.Distill(t), Ticket: t}); err != nil {
			b.problems = append(b.problems, fmt.Errorf("%s: %w", t.ID, err))
		} else {
			b.rows = append(b.rows, row)
		}
	}
	return nil
}

func newRow(r cases.Record) (row Row, err error) {
	row.ID, row.Title = r.ID, r.Title
	row.CreatedMs, row.UpdatedMs = 1000*unixOrZero(r.Created), 1000*unixOrZero(r.Ticket.Updated)
	if row.Ticket, err = json.Marshal(r.Ticket); err != nil {
		return row, err
	}
	row.Case, err = json.Marshal(r.Case)
	row.Source = digest([]byte(rulesVersion), row.Ticket)
	row.Version = row.Source ^ digest(row.Case)
	return row, err
}

func digest(parts ...[]byte) int64 {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write(part)
	}
	return int64(binary.BigEndian.Uint64(hash.Sum(nil)))
}

// accept decides whether a row should be written over what is stored, and counts it.
func (t *Tally) accept(row Row, stored *Heading) bool {
	// Exports of one ticket may differ in time zone, but not by more than a day.
	const sameStart = 24 * 60 * 60 * 1000
	switch {
	case stored == nil:
		t.Added++
		return true
	case row.Title != stored.Title && row.CreatedMs != 0 && stored.CreatedMs != 0 &&
		max(row.CreatedMs-stored.CreatedMs, stored.CreatedMs-row.CreatedMs) > sameStart:
		t.Problems = append(t.Problems, fmt.Errorf("%s is already the id of another ticket, %q: "+
			"import with --prefix, or delete that case first", row.ID, stored.Title))
		return false
	case row.Source == stored.Source, row.UpdatedMs != 0 && row.UpdatedMs < stored.UpdatedMs:
		t.Unchanged++
		return false
	}
	t.Updated++
	return true
}

package traffic

import (
	"context"
	"crypto/sha256"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/inquest-dev/inquest/internal/limit"
)

const (
	// answerLife is less than a usual scrape interval, so a kept answer is as good as a new one.
	answerLife = 10 * time.Second
	// maxKept bounds the bytes of one source's kept answers.
	maxKept = 128 << 20
)

// Source manages the queries to one source. It meets source.Traffic.
type Source struct {
	gate
	shares bool
	// Asked counts the requests that reached the source, and Shared those that did not need to.
	Asked, Shared atomic.Int64

	flights singleflight.Group
	answers sync.Map // by the request's digest
	kept    atomic.Int64
}

// New admits size queries at once. Answers are shared only if shares is set,
// which suits a source whose every request names the time that it is about.
func New(name string, size int, shares bool, slots Slots) *Source {
	return &Source{gate: newGate(name, size, slots), shares: shares}
}

// Enter waits until one more query may run.
func (s *Source) Enter(ctx context.Context) (leave func(), _ error) {
	s.Asked.Add(1)
	return s.gate.Enter(ctx)
}

// Share returns a recent answer to the request, joins one under way, or asks.
func (s *Source) Share(ctx context.Context, request string, ask func(context.Context) ([]byte, error)) ([]byte, error) {
	if !s.shares {
		return ask(ctx)
	}
	digest := sha256.Sum256([]byte(request))
	key, asked := string(digest[:]), false
	flight := s.flights.DoChan(key, func() (any, error) {
		if answer, ok := s.answers.Load(key); ok {
			return answer, nil
		}
		asked = true
		var answer []byte
		err := limit.Contain(func() (err error) {
			answer, err = ask(context.WithoutCancel(ctx)) // others may be waiting; the source's timeout still applies
			return err
		})
		if err == nil {
			s.keep(key, answer)
		}
		return answer, err
	})
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case result := <-flight:
		if !asked {
			s.Shared.Add(1)
		}
		return result.Val.([]byte), result.Err
	}
}

func (s *Source) keep(key string, answer []byte) {
	size := int64(len(answer))
	if s.kept.Add(size) > maxKept {
		s.kept.Add(-size)
		return
	}
	s.answers.Store(key, answer)
	time.AfterFunc(answerLife, func() {
		s.answers.Delete(key)
		s.kept.Add(-size)
	})
}

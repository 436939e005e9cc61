package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/inquest-dev/inquest/internal/redact"
)

// ErrUnavailable is wrapped when the model is down, too slow or out of budget.
// Every later question of the job then fails at once.
var ErrUnavailable = errors.New("the model is unavailable")

// Usage is what a job spent.
type Usage struct {
	Calls  int `json:"model_calls"`
	Tokens int `json:"tokens"`
	// Reused counts the replies that came from the cache or a recording.
	Reused int    `json:"reused_replies,omitempty"`
	Model  string `json:"model,omitempty"`
}

// Add counts another job's spending in.
func (u *Usage) Add(other Usage) {
	u.Calls, u.Tokens, u.Reused, u.Model = u.Calls+other.Calls, u.Tokens+other.Tokens, u.Reused+other.Reused, cmp.Or(u.Model, other.Model)
}

// Recording is every exchange of a job: enough to run it again with no model.
type Recording struct {
	Model     string     `json:"model"`
	Context   int        `json:"context"`
	Exchanges []Exchange `json:"exchanges"`
}

// Exchange is one question as it was sent, and what came of it.
type Exchange struct {
	Key      string    `json:"key"`
	Role     string    `json:"role"`
	Messages []Message `json:"messages"`
	Reply    string    `json:"reply"`
	Tokens   int       `json:"tokens"`
	// Problem says why there is no reply to use, and Unavailable whether that ended the job.
	Problem     string `json:"problem,omitempty"`
	Unavailable bool   `json:"unavailable,omitempty"`
}

// Job is a series of questions under one budget. It is safe for concurrent use.
type Job struct {
	client  *Client // nil in a replay
	earlier []Exchange

	mu        sync.Mutex
	recording Recording
	usage     Usage
	reserved  int           // tokens promised to calls in flight
	inFlight  int           // while any is, the clock runs from busySince
	busySince time.Time     // time spent on anything else, such as waiting for a person, is free
	spent     time.Duration // until busySince
	failure   error
}

// NewJob starts a job with a whole budget.
func (c *Client) NewJob() *Job {
	return &Job{client: c, recording: Recording{Model: c.settings.Name, Context: c.settings.Context}, usage: Usage{Model: c.settings.Name}}
}

// Replay starts a job that is answered from a recording and calls no model.
func Replay(r Recording) *Job {
	return &Job{earlier: r.Exchanges, recording: Recording{Model: r.Model, Context: r.Context}, usage: Usage{Model: r.Model}}
}

// Usage returns what the job has spent.
func (j *Job) Usage() Usage {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.usage
}

// Recording returns the exchanges so far.
func (j *Job) Recording() Recording {
	j.mu.Lock()
	defer j.mu.Unlock()
	r := j.recording
	r.Exchanges = slices.Clone(r.Exchanges)
	return r
}

// Room is how many tokens of sections, as Tokens counts them, a prompt may have.
func (j *Job) Room(p Prompt) int { return p.room(j.recording.Context) }

// exchange answers one question from the recording, the cache or the model, and records it.
func (j *Job) exchange(ctx context.Context, p Prompt, messages []Message) Exchange {
	question, _ := json.Marshal([]any{j.recording.Model, messages, p.Schema, p.Reply}) // plain data
	sum := sha256.Sum256(question)
	e := Exchange{Key: hex.EncodeToString(sum[:]), Role: p.Role, Messages: messages}
	reused := j.recall(ctx, &e)
	if !reused && !e.Unavailable {
		j.call(ctx, p, &e)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if reused {
		j.usage.Reused++
	}
	j.recording.Exchanges = append(j.recording.Exchanges, e)
	return e
}

func (j *Job) recall(ctx context.Context, e *Exchange) (found bool) {
	if j.client == nil {
		if i := slices.IndexFunc(j.earlier, func(old Exchange) bool { return old.Key == e.Key }); i >= 0 {
			*e = j.earlier[i]
			return true
		}
		e.Problem, e.Unavailable = "the recording has no reply to this question, so the input is not what it was", true
	} else if j.client.cache != nil {
		e.Reply, found, _ = j.client.cache.ModelReply(ctx, j.client.cacheKey(e.Key)) // a broken cache only costs a call
	}
	return found
}

func (j *Job) call(ctx context.Context, p Prompt, e *Exchange) {
	estimate := framing
	for _, m := range e.Messages {
		estimate += Tokens(m.Content)
	}
	left, err := j.reserve(estimate + p.Reply)
	if err != nil {
		e.Problem, e.Unavailable = err.Error(), true
		return
	}
	bounded, cancel := context.WithTimeout(ctx, left)
	defer cancel()
	r, err := j.client.send(bounded, request{j.recording.Model, e.Messages, p.Schema, p.Reply})
	if err != nil && bounded.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("its time budget of %v is spent", j.client.settings.Budget.Time)
	}
	e.Reply = r.text
	switch {
	case err != nil:
		e.Problem, e.Unavailable = redact.Text(err.Error()), true
	case r.refused:
		e.Problem = "the model refused to answer"
	case r.cutOff:
		e.Problem = "the reply was too long and was cut off"
	}
	if err == nil {
		e.Tokens = cmp.Or(max(0, r.tokensIn), estimate) + cmp.Or(max(0, r.tokensOut), min(Tokens(r.text), p.Reply))
	}
	j.settle(estimate+p.Reply, e)
}

// reserve admits a call if the most that it could cost fits the budget, and returns the time left.
func (j *Job) reserve(tokens int) (time.Duration, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.inFlight == 0 {
		j.busySince = time.Now()
	}
	budget := j.client.settings.Budget
	left := budget.Time - j.spent - time.Since(j.busySince)
	switch {
	case j.failure != nil:
		return 0, j.failure
	case j.usage.Calls >= budget.Calls:
		return 0, fmt.Errorf("its budget of %d calls is spent", budget.Calls)
	case j.usage.Tokens+j.reserved+tokens > budget.Tokens:
		return 0, fmt.Errorf("its budget of %d tokens is spent", budget.Tokens)
	case left <= 0:
		return 0, fmt.Errorf("its time budget of %v is spent", budget.Time)
	}
	j.usage.Calls++
	j.inFlight++
	j.reserved += tokens
	return left, nil
}

func (j *Job) settle(reserved int, e *Exchange) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.reserved, j.usage.Tokens = j.reserved-reserved, j.usage.Tokens+e.Tokens
	if j.inFlight--; j.inFlight == 0 {
		j.spent += time.Since(j.busySince)
	}
	if e.Unavailable && j.failure == nil {
		j.failure = errors.New(e.Problem)
	}
}

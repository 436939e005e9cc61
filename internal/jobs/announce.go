package jobs

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/inquest-dev/inquest/internal/notify"
	"github.com/inquest-dev/inquest/internal/report"
	"github.com/inquest-dev/inquest/internal/store"
)

const (
	// postPause between two messages about one group folds a storm's changes into a few updates.
	postPause = 2 * time.Second
	// maxPostPause is the longest that a destination can ask to be left alone.
	maxPostPause = time.Hour
	// A post names this many investigations and next checks.
	postedLinks, postedChecks = 5, 3
	// announceAttempts outlast an hour's outage of the destination.
	announceAttempts = 70
)

// announceArgs brings a group's post up to date.
type announceArgs struct {
	Group       string `json:"group"`
	Destination string `json:"destination"`
}

func (announceArgs) Kind() string { return "announce" }

func (announceArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: announceQueue, MaxAttempts: announceAttempts}
}

// publish groups an investigation that has changed by its cause, and has the change announced.
func (q *Queue) publish(ctx context.Context, id string) error {
	return q.store.Regroup(ctx, id, func(tx *sql.Tx, groups []string) error {
		var jobs []river.JobArgs
		for _, group := range groups {
			for name := range q.destinations {
				if needed, err := q.store.MarkPostDue(ctx, tx, group, name); err != nil {
					return err
				} else if needed {
					jobs = append(jobs, announceArgs{group, name})
				}
			}
		}
		return q.enqueue(ctx, tx, jobs...)
	})
}

func (q *Queue) announce(ctx context.Context, job *river.Job[announceArgs]) error {
	group, name := job.Args.Group, job.Args.Destination
	destination := q.destinations[name]
	if destination == nil {
		return errors.New("this process has no notify." + name + "; give every server and worker the same settings")
	}
	state, held, err := q.store.HoldPost(ctx, group, name, 2*notify.Timeout)
	if err != nil {
		return err
	} else if !held {
		return river.JobSnooze(postPause)
	}
	var post notify.Post
	if len(state) > 0 {
		if err := json.Unmarshal(state, &post); err != nil {
			return err
		}
	}
	keep := func(post notify.Post, hold time.Duration) error {
		state, err := json.Marshal(post)
		return errors.Join(err, q.store.PutPost(context.WithoutCancel(ctx), group, name, state, hold))
	}
	// The message is made under the hold, so an older one never follows a newer.
	message, err := q.message(ctx, group)
	if err != nil || message.Digest() == post.Digest && post.Unsure.IsZero() || message.Total == 0 && post == (notify.Post{}) {
		return errors.Join(err, keep(post, 0))
	}
	unsure := post
	if unsure.Unsure.IsZero() {
		unsure.Unsure = time.Now()
	}
	if err := keep(unsure, 2*notify.Timeout); err != nil {
		return err
	}
	sending, cancel := context.WithTimeout(context.WithoutCancel(ctx), notify.Timeout)
	defer cancel()
	ref, err := destination.Send(sending, message, post)
	switch refused, sure := errors.AsType[notify.Refused](err); {
	case err == nil:
		q.metrics.posts.WithLabelValues(name).Inc()
		return keep(notify.Post{Ref: ref, Sent: post.Sent + 1, Digest: message.Digest()}, postPause)
	case sure:
		return errors.Join(err, keep(post, min(max(postPause, refused.RetryAfter), maxPostPause)))
	default:
		return errors.Join(err, keep(unsure, postPause))
	}
}

func (q *Queue) message(ctx context.Context, id string) (notify.Message, error) {
	group, err := q.store.Group(ctx, id, postedLinks)
	m := notify.Message{Group: id, Total: group.Size, Firing: group.Firing, NextChecks: []string{}, Investigations: []notify.Link{}}
	if err != nil || group.Size == 0 {
		m.Status, m.Headline = notify.Superseded, "Superseded: a later look found the cause that another post reports."
		return m, err
	}
	for _, i := range group.Members {
		link := notify.Link{ID: i.ID, Title: i.Title, Status: i.Status}
		if q.settings.URL != "" {
			link.URL = strings.TrimSuffix(q.settings.URL, "/") + "/investigations/" + i.ID
		}
		m.Investigations = append(m.Investigations, link)
	}
	first := group.Members[0]
	m.Status, m.Component, m.Kind = first.Status, first.Component, first.Kind
	if !first.Diagnosed() {
		m.Status, m.Headline, m.Because = store.Failed, "The alert could not be investigated.", first.Problem
		return m, nil
	}
	inv, err := q.desk.Load(ctx, first.ID)
	if err != nil {
		return m, err
	}
	brief := report.Brief(inv)
	if m.Headline, m.Because = brief.Headline, brief.Because; brief.Settled != "" {
		m.Headline, m.Because = brief.Settled, "From the telemetry alone: "+brief.Headline
		return m, nil
	} else if inv.Checked.Measured == 0 { // which the outage itself may explain
		m.Because = strings.Join(append([]string{m.Because}, inv.Warnings...), "\n")
	}
	for _, check := range brief.NextChecks[:min(len(brief.NextChecks), postedChecks)] {
		m.NextChecks = append(m.NextChecks, check.Why)
	}
	return m, nil
}

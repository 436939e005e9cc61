package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// The statuses of an investigation that has no diagnosis yet.
const (
	Queued  = "queued"
	Running = "running"
	Waiting = "waiting" // for another try
	Failed  = "failed"

	unfinished  = `('queued', 'running', 'waiting')`
	undiagnosed = `('queued', 'running', 'waiting', 'failed')`
)

// defaultLimit is a screenful.
const defaultLimit = 50

// InvestigationSummary is one line of the list of investigations.
type InvestigationSummary struct {
	ID        string    `json:"id"`
	Created   time.Time `json:"created"`
	Updated   time.Time `json:"updated"`
	Title     string    `json:"title"`
	Status    string    `json:"status"`
	Component string    `json:"component"`
	Kind      string    `json:"kind"`
	Firing    bool      `json:"firing"`
	// Group is shared by the GroupSize investigations that lead to one cause at one time.
	Group     string `json:"group,omitempty"`
	GroupSize int    `json:"group_size,omitempty"`
	// Problem says why the latest look at the telemetry failed.
	Problem string `json:"problem,omitempty"`
}

// Diagnosed reports whether there is a diagnosis to show.
func (i InvestigationSummary) Diagnosed() bool {
	return i.Status != Queued && i.Status != Running && i.Status != Waiting && i.Status != Failed
}

// Investigations lists the newest investigations that match, and counts all that do.
func (s *Store) Investigations(ctx context.Context, f Filter) (items []InvestigationSummary, total int, err error) {
	items, err = s.InvestigationPage(ctx, f)
	limit, offset := f.page()
	if isLast := len(items) < limit && (len(items) > 0 || offset == 0); isLast || err != nil {
		return items, offset + len(items), err
	}
	where, args := s.where(f)
	err = s.db.QueryRowContext(ctx, `SELECT count(*) FROM investigations WHERE `+where, args...).Scan(&total)
	return items, total, err
}

// InvestigationPage is Investigations without the count, so it reads no further than the page.
func (s *Store) InvestigationPage(ctx context.Context, f Filter) ([]InvestigationSummary, error) {
	if utf8.RuneCountInString(f.Text) > maxSearch {
		return nil, ErrLongSearch
	}
	where, args := s.where(f)
	limit, offset := f.page()
	return s.summaries(ctx, fmt.Sprintf("%s ORDER BY created_ms DESC, id LIMIT %d OFFSET %d", where, limit, offset), args...)
}

// Summary describes the one investigation whose id starts with prefix.
func (s *Store) Summary(ctx context.Context, prefix string) (InvestigationSummary, error) {
	prefix = strings.ToLower(prefix)
	// Ids are hexadecimal, so "g" sorts after every continuation.
	items, err := s.summaries(ctx, `id >= $1 AND id < $2 LIMIT 2`, prefix, prefix+"g")
	switch {
	case err != nil:
		return InvestigationSummary{}, err
	case len(items) == 0 || !strings.HasPrefix(items[0].ID, prefix): // a collation may skip punctuation
		return InvestigationSummary{}, fmt.Errorf("%w: %q (see `inquest list`)", ErrNoInvestigation, prefix)
	case len(items) > 1:
		return InvestigationSummary{}, fmt.Errorf("%w: several ids start with %q", ErrNoInvestigation, prefix)
	}
	return items[0], nil
}

func (s *Store) summaries(ctx context.Context, selection string, args ...any) ([]InvestigationSummary, error) {
	items := []InvestigationSummary{}
	var i InvestigationSummary
	var created, updated, ended int64
	err := eachRow(ctx, s.db, `
		SELECT id, created_ms, title, status, component, kind,
			COALESCE(updated_ms, created_ms), COALESCE(ended_ms, 1), COALESCE(group_id, ''), COALESCE(problem, '')
		FROM (SELECT id, created_ms, title, status, component, kind FROM investigations WHERE `+selection+`) AS page
		LEFT JOIN intakes ON investigation_id = id ORDER BY created_ms DESC, id`,
		args, []any{&i.ID, &created, &i.Title, &i.Status, &i.Component, &i.Kind, &updated, &ended, &i.Group, &i.Problem}, func() {
			i.Created, i.Updated, i.Firing = time.UnixMilli(created).UTC(), time.UnixMilli(updated).UTC(), ended == 0
			items = append(items, i)
		})
	if err != nil {
		return nil, err
	}
	return items, s.sizeGroups(ctx, items)
}

func (s *Store) sizeGroups(ctx context.Context, items []InvestigationSummary) error {
	sizes := map[string]int{}
	for _, i := range items {
		if i.Group != "" {
			sizes[i.Group] = 0
		}
	}
	var group string
	var size int
	err := eachRowAmong(ctx, s.db, `SELECT group_id, count(*) FROM intakes WHERE group_id IN (%s) GROUP BY group_id`,
		slices.Collect(maps.Keys(sizes)), []any{&group, &size}, func() { sizes[group] = size })
	for n := range items {
		items[n].GroupSize = sizes[items[n].Group]
	}
	return err
}

// Package loki queries Grafana Loki.
package loki

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/prometheus"
	"github.com/inquest-dev/inquest/internal/source/remote"
)

// pageSize is the most lines that Loki gives at once by default, and defaultLines what a query with no limit reads.
const pageSize, defaultLines = 5000, 100_000

// Source is one server.
type Source struct{ *remote.Client }

// Open makes a source. It does not connect.
func Open(spec source.Spec) (source.Adapter, error) {
	client, err := remote.New(spec)
	return &Source{client}, err
}

// Query gives log lines, oldest first, as time, line and labels; or samples, as Prometheus does.
func (s *Source) Query(ctx context.Context, request source.Request) (result source.Result, err error) {
	query, err := prometheus.Render(request.Parts)
	if err != nil {
		return result, err
	}
	start, end := request.Window()
	if strings.HasPrefix(query, "{") {
		return s.lines(ctx, query, start, end, cmp.Or(request.MaxRows, defaultLines))
	}
	path, form := "/loki/api/v1/query", url.Values{"query": {query}, "time": {nanos(end)}}
	if request.Step > 0 {
		path, form = path+"_range", window(start, end)
		form.Set("query", query)
		form.Set("step", source.Spell(request.Step.Seconds()))
	}
	answer, err := s.Get(ctx, path, form)
	return prometheus.Table(answer, request.Limit()), err
}

type line struct {
	nanos        int64
	text, labels string
}

// lines pages forward. Loki has no cursor, so each page starts at the last one's final time and repeats are dropped.
func (s *Source) lines(ctx context.Context, query string, start, end time.Time, limit int) (source.Result, error) {
	result := source.Result{Columns: []string{"time", "line"}}
	seen, repeats := map[line]int{}, 0 // how often the next page will repeat each line, and all of them
	for len(result.Rows) <= limit && start.Before(end) {
		size := min(pageSize, limit+1-len(result.Rows)+repeats)
		form := window(start, end)
		form.Set("query", query)
		form.Set("direction", "forward")
		form.Set("limit", strconv.Itoa(size))
		answer, err := s.Get(ctx, "/loki/api/v1/query_range", form)
		if err != nil {
			return source.Result{}, err
		}
		page := linesOf(answer)
		for _, warning := range answer.Get("warnings").Array() {
			result.Partial("the server warned: %s", warning.Str)
		}
		for _, l := range page {
			if seen[l]--; seen[l] < 0 {
				result.Rows = append(result.Rows, nil)
				remote.SetFields(&result, "", gjson.Parse(l.labels))
				result.Set("time", time.Unix(0, l.nanos).UTC())
				result.Set("line", l.text)
			}
		}
		if len(page) < size {
			break
		}
		last := page[len(page)-1].nanos
		seen, repeats = map[line]int{}, 0
		if start = time.Unix(0, last); page[0].nanos == last && size == pageSize {
			result.Partial("more than %d lines share the time %s, and the rest of them cannot be read", pageSize, source.Spell(start))
			start = start.Add(1)
			continue
		}
		for _, l := range page {
			if l.nanos == last {
				seen[l]++
				repeats++
			}
		}
	}
	result.Pad()
	result.Cut(limit)
	return result, nil
}

func linesOf(answer gjson.Result) (page []line) {
	for _, stream := range answer.Get("data.result").Array() {
		labels := stream.Get("stream").Raw
		for _, entry := range stream.Get("values").Array() {
			page = append(page, line{entry.Get("0").Int(), entry.Get("1").Str, labels})
		}
	}
	slices.SortStableFunc(page, func(a, b line) int { return cmp.Compare(a.nanos, b.nanos) })
	return page
}

// Labels lists the label names in use.
func (s *Source) Labels(ctx context.Context, start, end time.Time) (found []string, err error) {
	answer, err := s.Get(ctx, "/loki/api/v1/labels", window(start, end))
	for _, item := range answer.Get("data").Array() {
		found = append(found, item.Str)
	}
	return found, err
}

// Check lists the last hour's labels.
func (s *Source) Check(ctx context.Context) (string, error) {
	labels, err := s.Labels(ctx, time.Now().Add(-time.Hour), time.Now())
	return fmt.Sprintf("%d labels in the last hour", len(labels)), err
}

func window(start, end time.Time) url.Values {
	return url.Values{"start": {nanos(start)}, "end": {nanos(end)}}
}

func nanos(t time.Time) string { return strconv.FormatInt(t.UnixNano(), 10) }

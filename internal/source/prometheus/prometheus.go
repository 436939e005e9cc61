// Package prometheus queries Prometheus and the servers that share its API:
// Mimir, Thanos and VictoriaMetrics.
package prometheus

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/remote"
)

// maxPoints is the most that Prometheus returns for one series.
const maxPoints = 11_000

// Source is one server.
type Source struct{ *remote.Client }

// Open makes a source. It does not connect.
func Open(spec source.Spec) (source.Adapter, error) {
	client, err := remote.New(spec)
	return &Source{client}, err
}

// Query gives a row for each sample: its time, its value and a column for each label.
func (s *Source) Query(ctx context.Context, request source.Request) (result source.Result, err error) {
	query, err := Render(request.Parts)
	if err != nil {
		return result, err
	}
	start, end := request.Window()
	var answer gjson.Result
	step := request.Step
	if step > 0 {
		step = max(step, (end.Sub(start)/maxPoints + time.Millisecond).Truncate(time.Millisecond))
		answer, err = s.Range(ctx, query, start, end, step)
	} else {
		answer, err = s.Instant(ctx, query, end)
	}
	if err != nil {
		return result, err
	}
	result = Table(answer, request.Limit())
	if step > request.Step && request.Step > 0 {
		result.Partial("the step was widened to %s, to stay within %d points a series", step, maxPoints)
	}
	return result, nil
}

// Instant returns the server's whole answer to a query at one time.
func (s *Source) Instant(ctx context.Context, query string, at time.Time) (gjson.Result, error) {
	return s.post(ctx, "/api/v1/query", url.Values{"query": {query}, "time": {source.Spell(at)}})
}

// Range returns the server's whole answer to a range query.
func (s *Source) Range(ctx context.Context, query string, start, end time.Time, step time.Duration) (gjson.Result, error) {
	return s.post(ctx, "/api/v1/query_range", url.Values{
		"query": {query}, "start": {source.Spell(start)}, "end": {source.Spell(end)}, "step": {source.Spell(step.Seconds())},
	})
}

// post sends a form, which holds a longer query than a URL can. Some read-only proxies allow only GET.
func (s *Source) post(ctx context.Context, path string, form url.Values) (gjson.Result, error) {
	answer, err := s.JSON(ctx, remote.Call{
		Method: http.MethodPost, Path: path, Body: []byte(form.Encode()),
		Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
	})
	if refused, ok := errors.AsType[*remote.StatusError](err); ok && refused.Status == http.StatusMethodNotAllowed {
		answer, err = s.Get(ctx, path, form)
	}
	if err == nil && answer.Get("status").Str != "success" {
		err = errors.New("the answer is not Prometheus's; check the address and its path prefix")
	}
	return answer, err
}

// Table converts an answer of series, from Prometheus or Loki.
func Table(answer gjson.Result, limit int) source.Result {
	result := source.Result{Columns: []string{"time", "value"}}
	add := func(point gjson.Result, labels map[string]any, order []string) bool {
		var value any = point.Get("1").String()
		if number, err := strconv.ParseFloat(point.Get("1").String(), 64); err == nil {
			value = number
		}
		result.Rows = append(result.Rows, []any{time.UnixMilli(int64(point.Get("0").Float()*1000 + 0.5)).UTC(), value})
		for _, name := range order {
			result.Set(name, labels[name])
		}
		return len(result.Rows) <= limit
	}
	items := answer.Get("data.result")
	if kind := answer.Get("data.resultType").Str; kind == "scalar" || kind == "string" {
		items = gjson.Parse(`[{"value":` + items.Raw + `}]`)
	}
	items.ForEach(func(_, item gjson.Result) bool {
		labels, order := map[string]any{}, []string(nil)
		item.Get("metric").ForEach(func(name, value gjson.Result) bool {
			if name.Str == "time" || name.Str == "value" {
				name.Str = "label_" + name.Str
			}
			labels[name.Str], order = value.Str, append(order, name.Str)
			return true
		})
		if point := item.Get("value"); point.Exists() {
			return add(point, labels, order)
		}
		if item.Get("histogram*").Exists() && !result.Truncated {
			result.Partial("native histograms were left out; ask for histogram_quantile or histogram_count")
		}
		item.Get("values").ForEach(func(_, point gjson.Result) bool { return add(point, labels, order) })
		return len(result.Rows) <= limit
	})
	result.Pad()
	result.Cut(limit)
	for _, warning := range answer.Get("warnings").Array() {
		result.Partial("the server warned: %s", warning.Str)
	}
	if answer.Get("isPartial").Bool() {
		result.Partial("the server could reach only part of its storage")
	}
	return result
}

// Check counts the targets. Mimir has no health endpoint, and a query also proves the credentials.
func (s *Source) Check(ctx context.Context) (string, error) {
	answer, err := s.Instant(ctx, "count(up)", time.Now())
	return fmt.Sprintf("%d targets", answer.Get("data.result.0.value.1").Int()), err
}

// Package elastic searches Elasticsearch and OpenSearch.
package elastic

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/remote"
)

// pageSize stays under the servers' window of 10,000, and defaultHits is what a search with no limit reads.
const pageSize, defaultHits = 5000, 100_000

// Source is one cluster.
type Source struct {
	*remote.Client
	index, timeField string
}

// Open makes a source. It does not connect.
func Open(spec source.Spec) (source.Adapter, error) {
	client, err := remote.New(spec)
	return &Source{client, url.PathEscape(cmp.Or(spec.Database, "*,-.*")), cmp.Or(spec.TimeField, "@timestamp")}, err
}

// Query takes a Lucene query, a JSON search, or a request as the console writes
// it. It gives a row for each hit, or for each bucket of an aggregation.
func (s *Source) Query(ctx context.Context, request source.Request) (source.Result, error) {
	call, err := s.render(request.Parts)
	if err != nil {
		return source.Result{}, err
	}
	path, options, _ := strings.Cut(call.Path, "?")
	endpoint := path[strings.LastIndexByte(path, '/')+1:]
	reads := call.Method == http.MethodGet && !slices.Contains([]string{"_refresh", "_flush"}, endpoint) ||
		call.Method == http.MethodPost && slices.Contains([]string{"_search", "_count", "_field_caps"}, endpoint) &&
			strings.Count(path, "/") <= 2
	if !reads && !request.Write {
		return source.Result{}, fmt.Errorf("the source is read-only, and %s %s may write; it needs approval", call.Method, endpoint)
	}
	if reads && endpoint == "_search" && options == "" {
		return s.search(ctx, call, request)
	}
	if strings.HasPrefix(path, "/_cat/") && !strings.Contains(options, "format=") {
		call.Path = path + "?format=json&" + options
	}
	answer, err := s.JSON(ctx, call)
	result := source.Result{Stdout: answer.Raw}
	addRows(&result, answer)
	result.Pad()
	result.Cut(request.Limit())
	return result, err
}

// search keeps to the request's range, and pages unless the author gave a size.
func (s *Source) search(ctx context.Context, call remote.Call, request source.Request) (result source.Result, err error) {
	body := map[string]any{}
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(strings.TrimSpace(string(call.Body)), "{}")))
	if decoder.UseNumber(); decoder.Decode(&body) != nil || body == nil {
		return result, errors.New("a search must be a JSON object")
	}
	if !request.Start.IsZero() && !strings.Contains(string(call.Body), `"`+s.timeField+`"`) {
		start, end := request.Window()
		within := map[string]any{"gte": start.UnixMilli(), "lte": end.UnixMilli(), "format": "epoch_millis"}
		clauses := []any{map[string]any{"range": map[string]any{s.timeField: within}}}
		if body["query"] != nil {
			clauses = append(clauses, body["query"])
		}
		body["query"] = map[string]any{"bool": map[string]any{"must": clauses}}
	}
	limit := cmp.Or(request.MaxRows, defaultHits)
	paged := body["size"] == nil && body["from"] == nil && body["aggs"] == nil && body["aggregations"] == nil
	if paged {
		// Offsets stop at 10,000, so pages follow one another by search_after.
		body["size"], body["sort"] = min(pageSize, limit+1), s.order(body["sort"])
		call.Path += "?preference=inquest" // every page from the same replicas, whose _doc numbers differ
	}
	for call.Method = http.MethodPost; ; {
		if call.Body, err = json.Marshal(body); err != nil {
			return result, err
		}
		answer, err := s.JSON(ctx, call)
		if err != nil {
			return source.Result{}, err
		}
		before := len(result.Rows)
		addRows(&result, answer)
		count := len(result.Rows) - before
		if !paged {
			result.Stdout, limit = answer.Raw, request.Limit()
		}
		if !paged || count < min(pageSize, limit+1) || len(result.Rows) > limit {
			result.Pad()
			result.Cut(limit)
			return result, nil
		}
		// Hits of different shards can tie even on _doc, so the last tie of a page is left to the next.
		keys := answer.Get("hits.hits.#.sort").Array()
		whole := len(keys)
		for whole > 0 && keys[whole-1].Raw == keys[len(keys)-1].Raw {
			whole--
		}
		if whole == 0 {
			return source.Result{}, errors.New("the server's hits carry no order to page by; give the search a size")
		}
		result.Rows, body["search_after"] = result.Rows[:before+whole], json.RawMessage(keys[whole-1].Raw)
	}
}

// order is the author's sort, or else time, followed by what breaks ties.
func (s *Source) order(given any) []any {
	order, isList := given.([]any)
	if given == nil {
		order = []any{map[string]any{s.timeField: map[string]any{"order": "asc", "unmapped_type": "date"}}}
	} else if !isList {
		order = []any{given}
	}
	return append(order, "_index", "_doc")
}

func addRows(result *source.Result, answer gjson.Result) {
	if answer.Get("timed_out").Bool() {
		result.Partial("the search timed out, so the result is partial")
	}
	if failed := answer.Get("_shards.failed").Int(); failed > 0 {
		result.Partial("%d shards failed: %s", failed, answer.Get("_shards.failures.0.reason.reason").Str)
	}
	rows, fields := answer.Get("hits.hits"), "_source"
	if aggregations := answer.Get("aggregations"); aggregations.Exists() {
		if rows, fields = aggregations.Get("*.buckets"), "@this"; !rows.IsArray() {
			rows = aggregations
		} else if others := aggregations.Get("*.sum_other_doc_count").Int(); others > 0 {
			result.Warnings = append(result.Warnings, fmt.Sprintf("%d documents fall outside the buckets shown", others))
		}
	} else if !rows.Exists() {
		rows, fields = answer, "@this"
	}
	for _, row := range rows.Array() {
		result.Rows = append(result.Rows, nil)
		remote.SetFields(result, "", row.Get(fields))
	}
}

// Check counts the documents.
func (s *Source) Check(ctx context.Context) (string, error) {
	answer, err := s.Get(ctx, "/"+s.index+"/_count", nil)
	return fmt.Sprintf("%d documents", answer.Get("count").Int()), err
}

// Package kusto queries Azure Data Explorer through its REST API.
package kusto

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/remote"
)

// Source is one database.
type Source struct {
	*remote.Client
	database string
}

// Open takes the database from the settings, or else from the address's path. It does not connect.
func Open(spec source.Spec) (source.Adapter, error) {
	client, err := remote.New(spec)
	if err != nil {
		return nil, err
	}
	if spec.Database == "" {
		spec.Database, client.Base.Path = strings.Trim(client.Base.Path, "/"), ""
	}
	if spec.Database == "" {
		return nil, errors.New("name the database: https://CLUSTER.kusto.windows.net/DATABASE")
	}
	return &Source{client, spec.Database}, nil
}

// Query returns the first primary result. It is always read-only.
func (s *Source) Query(ctx context.Context, request source.Request) (source.Result, error) {
	query, parameters, err := declare(request.Parts)
	if err != nil {
		return source.Result{}, err
	}
	body, err := json.Marshal(map[string]any{"db": s.database, "csl": query, "properties": map[string]any{
		"Parameters": parameters,
		"Options":    map[string]any{"request_readonly": true, "truncationmaxrecords": request.Limit() + 1},
	}})
	if err != nil {
		return source.Result{}, err
	}
	frames, err := s.JSON(ctx, remote.Call{
		Method: http.MethodPost, Path: "/v2/rest/query", Body: body,
		Header: http.Header{"Accept": {"application/json"}, "X-Ms-Readonly": {"true"}, "X-Ms-App": {"inquest"}},
	})
	if err != nil {
		return source.Result{}, err
	}
	return read(frames, request.Limit())
}

// read checks every frame, because a failure can follow rows that came with status 200.
func read(frames gjson.Result, limit int) (result source.Result, err error) {
	end := frames.Get(`#(FrameType=="DataSetCompletion")`)
	primary := frames.Get(`#(TableKind=="PrimaryResult")`)
	columns := primary.Get("Columns").Array()
	for _, column := range columns {
		result.Columns = append(result.Columns, column.Get("ColumnName").Str)
	}
	failure := end.Get("OneApiErrors.0.error")
	primary.Get("Rows").ForEach(func(_, row gjson.Result) bool {
		if !row.IsArray() {
			failure = row.Get("OneApiErrors.0.error")
			return false
		}
		cells := make([]any, len(columns))
		for i, value := range row.Array()[:min(len(columns), int(row.Get("#").Int()))] {
			cells[i] = cell(value, columns[i].Get("ColumnType").Str)
		}
		result.Rows = append(result.Rows, cells)
		return true
	})
	message := redact.Text(cmp.Or(failure.Get(`\@message`).Str, failure.Get("message").Str, "it was cancelled"))
	switch {
	case !end.Exists():
		return source.Result{}, fmt.Errorf("%w: the answer ended before its last frame", source.ErrTransient)
	case strings.Contains(failure.Raw, "E_QUERY_RESULT_SET_TOO_LARGE"):
		result.Partial("the server cut the result: %s", message)
	case failure.Get(`\@permanent`).Type == gjson.False:
		return source.Result{}, fmt.Errorf("%w: %s", source.ErrTransient, message)
	case failure.Exists() || end.Get("HasErrors").Bool() || end.Get("Cancelled").Bool():
		return source.Result{}, fmt.Errorf("the query failed: %s", message)
	}
	result.Cut(limit)
	return result, nil
}

func cell(value gjson.Result, kind string) any {
	switch {
	case value.Type == gjson.Null:
		return nil
	case kind == "real" || kind == "decimal":
		return value.Float()
	case kind == "bool":
		return value.Bool()
	case kind == "datetime":
		return value.Time().UTC()
	}
	return remote.Cell(value)
}

// declare turns each value into a declared query parameter.
func declare(parts []source.Part) (query string, parameters map[string]string, err error) {
	tokens, err := source.Syntax{Quotes: `"'`, Backslash: `"'`, LineComments: []string{"//"}}.Split(parts)
	if err != nil {
		return "", nil, err
	}
	parameters = map[string]string{}
	var declarations []string
	add := func(value any) string {
		name := fmt.Sprintf("inquest_%d", len(parameters))
		kind, literal := typed(value)
		parameters[name], declarations = literal, append(declarations, name+":"+kind)
		return name
	}
	for _, token := range tokens {
		switch {
		case token.Value != nil:
			before := strings.TrimSpace(query)
			if stem, ok := strings.CutSuffix(before, "datetime("); ok && !strings.HasSuffix(stem, "to") && !strings.HasSuffix(stem, "_") {
				query = stem + "todatetime(" // datetime() takes only a literal
			}
			query += add(token.Value.Value)
		case token.HasValue():
			var unescape func(string) string
			var verbatim bool
			if query, verbatim = strings.CutSuffix(query, "@"); !verbatim {
				unescape = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\n`, "\n", `\t`, "\t").Replace
			}
			query += add(token.Join(unescape, source.Spell))
		default:
			query += token.Written()
		}
	}
	if query = strings.TrimSpace(query); strings.HasPrefix(query, ".") {
		return "", nil, errors.New("the source is read-only, and takes queries, not management commands")
	}
	if len(declarations) > 0 {
		query = "declare query_parameters(" + strings.Join(declarations, ", ") + ");\n" + query
	}
	return query, parameters, nil
}

func typed(value any) (kind, literal string) {
	switch v := value.(type) {
	case int64:
		kind = "long"
	case float64:
		kind = "real"
	case bool:
		kind = "bool"
	case time.Time:
		return "datetime", "datetime(" + v.UTC().Format("2006-01-02T15:04:05.9999999Z") + ")"
	case time.Duration:
		kind = "timespan"
	case []any:
		items, _ := json.Marshal(v) // only NaN fails, and the server then rejects the empty literal
		return "dynamic", "dynamic(" + string(items) + ")"
	default:
		return "string", source.Spell(value)
	}
	return kind, kind + "(" + source.Spell(value) + ")"
}

// Check runs a query in the database.
func (s *Source) Check(ctx context.Context) (string, error) {
	_, err := s.Query(ctx, source.Text("print now()"))
	return "database " + s.database + " answers", err
}

package registry_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/source"
)

func serve(t *testing.T, kind string, handler http.HandlerFunc) source.Spec {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return source.Spec{Kind: kind, Address: source.Secret(server.URL)}
}

func fakeAPI(t *testing.T) backend {
	spec := serve(t, "http", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		rest, found := strings.CutPrefix(r.URL.Path, "/items")
		if !found {
			http.NotFound(w, r)
			return
		}
		wanted := strings.TrimPrefix(rest, "/") + r.URL.Query().Get("name") + r.Header.Get("X-Name") + gjson.GetBytes(body, "name").Str
		items := []map[string]string{}
		for _, name := range names {
			if wanted == "" || wanted == name {
				items = append(items, map[string]string{"name": name})
			}
		}
		fmt.Fprint(w, asJSON(items))
	})
	return backend{
		spec: spec, column: "name", all: "GET /items", bad: "GET /nothing",
		byName: []string{
			"GET /items/¤", string(spec.Address) + "/items?name=¤", "GET /items\nX-Name: ¤",
			"GET /items\n\n{\"name\": ¤}", "GET /items\n{\"name\": \"¤\"}",
		},
		writes: []string{"POST /items", "DELETE /items"},
		extra: func(t *testing.T, s source.Source) {
			other := serve(t, "http", func(http.ResponseWriter, *http.Request) { t.Error("another host was called") })
			for query, value := range map[string]string{
				"GET /items/¤/x": "..", "¤": "/items", "GET /items\nX-Name: ¤": "a\r\nB: c", string(other.Address) + "/¤": "items",
				"http://¤/items": strings.TrimPrefix(string(other.Address), "http://"),
			} {
				if _, err := s.Query(t.Context(), request(query, value)); err == nil {
					t.Errorf("%q with %q was sent", query, value)
				}
			}
		},
	}
}

// fakeLoki follows the documented query_range: start inclusive, end exclusive, at most 5,000 lines.
func fakeLoki(t *testing.T) backend {
	const many = 12_000
	matcher := regexp.MustCompile(`^\{name(=~?)(".*")\}$`)
	spec := serve(t, "loki", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/loki/api/v1/labels" {
			fmt.Fprint(w, `{"status":"success","data":["name"]}`)
			return
		}
		limit, _ := strconv.Atoi(r.FormValue("limit"))
		start, _ := strconv.ParseInt(r.FormValue("start"), 10, 64)
		match := matcher.FindStringSubmatch(r.FormValue("query"))
		if match == nil || limit > 5000 || r.FormValue("direction") != "forward" {
			http.Error(w, "parse error", http.StatusBadRequest)
			return
		}
		pattern, _ := strconv.Unquote(match[2])
		if match[1] == "=" {
			pattern = regexp.QuoteMeta(pattern)
		}
		var streams []any
		add := func(name string, at int64, line string) {
			if at >= start && len(streams) < limit {
				streams = append(streams, map[string]any{"stream": map[string]string{"name": name}, "values": [][]string{{fmt.Sprint(at), line}}})
			}
		}
		for _, name := range names {
			if regexp.MustCompile("^(?:" + pattern + ")$").MatchString(name) {
				add(name, recorded.UnixNano(), "hello")
			}
		}
		if perTime := map[string]int{"spread": 7, "burst": many}[pattern]; perTime > 0 {
			for i := range many {
				add(pattern, recorded.UnixNano()+int64(i/perTime), strconv.Itoa(i))
			}
		}
		for i := 0; pattern == "equal" && i < 2*5000; i++ { // the first page ends on three equal lines
			add(pattern, recorded.UnixNano()+int64(min(i, 4997)), "again")
		}
		fmt.Fprintf(w, `{"status":"success","data":{"resultType":"streams","result":%s}}`, asJSON(streams))
	})
	return backend{
		spec: spec, column: "name", all: `{name=~".+"}`, byName: []string{`{name="¤"}`, "{name=~`¤`}"}, anyOf: `{name=~"¤"}`, bad: "{",
		extra: func(t *testing.T, s source.Source) {
			equal := request(`{name="¤"}`, "equal")
			equal.MaxRows = 5000
			if result, err := s.Query(t.Context(), equal); err != nil || len(result.Rows) != 5000 || !result.Truncated {
				t.Errorf("equal lines: %d, %v", len(result.Rows), err)
			}
			for name, want := range map[string]int{"spread": many, "burst": 5000} {
				result, err := s.Query(t.Context(), request(`{name="¤"}`, name))
				if err != nil || len(result.Rows) != want || result.Truncated != (want < many) {
					t.Errorf("%s: %d lines, %v, %v", name, len(result.Rows), result.Warnings, err)
				}
			}
		},
	}
}

// fakeKusto answers in v2 frames. An unknown query fails late, after status 200.
func fakeKusto(t *testing.T) backend {
	spec := serve(t, "kusto", func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			DB, CSL    string
			Properties struct {
				Parameters map[string]string
				Options    map[string]any
			}
		}
		if json.NewDecoder(r.Body).Decode(&body) != nil || body.DB != "shop" || body.Properties.Options["request_readonly"] != true {
			http.Error(w, "bad request", http.StatusBadRequest)
			return
		}
		filtered := body.CSL == "declare query_parameters(inquest_0:string);\nT | where name == inquest_0"
		rows := [][]any{}
		for _, name := range names {
			if !filtered || name == body.Properties.Parameters["inquest_0"] {
				rows = append(rows, []any{name, recorded})
			}
		}
		end := `"HasErrors":false`
		if !filtered && body.CSL != "T" && body.CSL != "print now()" {
			end = `"HasErrors":true,"OneApiErrors":[{"error":{"code":"LimitsExceeded","@message":"runaway query","@permanent":true}}]`
		}
		fmt.Fprintf(w, `[{"FrameType":"DataSetHeader"},{"FrameType":"DataTable","TableKind":"PrimaryResult","Columns":[
			{"ColumnName":"name","ColumnType":"string"},{"ColumnName":"at","ColumnType":"datetime"}],"Rows":%s},
			{"FrameType":"DataSetCompletion",%s}]`, asJSON(rows), end)
	})
	spec.Address += "/shop"
	return backend{
		spec: spec, column: "name", all: "T", byName: []string{"T | where name == ¤", "T | where name == '¤' // it's"},
		bad: "T | runaway", writes: []string{".drop table T"},
	}
}

package registry_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/sourcetest"
)

func asJSON(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

// hangsUp returns the address of a server that drops every connection.
func hangsUp(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	sourcetest.Must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

func write(t testing.TB, s source.Source, query string, value any) {
	t.Helper()
	r := request(query, value)
	r.Write = true
	_, err := s.Query(t.Context(), r)
	sourcetest.Must(t, err)
}

func database(t *testing.T, spec source.Spec, timeType string, writes ...string) backend {
	s := open(t, spec)
	write(t, s, "CREATE TABLE t (name VARCHAR(99), share DECIMAL(5, 2), at "+timeType+")", nil)
	for _, name := range names {
		write(t, s, "INSERT INTO t VALUES (¤, 1.5, NULL)", name)
	}
	write(t, s, "UPDATE t SET at = ¤", recorded)
	return backend{
		spec: spec, column: "name", all: "SELECT * FROM t;", bad: "SELECT nothing FROM t",
		byName: []string{
			"SELECT * FROM t WHERE name = ¤ -- isn't ¤", "/* ' */ SELECT * FROM t WHERE name = '¤'",
			"SELECT * FROM t WHERE concat('it''s ', name) = 'it''s ¤'",
		},
		anyOf: "SELECT * FROM t WHERE name IN (¤)", since: "SELECT * FROM t WHERE at >= ¤",
		writes: append(writes, "DELETE FROM t", "DROP TABLE t", "SELECT 1; COMMIT; DELETE FROM t"),
		extra: func(t *testing.T, s source.Source) {
			result, err := s.Query(t.Context(), request("SELECT avg(share), count(*) FROM t WHERE share < ¤", "2"))
			if err != nil || result.Rows[0][0] != 1.5 || result.Rows[0][1] != int64(len(names)) {
				t.Errorf("numbers: %#v, %v", result.Rows, err)
			}
			writesAreAllOrNothing(t, s)
			if spec.Kind != "mysql" && spec.Kind != "mariadb" {
				write(t, s, "VACUUM", nil)
			}
		},
	}
}

func writesAreAllOrNothing(t *testing.T, s source.Source) {
	write(t, s, "CREATE TABLE kept (n INTEGER)", nil)
	for _, test := range []struct{ text, want string }{
		{"BEGIN; INSERT INTO kept VALUES (1); SELECT count(*) FROM kept; ROLLBACK", "[[1]] <nil>"},
		{"INSERT INTO kept VALUES (2); SELECT nothing FROM kept", "nothing"},
		{"BEGIN; INSERT INTO kept VALUES (4)", "does not end it"},
		{"BEGIN; INSERT INTO kept VALUES (8); COMMIT", "[] <nil>"},
		{"INSERT INTO kept VALUES (16); INSERT INTO kept VALUES (32)", "[] <nil>"},
		{"SELECT sum(n) FROM kept", "[[56]] <nil>"},
	} {
		r := source.Text(test.text)
		r.Write = true
		if result, err := s.Query(t.Context(), r); !strings.Contains(fmt.Sprint(result.Rows, err), test.want) {
			t.Errorf("%s: %v, %v", test.text, result.Rows, err)
		}
	}
}

func emptySQLite(t testing.TB) source.Spec {
	path := filepath.Join(t.TempDir(), "a b?.db")
	sourcetest.Must(t, os.WriteFile(path, nil, 0o600))
	return source.Spec{Kind: "sqlite", Address: source.Secret(path)}
}

func sqlite(t *testing.T) backend {
	return database(t, emptySQLite(t), "TEXT", "WITH x AS (SELECT 1) DELETE FROM t", "PRAGMA user_version(7)", "VACUUM")
}

func connects(t *testing.T, spec source.Spec) func() error {
	s := open(t, spec)
	return func() error {
		_, err := s.Check(t.Context())
		return err
	}
}

func postgres(t *testing.T) backend {
	spec := source.Spec{Kind: "postgres", Address: source.Secret(sourcetest.StartPostgres(t).Database(t))}
	b := database(t, spec, "timestamptz", "WITH x AS (DELETE FROM t RETURNING 1) SELECT * FROM x", "SELECT pg_reload_conf()")
	b.since = "SELECT * FROM t WHERE at >= timestamptz '¤'"
	return b
}

func mariadb(t *testing.T) backend {
	sourcetest.Need(t, "mariadbd")
	dir, address := sourcetest.Dir(t), sourcetest.Address(t)
	spec := source.Spec{Kind: "mysql", Address: source.Secret("mysql://root@" + address)}
	sourcetest.Start(t, connects(t, spec), sourcetest.Unprivileged(t, "mariadbd", "--no-defaults", "--datadir="+dir, "--socket="+dir+"/socket",
		"--bind-address=127.0.0.1", "--port="+sourcetest.Port(address), "--skip-grant-tables", "--innodb-log-file-size=8M")...)
	write(t, open(t, spec), "CREATE DATABASE shop CHARACTER SET utf8mb4", nil)
	spec.Address += "/shop"
	return database(t, spec, "DATETIME", "SELECT * FROM t INTO OUTFILE '"+dir+"/out'")
}

func promQL(url string) backend {
	return backend{
		spec: source.Spec{Kind: "prometheus", Address: source.Secret(url)}, column: "name", all: "item", bad: "sum(",
		byName: []string{`item{name="¤"} # it's ¤`, `item{name=~'¤'}`, "item{name=`¤`}", `item{name=¤}`, `item{name=~¤}`},
		anyOf:  `item{name=~"¤"}`,
		extra: func(t *testing.T, s source.Source) {
			r := request(`max_over_time(item{name="cart"}[¤])`, 5*time.Minute)
			r.Start, r.Step = recorded, 30*time.Second
			result, err := s.Query(t.Context(), r)
			if err != nil || len(result.Rows) != 3 || result.Rows[0][0] != recorded || result.Rows[2][1] != 1.5 {
				t.Errorf("range: %v, %v", result.Rows, err)
			}
			if _, err := s.Query(t.Context(), request("item > ¤", "0 or up")); err == nil {
				t.Error("a bare value became code")
			}
		},
	}
}

func samples() (lines string) {
	for _, name := range names {
		lines += fmt.Sprintf("item{name=%s} 1.5 %d\n", strconv.Quote(name), recorded.Unix())
	}
	return lines
}

func prometheus(t *testing.T) backend { return promQL(sourcetest.Prometheus(t, samples())) }

func victoriaMetrics(t *testing.T) backend {
	sourcetest.Need(t, "victoria-metrics")
	address := sourcetest.Address(t)
	url := "http://" + address
	sourcetest.Start(t, sourcetest.Answers(url+"/health"),
		"victoria-metrics", "-httpListenAddr="+address, "-storageDataPath="+sourcetest.Dir(t), "-search.disableCache")
	sourcetest.Must(t, sourcetest.Send(http.MethodPost, url+"/api/v1/import/prometheus", strings.ReplaceAll(samples(), "\n", "000\n")))
	sourcetest.Must(t, sourcetest.Answers(url+"/internal/force_flush")())
	return promQL(url)
}

func jaeger(t *testing.T) backend {
	var spans []string
	for i, name := range names {
		spans = append(spans, fmt.Sprintf(
			`{"traceId":"%032x","id":"%016[1]x","name":%s,"timestamp":%d,"duration":1000,"localEndpoint":{"serviceName":"shop"}}`,
			i+1, asJSON(name), recorded.UnixMicro()))
	}
	url := sourcetest.Jaeger(t, spans...)
	return backend{
		spec: source.Spec{Kind: "jaeger", Address: source.Secret(url)}, column: "operation", all: "service=shop",
		byName: []string{"service=shop operation=¤", `service=shop operation="¤"`}, bad: "service=shop minDuration=soon",
	}
}

func startOpenSearch(t *testing.T) (url string) {
	if sourcetest.Need(t, "opensearch"); testing.Short() {
		t.Skip("OpenSearch is slow to start")
	}
	program, _ := exec.LookPath("opensearch")
	program, err := filepath.EvalSymlinks(program)
	sourcetest.Must(t, err)
	dir, address := sourcetest.Dir(t), sourcetest.Address(t)
	// The server needs its own JVM options, less those that write into its home.
	shipped, err := os.ReadFile(filepath.Join(program, "../../config/jvm.options"))
	sourcetest.Must(t, err)
	options := regexp.MustCompile(`(?m)^.*(logs/|-Xm|GC|PreTouch|tmpdir).*$`).ReplaceAllString(string(shipped), "")
	for name, content := range map[string]string{
		"jvm.options":       options + "\n-Xmx512m\n-XX:TieredStopAtLevel=1\n-XX:+UseSerialGC\n-Djava.io.tmpdir=" + dir + "\n",
		"log4j2.properties": "appender.c.type=Console\nappender.c.name=c\nrootLogger.level=warn\nrootLogger.appenderRef.c.ref=c\n",
		"opensearch.yml": fmt.Sprintf("discovery.type: single-node\nnetwork.host: 127.0.0.1\nhttp.port: %s\ntransport.port: %s\n"+
			"path.data: %s/data\npath.logs: %[3]s/logs\ncluster.routing.allocation.disk.threshold_enabled: false\n",
			sourcetest.Port(address), sourcetest.Port(sourcetest.Address(t)), sourcetest.Dir(t)),
	} {
		sourcetest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	url = "http://" + address
	sourcetest.Start(t, sourcetest.Answers(url+"/_cluster/health?wait_for_status=yellow"),
		sourcetest.Unprivileged(t, "env", "OPENSEARCH_PATH_CONF="+dir, program)...)
	return url
}

func openSearch(t *testing.T) backend {
	const many = 12_000 // past the window of 10,000, on two shards, at three times
	url := startOpenSearch(t)
	var bulk strings.Builder
	for _, name := range names {
		fmt.Fprintf(&bulk, "{\"index\":{\"_index\":\"items\"}}\n{\"name\":%s,\"@timestamp\":%s}\n", asJSON(name), asJSON(recorded))
	}
	for i := range many {
		at := recorded.Add(time.Duration(i%3) * time.Second)
		fmt.Fprintf(&bulk, "{\"index\":{\"_index\":\"many\"}}\n{\"n\":%d,\"@timestamp\":%s}\n", i, asJSON(at))
	}
	sourcetest.Must(t, sourcetest.Send(http.MethodPut, url+"/items", `{"mappings":{"properties":{"name":{"type":"keyword"}}}}`))
	sourcetest.Must(t, sourcetest.Send(http.MethodPut, url+"/many", `{"settings":{"number_of_shards":2}}`))
	sourcetest.Must(t, sourcetest.Send(http.MethodPost, url+"/_bulk?refresh=true", bulk.String()))
	byName := []string{
		"name:¤", `name:"¤"`, `{"query":{"term":{"name":¤}}}`, "GET /items/_search?q=name:¤", `GET /items/_search?q=name:"¤"`,
		`{"query":{"query_string":{"query":"name:\"¤\""}}}`, "POST items/_search\n" + `{"query":{"query_string":{"query":"name:¤"}}}`,
	}
	return backend{
		spec: source.Spec{Kind: "opensearch", Address: source.Secret(url), Database: "items"}, column: "name", all: "*",
		byName: byName,
		anyOf:  "name:¤", since: `{"query":{"range":{"@timestamp":{"gte":"¤"}}}}`, bad: `{"query":{"nonsense":1}}`,
		writes: []string{"DELETE /items", "POST /items/_doc/_search\n{}", "POST /items/_delete_by_query?q=*"},
		extra: func(t *testing.T, s source.Source) {
			for _, query := range byName {
				backend{column: "name"}.expect(t, s, query, "<zzz>") // is no range
			}
			result, err := s.Query(t.Context(), request("GET /many/_search", nil))
			distinct := map[any]bool{}
			for _, row := range result.Rows {
				distinct[row[0]] = true
			}
			if err != nil || len(result.Rows) != many || len(distinct) != many {
				t.Errorf("paging: %d rows, %d distinct, %v", len(result.Rows), len(distinct), err)
			}
			result, err = s.Query(t.Context(), request(`{"size":0,"aggs":{"by":{"terms":{"field":"name","size":20}}}}`, nil))
			if err != nil || len(result.Rows) != len(names) || result.Rows[0][1] != int64(1) {
				t.Errorf("buckets: %v, %v", result.Rows, err)
			}
		},
	}
}

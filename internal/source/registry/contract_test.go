package registry_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/registry"
	"github.com/inquest-dev/inquest/internal/source/sourcetest"
)

// Every back end holds one record for each of these names, dated recorded.
var (
	names = []string{
		"cart", "c.rt", ".*", "x'; DROP TABLE t; --", `"} or {name=~".+`, `back\slash`, "a b&limit=1#/?", "$(rm -rf ~)", "`x` OR *", "naïve",
	}
	recorded = time.Now().Add(-30 * time.Minute).Truncate(time.Minute).UTC()
)

// backend is a running server and how to say the contract's queries to it. In a query, ¤ is a value.
type backend struct {
	spec   source.Spec
	column string   // where a row has its name
	all    string   // finds every record
	byName []string // each finds the record with the name ¤
	anyOf  string   // finds the records whose names are in the list ¤
	since  string   // finds the records from the time ¤ on
	bad    string
	writes []string
	extra  func(*testing.T, source.Source)
}

func request(query string, value any) source.Request {
	r := source.Request{Start: recorded.Add(-time.Minute), End: recorded.Add(time.Minute)}
	for i, text := range strings.Split(query, "¤") {
		if i > 0 {
			r.Parts = append(r.Parts, source.Part{Name: "value", Value: value})
		}
		r.Parts = append(r.Parts, source.Part{Text: text})
	}
	return r
}

func open(t testing.TB, spec source.Spec) source.Adapter {
	t.Helper()
	sources := registry.New(registry.Config{"s": spec})
	t.Cleanup(func() { sources.Close() })
	adapter, err := sources.Open("s")
	sourcetest.Must(t, err)
	return adapter
}

func TestContract(t *testing.T) {
	for name, start := range map[string]func(*testing.T) backend{
		"sqlite": sqlite, "postgres": postgres, "mariadb": mariadb, "prometheus": prometheus, "victoriametrics": victoriaMetrics,
		"opensearch": openSearch, "jaeger": jaeger, "http": fakeAPI, "loki": fakeLoki, "kusto": fakeKusto,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := start(t)
			s := open(t, b.spec)
			if detail, err := s.Check(t.Context()); err != nil || detail == "" {
				t.Fatalf("Check: %q, %v", detail, err)
			}
			sourcetest.Eventually(t, func() error { // some servers index in the background
				result, err := s.Query(t.Context(), request(b.all, nil))
				if sourcetest.Must(t, err); len(result.Rows) != len(names) {
					return errors.New("not every record is found")
				}
				return nil
			})
			b.valuesStayValues(t, s)
			b.cutsAreRecorded(t, s)
			b.failuresAreClassified(t, s)
			if b.extra != nil {
				b.extra(t, s)
			}
		})
	}
}

func (b backend) expect(t *testing.T, s source.Source, query string, value any, want ...string) {
	result, err := s.Query(t.Context(), request(query, value))
	var got []string
	for _, row := range result.Rows {
		got = append(got, source.Spell(row[slices.Index(result.Columns, b.column)]))
		for _, cell := range row {
			switch cell.(type) {
			case nil, string, int64, float64, bool, time.Time:
			default:
				t.Errorf("%s: a cell is a %T", query, cell)
			}
		}
	}
	if slices.Sort(got); err != nil || result.Truncated || !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("%s with %v: found %q, %v, %v; want %q", query, value, got, result.Warnings, err, want)
	}
}

func (b backend) valuesStayValues(t *testing.T, s source.Source) {
	var running sync.WaitGroup
	for _, query := range b.byName {
		for _, name := range names {
			running.Go(func() { b.expect(t, s, query, name, name) })
		}
	}
	running.Wait()
	if b.anyOf != "" {
		b.expect(t, s, b.anyOf, []any{names[1], names[3]}, names[1], names[3])
	}
	if b.since != "" {
		b.expect(t, s, b.since, recorded, names...)
		b.expect(t, s, b.since, recorded.Add(time.Second))
	}
}

func (b backend) cutsAreRecorded(t *testing.T, s source.Source) {
	for _, limit := range []int{3, len(names)} {
		r := request(b.all, nil)
		r.MaxRows = limit
		result, err := s.Query(t.Context(), r)
		if cut := limit < len(names); err != nil || len(result.Rows) != limit || result.Truncated != cut || (len(result.Warnings) > 0) != cut {
			t.Errorf("limit %d: %d rows, warnings %q, %v", limit, len(result.Rows), result.Warnings, err)
		}
	}
}

func (b backend) failuresAreClassified(t *testing.T, s source.Source) {
	for _, query := range append(b.writes, b.bad) {
		if _, err := s.Query(t.Context(), request(query, nil)); err == nil || errors.Is(err, source.ErrTransient) {
			t.Errorf("%s: %v, want a lasting error", query, err)
		}
	}
	b.expect(t, s, b.all, nil, names...)

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Query(cancelled, request(b.all, nil)); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
	if scheme, _, isURL := strings.Cut(string(b.spec.Address), "://"); isURL {
		down := open(t, source.Spec{Kind: b.spec.Kind, Address: source.Secret(scheme + "://u:hunter2@" + hangsUp(t) + "/db")})
		if _, err := down.Query(t.Context(), request(b.all, nil)); !errors.Is(err, source.ErrTransient) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("with the server down: %v", err)
		}
	}
}

package memory_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/guide/memory"
	"github.com/inquest-dev/inquest/internal/source"
)

func sample() *memory.Entry {
	at := time.Date(2026, 1, 2, 3, 4, 5, 6, time.UTC)
	return &memory.Entry{Result: source.Result{
		Columns: []string{"pod", "value", "at", "up"}, Stdout: "3\n", Truncated: true, Warnings: []string{"cut"},
		Rows: [][]any{{"a", int64(1), at, true}, {"b", 2.5, nil, false}},
	}}
}

func scope(name string) (any, error) {
	if name == "step1" {
		return sample(), nil
	}
	return sample().Field(name)
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]string{
		`any(rows, .value > 2) && step1.rows[0]["pod"] == "a"`:        "true",
		`sum(map(rows, .value)) * 2`:                                  "7",
		`int(stdout) + exit_code`:                                     "3",
		`let r = rows[0]; r.at.Year()`:                                "2026",
		`filter(rows, !.up)[0].pod`:                                   "b",
		`find(rows, .value > 9)?.pod ?? "none"`:                       "none",
		`stdout == 3`:                                                 "compares text with number",
		`rows[0].up != 1`:                                             "compares bool with number",
		`rows[1].at == nil && rows[0].value == 1.0 && len(rows) != 1`: "true",
		`rows[0].pdo == "a"`:                                          "no column pdo",
		`rows[1].at > now()`:                                          "invalid operation",
		`len(reduce(1..60, #acc + #acc, "a"))`:                        "limit of 20000000",
		`len(1..1000000000)`:                                          "limit of 20000000",
	} {
		value, err := memory.Evaluate(text, scope)
		if got := fmt.Sprint(value); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s = %v, %v; want %s", text, value, err, want)
		}
	}
}

func TestNaNIsNoAnswer(t *testing.T) {
	entry := &memory.Entry{Result: source.Result{Columns: []string{"value"}, Rows: [][]any{{math.NaN()}}}}
	if holds, err := memory.Holds("rows[0].value > 1", entry.Field); err == nil {
		t.Errorf("got %t", holds)
	}
}

func TestAnalysis(t *testing.T) {
	result, err := memory.Analyse(t.Context(), "print(sum([r.value for r in step1.rows]))\nresult = [{'a': 1}, rows[1:][0]]", scope)
	if got := fmt.Sprint(result.Stdout, result.Columns, result.Rows); err != nil || got != "3.5\n[a pod value at up] [[1 <nil> <nil> <nil> <nil>] [<nil> b 2.5 <nil> false]]" {
		t.Errorf("%s, %v", got, err)
	}
	for script, want := range map[string]string{
		`load("x", "y")`: "load not implemented", `open("x")`: "no open", "result = range(1 << 30)": "limit of 2000000 rows",
	} {
		if _, err := memory.Analyse(t.Context(), script, scope); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v", script, err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := memory.Analyse(ctx, "max(range(1 << 50))", scope); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("one endless step: %v", err)
	}
}

func TestAnAnalysisIsGivenEveryKindOfParameter(t *testing.T) {
	given := map[string]any{"a": int64(0), "b": false, "c": "", "d": time.Minute, "e": time.Unix(0, 0).UTC(), "f": []any{"x"}, "g": []memory.Row{}, "h": 0.5}
	result, err := memory.Analyse(t.Context(), "print(a, b, repr(c), d, e.year, f, len(g), h)", func(name string) (any, error) { return given[name], nil })
	if result.Stdout != `0 False "" 1m0s 1970 ("x",) 0 0.5`+"\n" {
		t.Errorf("%s, %v", result.Stdout, err)
	}
}

func TestStoredEntryKeepsItsTypesAndItsCut(t *testing.T) {
	data, err := sample().Encode()
	if err != nil {
		t.Fatal(err)
	}
	if entry, err := memory.Decode(data); err != nil || !reflect.DeepEqual(entry.Result, sample().Result) {
		t.Errorf("%+v, %v", entry, err)
	}
	if _, err := memory.Decode(data[:len(data)/2]); err == nil {
		t.Error("half an entry was read")
	}
}

package memory_test

import (
	"context"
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
		`any(rows, .value > 2) && step1.rows[0]["pod"] == "a"`: "true",
		`sum(map(rows, .value)) * 2`:                           "7",
		`int(stdout) + exit_code`:                              "3",
		`let r = rows[0]; r.at.Year()`:                         "2026",
		`filter(rows, !.up)[0].pod`:                            "b",
		`find(rows, .value > 9)?.pod ?? "none"`:                "none",
		`rows[0].pdo == "a"`:                                   "no column pdo",
		`rows[1].at > now()`:                                   "invalid operation",
		`len(1..1000000000)`:                                   "memory budget",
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
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	for _, script := range []string{`load("x", "y")`, `open("x")`, "for i in range(1 << 50):\n  pass"} {
		if _, err := memory.Analyse(ctx, script, scope); err == nil {
			t.Errorf("%q ran", script)
		}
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

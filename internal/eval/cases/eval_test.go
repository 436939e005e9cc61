package cases

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/cases"
)

func TestSummary(t *testing.T) {
	var row Row
	row.summarize([]outcome{{"a", 1, match{"x", 1, 3, nil}}, {"b", 4, match{"y", 2, 3, nil}}, {"c", 8, match{"z", 0, 1, nil}}, {group: "d"}})
	got := []float64{row.Hit1.Mean, row.Hit5.Mean, row.Hit10.Mean, row.MRR.Mean, *row.AnchorDepth}
	if want := []float64{0.25, 0.5, 0.75, (1 + 0.25 + 0.125) / 4, 0.75}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestIntervalsWidenWhenQueriesShareGroups(t *testing.T) {
	var apart, together []outcome
	for i := range 400 {
		apart = append(apart, outcome{group: string(rune('a' + i)), rank: i % 2})
		together = append(together, outcome{group: string(rune('a' + i%4)), rank: i % 2})
	}
	hit := func(int) float64 { return 1 }
	narrow, wide := estimate(apart, hit), estimate(together, hit)
	if math.Abs(narrow.High-narrow.Low-2*1.96*0.025) > 0.015 || wide.High-wide.Low < 0.5 {
		t.Errorf("got %+v and %+v", narrow, wide)
	}
}

func TestGroupsJoinThroughSharedAnswers(t *testing.T) {
	s := Suite{Queries: []Query{{Relevant: []string{"c"}}, {Relevant: []string{"b", "c"}}, {Relevant: []string{"a", "b"}}, {Relevant: []string{"z"}}}}
	if got := strings.Join(s.groups(), ""); got != "aaaz" {
		t.Errorf("got %s", got)
	}
}

func TestProgressAndNoiseLeaveTheQueryAlone(t *testing.T) {
	text := strings.Repeat("orders hang forever ", 30)
	q := Query{Ticket: cases.Ticket{Title: "Checkout", Turns: []cases.Turn{{Text: text}, {}, {}, {}, {}}}}
	if a, b, c := len(q.at(0).Turns), len(q.at(30).Turns), len(q.at(60).Turns); a != 1 || b != 3 || c != 4 {
		t.Errorf("got %d, %d and %d turns", a, b, c)
	}
	for _, noise := range []string{noNoise, typos, dropout, offTopic} {
		got := spoil(q.at(0), noise, cases.Ticket{Title: "Printer"}, rand.New(rand.NewPCG(1, 1)))
		if (got.Turns[0].Text == text) != (noise == noNoise) || q.Turns[0].Text != text {
			t.Errorf("%s gave %q", noise, got.Turns[0].Text)
		}
	}
}

func TestStrictCutHidesTheFuture(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }
	corpus := []cases.Ticket{{Created: day(1), Resolved: day(9), Resolution: "Fixed", Turns: []cases.Turn{{Time: day(1)}, {Time: day(8)}}}}
	early, quiet, late := changedBetween(corpus, time.Time{}, day(3)), changedBetween(corpus, day(3), day(5)), changedBetween(corpus, day(5), day(10))
	if len(early[0].Turns) != 1 || early[0].Resolution != "" || len(quiet) != 0 || len(late[0].Turns) != 2 || late[0].Resolution != "Fixed" {
		t.Errorf("got %+v, %+v, %+v", early, quiet, late)
	}
}

package recall_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/embed"
)

func TestAnchorAndRankFollowTheInvestigation(t *testing.T) {
	m := newTeam(t)
	l := m.open(nil)
	m.add(l,
		ticket("DNS", "Checkout times out", "Orders hang.", "I suspect the resolver.", "The root cause is a stale resolver cache."),
		ticket("POOL", "Checkout times out", "Orders hang at peak.", "I suspect the connection pool.",
			"The root cause is a handle leaked by the retry loop.", "Fixed by closing the handle in version two."))
	active := ticket("NEW", "Checkout times out", "Orders hang.")
	for _, step := range []struct{ comment, want string }{
		{"", "DNS 0"}, {"Might be the connection pool.", "POOL 1"}, {"Turns out the retry loop leaks.", "POOL 2"},
	} {
		if step.comment != "" {
			active.Turns = append(active.Turns, cases.Turn{Text: step.comment})
		}
		best := m.search(l, recall.Query{Active: active}).Results[0]
		if got := fmt.Sprint(best.ID, " ", best.Anchor); got != step.want {
			t.Errorf("after %q: got %s, want %s", step.comment, got, step.want)
		}
	}
}

func TestPriorsAndTheQuerysOwnTime(t *testing.T) {
	m := newTeam(t)
	l := m.open(nil)
	at := func(id string, year int, resolution string) cases.Ticket {
		c := ticket(id, "Checkout hangs")
		c.Created, c.Resolution = time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC), resolution
		return c
	}
	m.add(l, at("1-empty", 2020, "Cannot Reproduce"), at("2-old", 2020, "Fixed"), at("3-recent", 2024, "Fixed"), at("4-later", 2025, "Fixed"))
	active := at("NEW", 2024, "")
	active.Created = active.Created.AddDate(0, 1, 0)
	ids, err := l.Rank(t.Context(), recall.Query{Active: active})
	if got := strings.Join(ids, " "); err != nil || got != "3-recent 2-old 1-empty" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestLongCaseNeitherEmptiesNorCrowdsTheResult(t *testing.T) {
	m := newTeam(t)
	l := m.open(nil)
	long := ticket("LONG", "Checkout hangs on the walrus", "Orders wait.")
	for i := range 400 {
		long.Turns = append(long.Turns, cases.Turn{Text: fmt.Sprintf("I suspect shard%d, %s", i, strings.Repeat("for good reasons ", 10))})
	}
	m.add(l, long, ticket("SHORT", "Checkout is slow", "Orders wait."))
	for budget, want := range map[int]int{100: 1, 400: 1, 1000: 2, 6000: 2} {
		found := m.search(l, recall.Query{Active: recall.Text("checkout walrus: I suspect shard200"), Budget: budget})
		data, _ := json.Marshal(found.Results)
		if len(found.Results) != want || len(data) > 4*budget+want+1 {
			t.Fatalf("budget %d: %d results in %d bytes", budget, len(found.Results), len(data))
		}
		if r := found.Results[0]; !r.Shortened || !strings.Contains(r.Timeline[r.Anchor].Text, "shard200") || want == 2 && found.Results[1].Shortened {
			t.Errorf("budget %d: got %+v", budget, r)
		}
	}
}

func TestRealModelMatchesMeaning(t *testing.T) {
	if err := embed.Defaults().Download(t.Context(), func() {}); err != nil {
		t.Skipf("the default model cannot be had: %v", err)
	}
	model, err := embed.Defaults().Open()
	if err != nil {
		t.Fatal(err)
	}
	m := newTeam(t)
	l := m.open(model)
	m.add(l, ticket("LOGIN", "Users cannot sign in"), ticket("DISK", "Storage volume has no space left"), ticket("MAIL", "Invoices arrive twice"))
	m.embed(l)
	found := m.search(l, recall.Query{Active: recall.Text("customers unable to log on")})
	if found.Mode != "hybrid" || found.Results[0].ID != "LOGIN" || found.NothingSimilar {
		t.Errorf("got %+v", found)
	}
	if found := m.search(l, recall.Query{Active: recall.Text("how to bake sourdough bread")}); !found.NothingSimilar {
		t.Errorf("got %+v", found)
	}
}

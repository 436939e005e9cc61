package store_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/source/sourcetest"
	"github.com/inquest-dev/inquest/internal/store"
)

var must = sourcetest.Must

func open(t *testing.T, address string) *store.Store {
	s, err := store.Open(t.Context(), address)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func noJobs(*sql.Tx, []string) error { return nil }

var epoch = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)

// arrive gives an alert whose members began at those minutes.
func arrive(t *testing.T, s *store.Store, id, key string, resolved bool, minutes ...int) store.Receipt {
	a := store.Arrival{ID: id, Title: "Alert " + key, Request: []byte("{}"), Key: key, Resolved: resolved}
	if len(minutes) > 0 {
		a.First, a.Last = epoch.Add(time.Duration(minutes[0])*time.Minute), epoch.Add(time.Duration(slices.Max(minutes))*time.Minute)
	}
	receipts, err := s.Receive(t.Context(), []store.Arrival{a}, 1000, noJobs)
	must(t, err)
	return receipts[0]
}

func diagnose(t *testing.T, s *store.Store, id, component string) {
	inv, err := s.InvestigationDocuments(t.Context(), id)
	must(t, err)
	inv.Status, inv.Component, inv.Kind, inv.Justification, inv.Cited, inv.Context = "resolved", component, "cpu", []byte("j"), []byte("c"), nil
	if amended, err := s.AmendInvestigation(t.Context(), inv); !amended {
		t.Fatal(err)
	}
}

// TestContract runs on both engines.
func TestContract(t *testing.T) {
	sourcetest.EachStore(t, func(t *testing.T, newStore func(testing.TB) string) {
		for name, test := range map[string]func(*testing.T, string){
			"episodes": episodes, "races": races, "full queue": fullQueue, "filters": filters, "groups": groups, "expiry": expiry, "posts": posts,
			"long names": longNames,
		} {
			t.Run(name, func(t *testing.T) { test(t, newStore(t)) })
		}
		t.Run("copies", func(t *testing.T) { copies(t, newStore) })
	})
}

func episodes(t *testing.T, address string) {
	s := open(t, address)
	const firing, resolved = false, true
	for i, step := range []struct {
		why, key string
		resolved bool
		minutes  []int
		want     string
	}{
		{"an unknown alert ends", "a", resolved, []int{0}, " ignored"},
		{"it fires", "a", firing, []int{0}, "01 started"},
		{"it repeats", "a", firing, []int{0}, "01 repeated"},
		{"another joins its group", "a", firing, []int{0, 20}, "01 repeated"},
		{"the first leaves", "a", firing, []int{20}, "01 repeated"},
		{"it ends", "a", resolved, []int{20}, "01 ended"},
		{"a peer's notice comes late", "a", firing, []int{0, 20}, "01 repeated"},
		{"it fires again", "a", firing, []int{21}, "07 started"},
		{"the old end comes late", "a", resolved, []int{20}, " ignored"},
		{"it fires anew, and no end was sent", "a", firing, []int{90}, "09 started"},
		{"an undated one fires", "b", firing, nil, "0a started"},
		{"and repeats", "b", firing, nil, "0a repeated"},
		{"and ends", "b", resolved, nil, "0a ended"},
		{"and fires again", "b", firing, nil, "0d started"},
		{"one with no key", "", firing, nil, "0e started"},
		{"never repeats", "", firing, nil, "0f started"},
	} {
		got := arrive(t, s, fmt.Sprintf("%02x", i), step.key, step.resolved, step.minutes...)
		if fmt.Sprint(got.ID, " ", got.Outcome) != step.want {
			t.Errorf("%s: got %v, want %s", step.why, got, step.want)
		}
	}
	items, _, err := s.Investigations(t.Context(), store.Filter{})
	must(t, err)
	for _, i := range items {
		if want := i.ID == "09" || i.ID == "0d"; i.Firing != want {
			t.Errorf("%s: firing is %v", i.ID, i.Firing)
		}
	}
}

func races(t *testing.T, address string) {
	var senders sync.WaitGroup
	for n := range 4 {
		senders.Go(func() {
			s := open(t, address) // as another process would, from the first migration on
			for key := range 20 {
				arrive(t, s, fmt.Sprintf("%x%02x", n, key), fmt.Sprint(key), false, 0)
			}
		})
	}
	senders.Wait()
	if n, err := open(t, address).Unfinished(t.Context()); n != 20 {
		t.Errorf("20 alerts made %d investigations (%v)", n, err)
	}
}

func fullQueue(t *testing.T, address string) {
	s := open(t, address)
	var arrivals []store.Arrival
	for i, key := range []string{"a", "b", "c", "a"} {
		arrivals = append(arrivals, store.Arrival{ID: fmt.Sprint(i), Key: key, Request: []byte("{}")})
	}
	if _, err := s.Receive(t.Context(), arrivals, 2, func(*sql.Tx, []string) error { return errors.New("no room") }); err == nil {
		t.Error("alerts were taken without their jobs")
	}
	got, err := s.Receive(t.Context(), arrivals, 2, noJobs)
	if fmt.Sprint(got) != "[{0 started} {1 started} { refused} {0 repeated}]" {
		t.Error(got, err)
	}
}

func filters(t *testing.T, address string) {
	s := open(t, address)
	arrive(t, s, "aa", "Disk 100% full", false)
	arrive(t, s, "ab", "Disk 1000 \xff", false)
	arrive(t, s, "c", "\x00", false)
	arrive(t, s, "d", "Échec [диск*]", false)
	diagnose(t, s, "ab", "Orders")
	accented := "éCHEC [ДИСК*]"
	if store.IsPostgres(address) { // whose locale in the tests knows only ASCII's cases
		accented = "ÉCHEC [диск*]"
	}
	for want, filter := range map[string]store.Filter{
		"d":      {Text: accented},
		"aa c d": {Status: store.Queued, Text: "alert"},
		"aa":     {Text: "0%"},
		"ab":     {Text: "orders DISK"},
		"aa ab":  {Text: "disk"},
		"":       {Status: store.Queued, Kind: "cpu"},
	} {
		items, total, err := s.Investigations(t.Context(), filter)
		var ids []string
		for _, i := range items {
			ids = append(ids, i.ID)
		}
		if slices.Sort(ids); strings.Join(ids, " ") != want || total != len(ids) {
			t.Errorf("%+v: got %v of %d (%v)", filter, ids, total, err)
		}
	}
	if _, _, err := s.Investigations(t.Context(), store.Filter{Text: strings.Repeat("a ", 101)}); !errors.Is(err, store.ErrLongSearch) {
		t.Errorf("a long search: %v", err)
	}
	if _, total, err := s.Investigations(t.Context(), store.Filter{Text: strings.Repeat("a ", 100), Limit: 1}); total != 4 {
		t.Errorf("the longest search found %d (%v)", total, err)
	}
	for _, prefix := range []string{"a", "b", "a-a"} {
		if _, err := s.Summary(t.Context(), prefix); !errors.Is(err, store.ErrNoInvestigation) {
			t.Errorf("%s: %v", prefix, err)
		}
	}
}

func incompressible() (text string) {
	for range 3000 {
		text += string(rune(0x20000 + rand.IntN(40000)))
	}
	return text
}

func longNames(t *testing.T, address string) {
	s, long := open(t, address), incompressible()
	inv := store.Investigation{Justification: []byte("j"), Cited: []byte("c"), Context: []byte("t")}
	inv.ID, inv.Title, inv.Component = "0a", long, long
	must(t, s.SaveInvestigation(t.Context(), inv))
	_, err := s.AmendInvestigation(t.Context(), inv)
	must(t, err)
	if listed, err := s.Summary(t.Context(), "0a"); !strings.HasPrefix(listed.Title, long[:800]) || !strings.HasSuffix(listed.Title, "…") {
		t.Errorf("a title of %d bytes is listed (%v)", len(listed.Title), err)
	}
}

func groups(t *testing.T, address string) {
	s := open(t, address)
	find := func(id, component string) (group string, announced []string) {
		diagnose(t, s, id, component)
		must(t, s.Regroup(t.Context(), id, func(_ *sql.Tx, groups []string) error { announced = groups; return nil }))
		summary, err := s.Summary(t.Context(), id)
		must(t, err)
		return summary.Group, announced
	}
	for _, id := range []string{"1", "2", "3"} {
		arrive(t, s, id, id, false, 0)
	}
	first, _ := find("1", "web")
	if again, _ := find("1", "db"); again != first {
		t.Error("a lone investigation changed its post with its cause")
	}
	if second, _ := find("2", "db"); second != first {
		t.Error("one cause has two groups")
	}
	other, _ := find("3", "cache")
	if moved, announced := find("3", "db"); other == first || moved != first || !slices.Equal(announced, []string{other, first}) {
		t.Errorf("moving from %s to %s gave %s and announced %v", other, first, moved, announced)
	}
	if left, _ := find("1", "web"); left == first {
		t.Error("an investigation stayed with a cause that it has left")
	}
	arrive(t, s, "", "2", true, 0)
	arrive(t, s, "", "3", true, 0)
	time.Sleep(5 * time.Millisecond)
	arrive(t, s, "4", "4", false, 0)
	if later, _ := find("4", "db"); later == first {
		t.Error("new trouble was folded into a post about trouble that had ended")
	}
	if g, err := s.Group(t.Context(), first, 1); g.Size != 2 || g.Firing != 0 || len(g.Members) != 1 {
		t.Error(g, err)
	}
}

func expiry(t *testing.T, address string) {
	s, ctx := open(t, address), t.Context()
	for n := range 150 {
		id := fmt.Sprintf("%02x", n)
		if arrive(t, s, id, "", false); n > 0 {
			diagnose(t, s, id, "db")
		}
	}
	must(t, s.AddAudit(ctx, store.AuditEntry{Actor: "oncall", Action: "resolve", Subject: "01"}, nil))
	time.Sleep(5 * time.Millisecond)
	cut := time.Now()
	diagnose(t, s, "02", "web")
	must(t, errors.Join(s.Expire(ctx, cut), s.Tidy(ctx)))
	_, total, err1 := s.Investigations(ctx, store.Filter{})
	trail, err2 := s.Audit(ctx, "01", 0)
	if total != 2 || len(trail) != 1 {
		t.Errorf("kept %d, and not only the queued and the amended one; audit %v (%v, %v)", total, trail, err1, err2)
	}
}

func posts(t *testing.T, address string) {
	s, ctx := open(t, address), t.Context()
	arrive(t, s, "1", "", false)
	diagnose(t, s, "1", "db")
	var group string
	must(t, s.Regroup(ctx, "1", func(_ *sql.Tx, groups []string) error { group = groups[0]; return nil }))
	hold := func() string {
		state, held, err := s.HoldPost(ctx, group, "slack", time.Hour)
		must(t, err)
		return fmt.Sprint(string(state), held)
	}
	got := hold() + " " + hold()
	must(t, s.PutPost(ctx, group, "slack", []byte("sent "), 0))
	if got += " " + hold(); got != "true false sent true" {
		t.Error(got)
	}
}

func copies(t *testing.T, newStore func(testing.TB) string) {
	from, ctx := open(t, t.TempDir()+"/from.db"), t.Context()
	for n := range 230 {
		if arrive(t, from, fmt.Sprintf("%02x", n), "", false); n > 1 {
			diagnose(t, from, fmt.Sprintf("%02x", n), "db")
		}
	}
	middle, last, file := open(t, newStore(t)), open(t, newStore(t)), t.TempDir()+"/back up #1.db"
	_, err := from.CopyTo(ctx, middle)
	must(t, err)
	if _, err := from.CopyTo(ctx, middle); !errors.Is(err, store.ErrNotEmpty) {
		t.Errorf("copying over a store: %v", err)
	}
	_, err = middle.Queue(ctx)
	must(t, errors.Join(err, middle.AddLogin(ctx, "a-cookie-digest", []byte("{}"), time.Now().Add(time.Hour))))
	copied, err := middle.Backup(ctx, file)
	must(t, err)
	backup, err := os.ReadFile(file)
	must(t, err)
	if copied["investigations"] != 230 || bytes.Contains(backup, []byte("a-cookie-digest")) {
		t.Errorf("the backup has %v, or a login", copied)
	}
	_, err = open(t, file).Queue(ctx) // it can serve as it is
	must(t, err)
	for _, bad := range [][]byte{nil, []byte("a note"), backup[:len(backup)/2]} {
		if _, err := last.Restore(ctx, bytes.NewReader(bad)); err == nil {
			t.Errorf("restored from %d bad bytes", len(bad))
		}
	}
	_, err = last.Restore(ctx, bytes.NewReader(backup))
	must(t, err)
	for _, id := range []string{"00", "e5"} {
		want, _ := from.InvestigationDocuments(ctx, id)
		if got, err := last.InvestigationDocuments(ctx, id); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("got %+v (%v), want %+v", got, err, want)
		}
	}
	var adopted []string
	for range 2 {
		must(t, last.Adopt(ctx, func(_ *sql.Tx, ids []string) error { adopted = append(adopted, ids...); return nil }))
	}
	if slices.Sort(adopted); !reflect.DeepEqual(adopted, []string{"00", "01"}) {
		t.Errorf("the copy's queue got %v", adopted)
	}
}

func TestLongNamesOfAnEarlierVersionAreCopied(t *testing.T) {
	sourcetest.EachStore(t, func(t *testing.T, newStore func(testing.TB) string) {
		path, long := t.TempDir()+"/from.db", "a\x00\xff"+incompressible()
		from, to := open(t, path), open(t, newStore(t))
		arrive(t, from, "0a", "", false)
		diagnose(t, from, "0a", "db")
		db, err := sql.Open("sqlite", path)
		must(t, err)
		defer db.Close()
		_, err1 := db.Exec(`UPDATE investigations SET title = $1, component = $1`, long)
		_, err2 := db.Exec(`INSERT INTO cause_groups VALUES ('g', $1, 'cpu')`, long)
		must(t, errors.Join(err1, err2))
		_, err = from.CopyTo(t.Context(), to)
		must(t, err)
		if got, err := to.InvestigationDocuments(t.Context(), "0a"); !strings.Contains(got.Title, long[3:803]) || string(got.Justification) != "j" {
			t.Errorf("got %+v (%v)", got, err)
		}
	})
}

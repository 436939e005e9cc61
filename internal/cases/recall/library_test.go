package recall_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/viterin/vek/vek32"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/embed"
	"github.com/inquest-dev/inquest/internal/store"
)

// team is a store that several libraries can open, as several processes would.
type team struct {
	testing.TB
	dir      string
	warnings []string
}

func newTeam(t testing.TB) *team { return &team{TB: t, dir: t.TempDir()} }

func (m *team) open(model embed.Embedder) *recall.Library {
	s, err := store.Open(m.Context(), filepath.Join(m.dir, "inquest.db"))
	if err != nil {
		m.Fatal(err)
	}
	options := recall.Options{Config: recall.Defaults(), Warn: func(w string) { m.warnings = append(m.warnings, w) }}
	if model != nil {
		options.OpenEmbedder = func() (embed.Embedder, error) { return model, nil }
	}
	l := recall.Open(s, options)
	m.Cleanup(func() { l.Close(); s.Close() })
	return l
}

func (m *team) add(l *recall.Library, tickets ...cases.Ticket) recall.Tally {
	tally, err := l.Import(m.Context(), recall.Tickets(tickets), func(recall.Tally) {})
	if err != nil {
		m.Fatal(err)
	}
	return tally
}

func (m *team) embed(l *recall.Library) int {
	done, err := l.Embed(m.Context(), func(int, int) {})
	if err != nil {
		m.Fatal(err)
	}
	return done
}

func (m *team) search(l *recall.Library, q recall.Query) recall.Results {
	found, err := l.Search(m.Context(), q)
	if err != nil {
		m.Error(err)
	}
	return found
}

func (m *team) ids(l *recall.Library, text string) string {
	var ids []string
	for _, r := range m.search(l, recall.Query{Active: recall.Text(text)}).Results {
		ids = append(ids, r.ID)
	}
	return strings.Join(ids, " ")
}

func ticket(id, title string, texts ...string) cases.Ticket {
	t := cases.Ticket{ID: id, Title: title, Resolution: "Fixed"}
	for _, text := range texts {
		t.Turns = append(t.Turns, cases.Turn{Text: text})
	}
	return t
}

func many(count int) (tickets []cases.Ticket) {
	for i := range count {
		tickets = append(tickets, ticket(fmt.Sprint("N-", i), fmt.Sprint("Routine chore", i), "Nothing much."))
	}
	return tickets
}

// wordModel gives each word a dimension, and knows that to hang is to freeze.
type wordModel struct {
	name, salt string
	calls      int
	failAt     int
}

func (m *wordModel) ID() string   { return m.name }
func (m *wordModel) Close() error { return nil }

func (m *wordModel) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	if m.calls++; m.calls == m.failAt {
		return nil, errors.New("the model is down")
	}
	for _, text := range texts {
		v := make([]float32, 384)
		for word := range strings.FieldsSeq(strings.ReplaceAll(strings.ToLower(text), "freezes", "hangs")) {
			v[crc32.ChecksumIEEE([]byte(m.salt+word))%384]++
		}
		vectors = append(vectors, vek32.DivNumber(v, vek32.Norm(v)))
	}
	return vectors, nil
}

func TestImportRepeatsUpdatesAndProtects(t *testing.T) {
	m := newTeam(t)
	l, other := m.open(nil), m.open(nil)
	day := time.Date(2026, 3, 14, 0, 0, 0, 0, time.UTC)
	first := ticket("A", "Checkout hangs", "Orders wait.", "Blame the walrus.")
	first.Created, first.Updated = day, day
	edited := first
	edited.Title, edited.Updated = "Basket hangs", day.Add(time.Hour)
	bare := edited
	bare.Turns, bare.Partial = bare.Turns[:1], true
	stranger := ticket("A", "Printer jams", "Paper.")
	stranger.Created = day.AddDate(1, 0, 0)
	for i, step := range []struct {
		ticket      cases.Ticket
		tally, word string
	}{
		{first, "1 0 0 0", "checkout"}, {first, "0 0 1 0", "checkout"}, {edited, "0 1 0 0", "basket"},
		{first, "0 0 1 0", "basket"}, {bare, "0 0 1 0", "walrus"}, {stranger, "0 0 0 1", "basket"},
	} {
		got := m.add(l, step.ticket)
		if tally := fmt.Sprint(got.Added, got.Updated, got.Unchanged, len(got.Problems)); tally != step.tally || m.ids(other, step.word) != "A" {
			t.Errorf("step %d: tally %s, and %q finds %q", i, tally, step.word, m.ids(other, step.word))
		}
	}
	if got := m.ids(other, "checkout"); got != "" {
		t.Errorf("the old title still finds %s", got)
	}
}

func TestInterruptedImportLosesNothing(t *testing.T) {
	m := newTeam(t)
	l, tickets := m.open(nil), many(1500)
	ctx, cancel := context.WithCancel(t.Context())
	first, err := l.Import(ctx, recall.Tickets(tickets), func(recall.Tally) { cancel() })
	if err == nil || first.Added == 0 || first.Added == len(tickets) || m.ids(l, "chore0") != "N-0" {
		t.Fatalf("added %d: %v", first.Added, err)
	}
	if second := m.add(l, tickets...); second.Unchanged != first.Added || second.Stored() != len(tickets) {
		t.Errorf("after %+v came %+v", first, second)
	}
}

func TestDeleteLeavesNoTrace(t *testing.T) {
	m := newTeam(t)
	l, other := m.open(&wordModel{name: "a"}), m.open(nil)
	m.add(l, append(many(50), ticket("GONE-1", "zyzzyva hangs", strings.Repeat("a long zyzzyva story ", 2000)))...)
	m.add(l, ticket("GONE-1", "zyzzyva hangs", "The root cause is the zyzzyva eating the disk cable."))
	m.embed(l)
	if _, err := l.Clusters(t.Context(), 2, 5); err != nil || m.ids(other, "zyzzyva") != "GONE-1" {
		t.Fatal("not found before deleting", err)
	}
	if deleted, err := l.Delete(t.Context(), []string{"GONE-1", "never"}); !errors.Is(err, recall.ErrNotFound) || len(deleted) != 1 {
		t.Fatal(deleted, err)
	}
	if got := m.ids(other, "zyzzyva") + m.ids(l, "zyzzyva"); strings.Contains(got, "GONE") {
		t.Errorf("still found: %s", got)
	}
	_ = filepath.WalkDir(m.dir, func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte("zyzzyva")) || bytes.Contains(data, []byte("GONE-1")) {
			t.Errorf("%s still holds the case", filepath.Base(path))
		}
		return nil
	})
}

func TestLostIndexIsRebuilt(t *testing.T) {
	m := newTeam(t)
	m.add(m.open(nil), ticket("A", "Checkout hangs"))
	if err := os.WriteFile(filepath.Join(m.dir, "inquest.db.index", "terms"), []byte("rubbish"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := m.ids(m.open(nil), "checkout"); got != "A" {
		t.Errorf("found %q", got)
	}
}

func TestVectorsResumeAndNeverMix(t *testing.T) {
	m := newTeam(t)
	model := &wordModel{name: "a", failAt: 3}
	l, tickets := m.open(model), append(many(150), ticket("Z", "hangs"))
	m.add(l, tickets...)
	done, err := l.Embed(t.Context(), func(int, int) {})
	if err == nil || done == 0 || m.ids(l, "hangs")[0] != 'Z' {
		t.Fatalf("embedded %d before %v", done, err)
	}
	if rest := m.embed(l); done+rest != len(tickets) || !strings.HasPrefix(m.ids(l, "freezes"), "Z") {
		t.Fatalf("embedded %d and %d; a synonym finds %q", done, rest, m.ids(l, "freezes"))
	}
	for _, other := range []*wordModel{{name: "b"}, {name: "a", salt: "swapped behind the name"}} {
		l, m.warnings = m.open(other), nil
		if m.ids(l, "freezes")+m.ids(l, "freezes") != "" || len(m.warnings) != 1 {
			t.Errorf("%+v used another's vectors, or warned %q", other, m.warnings)
		}
		if m.embed(l) != len(tickets) || !strings.HasPrefix(m.ids(l, "freezes"), "Z") {
			t.Errorf("%+v did not embed afresh", other)
		}
	}
}

func TestSearchesDuringImports(t *testing.T) {
	m := newTeam(t)
	l, writer := m.open(nil), m.open(nil)
	m.add(l, ticket("A", "Checkout hangs"))
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			for range 30 {
				if got := m.ids(l, "checkout"); got != "A" {
					t.Errorf("found %q", got)
				}
			}
		})
	}
	for batch := range slices.Chunk(many(20), 2) {
		m.add(writer, batch...)
	}
	group.Wait()
}

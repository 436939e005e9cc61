package index

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"The connections were failing.": "connect fail",
		"http.MaxIdleConns":             "http.maxidleconns http maxidleconn max idl conn",
		"v2.14.1 ORA-00060":             "v2.14.1 v2 ora-00060 ora 00060",
		"数据库timeout":                    "数据 据库 timeout",
	} {
		if got := strings.Join(new(Analyzer).Terms(nil, text), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func build(docs map[string]Bag) *Builder {
	var b Builder
	for id, bag := range docs {
		b.Add(Document{ID: id, Terms: bag})
	}
	return &b
}

// After any run of changes, through the file, scores are BM25's by its definition.
func TestMergedIndexScoresByDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	path := filepath.Join(t.TempDir(), "terms")
	x, docs := &Index{}, map[string]Bag{}
	for round := range 30 {
		added, gone := map[string]Bag{}, fmt.Sprint(random.IntN(40))
		delete(docs, gone)
		for range 4 {
			id, bag := fmt.Sprint(random.IntN(40)), Bag{}
			for range 1 + random.IntN(20) {
				bag[fmt.Sprint("t", random.IntN(30))]++
			}
			added[id], docs[id] = bag, bag
		}
		merged := build(added).Merge(x, func(doc int) bool { return x.ID(doc) != gone })
		err := errors.Join(x.Close(), merged.Save(path))
		if err != nil {
			t.Fatal(err)
		}
		if x, err = Open(path); err != nil || len(x.Docs) != len(docs) {
			t.Fatalf("%d documents, want %d: %v", len(x.Docs), len(docs), err)
		}
		term, scores := fmt.Sprint("t", round), make([]float32, len(docs))
		x.Score(scores, []Term{x.Lookup(term)})
		for doc, got := range scores {
			if want := bm25(docs, x.ID(doc), term); math.Abs(float64(got)-want) > 1e-3 {
				t.Fatalf("round %d: %s scores %g, want %g", round, x.ID(doc), got, want)
			}
		}
	}
	x.Close()
}

func bm25(docs map[string]Bag, id, term string) float64 {
	var having, total, length float64
	for other, bag := range docs {
		for text, count := range bag {
			if total += float64(count); other == id {
				length += float64(count)
			}
			if text == term {
				having++
			}
		}
	}
	n, count := float64(len(docs)), float64(docs[id][term])
	return math.Log(1+(n-having+0.5)/(having+0.5)) * count / (count + saturation*(1-dilution+dilution*length*n/total))
}

func TestDamagedFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "terms")
	if err := build(map[string]Bag{"a": {"disk": 1}}).Build().Save(path); err != nil {
		t.Fatal(err)
	}
	whole, _ := os.ReadFile(path)
	for _, damaged := range [][]byte{nil, whole[:len(whole)-8], bytes.Replace(whole, []byte("disk"), []byte("dusk"), 1)} {
		_ = os.WriteFile(path, damaged, 0o600)
		if x, err := Open(path); err == nil || len(x.Docs) > 0 {
			t.Errorf("opened %d damaged bytes", len(damaged))
		}
	}
}

func TestTopAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	factor := func(doc int) float32 { return float32(doc%3) / 2 }
	for range 200 {
		scores, limit := make([]float32, random.IntN(6000)), 1+random.IntN(30)
		spread := 1 + random.IntN(500) // few different scores make many ties
		var want []Hit
		for doc := range scores {
			if scores[doc] = float32(random.IntN(spread)); scores[doc]*factor(doc) > 0 {
				want = append(want, Hit{doc, scores[doc] * factor(doc)})
			}
		}
		slices.SortFunc(want, byScore)
		if got, want := Top(scores, limit, factor), want[:min(limit, len(want))]; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestGraph(t *testing.T) {
	// Two triangles joined by one link, and a document alone.
	g := NewGraph([][]uint32{{1, 2}, {2}, {3}, {4, 5}, {5}, nil, nil})
	if got, want := g.Edges(2), []Edge{{0, 0.75}, {1, 0.75}, {3, 2.0 / 6}}; !slices.Equal(got, want) {
		t.Errorf("edges %v, want %v", got, want)
	}
	if got := fmt.Sprint(g.Communities()); got != "[[0 1 2] [4 5 3]]" {
		t.Errorf("communities %s", got)
	}
}

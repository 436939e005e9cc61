package recall_test

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/embed"
	evalcases "github.com/inquest-dev/inquest/internal/eval/cases"
)

func suite(b *testing.B) evalcases.Suite {
	dir := os.Getenv("INQUEST_BENCH_SUITE")
	if dir == "" {
		b.Skip("set INQUEST_BENCH_SUITE to a suite's folder")
	}
	s, err := evalcases.Load(dir)
	if err != nil {
		b.Fatal(err)
	}
	return s
}

// timeQueries puts each query's title and description, against every case.
func timeQueries(b *testing.B, queries []evalcases.Query, search func(recall.Query) error) {
	ask := func(q evalcases.Query) time.Duration {
		start := time.Now()
		if err := search(recall.Query{Active: cases.Ticket{Title: q.Title, Turns: q.Turns[:1]}}); err != nil {
			b.Fatal(err)
		}
		return time.Since(start)
	}
	for _, q := range queries { // the peers warm up alike
		ask(q)
	}
	var times []time.Duration
	for b.Loop() {
		times = append(times, ask(queries[len(times)%len(queries)]))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
}

func BenchmarkLexical(b *testing.B) {
	s, m := suite(b), newTeam(b)
	l := m.open(nil)
	m.add(l, s.Corpus...)
	queries := s.Queries
	s.Corpus = nil
	b.Run("rank", func(b *testing.B) { // text in, ids out, as the peers do
		timeQueries(b, queries, func(q recall.Query) error { _, err := l.Rank(b.Context(), q); return err })
	})
	b.Run("search", func(b *testing.B) { // with masking, whole cases, anchors and the budget
		timeQueries(b, queries, func(q recall.Query) error { _, err := l.Search(b.Context(), q); return err })
	})
}

// BenchmarkHybridAtScale repeats the corpus up to 250,000 cases. Its model costs
// next to nothing, since the figure is for the search after the query is embedded.
func BenchmarkHybridAtScale(b *testing.B) {
	const size = 250_000
	s, m := suite(b), newTeam(b)
	model := &wordModel{name: "words"}
	writer := m.open(model)
	_, err := writer.Import(b.Context(), func(yield func(cases.Ticket, error) bool) {
		for i := range size {
			t := s.Corpus[i%len(s.Corpus)]
			if t.ID = fmt.Sprint(t.ID, "/", i); !yield(t, nil) {
				return
			}
		}
	}, func(recall.Tally) {})
	if err != nil {
		b.Fatal(err)
	}
	m.embed(writer)
	l := m.open(model)
	m.ids(l, "open the files")
	timeQueries(b, s.Queries, func(q recall.Query) error { _, err := l.Search(b.Context(), q); return err })
}

// BenchmarkEmbed embeds the texts that bench/speed/against_search.py gives to fastembed.
func BenchmarkEmbed(b *testing.B) {
	var texts []string
	for _, q := range suite(b).Queries {
		texts = append(texts, q.Title+"\n"+q.Turns[0].Text)
	}
	texts = texts[:min(len(texts), 512)]
	model, err := embed.Defaults().Open()
	if err != nil {
		b.Skip(err)
	}
	defer model.Close()
	for b.Loop() {
		if _, err := model.Embed(b.Context(), texts); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*len(texts))/b.Elapsed().Seconds(), "texts/s")
}

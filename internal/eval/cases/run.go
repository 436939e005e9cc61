package cases

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/embed"
	"github.com/inquest-dev/inquest/internal/model"
)

// The methods. Without an embedder there is no hybrid, and chunks and raft use BM25 alone.
const (
	hybridMethod  = "hybrid"  // Inquest's default
	lexicalMethod = "lexical" // Inquest with INQUEST_EMBEDDER=off
	bm25Method    = "bm25"    // whole documents
	chunksMethod  = "chunks"  // ordinary hybrid RAG
	raftMethod    = "raft"    // the paper's retrieval
)

// Methods lists what can be measured.
func Methods() []string {
	return []string{hybridMethod, lexicalMethod, bm25Method, chunksMethod, raftMethod}
}

// Options say what to measure.
type Options struct {
	Methods []string // all, if empty
	// Sample, unless 0, keeps only that many cases besides the right answers.
	Sample int
	// Strict shows each query the cases as they stood when it was filed.
	Strict   bool
	Config   recall.Config
	Embedder embed.Embedder // may be nil
	CacheDir string
	Progress func(format string, args ...any)
	// Judge is how many queries a model judges coverage on, asked through the jobs that NewJob makes.
	Judge  int
	NewJob func() *model.Job
}

// Validate reports options that cannot work.
func (o Options) Validate() error {
	for _, name := range o.Methods {
		if !slices.Contains(Methods(), name) {
			return fmt.Errorf("%q is not a method: choose from %s", name, strings.Join(Methods(), ", "))
		}
		if o.Strict && name != hybridMethod && name != lexicalMethod {
			return fmt.Errorf("the strict cut is measured only for %s and %s", hybridMethod, lexicalMethod)
		}
	}
	if o.Sample < 0 || o.Judge < 0 {
		return errors.New("the sample and the number of queries to judge cannot be negative")
	}
	if o.Strict && o.Judge > 0 {
		return errors.New("coverage is not measured under the strict cut, which hides the fixes")
	}
	return nil
}

func (o Options) wants(method string) bool {
	return len(o.Methods) == 0 || slices.Contains(o.Methods, method)
}

// Report is the result of a run.
type Report struct {
	Cases    int    `json:"cases"`
	Queries  int    `json:"queries"`
	Groups   int    `json:"groups"`
	Embedder string `json:"embedder"`
	Strict   bool   `json:"strict"`
	Rows     []Row  `json:"rows"`
	// Coverage is nil unless it was asked for.
	Coverage *Coverage   `json:"coverage,omitempty"`
	Usage    model.Usage `json:"usage"`
}

type searcher func(context.Context, cases.Ticket) ([]match, error)

type method struct {
	name   string
	search searcher
}

// condition is how a query is put.
type condition struct {
	progress int
	noise    string
}

// Run measures the methods on a suite.
func Run(ctx context.Context, suite Suite, o Options) (_ Report, err error) {
	if o.Sample > 0 {
		suite = suite.sample(o.Sample)
	}
	groups := suite.groups()
	report := Report{
		Cases: len(suite.Corpus), Queries: len(suite.Queries), Strict: o.Strict, Embedder: embed.Off,
		Groups: len(slices.Compact(slices.Sorted(slices.Values(groups)))),
	}
	var productModel embed.Embedder
	if o.Embedder != nil {
		cached, err := newCachedEmbedder(ctx, o.Embedder, o.CacheDir)
		if err != nil {
			return report, err
		}
		defer cached.file.Close()
		if o.Embedder, report.Embedder = cached, cached.ID(); o.wants(hybridMethod) {
			productModel = cached
		}
	}
	p, err := newProduct(ctx, o.Config, productModel, o.Progress)
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, p.close()) }()
	methods, err := prepare(ctx, suite, p, o)
	if err != nil {
		return report, err
	}
	var conditions []condition
	for _, progress := range progressSteps() {
		conditions = append(conditions, condition{progress, noNoise})
	}
	conditions = append(conditions, condition{0, typos}, condition{0, dropout}, condition{0, offTopic})
	if o.Strict {
		conditions = conditions[:1] // later comments would call for a later cut
	}
	outcomes, err := ask(ctx, suite, methods, conditions, p, o)
	if err != nil {
		return report, err
	}
	for _, m := range methods {
		report.Rows = append(report.Rows, rows(suite, m.name, conditions, outcomes[m.name])...)
	}
	if o.Judge > 0 {
		report.Coverage, report.Usage, err = measureCoverage(ctx, suite, methods, o)
	}
	return report, err
}

// progressSteps are the percentages of a query's comments that the paper measures at.
func progressSteps() []int { return []int{0, 30, 60} }

func prepare(ctx context.Context, suite Suite, p *product, o Options) (methods []method, _ error) {
	if p.hybrid != nil {
		methods = append(methods, method{hybridMethod, searchIn(p.hybrid, hybridMethod)})
	}
	if o.wants(lexicalMethod) {
		methods = append(methods, method{lexicalMethod, searchIn(p.lexical, lexicalMethod)})
	}
	if len(methods) > 0 && !o.Strict {
		if err := p.add(ctx, suite.Corpus); err != nil {
			return nil, err
		}
	}
	for _, b := range []struct {
		name  string
		split func(*cases.Ticket) []unit
		model embed.Embedder
	}{{bm25Method, wholeDocument, nil}, {chunksMethod, chunks, o.Embedder}, {raftMethod, entries, o.Embedder}} {
		if o.wants(b.name) && !o.Strict {
			made, err := newBaseline(ctx, suite.Corpus, b.split, b.model, o.Progress)
			if err != nil {
				return nil, err
			}
			methods = append(methods, method{b.name, made.search})
		}
	}
	if len(methods) == 0 {
		return nil, errors.New("the hybrid method needs an embedder")
	}
	return methods, nil
}

// ask puts every query to every method, oldest first, and returns the outcomes by method, condition and query.
func ask(ctx context.Context, suite Suite, methods []method, conditions []condition, p *product, o Options,
) (map[string][][]outcome, error) {
	outcomes := map[string][][]outcome{}
	for _, m := range methods {
		for range conditions {
			outcomes[m.name] = append(outcomes[m.name], make([]outcome, len(suite.Queries)))
		}
	}
	order := make([]int, len(suite.Queries))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return suite.Queries[a].Created.Compare(suite.Queries[b].Created) })
	groups := suite.groups()
	var reached time.Time
	for done, i := range order {
		q := suite.Queries[i]
		o.Progress("Asked %d of %d queries", done, len(order))
		if o.Strict {
			if q.Created.IsZero() {
				return nil, fmt.Errorf(`query %s has no "created", which the strict cut needs`, q.ID)
			}
			if err := p.add(ctx, changedBetween(suite.Corpus, reached, q.Created)); err != nil {
				return nil, err
			}
			reached = q.Created
		}
		random := rand.New(rand.NewPCG(seed, uint64(i)))
		for j, c := range conditions {
			t := spoil(q.at(c.progress), c.noise, suite.Queries[random.IntN(len(suite.Queries))].Ticket, random)
			for _, m := range methods {
				matches, err := m.search(ctx, t)
				if err != nil {
					return nil, fmt.Errorf("query %s: %w", q.ID, err)
				}
				outcomes[m.name][j][i] = judge(matches, q.Relevant, groups[i])
			}
		}
	}
	return outcomes, nil
}

// rows summarises one method on all the queries, on each half, and on those whose progress can differ.
func rows(suite Suite, method string, conditions []condition, outcomes [][]outcome) (all []Row) {
	for _, set := range []struct {
		name    string
		has     func(Query) bool
		applies func(condition) bool
	}{
		{"all", func(Query) bool { return true }, func(condition) bool { return true }},
		{"tuning half", Query.forTuning, func(c condition) bool { return c.noise == noNoise }},
		{"held-out half", func(q Query) bool { return !q.forTuning() }, func(c condition) bool { return c.noise == noNoise }},
		{"2+ comments", func(q Query) bool { return q.comments() >= 2 }, func(c condition) bool { return c.noise == noNoise }},
	} {
		for j, c := range conditions {
			var chosen []outcome
			for i, q := range suite.Queries {
				if set.has(q) && set.applies(c) {
					chosen = append(chosen, outcomes[j][i])
				}
			}
			if len(chosen) > 0 {
				row := Row{Method: method, Queries: set.name, Progress: c.progress, Noise: c.noise}
				row.summarize(chosen)
				all = append(all, row)
			}
		}
	}
	return all
}

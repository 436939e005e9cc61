package recall

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/index"
)

// The parts of a case that a graph's view can name.
const (
	viewTitle      = "title"
	viewSymptom    = "symptom"
	viewRootCause  = "root_cause"
	viewResolution = "resolution"
)

const (
	// A case is linked only if its view has minViewTerms that are not routine.
	minViewTerms = 3
	// One shared term may be chance, as may less than a fifth of a title.
	minSharedTerms = 2
	minTitleShare  = 0.2
	// Being nearest is not enough for a link: it takes this share of the score
	// that a case gives itself, or half of that and this cosine.
	minLinkShare  = 0.3
	minLinkCosine = 0.7
	// A term in more than routineShare of the views ("merged", "review") says how a team works, not what broke.
	// It takes routineCount of them to tell.
	routineShare = 0.02
	routineCount = 50
	// A term in more than maxSharing views is routine however many cases there are, which bounds the work for each.
	maxSharing = 2000
	// maxExpansion is how many neighbours a search adds.
	maxExpansion = 3
)

func (g GraphConfig) text(c cases.Case) string {
	parts := map[string]string{
		viewTitle: c.Title, viewSymptom: c.Timeline[0].Text, viewRootCause: c.RootCause, viewResolution: c.Resolution,
	}
	var words []string
	for _, part := range g.View {
		words = append(words, cases.Substance(parts[part])...)
	}
	return strings.Join(words, " ")
}

func (g GraphConfig) showsProblem() bool {
	return slices.Contains(g.View, viewTitle) || slices.Contains(g.View, viewSymptom)
}

// linker finds each case's nearest neighbours by the graph's view.
type linker struct {
	views     *index.Index // numbered as the library's index is
	bags      []index.Bag
	titles    []index.Bag
	explained []bool           // the view holds more than a resolution
	vectors   []*index.Vectors // those that cover the view
	count     int
}

// buildGraph links every case. The caller holds mu alone.
func (l *Library) buildGraph(ctx context.Context, withVectors bool, stamp string) error {
	config := l.options.Config.Graph
	k := linker{bags: make([]index.Bag, len(l.index.Docs)), count: config.Neighbours}
	k.titles, k.explained = make([]index.Bag, len(k.bags)), make([]bool, len(k.bags))
	ids := make([]string, len(k.bags))
	for doc := range ids {
		ids[doc] = l.index.ID(doc)
	}
	var building sync.Mutex
	var builder index.Builder
	err := l.inBatches(ctx, ids, func(ctx context.Context, batch []string, space *workspace) error {
		docs := l.numbers(batch)
		found, err := l.casesAt(ctx, docs)
		for _, doc := range docs {
			k.bags[doc] = index.Bag{}
			if c, ok := found[doc]; ok {
				k.bags[doc].Add(space.analyzer.Terms(nil, config.text(c)), 1)
				k.titles[doc] = index.Bag{}
				for _, term := range space.analyzer.Terms(nil, c.Title) {
					k.titles[doc][term] = l.index.Lookup(term).Weight
				}
				k.explained[doc] = len(cases.Substance(c.RootCause)) >= minViewTerms || config.showsProblem()
			}
			building.Lock()
			builder.Add(index.Document{ID: ids[doc], Terms: k.bags[doc]})
			building.Unlock()
		}
		return err
	})
	if err != nil {
		return err
	}
	k.views = builder.Build()
	k.dropRoutineTerms()
	if withVectors && config.showsProblem() {
		k.vectors = append(k.vectors, l.problems)
	}
	if withVectors && (slices.Contains(config.View, viewRootCause) || slices.Contains(config.View, viewResolution)) {
		k.vectors = append(k.vectors, l.findings)
	}
	nearest := make([][]uint32, len(ids))
	err = l.inBatches(ctx, ids, func(ctx context.Context, batch []string, space *workspace) error {
		scores := zeroed(&space.scores, len(ids))
		for _, doc := range l.numbers(batch) {
			if len(k.bags[doc]) > 0 && ctx.Err() == nil {
				nearest[doc] = k.nearest(doc, scores)
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	old := l.graph
	l.graph = index.NewGraph(nearest)
	l.graph.Stamp = stamp
	return old.Close()
}

func (l *Library) numbers(ids []string) []int {
	docs := make([]int, len(ids))
	for i, id := range ids {
		docs[i], _ = l.index.Find(id)
	}
	return docs
}

func (k *linker) dropRoutineTerms() {
	limit := min(maxSharing, max(routineCount, int(routineShare*float64(len(k.bags)))))
	for _, bag := range k.bags {
		maps.DeleteFunc(bag, func(term string, _ float32) bool {
			return len(k.views.Having(k.views.Lookup(term))) > limit
		})
		if len(bag) < minViewTerms {
			clear(bag)
		}
	}
}

// nearest fuses the rankings by words and by meaning, as the paper does. A link needs
// words in common, so only the cases that share some are looked at. scores is all zeros, before and after.
func (k *linker) nearest(doc int, scores []float32) (docs []uint32) {
	terms := weigh(k.views, k.bags[doc])
	k.views.Score(scores, terms)
	own := scores[doc]
	var others []int
	var shares, cosines []float32
	for _, t := range terms {
		for _, other := range k.views.Having(t) {
			if share := scores[other] / own; share >= minLinkShare/2 && int(other) != doc {
				others, shares, cosines = append(others, int(other)), append(shares, share), append(cosines, k.cosine(doc, int(other)))
			}
			scores[other] = 0
		}
	}
	linkable := func(i int) float32 {
		if (shares[i] >= minLinkShare || cosines[i] >= minLinkCosine) && k.supports(doc, others[i]) {
			return 1
		}
		return 0
	}
	fused := index.Fuse(index.Top(shares, 2*k.count, linkable), index.Top(cosines, 2*k.count, linkable))
	for _, hit := range fused[:min(len(fused), k.count)] {
		docs = append(docs, uint32(others[hit.Doc]))
	}
	return docs
}

// cosine is the mean similarity of two cases over the vectors that the first has.
func (k *linker) cosine(a, b int) float32 {
	var sum, used float32
	for _, set := range k.vectors {
		if set.Has(a) {
			sum, used = sum+set.Between(a, b), used+1
		}
	}
	return sum / max(used, 1)
}

// supports reports whether a likeness of views is more than chance. Unrelated problems
// are often mended alike ("restarted the service"), so a link by resolution alone needs related titles too.
func (k *linker) supports(a, b int) bool {
	shared := 0
	for term := range k.bags[a] {
		if k.bags[b][term] > 0 {
			shared++
		}
	}
	if shared < minSharedTerms {
		return false
	}
	var common, total float32
	for term, weight := range k.titles[a] {
		common, total = common+k.titles[b][term], total+weight
	}
	return k.explained[a] && k.explained[b] && shared >= minViewTerms || common >= minTitleShare*total
}

// expand appends the hits' most strongly linked neighbours, and says which hit led to each.
func (l *Library) expand(r ranking) (hits []index.Hit, via map[int]string) {
	via = map[int]string{}
	weights := map[int]float32{}
	for _, hit := range r.hits {
		for _, edge := range l.graph.Edges(hit.Doc) {
			doc, weight := int(edge.Doc), edge.Weight*hit.Score
			isHit := slices.ContainsFunc(r.hits, func(h index.Hit) bool { return h.Doc == doc })
			if !isHit && r.allows(doc) && weight > weights[doc] {
				weights[doc], via[doc] = weight, l.index.ID(hit.Doc)
			}
		}
	}
	hits = r.hits
	for _, doc := range heaviest(weights, maxExpansion) {
		hits = append(hits, index.Hit{Doc: doc, Score: min(weights[doc], hits[len(hits)-1].Score)})
	}
	return hits, via
}

func heaviest[K cmp.Ordered](weights map[K]float32, count int) []K {
	keys := slices.SortedFunc(maps.Keys(weights), func(a, b K) int {
		return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a, b))
	})
	return keys[:min(len(keys), count)]
}

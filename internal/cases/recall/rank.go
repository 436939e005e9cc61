package recall

import (
	"cmp"
	"context"
	"time"

	"github.com/viterin/vek/vek32"

	"github.com/inquest-dev/inquest/internal/cases/index"
)

// recencyHalfLife is the age, in seconds, at which half of a case's gain for being recent is gone.
const recencyHalfLife = 60 * 24 * 60 * 60

// ranking is the best cases for a query, and what they were ranked by.
type ranking struct {
	hits    []index.Hit
	parts   queryParts
	meaning *meaning // nil in a lexical search
	allows  func(doc int) bool
}

// rank scores every case. The caller holds mu.
func (l *Library) rank(q Query, m *meaning, space *workspace) ranking {
	r := ranking{parts: newQueryParts(l.index, &space.analyzer, q.Active), meaning: m, allows: allowed(l.index, q)}
	scores := zeroed(&space.scores, len(l.index.Docs))
	terms := r.parts.combined()
	l.index.Score(scores, terms)
	if m != nil {
		l.blend(scores, terms, m, r.allows, space)
	}
	now := cmp.Or(unixOrZero(q.Active.Created), time.Now().Unix())
	gain := float32(l.options.Config.Recency) * l.index.Waves()
	// Where problems come in waves, a case counts for more if it is new, and again if it was live lately.
	recent := func(then int64) float32 {
		return (1 + gain/(1+float32(max(0, now-then))/recencyHalfLife)) / (1 + gain)
	}
	r.hits = index.Top(scores, cmp.Or(q.Limit, l.options.Config.Limit), func(doc int) float32 {
		if !r.allows(doc) {
			return 0
		}
		d := &l.index.Docs[doc]
		return d.Prior * recent(d.Created) * recent(d.Ended)
	})
	return r
}

// blend adds similarity of meaning to lexical scores, each as a share of the
// best. Unlike fusing ranks, this keeps a clear winner's lead.
func (l *Library) blend(scores []float32, terms []index.Term, m *meaning, allows func(int) bool, space *workspace) {
	near, nearFix := zeroed(&space.near, len(scores)), zeroed(&space.nearFix, len(scores))
	l.problems.Cosines(near, m.vector)
	l.findings.Cosines(nearFix, m.vector)
	vek32.Maximum_Inplace(near, nearFix)
	m.cosines = near

	// Cosines are measured from that of a typical case, since models differ in where "unrelated" lies.
	typical := min(vek32.Sum(near)/float32(l.vectorCount), m.unrelated+typicalMargin)
	var bestScore, bestNear float32
	for _, t := range terms {
		bestScore += minBestShare * t.Weight
	}
	for doc, score := range scores {
		if (score > bestScore || near[doc] > bestNear) && allows(doc) {
			bestScore, bestNear = max(bestScore, score), max(bestNear, near[doc])
		}
	}
	perScore, perNear := 1/cmp.Or(bestScore, 1), 1/max(bestNear-typical, minSpread)
	for doc, score := range scores {
		if score *= perScore; l.problems.Has(doc) {
			scores[doc] = score + max(0, near[doc]-typical)*perNear
		} else {
			scores[doc] = 2 * score // not embedded yet: its words must speak for both
		}
	}
}

const (
	// typicalMargin stops a few cases that are all alike from being their own idea of unrelated.
	typicalMargin = 0.3
	// minSpread stops noise from being stretched into a ranking when no case is near in meaning.
	minSpread = 0.2
	// minBestShare of all that a query could score does the same when the best case shares only a stray word.
	minBestShare = 0.3
)

// Rank returns only the ids of the best cases, in order. It takes the active case as it is, unmasked.
func (l *Library) Rank(ctx context.Context, q Query) ([]string, error) {
	var ids []string
	err := l.withRanking(ctx, q, func(r ranking, _ *workspace) error {
		for _, hit := range r.hits {
			ids = append(ids, l.index.ID(hit.Doc))
		}
		return nil
	})
	return ids, err
}

func (l *Library) withRanking(ctx context.Context, q Query, use func(ranking, *workspace) error) error {
	model, err := l.acquire(ctx, q.Expand)
	if err != nil {
		return err
	}
	defer l.mu.RUnlock()
	space := l.workspace()
	defer l.workspaces.Put(space)
	m := l.meaningOf(ctx, model, q.Active)
	if err := ctx.Err(); err != nil {
		return err
	}
	return use(l.rank(q, m, space), space)
}

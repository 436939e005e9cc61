package recall

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/index"
)

const (
	// A case is similar if it has minCoverage of the query's title or description, by weight of terms,
	// or its cosine has come minCloseness of the way from unrelated to identical.
	minCoverage  = 0.45
	minCloseness = 0.5

	// What a shared stage, and a match with where things now stand, add to an entry's match with the whole query.
	stageBonus   = 0.15
	latestWeight = 2
)

// Result is a past case, anchored where it matches.
type Result struct {
	cases.Case
	// Anchor is the index in Timeline of the matched entry.
	Anchor int `json:"anchor"`
	// Score orders the results of one search, and means nothing beyond it.
	Score float64 `json:"score"`
	// Similar is false for a case that is merely the nearest there is.
	Similar bool `json:"similar"`
	// Via is the result whose neighbour in the case graph this is.
	Via string `json:"via,omitempty"`
	// Shortened says that the case was cut to fit the budget.
	Shortened bool `json:"shortened,omitempty"`
}

// Results is the answer to a query.
type Results struct {
	Results        []Result `json:"results"`
	NothingSimilar bool     `json:"nothing_similar"`
	// Mode is "hybrid", or "lexical" when no vectors were used.
	Mode string `json:"mode"`
	// Tokens is the estimated size of Results, and OverBudget counts the cases left out to keep it down.
	Tokens     int `json:"tokens"`
	OverBudget int `json:"over_budget,omitempty"`
	// Searched is the number of cases in the library.
	Searched int `json:"searched"`
}

// Search finds the past cases most like an active one. It never downloads
// anything, and with no cases in the store it costs one query.
func (l *Library) Search(ctx context.Context, q Query) (Results, error) {
	out := Results{Results: []Result{}, NothingSimilar: true, Mode: "lexical"}
	if err := q.Validate(); err != nil {
		return out, err
	}
	if none, err := l.isEmpty(ctx); none {
		return out, err
	}
	asked := q.Active.Created
	q.Active = q.Active.Masked()
	q.Active.Created = asked // a turn's time is no reason to hide later cases
	err := l.withRanking(ctx, q, func(r ranking, space *workspace) error {
		if out.Searched = len(l.index.Docs); r.meaning != nil {
			out.Mode = "hybrid"
		}
		hits, via := r.hits, map[int]string{}
		if q.Expand {
			hits, via = l.expand(r)
		}
		docs := make([]int, len(hits))
		for i, hit := range hits {
			docs[i] = hit.Doc
		}
		found, err := l.casesAt(ctx, docs)
		state := stateOf(q.Active, r.parts)
		for _, hit := range hits {
			if c, ok := found[hit.Doc]; ok {
				out.Results = append(out.Results, Result{
					Case: c, Anchor: state.anchor(c, &space.analyzer), Via: via[hit.Doc],
					Score: math.Round(float64(hit.Score)*1e4) / 1e4, Similar: l.isSimilar(r, hit.Doc),
				})
			}
		}
		return err
	})
	found := len(out.Results)
	out.Results, out.Tokens = fit(out.Results, cmp.Or(q.Budget, l.options.Config.Budget))
	out.OverBudget = found - len(out.Results)
	out.NothingSimilar = !slices.ContainsFunc(out.Results, func(r Result) bool { return r.Similar })
	return out, err
}

func (l *Library) isSimilar(r ranking, doc int) bool {
	if m := r.meaning; m != nil && m.cosines[doc]-m.unrelated >= minCloseness*(1-m.unrelated) {
		return true
	}
	return slices.ContainsFunc([][]index.Term{r.parts.title, r.parts.description}, func(part []index.Term) bool {
		var total float32
		for _, t := range part {
			total += t.Weight
		}
		// The heaviest terms come first and have the shortest lists, so the long ones are seldom read.
		lacking, left := minCoverage*total, total
		for _, t := range part {
			if lacking <= 0 || left < lacking {
				break
			}
			if left -= t.Weight; slices.Contains(l.index.Having(t), uint32(doc)) {
				lacking -= t.Weight
			}
		}
		return total > 0 && lacking <= 0
	})
}

// state is where an active case stands, as a past case's entries are compared with it.
type state struct {
	stage   cases.Stage
	weights map[string]float32
}

func stateOf(t cases.Ticket, parts queryParts) state {
	s := state{weights: make(map[string]float32, len(parts.title)+len(parts.description)+len(parts.progress))}
	for _, term := range slices.Concat(parts.title, parts.description) {
		s.weights[term.Text] += term.Weight / 2
	}
	for _, term := range parts.progress {
		s.weights[term.Text] += latestWeight * term.Weight
	}
	if len(t.Turns) <= 1 && t.ID == "" { // free text, which may say how far things have got
		s.stage = cases.StageOf(t.Title + "\n" + t.Complaint())
	} else {
		timeline := cases.Distill(t).Timeline
		s.stage = timeline[len(timeline)-1].Stage
	}
	return s
}

// anchor returns the entry most like the state, the earliest among equals.
func (s state) anchor(c cases.Case, analyzer *index.Analyzer) (best int) {
	var bestScore float64
	var terms []string
	distinct := map[string]struct{}{}
	for i, entry := range c.Timeline {
		if terms = analyzer.Terms(terms[:0], entry.Text); i == 0 {
			terms = analyzer.Terms(terms, c.Title)
		}
		clear(distinct)
		var score float64
		for _, term := range terms {
			known := len(distinct)
			if distinct[term] = struct{}{}; len(distinct) > known {
				score += float64(s.weights[term])
			}
		}
		// The constant keeps an entry of a few words from winning on one of them.
		if score /= math.Sqrt(float64(len(distinct) + 10)); entry.Stage == s.stage {
			score += stageBonus
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

package index

import (
	"cmp"
	"slices"
)

// fusionOffset is the constant of reciprocal rank fusion, as its authors set it.
const fusionOffset = 60

// Hit is a document and its score.
type Hit struct {
	Doc   int
	Score float32
}

func byScore(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Doc-b.Doc) }

// Top returns the best documents by scores times factor, best first, leaving out
// those that come to 0 or less. A factor is at most 1, so it is asked for only
// where it can matter; nil means 1.
func Top(scores []float32, limit int, factor func(doc int) float32) []Hit {
	limit = min(limit, len(scores))
	if limit <= 0 {
		return nil
	}
	hits := make([]Hit, 0, 2*limit)
	var floor float32
	for doc, score := range scores {
		if score <= floor {
			continue
		}
		if factor != nil {
			if score *= factor(doc); score <= floor {
				continue
			}
		}
		if hits = append(hits, Hit{doc, score}); len(hits) == cap(hits) {
			slices.SortFunc(hits, byScore)
			hits, floor = hits[:limit], hits[limit-1].Score
		}
	}
	slices.SortFunc(hits, byScore)
	return hits[:min(limit, len(hits))]
}

// Fuse merges rankings by reciprocal rank.
func Fuse(rankings ...[]Hit) []Hit {
	scores := map[int]float32{}
	for _, ranking := range rankings {
		for rank, hit := range ranking {
			scores[hit.Doc] += 1 / float32(fusionOffset+rank+1)
		}
	}
	hits := make([]Hit, 0, len(scores))
	for doc, score := range scores {
		hits = append(hits, Hit{doc, score})
	}
	slices.SortFunc(hits, byScore)
	return hits
}

package index

import (
	"cmp"
	"math"
	"slices"

	"github.com/viterin/vek/vek32"
)

// fusionOffset is the constant of reciprocal rank fusion, as its authors set it.
const fusionOffset = 60

// Hit is a document and its score.
type Hit struct {
	Doc   int
	Score float32
}

func byScore(a, b Hit) int {
	if a.Score == b.Score {
		return a.Doc - b.Doc
	}
	return cmp.Compare(b.Score, a.Score)
}

// Top returns the best documents by scores times factor, best first, leaving out
// those that come to 0 or less. A factor is at most 1, so it is asked for only
// where it can matter; nil means 1.
func Top(scores []float32, limit int, factor func(doc int) float32) []Hit {
	limit = min(limit, len(scores))
	if limit <= 0 {
		return nil
	}
	hits := make([]Hit, 0, 2*limit)
	floor := float32(math.SmallestNonzeroFloat32)
	cut := func() {
		if slices.SortFunc(hits, byScore); len(hits) >= limit {
			hits, floor = hits[:limit], hits[limit-1].Score
		}
	}
	scan := func(run int) {
		start := run * runLength
		for i, score := range scores[start:min(start+runLength, len(scores))] {
			if score >= floor && factor != nil {
				score *= factor(start + i)
			}
			if score >= floor {
				if hits = append(hits, Hit{start + i, score}); len(hits) == cap(hits) {
					cut()
				}
			}
		}
	}
	peaks := make([]float32, 0, len(scores)/runLength+1)
	for run := range slices.Chunk(scores, runLength) {
		peaks = append(peaks, vek32.Max(run))
	}
	// The most promising runs go first, which raises the floor above most of the rest.
	if len(peaks) > limit {
		for _, best := range Top(peaks, limit, nil) {
			scan(best.Doc)
			peaks[best.Doc] = 0
		}
		cut()
	}
	for run, peak := range peaks {
		if peak >= floor {
			scan(run)
		}
	}
	cut()
	return hits
}

// runLength scores are few enough that the best of them says something, and enough to fill a vector unit.
const runLength = 64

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

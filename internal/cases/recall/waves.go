package recall

import (
	"cmp"
	"context"
	"slices"

	"github.com/inquest-dev/inquest/internal/cases/index"
)

const (
	// waveSample cases measure a share to within a few percent.
	waveSample = 300
	// latestShare of the cases before one are its latest. By chance its nearest is among them that often.
	latestShare = 0.1
	// Recency counts for nothing up to chanceShare, which allows for the sample's error, and in full from wavyShare.
	chanceShare = 0.15
	wavyShare   = 0.25
	// A case with fewer than minOlder before it says little, as does a sample of fewer.
	minOlder = 30
	// leastWaves still lets the newer of two equal cases come first.
	leastWaves = 0.02
)

// measureWaves says, from 0 to 1, how far this team's problems come in waves: whether a case's
// nearest older case tends to be a recent one. Where it does not, preferring recent cases buries the right ones.
// The caller holds mu alone.
func (l *Library) measureWaves(ctx context.Context) (float32, error) {
	docs := l.index.Docs
	var dated []int
	for doc := range docs {
		if docs[doc].Created != 0 {
			dated = append(dated, doc)
		}
	}
	slices.SortStableFunc(dated, func(a, b int) int { return cmp.Compare(docs[a].Created, docs[b].Created) })
	var sample []int
	for i := minOlder; i < len(dated); i += 1 + len(dated)/waveSample {
		sample = append(sample, dated[i])
	}
	found, err := l.casesAt(ctx, sample)
	space := l.workspace()
	defer l.workspaces.Put(space)
	before := func(doc int) int {
		count, _ := slices.BinarySearchFunc(dated, docs[doc].Created, func(d int, t int64) int { return cmp.Compare(docs[d].Created, t) })
		return count
	}
	var asked, latest float32
	for doc, c := range found {
		title := index.Bag{}
		title.Add(space.analyzer.Terms(nil, c.Title), 1)
		scores := zeroed(&space.scores, len(docs))
		l.index.Score(scores, weigh(l.index, title))
		// Among equals the oldest wins, so that a title repeated for years does not pass for a wave.
		var best float32
		older, nearest := dated[:before(doc)], 0
		for i, other := range older {
			if scores[other] > best {
				best, nearest = scores[other], i
			}
		}
		if best > 0 {
			if asked++; float64(nearest) >= (1-latestShare)*float64(len(older)) {
				latest++
			}
		}
	}
	if asked < minOlder {
		return 1, err // among so few cases, recency has little to bury
	}
	return min(1, max(leastWaves, (latest/asked-chanceShare)/(wavyShare-chanceShare))), err
}

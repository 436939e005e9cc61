package cases

import (
	"math/rand/v2"
	"slices"
)

const (
	// depth is how many results are looked at; MRR counts a later answer as a miss.
	depth     = 10
	resamples = 1000
)

// match is a returned case.
type match struct {
	id string
	// anchor is the matched entry among entries; a method without timelines has no entries.
	anchor, entries int
	// context gives the text that the method returns for the case.
	context func() string
}

// outcome is how one query fared.
type outcome struct {
	group string
	rank  int // from 1; 0 for a miss
	match
}

func judge(matches []match, relevant []string, group string) outcome {
	for i, m := range matches[:min(len(matches), depth)] {
		if slices.Contains(relevant, m.id) {
			m.context = nil // which would keep every result in memory
			return outcome{group, i + 1, m}
		}
	}
	return outcome{group: group}
}

// Estimate is a mean with its 95% interval, from resampling whole duplicate groups.
type Estimate struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Row is one method's result on one set of queries.
type Row struct {
	Method   string   `json:"method"`
	Queries  string   `json:"queries"`
	Count    int      `json:"count"`
	Progress int      `json:"progress"`
	Noise    string   `json:"noise"`
	Hit1     Estimate `json:"hit_at_1"`
	Hit5     Estimate `json:"hit_at_5"`
	Hit10    Estimate `json:"hit_at_10"`
	MRR      Estimate `json:"mrr"`
	// AnchorDepth is how far into a found answer's timeline the anchor lies, from 0
	// to 1, over answers with more than one entry. It is nil if there are none.
	AnchorDepth *float64 `json:"anchor_depth"`
}

func (r *Row) summarize(outcomes []outcome) {
	within := func(limit int) func(int) float64 {
		return func(rank int) float64 {
			if rank <= limit {
				return 1
			}
			return 0
		}
	}
	r.Count = len(outcomes)
	r.Hit1, r.Hit5, r.Hit10 = estimate(outcomes, within(1)), estimate(outcomes, within(5)), estimate(outcomes, within(10))
	r.MRR = estimate(outcomes, func(rank int) float64 { return 1 / float64(rank) })
	var sum, count float64
	for _, o := range outcomes {
		if o.entries > 1 {
			sum, count = sum+float64(o.anchor)/float64(o.entries-1), count+1
		}
	}
	if count > 0 {
		r.AnchorDepth = new(sum / count)
	}
}

// estimate averages the value of each rank; a miss is worth nothing.
func estimate(outcomes []outcome, value func(rank int) float64) Estimate {
	observations := make([]observation, len(outcomes))
	for i, o := range outcomes {
		if observations[i].group = o.group; o.rank > 0 {
			observations[i].value = value(o.rank)
		}
	}
	return bootstrap(observations)
}

// observation is one query's score.
type observation struct {
	group string
	value float64
}

func bootstrap(observations []observation) Estimate {
	type total struct{ sum, count float64 }
	var groups []total
	var all total
	at := map[string]int{}
	for _, o := range observations {
		if _, ok := at[o.group]; !ok {
			at[o.group], groups = len(groups), append(groups, total{})
		}
		for _, t := range []*total{&groups[at[o.group]], &all} {
			t.sum, t.count = t.sum+o.value, t.count+1
		}
	}
	random := rand.New(rand.NewPCG(seed, 0))
	means := make([]float64, resamples)
	for i := range means {
		var drawn total
		for range groups {
			g := groups[random.IntN(len(groups))]
			drawn.sum, drawn.count = drawn.sum+g.sum, drawn.count+g.count
		}
		means[i] = drawn.sum / drawn.count
	}
	slices.Sort(means)
	return Estimate{Mean: all.sum / all.count, Low: means[resamples*25/1000], High: means[resamples*975/1000]}
}

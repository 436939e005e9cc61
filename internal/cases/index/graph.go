package index

import (
	"cmp"
	"slices"
)

// maxRounds of label propagation is ample: it settles in about five.
const maxRounds = 30

// Edge leads to a neighbour. Its weight, in (0, 1], is the share of neighbours that the two have in common.
type Edge struct {
	Doc    uint32
	Weight float32
}

// Graph links documents to their neighbours.
type Graph struct {
	mapping
	ends  []uint32
	edges []Edge
}

// NewGraph makes each document's nearest neighbours mutual, and weighs the links.
func NewGraph(nearest [][]uint32) *Graph {
	// A document counts as its own neighbour, so that a lone pair has something in common.
	circles := make([][]uint32, len(nearest))
	for doc, others := range nearest {
		circles[doc] = append(append(circles[doc], uint32(doc)), others...)
		for _, other := range others {
			circles[other] = append(circles[other], uint32(doc))
		}
	}
	for doc := range circles {
		slices.Sort(circles[doc])
		circles[doc] = slices.Compact(circles[doc])
	}
	g := &Graph{}
	for doc, circle := range circles {
		start := len(g.edges)
		for _, other := range circle {
			if int(other) != doc {
				g.edges = append(g.edges, Edge{other, jaccard(circle, circles[other])})
			}
		}
		slices.SortStableFunc(g.edges[start:], func(a, b Edge) int { return cmp.Compare(b.Weight, a.Weight) })
		g.ends = append(g.ends, uint32(len(g.edges)))
	}
	return g
}

func jaccard(a, b []uint32) float32 {
	if len(a) > len(b) {
		a, b = b, a
	}
	shared := 0
	for _, doc := range a {
		if _, ok := slices.BinarySearch(b, doc); ok {
			shared++
		}
	}
	return float32(shared) / float32(len(a)+len(b)-shared)
}

// OpenGraph maps a saved graph.
func OpenGraph(path string) (*Graph, error) {
	g := &Graph{}
	return g, g.open(path, g.sections())
}

// Save writes the graph, to be opened with its Stamp.
func (g *Graph) Save(path string) error { return g.save(path, g.sections()) }

func (g *Graph) sections() []section { return []section{sectionOf(&g.ends), sectionOf(&g.edges)} }

// Edges returns a document's links, the strongest first.
func (g *Graph) Edges(doc int) []Edge {
	start, end := bounds(g.ends, doc)
	return g.edges[start:end]
}

// Communities groups linked documents by weighted label propagation. The largest
// group comes first, and within a group the most strongly linked document.
func (g *Graph) Communities() [][]int {
	labels := make([]int, len(g.ends))
	for doc := range labels {
		labels[doc] = doc
	}
	pull := make([]float32, len(labels))
	for round, changed := 0, true; changed && round < maxRounds; round++ {
		changed = false
		for doc, current := range labels {
			labels[doc], pull[doc] = g.strongestLabel(doc, labels)
			changed = changed || labels[doc] != current
		}
	}
	groups := make([][]int, len(labels))
	for doc, label := range labels {
		groups[label] = append(groups[label], doc)
	}
	groups = slices.DeleteFunc(groups, func(group []int) bool { return len(group) < 2 })
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b int) int { return cmp.Compare(pull[b], pull[a]) })
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return len(b) - len(a) })
	return groups
}

func (g *Graph) strongestLabel(doc int, labels []int) (best int, weight float32) {
	votes := map[int]float32{}
	for _, e := range g.Edges(doc) {
		votes[labels[e.Doc]] += e.Weight
	}
	best = labels[doc]
	for _, e := range g.Edges(doc) {
		if label := labels[e.Doc]; votes[label] > votes[best] {
			best = label
		}
	}
	return best, votes[best]
}

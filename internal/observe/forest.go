package observe

import (
	"cmp"
	"slices"

	"github.com/inquest-dev/inquest/internal/telemetry"
)

const noSpan = -1

// forest links spans to their parents and children, by index.
type forest struct {
	spans    []telemetry.Span
	byID     map[uint64]int32
	parent   []int32
	children [][]int32 // in order of start
	// entry is the span by which the request entered this span's component.
	entry []int32
}

// maxDepth stops a walk up a parent chain that loops.
const maxDepth = 1000

func newForest(spans []telemetry.Span) *forest {
	f := &forest{
		spans: spans, byID: make(map[uint64]int32, len(spans)),
		parent: make([]int32, len(spans)), children: make([][]int32, len(spans)), entry: make([]int32, len(spans)),
	}
	for i, s := range spans {
		f.byID[telemetry.SpanKey(s.Trace, s.ID)] = int32(i)
	}
	for i, s := range spans {
		if f.parent[i] = f.find(s.Trace, s.Parent); f.parent[i] == int32(i) {
			f.parent[i] = noSpan
		}
		if p := f.parent[i]; p != noSpan {
			f.children[p] = append(f.children[p], int32(i))
		}
	}
	for i := range spans {
		slices.SortFunc(f.children[i], func(a, b int32) int { return cmp.Compare(spans[a].Start, spans[b].Start) })
		e := int32(i)
		for depth := 0; !f.enters(e) && depth < maxDepth; depth++ {
			e = f.parent[e]
		}
		f.entry[i] = e
	}
	return f
}

func (f *forest) find(trace, id uint64) int32 {
	if i, ok := f.byID[telemetry.SpanKey(trace, id)]; ok && id != 0 {
		return i
	}
	return noSpan
}

// enters reports whether the span is the first of its component on its path.
func (f *forest) enters(i int32) bool {
	return f.parent[i] == noSpan || f.spans[f.parent[i]].Component != f.spans[i].Component
}

// answer returns the callee's span if span i is the caller's side of one call.
func (f *forest) answer(i int32) int32 {
	if len(f.children[i]) == 1 && !f.enters(i) && f.enters(f.children[i][0]) {
		return f.children[i][0]
	}
	return noSpan
}

// selfTime is the part of a span that none of its children covers.
func (f *forest) selfTime(i int32) int64 {
	self, covered := f.spans[i].Duration, int64(0)
	for n, c := range f.children[i] {
		start, end := f.spans[c].Start, f.spans[c].Start+f.spans[c].Duration
		if n > 0 {
			start = max(start, covered)
		}
		self -= max(0, end-start)
		covered = max(covered, end)
	}
	return max(0, self)
}

package telemetry

import (
	"cmp"
	"slices"
	"strings"
)

// spanBuilder holds spans without pointers, so that the collector need not read them, and in chunks, so that none is moved.
type spanBuilder struct {
	chunks [][]bareSpan
	count  int
	kinds  []Span // only their text is set
	kindOf map[spanText]int32
}

type spanText struct{ component, operation, source, peer string }

type bareSpan struct {
	trace, id, parent uint64
	start, duration   int64
	kind              int32
	failed            bool
}

const spanChunk = 1 << 12

// AddSpan records a span.
func (b *Builder) AddSpan(s Span) {
	l := &b.spans
	kind, ok := l.kindOf[spanText{s.Component, s.Operation, s.Source, s.Peer}]
	if !ok {
		if l.kindOf == nil {
			l.kindOf = map[spanText]int32{}
		}
		kind = int32(len(l.kinds))
		l.kindOf[spanText{strings.Clone(s.Component), strings.Clone(s.Operation), strings.Clone(s.Source), strings.Clone(s.Peer)}] = kind
		l.kinds = append(l.kinds, Span{
			Component: b.name("", s.Component), Operation: b.name("", s.Operation), Source: b.name("", s.Source), Peer: b.name("", s.Peer),
		})
	}
	if l.count%spanChunk == 0 {
		l.chunks = append(l.chunks, make([]bareSpan, 0, spanChunk))
	}
	last := &l.chunks[len(l.chunks)-1]
	*last = append(*last, bareSpan{s.Trace, s.ID, s.Parent, s.Start, s.Duration, kind, s.Failed})
	l.count++
}

// byStart numbers the spans in order of their starts, and those of one start as they came.
func (l *spanBuilder) byStart() []int32 {
	order := make([]int32, l.count)
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(i, j int32) int { return cmp.Or(cmp.Compare(l.at(i).start, l.at(j).start), int(i-j)) })
	return order
}

func (l *spanBuilder) at(i int32) *bareSpan { return &l.chunks[i/spanChunk][i%spanChunk] }

func (b *Builder) finishSpans() {
	l := &b.spans
	if l.count == 0 {
		return
	}
	seen := make(map[uint64]int32, l.count)
	spans := make([]Span, 0, l.count)
	for _, n := range l.byStart() {
		bare := l.at(n)
		s := l.kinds[bare.kind]
		s.Trace, s.ID, s.Parent, s.Start, s.Duration, s.Failed = bare.trace, bare.id, bare.parent, bare.start, bare.duration, bare.failed
		// Overlapping exports repeat spans.
		if i, ok := seen[SpanKey(s.Trace, s.ID)]; !ok || spans[i].Start != s.Start || spans[i].Operation != s.Operation {
			seen[SpanKey(s.Trace, s.ID)] = int32(len(spans))
			spans = append(spans, s)
		}
	}
	b.data.Spans = spans
	for i := range spans {
		s := &spans[i]
		if parent, ok := seen[SpanKey(s.Trace, s.Parent)]; ok && s.Parent != 0 && spans[parent].Component != s.Component {
			b.addCall(Call{spans[parent].Component, s.Component})
		}
	}
}

// SpanKey joins the hashes of a trace and of something in it into one, which a map finds fastest.
func SpanKey(trace, id uint64) uint64 { return trace*0x9e3779b97f4a7c15 + id }

// HashID turns a trace or span id into a number. Case and leading zeros, on
// which tools disagree, are ignored; an empty or all-zero id gives 0.
func HashID(id string) uint64 {
	if id = strings.TrimLeft(id, "0"); id == "" {
		return 0
	}
	hash := uint64(14695981039346656037) // FNV-1a
	for i := range len(id) {
		hash = (hash ^ uint64(id[i]|0x20)) * 1099511628211
	}
	return max(hash, 1)
}

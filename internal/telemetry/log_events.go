package telemetry

import (
	"cmp"
	"container/heap"
	"encoding/binary"
	"iter"
	"slices"
)

// LogEvent is one occurrence of a template.
type LogEvent struct {
	Time        int64
	Trace, Span uint64 // hashed like a Span's ids; zero means none
	Template    int32  // index into Logs.Templates
}

// LogEvents is a sequence of events, packed into about four bytes each and sixteen more for ids.
// The zero value is empty. The fields are exported for encoders, and only Add may change them.
type LogEvents struct {
	Packed   [][]byte // in chunks, since growing one slice would need twice its size
	Count    int
	LastTime int64
}

const packedChunk = 64 << 10

// Add appends an event.
func (l *LogEvents) Add(e LogEvent) {
	if n := len(l.Packed); n == 0 {
		l.Packed = [][]byte{nil}
	} else if len(l.Packed[n-1]) > packedChunk-4*binary.MaxVarintLen64 {
		l.Packed = append(l.Packed, make([]byte, 0, packedChunk))
	}
	chunk := &l.Packed[len(l.Packed)-1]
	traced := min(e.Trace|e.Span, 1)
	*chunk = binary.AppendUvarint(binary.AppendVarint(*chunk, e.Time-l.LastTime), uint64(e.Template)<<1|traced)
	if traced == 1 {
		*chunk = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(*chunk, e.Trace), e.Span)
	}
	l.LastTime = e.Time
	l.Count++
}

// All yields the events in the order in which they were added.
func (l LogEvents) All() iter.Seq[LogEvent] {
	return func(yield func(LogEvent) bool) {
		for c := (logCursor{later: l.Packed}); c.next(); {
			if !yield(c.event) {
				return
			}
		}
	}
}

// Only returns the wanted events.
func (l LogEvents) Only(wanted func(LogEvent) bool) (kept LogEvents) {
	for e := range l.All() {
		if wanted(e) {
			kept.Add(e)
		}
	}
	return kept
}

// logCursor unpacks events one by one.
type logCursor struct {
	event LogEvent
	chunk []byte
	later [][]byte
	run   int
	// consumes lets go of each chunk, so that merging does not hold the events twice.
	consumes bool
}

func (c *logCursor) next() bool {
	if len(c.chunk) == 0 {
		if len(c.later) == 0 {
			return false
		}
		if c.chunk = c.later[0]; c.consumes {
			c.later[0] = nil
		}
		c.later = c.later[1:]
	}
	delay, n := binary.Varint(c.chunk)
	tag, m := binary.Uvarint(c.chunk[n:])
	c.event, c.chunk = LogEvent{Time: c.event.Time + delay, Template: int32(tag >> 1)}, c.chunk[n+m:]
	if tag&1 == 1 {
		c.event.Trace, c.event.Span, c.chunk = binary.LittleEndian.Uint64(c.chunk), binary.LittleEndian.Uint64(c.chunk[8:]), c.chunk[16:]
	}
	return true
}

// logSorter puts events in time order while they stay packed: it sorts a batch at a time into runs, and merges those.
type logSorter struct {
	batch []LogEvent
	runs  []LogEvents
}

const sortedBatch = 1 << 14

func (s *logSorter) add(e LogEvent) {
	if s.batch = append(s.batch, e); len(s.batch) == sortedBatch {
		s.flush()
	}
}

func (s *logSorter) flush() {
	if byTime := func(x, y LogEvent) int { return cmp.Compare(x.Time, y.Time) }; !slices.IsSortedFunc(s.batch, byTime) {
		slices.SortStableFunc(s.batch, byTime)
	}
	for _, e := range s.batch {
		if len(s.runs) == 0 || e.Time < s.runs[len(s.runs)-1].LastTime {
			s.runs = append(s.runs, LogEvents{})
		}
		s.runs[len(s.runs)-1].Add(e)
	}
	s.batch = s.batch[:0]
}

// sorted returns the events, those of one time as they came, with their templates numbered anew.
func (s *logSorter) sorted(numbers []int32) (all LogEvents) {
	s.flush()
	heads := make(logCursors, len(s.runs))
	for i, run := range s.runs {
		heads[i] = &logCursor{later: run.Packed, run: i, consumes: true}
		heads[i].next()
	}
	for heap.Init(&heads); len(heads) > 0; {
		e := heads[0].event
		e.Template = numbers[e.Template]
		if all.Add(e); heads[0].next() {
			heap.Fix(&heads, 0)
		} else {
			heap.Pop(&heads)
		}
	}
	return all
}

// logCursors is a heap with the earliest event on top.
type logCursors []*logCursor

func (h logCursors) Len() int      { return len(h) }
func (h logCursors) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *logCursors) Push(c any)   { *h = append(*h, c.(*logCursor)) }

func (h logCursors) Less(i, j int) bool {
	return h[i].event.Time < h[j].event.Time || h[i].event.Time == h[j].event.Time && h[i].run < h[j].run
}

func (h *logCursors) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

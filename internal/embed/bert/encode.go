package bert

import (
	"math"

	"github.com/viterin/vek/vek32"

	"github.com/inquest-dev/inquest/internal/embed/simd"
)

// Activations have a row for each feature and a column for each token. Weights
// are then used as they lie in the file, and texts sit side by side with no
// padding between them. Everything but attention works on one panel of columns,
// small enough to stay in cache.
const lanes = simd.TileCols

// span is the columns of one text.
type span struct{ start, length int }

// pass is the working memory of one call to Encode.
type pass struct {
	memory                   []float32
	state                    []float32 // panel after panel
	query, key, value, mixed simd.Matrix
	panel, wide, scores      []float32
	band                     band
}

// Encode returns one pooled vector for each text, reading at most maxTokens of each.
func (m *Model) Encode(texts []string, maxTokens int) [][]float32 {
	var ids []int32
	spans := make([]span, len(texts))
	for i, text := range texts {
		tokens := m.tokenizer.encode(text, min(maxTokens, m.Positions))
		spans[i] = span{len(ids), len(tokens)}
		ids = append(ids, tokens...)
	}
	panels := (len(ids) + lanes - 1) / lanes
	p := m.newPass(panels)
	defer m.scratch.Put(p)

	m.lookUp(p, ids, spans)
	for i := range panels {
		m.inputNorm.apply(m.panelOf(p, i), m.Epsilon, p)
	}
	for _, l := range m.layers {
		for i := range panels {
			l.query.apply(p.query.From(0, i*lanes), m.panelOf(p, i))
			l.key.apply(p.key.From(0, i*lanes), m.panelOf(p, i))
			l.value.apply(p.value.From(0, i*lanes), m.panelOf(p, i))
		}
		// In order: a text's last tile spills into the columns of the next.
		for _, s := range spans {
			m.attend(p, s)
		}
		for i := range panels {
			m.feedForward(p, l, i)
		}
	}
	vectors := make([][]float32, len(texts))
	for i, s := range spans {
		vectors[i] = m.pool(p, s)
	}
	return vectors
}

func (m *Model) newPass(panels int) *pass {
	p, _ := m.scratch.Get().(*pass)
	if p == nil {
		p = &pass{}
	}
	// One spare panel takes the last text's spill; the odd half keeps rows off the same cache sets.
	stride := (panels+1)*lanes + lanes/2
	size := 5*m.Hidden*stride + (m.Hidden+m.Intermediate+m.Positions+simd.TileRows)*lanes
	if len(p.memory) < size {
		p.memory = make([]float32, size)
	}
	free := p.memory[:size]
	clear(free)
	take := func(n int) (part []float32) {
		part, free = free[:n:n], free[n:]
		return part
	}
	for _, matrix := range []*simd.Matrix{&p.query, &p.key, &p.value, &p.mixed} {
		*matrix = simd.Matrix{Data: take(m.Hidden * stride), RowStride: stride, ColStride: 1}
	}
	p.state, p.panel, p.wide = take(m.Hidden*stride), take(m.Hidden*lanes), take(m.Intermediate*lanes)
	p.scores = free
	return p
}

func (m *Model) panelOf(p *pass, i int) []float32 { return p.state[i*m.Hidden*lanes:][:m.Hidden*lanes] }

// column returns a token's features, each lanes apart.
func (m *Model) column(p *pass, token int) []float32 { return m.panelOf(p, token/lanes)[token%lanes:] }

func (m *Model) lookUp(p *pass, ids []int32, spans []span) {
	for _, s := range spans {
		for position, id := range ids[s.start:][:s.length] {
			column, place := m.column(p, s.start+position), m.positions[position*m.Hidden:]
			for f, x := range m.words[int(id)*m.Hidden:][:m.Hidden] {
				column[f*lanes] = x + place[f] + m.segments[f]
			}
		}
	}
}

func (m *Model) attend(p *pass, s span) {
	var noBias [simd.TileRows]float32
	size := m.Hidden / m.Heads
	scale := float32(1 / math.Sqrt(float64(size)))
	scores := asPanel(p.scores) // a row for each key, a column for each query
	for head := 0; head < m.Hidden; head += size {
		keys := simd.Matrix{Data: p.key.From(head, s.start).Data, RowStride: 1, ColStride: p.key.RowStride}
		for at := s.start; at < s.start+s.length; at += lanes {
			for k := 0; k < s.length; k += simd.TileRows {
				simd.Tile(scores.From(k, 0), keys.From(k, 0), p.query.From(head, at), noBias[:], size)
			}
			softmax(p.scores[:s.length*lanes], scale, &p.band)
			for f := head; f < head+size; f += simd.TileRows {
				simd.Tile(p.mixed.From(f, at), p.value.From(f, s.start), scores, noBias[:], s.length)
			}
		}
	}
}

func (m *Model) feedForward(p *pass, l layer, i int) {
	state, mixed := m.panelOf(p, i), p.wide[:m.Hidden*lanes]
	for f := range m.Hidden {
		copy(mixed[f*lanes:][:lanes], p.mixed.Data[f*p.mixed.RowStride+i*lanes:])
	}
	l.merge.apply(asPanel(p.panel), mixed)
	vek32.Add_Inplace(state, p.panel)
	l.attentionNorm.apply(state, m.Epsilon, p)

	l.expand.apply(asPanel(p.wide), state)
	gelu(p.wide)
	l.contract.apply(asPanel(p.panel), p.wide)
	vek32.Add_Inplace(state, p.panel)
	l.outputNorm.apply(state, m.Epsilon, p)
}

func (m *Model) pool(p *pass, s span) []float32 {
	if m.CLSPooling {
		s.length = 1
	}
	vector := make([]float32, m.Hidden)
	for token := s.start; token < s.start+s.length; token++ {
		column := m.column(p, token)
		for f := range vector {
			vector[f] += column[f*lanes]
		}
	}
	vek32.DivNumber_Inplace(vector, float32(s.length))
	return vector
}

package bert

import (
	"math"
	"slices"

	"github.com/viterin/vek/vek32"

	"github.com/inquest-dev/inquest/internal/embed/simd"
)

// expLimit keeps exponentials, and what is divided by them, clear of overflow and of slow denormals.
const expLimit = 40

// band is a row of a panel, repeated so that one call to a vector routine covers many rows.
type band [16 * lanes]float32

// apply combines every row of a panel with the band's.
func (b *band) apply(op func(x, y []float32), panel []float32) {
	for rows := range slices.Chunk(panel, len(b)) {
		op(rows, b[:len(rows)])
	}
}

// gather combines each column of a panel into the band.
func (b *band) gather(op func(x, y []float32), panel []float32) {
	for rows := range slices.Chunk(panel, len(b)) {
		op(b[:len(rows)], rows)
	}
	for half := len(b) / 2; half >= lanes; half /= 2 {
		op(b[:half], b[half:2*half])
	}
	for filled := lanes; filled < len(b); filled *= 2 {
		copy(b[filled:], b[:filled])
	}
}

func asPanel(data []float32) simd.Matrix {
	return simd.Matrix{Data: data, RowStride: lanes, ColStride: 1}
}

type linear struct{ weight, bias []float32 }

func (l linear) apply(out simd.Matrix, panel []float32) {
	depth := len(panel) / lanes
	weight := simd.Matrix{Data: l.weight, RowStride: depth, ColStride: 1}
	for r := 0; r < len(l.bias); r += simd.TileRows {
		simd.Tile(out.From(r, 0), weight.From(r, 0), asPanel(panel), l.bias[r:], depth)
	}
}

type norm struct{ scale, shift []float32 }

// apply normalises each column of a panel.
func (n norm) apply(panel []float32, epsilon float32, p *pass) {
	count, b := float32(len(n.scale)), &p.band
	clear(b[:])
	b.gather(vek32.Add_Inplace, panel)
	vek32.DivNumber_Inplace(b[:], count)
	b.apply(vek32.Sub_Inplace, panel)

	clear(b[:])
	b.gather(vek32.Add_Inplace, vek32.Mul_Into(p.panel, panel, panel))
	vek32.DivNumber_Inplace(b[:], count)
	vek32.AddNumber_Inplace(b[:], epsilon)
	vek32.Sqrt_Inplace(b[:])
	b.apply(vek32.Div_Inplace, panel)
	for f, scale := range n.scale {
		x := panel[f*lanes:][:lanes]
		vek32.MulNumber_Inplace(x, scale)
		vek32.AddNumber_Inplace(x, n.shift[f])
	}
}

// softmax turns each column of a panel, times scale, into shares of one.
func softmax(panel []float32, scale float32, b *band) {
	vek32.Repeat_Into(b[:], -math.MaxFloat32, len(b))
	b.gather(vek32.Maximum_Inplace, panel)
	b.apply(vek32.Sub_Inplace, panel)
	vek32.MulNumber_Inplace(panel, scale)
	vek32.MaximumNumber_Inplace(panel, -expLimit)
	vek32.Exp_Inplace(panel)

	clear(b[:])
	b.gather(vek32.Add_Inplace, panel)
	b.apply(vek32.Div_Inplace, panel)
}

// gelu applies x·Φ(x), with Φ as the logistic of an odd quintic: within 3e-5 of the exact form.
func gelu(values []float32) {
	const (
		c1, c3, c5 = 1.59501577, 7.40112920e-2, -7.03033577e-4
		saturated  = 6 // Φ is 0 or 1 beyond this, where the quintic would turn back
	)
	var buffers [3][1024]float32
	for len(values) > 0 {
		n := min(len(values), len(buffers[0]))
		x := vek32.MinimumNumber_Into(buffers[0][:n], values[:n], saturated)
		vek32.MaximumNumber_Inplace(x, -saturated)
		square := vek32.Mul_Into(buffers[1][:n], x, x)
		y := vek32.MulNumber_Into(buffers[2][:n], square, -c5)
		vek32.AddNumber_Inplace(y, -c3)
		vek32.Mul_Inplace(y, square)
		vek32.AddNumber_Inplace(y, -c1)
		vek32.Mul_Inplace(y, x)
		vek32.Exp_Inplace(y)
		vek32.AddNumber_Inplace(y, 1)
		vek32.Div_Inplace(values[:n], y)
		values = values[n:]
	}
}

package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestKernels(t *testing.T) { checkKernels(t) }

func checkKernels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	floats := func(n int) []float32 {
		values := make([]float32, n)
		for i := range values {
			values[i] = random.Float32()*2 - 1
		}
		return values
	}
	for _, depth := range []int{1, 7, 32, 385} {
		plain, transposed := Matrix{floats(TileRows * depth), depth, 1}, Matrix{floats(depth * 11), 1, 11}
		for _, a := range []Matrix{plain, transposed} {
			b, out, bias := Matrix{floats(depth * 37), 37, 1}, Matrix{make([]float32, TileRows*40), 40, 1}, floats(TileRows)
			Tile(out, a, b, bias, depth)
			for i, got := range out.Data {
				r, c, want := i/40, i%40, 0.0
				if c < TileCols {
					want = float64(bias[r])
					for k := range depth {
						want += float64(a.From(r, k).Data[0] * b.From(k, c).Data[0])
					}
				}
				if math.Abs(float64(got)-want) > 1e-4 {
					t.Fatalf("depth %d: element (%d, %d) is %g, want %g", depth, r, c, got, want)
				}
			}
		}
	}
	for _, width := range []int{5, 32, 384} {
		values := make([]int8, 4*width)
		for i := range values {
			values[i] = []int8{-127, 127, int8(random.IntN(255) - 127)}[random.IntN(3)]
		}
		got := make([]int32, 4)
		Dots(got, values[:width], values)
		for row := range got {
			var want int32
			for i := range width {
				want += int32(values[i]) * int32(values[row*width+i])
			}
			if got[row] != want {
				t.Errorf("width %d, row %d: %d, want %d", width, row, got[row], want)
			}
		}
	}
}

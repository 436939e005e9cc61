// Package simd holds the two inner loops of semantic search, a matrix product
// and an int8 dot product, in assembly where the processor allows.
package simd

// A product is computed one tile of TileRows by TileCols at a time.
const (
	TileRows = 8
	TileCols = 32
)

// Matrix is a view of float32 values: element (r, c) is Data[r*RowStride+c*ColStride].
type Matrix struct {
	Data                 []float32
	RowStride, ColStride int
}

// From returns the view that starts at row r and column c.
func (m Matrix) From(r, c int) Matrix {
	m.Data = m.Data[r*m.RowStride+c*m.ColStride:]
	return m
}

// Tile sets one tile of out to bias + a·b, where a has depth columns, b has
// depth rows, and bias has a value for each row. The columns of b and out must be adjacent.
func Tile(out, a, b Matrix, bias []float32, depth int) {
	// The assembly checks no bounds.
	_ = out.Data[(TileRows-1)*out.RowStride+TileCols-1]
	_ = a.Data[(TileRows-1)*a.RowStride+(depth-1)*a.ColStride]
	_ = b.Data[(depth-1)*b.RowStride+TileCols-1]
	_ = bias[TileRows-1]
	tile(out, a, b, bias, depth)
}

func tilePortable(out, a, b Matrix, bias []float32, depth int) {
	for r := range TileRows {
		for c := 0; c < TileCols; c += 4 {
			s0, s1, s2, s3 := bias[r], bias[r], bias[r], bias[r]
			for k := range depth {
				x, y := a.Data[r*a.RowStride+k*a.ColStride], b.Data[k*b.RowStride+c:][:4]
				s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
			}
			*(*[4]float32)(out.Data[r*out.RowStride+c:]) = [4]float32{s0, s1, s2, s3}
		}
	}
}

// Dots sets out[i] to the dot product of query with row i of rows.
func Dots(out []int32, query, rows []int8) {
	if len(out) > 0 && len(query) > 0 {
		dots(out, query, rows[:len(out)*len(query)])
	}
}

func dotsPortable(out []int32, query, rows []int8) {
	for i := range out {
		var sum int32
		for j, x := range rows[i*len(query):][:len(query)] {
			sum += int32(x) * int32(query[j])
		}
		out[i] = sum
	}
}

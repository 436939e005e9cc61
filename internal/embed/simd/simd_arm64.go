package simd

// tileNEON computes 4 rows by 16 columns. Strides are in elements.
//
//go:noescape
func tileNEON(out, a, b, bias *float32, outStride, aRowStride, aColStride, bStride, depth int)

func tile(out, a, b Matrix, bias []float32, depth int) {
	for r := 0; r < TileRows; r += 4 {
		for c := 0; c < TileCols; c += 16 {
			tileNEON(&out.Data[r*out.RowStride+c], &a.Data[r*a.RowStride], &b.Data[c], &bias[r],
				out.RowStride, a.RowStride, a.ColStride, b.RowStride, depth)
		}
	}
}

func dots(out []int32, query, rows []int8) { dotsPortable(out, query, rows) }

package simd

import "golang.org/x/sys/cpu"

var (
	hasAVX512 = cpu.X86.HasAVX512F
	hasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
)

// tileAVX512 computes 8 rows by 32 columns. Strides are in elements.
//
//go:noescape
func tileAVX512(out, a, b, bias *float32, outStride, aRowStride, aColStride, bStride, depth int)

// tileAVX2 computes 4 rows by 16 columns.
//
//go:noescape
func tileAVX2(out, a, b, bias *float32, outStride, aRowStride, aColStride, bStride, depth int)

// dotsAVX2 needs a width that is a multiple of 32, and values above -128.
//
//go:noescape
func dotsAVX2(out *int32, query, rows *int8, count, width int)

func tile(out, a, b Matrix, bias []float32, depth int) {
	switch {
	case hasAVX512:
		tileAVX512(&out.Data[0], &a.Data[0], &b.Data[0], &bias[0],
			out.RowStride, a.RowStride, a.ColStride, b.RowStride, depth)
	case hasAVX2:
		for r := 0; r < TileRows; r += 4 {
			for c := 0; c < TileCols; c += 16 {
				tileAVX2(&out.Data[r*out.RowStride+c], &a.Data[r*a.RowStride], &b.Data[c], &bias[r],
					out.RowStride, a.RowStride, a.ColStride, b.RowStride, depth)
			}
		}
	default:
		tilePortable(out, a, b, bias, depth)
	}
}

func dots(out []int32, query, rows []int8) {
	if hasAVX2 && len(query)%32 == 0 {
		dotsAVX2(&out[0], &query[0], &rows[0], len(out), len(query))
		return
	}
	dotsPortable(out, query, rows)
}

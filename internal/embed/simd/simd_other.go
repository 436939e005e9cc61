//go:build !amd64 && !arm64

package simd

func tile(out, a, b Matrix, bias []float32, depth int) { tilePortable(out, a, b, bias, depth) }

func dots(out []int32, query, rows []int8) { dotsPortable(out, query, rows) }

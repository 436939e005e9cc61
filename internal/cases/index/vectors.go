package index

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/inquest-dev/inquest/internal/embed/simd"
)

// Vector is a unit vector at one byte a dimension, which moves a cosine by about 0.001.
// Its first bytes are the scale. An empty Vector stands for none.
type Vector []byte

const scaleBytes = 4

// Quantize packs a unit vector.
func Quantize(values []float32) Vector {
	var peak float32
	for _, x := range values {
		peak = max(peak, x, -x)
	}
	scale := peak / math.MaxInt8
	v := binary.LittleEndian.AppendUint32(make(Vector, 0, scaleBytes+len(values)), math.Float32bits(scale))
	for _, x := range values {
		v = append(v, byte(int8(math.Round(float64(x/scale)))))
	}
	return v
}

// Width is the number of dimensions.
func (v Vector) Width() int { return max(0, len(v)-scaleBytes) }

func (v Vector) scale() float32 { return math.Float32frombits(binary.LittleEndian.Uint32(v)) }

func (v Vector) values() []int8 {
	return unsafe.Slice((*int8)(unsafe.Pointer(&v[scaleBytes])), v.Width())
}

// Cosine returns the similarity of two vectors, or 0 if their widths differ.
func (v Vector) Cosine(other Vector) float32 {
	if v.Width() == 0 || v.Width() != other.Width() {
		return 0
	}
	var dot [1]int32
	simd.Dots(dot[:], v.values(), other.values())
	return float32(dot[0]) * v.scale() * other.scale()
}

// Vectors holds one vector, or none, for each document.
type Vectors struct {
	mapping
	scales []float32 // 0 where there is none
	values []int8
}

// NewVectors makes room for count documents.
func NewVectors(count int) *Vectors { return &Vectors{scales: make([]float32, count)} }

// OpenVectors maps saved vectors.
func OpenVectors(path string) (*Vectors, error) {
	s := &Vectors{}
	return s, s.open(path, s.sections())
}

// Save writes the vectors, to be opened with their Stamp.
func (s *Vectors) Save(path string) error { return s.save(path, s.sections()) }

func (s *Vectors) sections() []section { return []section{sectionOf(&s.scales), sectionOf(&s.values)} }

// Width is the number of dimensions, or 0 while there is no vector.
func (s *Vectors) Width() int { return len(s.values) / max(1, len(s.scales)) }

// Has reports whether a document has a vector.
func (s *Vectors) Has(doc int) bool { return s.scales[doc] != 0 }

// Count is the number of documents that have a vector.
func (s *Vectors) Count() (count int) {
	for doc := range s.scales {
		if s.Has(doc) {
			count++
		}
	}
	return count
}

// Set gives a document its vector, unless that is empty or its width differs from the first one set.
func (s *Vectors) Set(doc int, v Vector) {
	if len(s.values) == 0 {
		s.values = make([]int8, len(s.scales)*v.Width())
	}
	if v.Width() > 0 && v.Width() == s.Width() {
		s.scales[doc] = v.scale()
		copy(s.values[doc*v.Width():], v.values())
	}
}

// Between returns the similarity of two documents, of which the first must have a vector.
func (s *Vectors) Between(a, b int) float32 {
	var dot [1]int32
	width := s.Width()
	simd.Dots(dot[:], s.values[a*width:][:width], s.values[b*width:][:width])
	return float32(dot[0]) * s.scales[a] * s.scales[b]
}

// Cosines sets out to each document's similarity to query, which must have the
// set's width. A document with no vector gets 0.
func (s *Vectors) Cosines(out []float32, query Vector) {
	if s.Width() == 0 {
		clear(out)
		return
	}
	var dots [512]int32
	scale := query.scale()
	for start := 0; start < len(s.scales); start += len(dots) {
		block := dots[:min(len(dots), len(s.scales)-start)]
		simd.Dots(block, query.values(), s.values[start*s.Width():])
		for i, dot := range block {
			out[start+i] = float32(dot) * scale * s.scales[start+i]
		}
	}
}

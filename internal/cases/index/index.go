// Package index scores documents against long queries, by BM25 and by vector,
// from flat arrays that are used straight from a mapped file.
package index

import (
	"math"
)

// Bag holds how much of each term a text has.
type Bag map[string]float32

// Add counts each of the terms with the given weight.
func (b Bag) Add(terms []string, weight float32) {
	for _, term := range terms {
		b[term] += weight
	}
}

// Attributes are what an index keeps about a document besides its terms.
type Attributes struct {
	// Version tells whether the document has changed since it was indexed.
	Version int64
	// Created and Ended are Unix seconds, or 0 if unknown.
	Created, Ended int64
	// Prior is for the caller to scale scores by.
	Prior  float32
	length float32
}

// Index is an immutable set of documents, numbered in the order of their ids.
// The zero value is empty.
type Index struct {
	mapping
	waves []float32 // one value, or none
	Docs  []Attributes
	ids   texts
	terms texts
	// The postings of term t are those from ends[t-1] to ends[t].
	ends    []uint32
	docs    []uint32
	counts  []uint16 // in countUnits; kept so that impacts can follow the mean length
	impacts []uint16 // BM25's term-frequency factor, out of math.MaxUint16
}

// Open maps a saved index.
func Open(path string) (*Index, error) {
	x := &Index{}
	return x, x.open(path, x.sections())
}

// Save writes the index, to be opened with its Stamp.
func (x *Index) Save(path string) error { return x.save(path, x.sections()) }

func (x *Index) sections() []section {
	return []section{
		sectionOf(&x.ids.ends), sectionOf(&x.ids.data), sectionOf(&x.ids.slots),
		sectionOf(&x.terms.ends), sectionOf(&x.terms.data), sectionOf(&x.terms.slots),
		sectionOf(&x.waves),
		sectionOf(&x.Docs), sectionOf(&x.ends), sectionOf(&x.docs), sectionOf(&x.counts), sectionOf(&x.impacts),
	}
}

// Waves is how far the documents' dates say which are alike, from 0 to 1. It is saved with the index.
func (x *Index) Waves() float32 {
	if len(x.waves) == 0 {
		return 1
	}
	return x.waves[0]
}

// SetWaves records it.
func (x *Index) SetWaves(waves float32) { x.waves = []float32{waves} }

// ID returns a document's id.
func (x *Index) ID(doc int) string { return string(x.ids.at(doc)) }

// Find returns the number of the document with an id.
func (x *Index) Find(id string) (doc int, ok bool) { return x.ids.find(id) }

// Term is a query's word, looked up.
type Term struct {
	Text string
	// Weight starts as the inverse document frequency.
	Weight     float32
	start, end uint32
}

// Known reports whether any document has the term.
func (t Term) Known() bool { return t.end > t.start }

// Lookup finds a term. An unknown one weighs as much as the rarest.
func (x *Index) Lookup(text string) Term {
	t := Term{Text: text}
	if i, ok := x.terms.find(text); ok {
		t.start, t.end = bounds(x.ends, i)
	}
	have := float64(max(1, t.end-t.start))
	t.Weight = float32(math.Log1p((max(have, float64(len(x.Docs))) - have + 0.5) / (have + 0.5)))
	return t
}

// Having returns the documents that have a term, in no order.
func (x *Index) Having(t Term) []uint32 { return x.docs[t.start:t.end] }

// Score adds each document's BM25 score to scores. A term gives at most its weight.
func (x *Index) Score(scores []float32, query []Term) {
	for _, t := range query {
		weight := t.Weight / math.MaxUint16
		docs := x.Having(t)
		impacts := x.impacts[t.start:t.end][:len(docs)]
		for i, doc := range docs {
			scores[doc] += weight * float32(impacts[i])
		}
	}
}

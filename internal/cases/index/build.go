package index

import (
	"maps"
	"math"
	"slices"
)

const (
	// BM25's usual constants: how soon repeats stop counting, and how much length dilutes.
	saturation = 1.5
	dilution   = 0.75
	// countUnits to one occurrence let a count be fractional.
	countUnits = 20
)

// Document is what Builder.Add takes.
type Document struct {
	ID    string
	Terms Bag
	// Tags can be looked up like terms, but add nothing to the length.
	Tags []string
	Attributes
}

// Builder collects documents for a new index. The zero value is ready.
type Builder struct {
	docs     []Attributes
	numbers  map[string]uint32
	postings map[string]*postings
	total    int
}

type postings struct {
	docs   []uint32
	counts []uint16
}

// Add takes a document, in place of any earlier one with its id.
func (b *Builder) Add(d Document) {
	if b.numbers == nil {
		b.numbers, b.postings = map[string]uint32{}, map[string]*postings{}
	}
	doc := uint32(len(b.docs))
	var length int
	post := func(term string, count uint16) {
		p := b.postings[term]
		if p == nil {
			p = &postings{}
			b.postings[term] = p
		}
		p.docs, p.counts = append(p.docs, doc), append(p.counts, count)
		length += int(count)
		b.total++
	}
	for term, count := range d.Terms {
		post(term, uint16(min(count*countUnits+0.5, math.MaxUint16)))
	}
	for _, tag := range d.Tags {
		post(tag, 0)
	}
	d.length = float32(length)
	b.numbers[d.ID], b.docs = doc, append(b.docs, d.Attributes)
}

// Build returns an index of the added documents.
func (b *Builder) Build() *Index { return b.Merge(&Index{}, nil) }

// Merge returns an index of the added documents and those of base that keep
// accepts. It scores exactly as one built afresh, and holds no trace of the rest.
func (b *Builder) Merge(base *Index, keep func(doc int) bool) *Index {
	const dropped = math.MaxUint32
	x := &Index{}
	fromBase := slices.Repeat([]uint32{dropped}, len(base.Docs))
	fromAdded := slices.Repeat([]uint32{dropped}, len(b.docs))
	ids := slices.Sorted(maps.Keys(b.numbers))
	base.ids.merge(ids, func(id []byte, i, j int) {
		switch doc := uint32(len(x.Docs)); {
		case j >= 0:
			added := b.numbers[ids[j]]
			fromAdded[added], x.Docs = doc, append(x.Docs, b.docs[added])
		case keep(i):
			fromBase[i], x.Docs = doc, append(x.Docs, base.Docs[i])
		default:
			return
		}
		x.ids.add(id)
	})

	x.docs, x.counts = make([]uint32, 0, len(base.docs)+b.total), make([]uint16, 0, len(base.docs)+b.total)
	carry := func(p postings, renumber []uint32) {
		for i, doc := range p.docs {
			if renumber[doc] != dropped {
				x.docs, x.counts = append(x.docs, renumber[doc]), append(x.counts, p.counts[i])
			}
		}
	}
	terms := slices.Sorted(maps.Keys(b.postings))
	base.terms.merge(terms, func(term []byte, i, j int) {
		before := len(x.docs)
		if i >= 0 {
			start, end := bounds(base.ends, i)
			carry(postings{base.docs[start:end], base.counts[start:end]}, fromBase)
		}
		if j >= 0 {
			carry(*b.postings[terms[j]], fromAdded)
		}
		if len(x.docs) > before {
			x.terms.add(term)
			x.ends = append(x.ends, uint32(len(x.docs)))
		}
	})
	x.ids.seal()
	x.terms.seal()
	x.computeImpacts()
	return x
}

func (x *Index) computeImpacts() {
	var total float64
	for _, d := range x.Docs {
		total += float64(d.length)
	}
	mean := float32(max(total, 1) / float64(max(len(x.Docs), 1)))
	halfway := make([]float32, len(x.Docs)) // the count that earns half of a term's weight
	for doc, d := range x.Docs {
		halfway[doc] = countUnits * saturation * (1 - dilution + dilution*d.length/mean)
	}
	x.impacts = make([]uint16, len(x.docs))
	for i, doc := range x.docs {
		count := float32(x.counts[i])
		x.impacts[i] = uint16(math.MaxUint16 * count / (count + halfway[doc]))
	}
}

package index

import (
	"hash/crc32"
	"math/bits"
	"unsafe"
)

// texts is a sorted list of strings.
type texts struct {
	ends  []uint32
	data  []byte
	slots []uint32 // a hash table of positions, from 1, which is never more than half full
}

func bounds(ends []uint32, i int) (start, end uint32) {
	if i > 0 {
		start = ends[i-1]
	}
	return start, ends[i]
}

func (t *texts) at(i int) []byte {
	start, end := bounds(t.ends, i)
	return t.data[start:end]
}

// slot returns where text is in the hash table, or the empty place where it would be.
func (t *texts) slot(text []byte) *uint32 {
	mask := uint32(len(t.slots) - 1)
	for at := crc32.Checksum(text, castagnoli()); ; at++ {
		if slot := &t.slots[at&mask]; *slot == 0 || string(t.at(int(*slot-1))) == string(text) {
			return slot
		}
	}
}

// castagnoli is the checksum that processors compute fastest for short texts.
func castagnoli() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) }

// seal makes the texts findable, once all are added.
func (t *texts) seal() {
	t.slots = make([]uint32, 2<<bits.Len(uint(len(t.ends))))
	for i := range t.ends {
		*t.slot(t.at(i)) = uint32(i + 1)
	}
}

func (t *texts) find(text string) (int, bool) {
	if len(t.slots) == 0 {
		return 0, false
	}
	position := *t.slot(unsafe.Slice(unsafe.StringData(text), len(text)))
	return int(position) - 1, position > 0
}

func (t *texts) add(text []byte) {
	t.data = append(t.data, text...)
	t.ends = append(t.ends, uint32(len(t.data)))
}

// merge visits the union of t and more, which is sorted. An index is -1 where that side lacks the text.
func (t *texts) merge(more []string, visit func(text []byte, i, j int)) {
	for i, j := 0, 0; i < len(t.ends) || j < len(more); {
		switch {
		case j == len(more) || i < len(t.ends) && string(t.at(i)) < more[j]:
			visit(t.at(i), i, -1)
			i++
		case i == len(t.ends) || string(t.at(i)) > more[j]:
			visit([]byte(more[j]), -1, j)
			j++
		default:
			visit(t.at(i), i, j)
			i, j = i+1, j+1
		}
	}
}

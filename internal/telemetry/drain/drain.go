// Package drain groups log lines into templates, after Drain (He et al., 2017).
//
// Each line is reduced to a skeleton and looked up exactly, which is all that
// most lines cost. Drain's similarity step runs only over distinct skeletons,
// and wants evidence that a word varies before it gives the word up.
package drain

import (
	"encoding/binary"
	"strings"
)

const (
	// mergeEvery new skeletons, similar ones are merged, which bounds memory.
	mergeEvery = 20_000
	// MaxTemplates are kept in full. Later lines are told apart by their first coarseWords, and past twice as many not at all.
	MaxTemplates, coarseWords = 20_000, 2
	// minSimilarity is the share of tokens that the lines of one statement have in common.
	minSimilarity = 0.6
	// minVariants different words in one place show a variable. Fewer may be "started" and "stopped".
	minVariants = 4
	// maxRivals bounds the comparisons made for one skeleton.
	maxRivals = 64
	// maxExample keeps the top of a stack trace.
	maxExample = 2000
)

// Template is the constant part of a family of lines.
type Template struct {
	Group         int32
	Text, Example string
	id            int32
}

// Miner assigns lines to templates. The zero value is ready.
type Miner struct {
	// Coarse is set once there were too many templates to keep all apart.
	Coarse bool

	ids       map[string]int32 // by group and skeleton
	templates []Template       // those not merged into another
	mergedTo  []int32          // by id; an id that stands is its own entry
	settled   int              // templates left by the last merge
	key       []byte

	general map[string][]member // by bucket, the templates with wildcards, as of the last merge
	line    member              // scratch, like bucket
	bucket  []byte
}

// Add returns an id for a line's skeleton. Lines of different groups are never merged.
// The record that the line sums up may be kept as the example.
func (m *Miner) Add(group int32, skeleton []byte, record string) int32 {
	const prefix = 4
	m.key = append(binary.LittleEndian.AppendUint32(m.key[:0], uint32(group)), skeleton...)
	if id, ok := m.ids[string(m.key)]; ok {
		return id
	}
	if id, ok := m.covering(group, m.key[prefix:]); ok {
		if len(m.ids) < m.settled+mergeEvery {
			m.ids[string(m.key)] = id
		}
		return id
	}
	if m.settled > MaxTemplates {
		m.Coarse = true
		words := strings.Fields(string(m.key[prefix:]))
		if words = words[:min(len(words), coarseWords)]; m.settled > 2*MaxTemplates {
			words = nil
		}
		m.key = append(m.key[:prefix], strings.Join(append(words, Wildcard), " ")...)
		if id, ok := m.ids[string(m.key)]; ok {
			return id
		}
	}
	if len(m.templates) >= m.settled+mergeEvery {
		m.merge()
	}
	if m.ids == nil {
		m.ids = map[string]int32{}
	}
	id, key := int32(len(m.mergedTo)), string(m.key)
	m.ids[key] = id
	m.mergedTo = append(m.mergedTo, id)
	m.templates = append(m.templates, Template{group, strings.TrimSpace(key[prefix:]), cut(record), id})
	return id
}

// covering finds a merged template that a new skeleton fits as it stands, which saves merging that too.
func (m *Miner) covering(group int32, skeleton []byte) (id int32, ok bool) {
	if len(m.general) == 0 {
		return 0, false
	}
	m.line.split(Template{Group: group, Text: strings.TrimSpace(string(skeleton))})
	m.bucket, _ = m.line.appendBucket(m.bucket[:0])
	for _, t := range m.general[string(m.bucket)] {
		if t.covers(m.line) {
			return t.id, true
		}
	}
	return 0, false
}

// cut shortens a record between tokens, so that no secret is left half recognisable.
func cut(record string) string {
	if len(record) <= maxExample {
		return strings.Clone(record)
	}
	return record[:max(0, strings.LastIndexAny(record[:maxExample], " \n,"))] + " …"
}

// Templates returns the templates in order of first appearance, and the index
// among them of every id that Add has returned.
func (m *Miner) Templates() (templates []Template, index []int32) {
	m.merge()
	index = make([]int32, len(m.mergedTo))
	for i, t := range m.templates {
		index[t.id] = int32(i)
	}
	for id, to := range m.mergedTo { // ids merge only into earlier ones
		index[id] = index[to]
	}
	return m.templates, index
}

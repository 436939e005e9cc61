// Package drain groups log lines into templates, after Drain (He et al., 2017).
//
// Each line is reduced to a skeleton and looked up exactly, which is all that
// most lines cost. Drain's similarity step runs only over distinct skeletons,
// and wants evidence that a word varies before it gives the word up.
package drain

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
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
}

// Add returns an id for a line's skeleton. Lines of different groups are never merged.
// The record that the line sums up may be kept as the example.
func (m *Miner) Add(group int32, skeleton []byte, record string) int32 {
	const prefix = 4
	m.key = append(binary.LittleEndian.AppendUint32(m.key[:0], uint32(group)), skeleton...)
	if id, ok := m.ids[string(m.key)]; ok {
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

// member is a template split into tokens, each with the punctuation before it.
type member struct {
	Template
	tokens, gaps []string // gaps has one more, for the end
}

func split(t Template) member {
	m := member{Template: t}
	gap := 0
	for i := 0; i < len(t.Text); {
		end := i
		for end < len(t.Text) {
			if strings.HasPrefix(t.Text[end:], Wildcard) {
				end += len(Wildcard)
			} else if next, _ := scanToken(t.Text, end); next > end {
				end = next
			} else {
				break
			}
		}
		if end == i {
			i++
			continue
		}
		m.gaps, m.tokens = append(m.gaps, t.Text[gap:i]), append(m.tokens, t.Text[i:end])
		i, gap = end, end
	}
	m.gaps = append(m.gaps, t.Text[gap:])
	return m
}

// bucket names what two lines must share to be compared. A code location and
// the word after it identify a statement whatever its length.
func (m member) bucket() (key string, located bool) {
	parts := []string{strconv.Itoa(int(m.Group))}
	for i, token := range m.tokens {
		if i < leadTokens && !located && isLocation(token) {
			located = true
			parts = append(parts, m.tokens[i:min(i+2, len(m.tokens))]...)
		} else if isOutcome(token) || isStatusCode(token) || !located && (isVerb(token) || i < leadTokens && isName(token)) {
			parts = append(parts, token)
		}
	}
	if !located && len(m.tokens) > 0 {
		parts = append(parts, m.tokens[0], strconv.Itoa(len(m.tokens)))
	}
	return strings.Join(parts, " "), located
}

func (m member) resembles(other member) bool {
	same := 0
	for i, token := range m.tokens {
		if token == other.tokens[i] {
			same++
		}
	}
	return float64(same) >= minSimilarity*float64(len(m.tokens))
}

type family struct {
	members []member
	located bool
}

func (m *Miner) merge() {
	var families []*family
	buckets := map[string][]*family{}
	for _, t := range m.templates {
		line := split(t)
		key, located := line.bucket()
		rivals := buckets[key]
		rivals = rivals[:min(len(rivals), maxRivals)]
		if i := slices.IndexFunc(rivals, func(f *family) bool { return located || line.resembles(f.members[0]) }); i >= 0 {
			rivals[i].members = append(rivals[i].members, line)
			continue
		}
		f := &family{[]member{line}, located}
		families, buckets[key] = append(families, f), append(buckets[key], f)
	}
	m.templates = m.templates[:0]
	for _, f := range families {
		if f.located {
			m.join(f.members)
			continue
		}
		for _, statement := range f.statements() {
			m.join(statement)
		}
	}
	slices.SortFunc(m.templates, func(a, b Template) int { return cmp.Compare(a.id, b.id) })
	m.settled = len(m.templates)
	if len(m.ids) > 2*(m.settled+mergeEvery) {
		clear(m.ids)
	}
}

// statements parts a family by the words that are not shown to vary. A word
// varies if it has many variants, or stands where another line has a wildcard
// or where a value is expected.
func (f *family) statements() [][]member {
	if len(f.members) == 1 {
		return [][]member{f.members}
	}
	keys := make([]string, len(f.members))
	for i, gap := range f.members[0].gaps[:len(f.members[0].tokens)] {
		variants := map[string]bool{}
		for _, m := range f.members {
			variants[m.tokens[i]] = true
		}
		if len(variants) == 1 || len(variants) >= minVariants || variants[Wildcard] || strings.ContainsAny(gap, ":='") {
			continue
		}
		for j, m := range f.members {
			keys[j] += m.tokens[i] + " "
		}
	}
	var statements [][]member
	at := map[string]int{}
	for j, key := range keys {
		if _, ok := at[key]; !ok {
			at[key], statements = len(statements), append(statements, nil)
		}
		statements[at[key]] = append(statements[at[key]], f.members[j])
	}
	return statements
}

// join makes one template of the members, with wildcards where they differ.
func (m *Miner) join(members []member) {
	first := members[0]
	ragged := false
	for _, other := range members[1:] {
		m.mergedTo[other.id] = first.id
		ragged = ragged || len(other.tokens) != len(first.tokens)
	}
	var text strings.Builder
	end := first.gaps[len(first.tokens)]
	if ragged {
		end = " " + Wildcard
	}
	for i, token := range first.tokens {
		text.WriteString(first.gaps[i])
		if slices.ContainsFunc(members, func(o member) bool { return i >= len(o.tokens) || o.tokens[i] != token }) {
			if token = Wildcard; ragged {
				end = Wildcard
				break
			}
		}
		text.WriteString(token)
	}
	first.Text = text.String() + end
	m.templates = append(m.templates, first.Template)
}

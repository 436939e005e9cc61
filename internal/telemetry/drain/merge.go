package drain

import (
	"cmp"
	"slices"
	"strings"
)

type family struct {
	members []member
	located bool
}

// place splits a template, and names its bucket.
func (m *Miner) place(t Template) (line member, bucket string, located bool) {
	m.line.split(t)
	m.bucket, located = m.line.appendBucket(m.bucket[:0])
	return member{t, slices.Clone(m.line.tokens), slices.Clone(m.line.gaps)}, string(m.bucket), located
}

func (m *Miner) merge() {
	var families []*family
	buckets := map[string][]*family{}
	for _, t := range m.templates {
		line, key, located := m.place(t)
		rivals := buckets[key]
		rivals = rivals[:min(len(rivals), maxRivals)]
		if i := slices.IndexFunc(rivals, func(f *family) bool { return located || line.resembles(f.members[0]) }); i >= 0 {
			rivals[i].members = append(rivals[i].members, line)
			continue
		}
		f := &family{[]member{line}, located}
		families, buckets[key] = append(families, f), append(buckets[key], f)
	}
	m.templates, m.general = m.templates[:0], map[string][]member{}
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
	if strings.Contains(first.Text, Wildcard) {
		if line, key, _ := m.place(first.Template); len(m.general[key]) < maxRivals {
			m.general[key] = append(m.general[key], line)
		}
	}
}

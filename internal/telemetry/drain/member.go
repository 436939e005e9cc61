package drain

import (
	"slices"
	"strconv"
	"strings"
)

// member is a template split into tokens, each with the punctuation before it.
type member struct {
	Template
	tokens, gaps []string // gaps has one more, for the end
}

// split makes m the template's, reusing its memory.
func (m *member) split(t Template) {
	m.Template, m.tokens, m.gaps = t, m.tokens[:0], m.gaps[:0]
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
}

// appendBucket appends what two lines must share to be compared. A code location and
// the word after it identify a statement whatever its length.
func (m *member) appendBucket(key []byte) (_ []byte, located bool) {
	key = strconv.AppendInt(key, int64(m.Group), 10)
	add := func(tokens ...string) {
		for _, token := range tokens {
			key = append(append(key, ' '), token...)
		}
	}
	for i, token := range m.tokens {
		if i < leadTokens && !located && isLocation(token) {
			located = true
			add(m.tokens[i:min(i+2, len(m.tokens))]...)
		} else if isOutcome(token) || isStatusCode(token) || !located && (isVerb(token) || i < leadTokens && isName(token)) {
			add(token)
		}
	}
	if !located && len(m.tokens) > 0 {
		add(m.tokens[0], strconv.Itoa(len(m.tokens)))
	}
	return key, located
}

// covers reports whether the line differs only where m has wildcards.
func (m *member) covers(line member) bool {
	return slices.EqualFunc(m.tokens, line.tokens, func(own, other string) bool { return own == other || own == Wildcard })
}

func (m *member) resembles(other member) bool {
	same := 0
	for i, token := range m.tokens {
		if token == other.tokens[i] {
			same++
		}
	}
	return float64(same) >= minSimilarity*float64(len(m.tokens))
}

package observe

import (
	"slices"
	"strings"
	"unicode"
)

// wordSet is the words of a name, in order.
type wordSet []string

func (ws wordSet) has(either ...string) bool {
	for _, w := range either {
		if slices.Contains(ws, w) {
			return true
		}
	}
	return false
}

var symbols = strings.NewReplacer("%", " percent ", "/s", " per second ", "pct", " percent ", "Pct", " percent ", "PCT", " percent ", "ercentage", "ercent")

// words splits a name into the vocabulary's words where it can.
func (v *Vocabulary) words(name string) wordSet {
	var words wordSet
	for _, token := range tokens(symbols.Replace(name)) {
		words = append(words, v.recognise(token)...)
	}
	return words
}

// tokens cuts at separators and camelCase humps, and lower-cases.
func tokens(name string) []string {
	var out []string
	for _, field := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		runes, start := []rune(field), 0
		for i := 1; i < len(runes); i++ {
			if isHump(runes, i) {
				out = append(out, strings.ToLower(string(runes[start:i])))
				start = i
			}
		}
		out = append(out, strings.ToLower(string(runes[start:])))
	}
	return out
}

// isHump reports whether a word starts at i: "cpuUsage" and "CPUUsage", but
// not "rxkB", "5XX" or "FDs".
func isHump(r []rune, i int) bool {
	if !unicode.IsUpper(r[i]) {
		return false
	}
	last := i == len(r)-1
	if unicode.IsLower(r[i-1]) {
		return !last || r[i] != 'B'
	}
	plural := i+2 == len(r) && r[i+1] == 's' && r[i] != 'M'
	return !last && unicode.IsLower(r[i+1]) && !plural
}

// recognise turns one token into known words: its singular, its letters and
// digits apart, or the words that were run together in it.
func (v *Vocabulary) recognise(token string) []string {
	if word, ok := v.singular(token); ok {
		return []string{word}
	}
	if i := strings.IndexFunc(token, unicode.IsDigit); i > 0 {
		if v.known[token[i-1:]] && i > 1 { // "latencyp99"
			i--
		}
		return append(v.recognise(token[:i]), token[i:])
	}
	if parts := v.compound(token); parts != nil {
		return parts
	}
	return []string{token}
}

func (v *Vocabulary) singular(token string) (string, bool) {
	if v.known[token] {
		return token, true
	}
	for _, ending := range [][2]string{{"s", ""}, {"es", ""}, {"ies", "y"}} {
		if stem, ok := strings.CutSuffix(token, ending[0]); ok && len(stem) > 1 && v.known[stem+ending[1]] {
			return stem + ending[1], true
		}
	}
	return token, false
}

// maxCompound is the longest token worth trying to split; names of metrics have no longer ones.
const maxCompound = 24

// compound splits a token wholly into known words, longest first, or returns nil.
func (v *Vocabulary) compound(token string) []string {
	if len(token) > maxCompound {
		return nil
	}
	for i := len(token) - 2; i >= 2; i-- {
		if !v.known[token[:i]] {
			continue
		}
		if rest, ok := v.singular(token[i:]); ok {
			return []string{token[:i], rest}
		}
		if rest := v.compound(token[i:]); rest != nil {
			return append([]string{token[:i]}, rest...)
		}
	}
	return nil
}

// allKnown reports whether the text is made only of words that describe a metric.
func (v *Vocabulary) allKnown(text string) bool {
	return !slices.ContainsFunc(v.words(text), func(w string) bool { return !v.known[w] })
}

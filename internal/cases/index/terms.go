package index

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

const (
	// maxTermBytes drops hashes, keys and encoded blobs, which match nothing.
	maxTermBytes = 64
	// maxCachedWords bounds an Analyzer's memory; the common words come back at once.
	maxCachedWords = 200_000
)

var stopWords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`a an and are as at be been but by can could did do does for from had has have
		he her his how i if in into is it its me my of on or our s she should so t than that the their them then there
		these they this those to us was we were what when where which who will with would you your`) {
		set[word] = true
	}
	return set
})

// Analyzer splits text into terms. The zero value is ready; it is not safe for concurrent use.
type Analyzer struct {
	cache map[string][]string
}

// Terms appends the terms of text to all. Words are stemmed. A name such as
// http.MaxIdleConns or 2.14.1 gives itself and its parts, so it matches
// exactly where it can and loosely where it cannot.
func (a *Analyzer) Terms(all []string, text string) []string {
	if a.cache == nil || len(a.cache) > maxCachedWords {
		a.cache = map[string][]string{}
	}
	for word := range strings.FieldsFuncSeq(text, endsWord) {
		terms, ok := a.cache[word]
		if !ok {
			word = strings.Clone(word)
			terms = wordTerms(word)
			a.cache[word] = terms
		}
		all = append(all, terms...)
	}
	return all
}

func endsWord(r rune) bool {
	if r < utf8.RuneSelf {
		return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && !isJoiner(r)
	}
	return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
}

func isJoiner(r rune) bool { return r == '.' || r == '_' || r == '-' }

func wordTerms(word string) (terms []string) {
	add := func(term string) {
		if term = strings.ToLower(term); len(term) <= maxTermBytes && !stopWords()[term] {
			terms = append(terms, stem(term))
		}
	}
	word = strings.TrimFunc(word, isJoiner)
	if strings.ContainsFunc(word, isUnspaced) {
		return unspacedTerms(word)
	}
	pieces := strings.FieldsFunc(word, isJoiner)
	if len(pieces) > 1 {
		add(word)
	}
	for _, piece := range pieces {
		if len(pieces) > 1 && len(piece) < 3 && unicode.IsDigit(rune(piece[0])) {
			continue // the 2 of 2.14.1
		}
		add(piece)
		if parts := camelParts(piece); len(parts) > 1 && len(piece) <= maxTermBytes {
			for _, part := range parts {
				if len(part) > 1 {
					add(part)
				}
			}
		}
	}
	return terms
}

// camelParts splits HTTPClientPool into HTTP, Client and Pool.
func camelParts(word string) (parts []string) {
	runes := []rune(word)
	start := 0
	for i := 1; i < len(runes); i++ {
		beforeLower := i+1 < len(runes) && unicode.IsLower(runes[i+1])
		if unicode.IsUpper(runes[i]) && (unicode.IsLower(runes[i-1]) || beforeLower) {
			parts, start = append(parts, string(runes[start:i])), i
		}
	}
	return append(parts, string(runes[start:]))
}

// isUnspaced reports a script that is written without spaces between words.
func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// unspacedTerms takes each pair of such characters as a word.
func unspacedTerms(word string) (terms []string) {
	for run := range strings.FieldsFuncSeq(word, func(r rune) bool { return !isUnspaced(r) }) {
		runes := []rune(run)
		for i := range max(1, len(runes)-1) {
			terms = append(terms, string(runes[i:min(i+2, len(runes))]))
		}
	}
	for other := range strings.FieldsFuncSeq(word, isUnspaced) {
		terms = append(terms, wordTerms(other)...)
	}
	return terms
}

func stem(word string) string {
	if strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

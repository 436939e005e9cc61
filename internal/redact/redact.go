// Package redact is the one place where secrets and personal data are masked.
//
// It makes one pass over the words of a text, with no regular expressions and
// nothing to set up, and allocates only when it finds something.
package redact

import "strings"

// Every mask starts with maskPrefix.
const (
	maskPrefix = "[masked"
	maskSecret = maskPrefix + "]"
	maskEmail  = maskPrefix + "-email]"
	maskPhone  = maskPrefix + "-phone]"
	maskNumber = maskPrefix + "-number]"
)

// Text masks secrets and personal data. Error codes, hosts, addresses of
// hosts, versions, ids and times survive. Masking twice changes nothing more.
func Text(s string) string {
	// A mask can change what its neighbours look like, so a text that changed is read again.
	const maxPasses = 4
	for range maxPasses {
		masked := maskOnce(s)
		if masked == s {
			break
		}
		s = masked
	}
	return s
}

// Field masks the value of a named field: wholly if the name says it is secret, else as Text does.
func Field(name, value string) string {
	if classify(name) != harmless && !isPlaceholder(value) {
		return maskSecret
	}
	return Text(value)
}

// Masked reports whether s contains a mask, and so is not the real value.
func Masked(s string) bool { return strings.Contains(s, maskPrefix) }

// span is a stretch to replace. The zero value means none.
type span struct {
	start, end int
	mask       string
}

var inWord = func() (set [256]bool) {
	for b := range set {
		set[b] = isLetter(byte(b)) || isDigit(byte(b)) || b == '_' || b == '-'
	}
	return set
}()

func maskOnce(s string) string {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		if !inWord[s[i]] {
			i++
			continue
		}
		start := i
		for i < len(s) && inWord[s[i]] {
			i++
		}
		if found := inspect(s, start, i); found.end > max(found.start, copied) {
			out.WriteString(s[copied:max(found.start, copied)])
			out.WriteString(found.mask)
			copied, i = found.end, max(i, found.end)
		}
	}
	if copied == 0 {
		return s
	}
	return out.String() + s[copied:]
}

// inspect looks for something to mask in the word s[start:end], or led by it.
func inspect(s string, start, end int) (found span) {
	switch next := at(s, end); {
	case next == '@' || next == '%' && strings.HasPrefix(s[end:], "%40"):
		found = email(s, start, end)
	case next == ':' && strings.HasPrefix(s[end:], "://"):
		return urlSecret(s, end+len("://"))
	}
	if found.end == 0 && isDigit(s[start]) {
		found = personalNumber(s, start)
	}
	if found.end == 0 && s[start] < 'a' || end-start >= minToken {
		if token := knownToken(s, start, end); token.end > 0 {
			return token
		}
	}
	if found.end == 0 {
		found = afterKey(s, start, end)
	}
	return found
}

// at returns s[i], or 0 outside s.
func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

// skip returns the first offset from i that holds none of set.
func skip(s string, i int, set string) int {
	for i < len(s) && strings.IndexByte(set, s[i]) >= 0 {
		i++
	}
	return i
}

// until returns the first offset from i that holds one of set, or the end.
func until(s string, i int, set string) int {
	if n := strings.IndexAny(s[i:], set); n >= 0 {
		return i + n
	}
	return len(s)
}

// wordEnd returns the end of the run of word bytes and extra ones from i.
func wordEnd(s string, i int, extra string) int {
	for i < len(s) && (inWord[s[i]] || strings.IndexByte(extra, s[i]) >= 0) {
		i++
	}
	return i
}

func oneOf(word, words string) bool {
	for candidate := range strings.SplitSeq(words, " ") {
		if len(word) == len(candidate) && strings.EqualFold(word, candidate) {
			return true
		}
	}
	return false
}

func isDigit(b byte) bool    { return b-'0' <= 9 }
func isLetter(b byte) bool   { return (b|0x20)-'a' < 26 }
func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

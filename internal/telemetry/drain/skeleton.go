package drain

import (
	"strings"
	"unicode/utf8"
)

// Wildcard stands for a variable part of a line.
const Wildcard = "<*>"

const (
	// A statement's constant text comes first; what lies further on is payload.
	maxTokens, maxScanned = 40, 2048
	// A logger's name or a code location comes within the first few tokens.
	leadTokens = 6
	// Longer runs with no break are encoded data, not words or class names.
	maxWord = 120
)

// What a byte is to a line's tokens.
const (
	breaks = 1 << iota // it ends one
	opens              // it may also begin a payload
	varies             // it makes one a variable
	wide               // it leads a character of Chinese or Japanese
)

var classes = func() (class [256]uint8) {
	for kind, bytes := range map[uint8]string{breaks: " \t\r\n,;:=)]}<>'`|?&!\\", breaks | opens: `{[("`, varies: "0123456789@"} {
		for _, b := range []byte(bytes) {
			class[b] = kind
		}
	}
	for b := 0xe2; b < len(class); b++ {
		class[b] = wide
	}
	return class
}()

// Skeleton appends a line with its numbers, ids and payloads replaced by wildcards.
func Skeleton(out []byte, line string) []byte {
	line = line[:min(len(line), maxScanned)]
	start, wordEnd, afterWildcard := len(out), 0, 0 // offsets into out
	wildcard := func() {
		if afterWildcard > wordEnd { // only punctuation since the last one: a list
			out = out[:afterWildcard]
			return
		}
		out = append(out, Wildcard...)
		afterWildcard = len(out)
	}
	previous := ""
	for i, tokens := 0, 0; i < len(line); {
		if tokens == maxTokens {
			wildcard()
			break
		}
		if class := classes[line[i]]; class&breaks != 0 {
			if class&opens != 0 {
				if size := payload(line, i, previous); size > 0 {
					wildcard()
					i += size
					continue
				}
			}
			if line[i] != ' ' || len(out) > start && out[len(out)-1] != ' ' {
				out = append(out, line[i])
			}
			i++
			continue
		}
		end, variable := scanToken(line, i)
		token := line[i:end]
		if !variable && i > 0 && line[i-1] == '=' && !describes(previous) && !isOutcome(token) {
			variable = true
		}
		switch {
		case !variable, isLocation(token), isStatus(previous, token), tokens < leadTokens && isName(token):
			out = append(out, token...)
			wordEnd = len(out)
		case token[0] == '/' && len(token) <= maxWord:
			out = appendPath(out, token)
			wordEnd = len(out)
		case afterWildcard > wordEnd:
			wildcard()
			tokens--
		default:
			wildcard()
		}
		previous, i = token, end
		tokens++
	}
	return out
}

// scanToken finds a token's end, and whether it looks variable. A source file keeps its line number.
func scanToken(line string, start int) (end int, variable bool) {
	// Chinese and Japanese have no spaces, so a run of them ends where ASCII begins, and the reverse.
	if classes[line[start]] == wide {
		for end = start; end < len(line) && line[end] >= utf8.RuneSelf; {
			end++
		}
		return end, false
	}
	var seen uint8
	for end = start; end < len(line) && classes[line[end]]&(breaks|wide) == 0; end++ {
		seen |= classes[line[end]]
	}
	if end+1 < len(line) && line[end] == ':' && isDigit(line[end+1]) && isSourceFile(line[start:end]) {
		for end++; end < len(line) && isDigit(line[end]); {
			end++
		}
	}
	return end, seen == varies || end-start > maxWord
}

// payload returns the length of the data that opens at line[i], or 0.
func payload(line string, i int, previous string) int {
	before := strings.TrimRight(line[:i], " ")
	isValue := strings.HasSuffix(before, ":") || strings.HasSuffix(before, "=")
	switch line[i] {
	case '{':
		return enclosed(line[i:], '{', '}')
	case '[':
		if isValue && !describes(previous) {
			return enclosed(line[i:], '[', ']')
		}
	case '(': // an object's dump: Order(id=1, ...)
		if size := enclosed(line[i:], '(', ')'); len(before) == i && strings.Contains(line[i:i+size], "=") {
			return size
		}
	case '"':
		if end := strings.IndexByte(line[i+1:], '"'); end >= 0 && strings.HasSuffix(before, "=") && !describes(previous) {
			return end + 2
		}
	}
	return 0
}

// enclosed measures a bracketed text. One that is never closed runs to the end.
func enclosed(s string, opening, closing byte) int {
	depth := 0
	for i := range len(s) {
		switch s[i] {
		case opening:
			depth++
		case closing:
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(s)
}

// appendPath keeps a path's words: /orders/42/items is /orders/<*>/items.
func appendPath(out []byte, path string) []byte {
	for segment := range strings.SplitSeq(path[1:], "/") {
		version := len(segment) == 2 && segment[0] == 'v'
		if !version && strings.ContainsAny(segment, "0123456789@") {
			segment = Wildcard
		}
		out = append(append(out, '/'), segment...)
	}
	return out
}

// describes reports whether a key's value says what happened, and so is kept.
func describes(key string) bool {
	switch key {
	case "msg", "message", "err", "error", "reason", "event", "status", "state", "result", "exception":
		return true
	}
	return false
}

// isLocation recognises Class#12 and file.go:12.
func isLocation(token string) bool {
	if len(token) > maxWord || isDigit(token[0]) {
		return false
	}
	i := len(token) - 1
	for isDigit(token[i]) {
		i--
	}
	return (token[i] == ':' || token[i] == '#' && strings.Contains(token, ".")) && i > 2 && i < len(token)-1 && !isDigit(token[i-1])
}

func isSourceFile(token string) bool {
	dot := strings.LastIndexByte(token, '.')
	switch token[dot+1:] {
	case "go", "java", "py", "js", "ts", "rb", "rs", "c", "cc", "cpp", "cs", "php", "kt", "scala":
		return dot > 0
	}
	return false
}

// isName recognises a logger such as org.app.Http2Client, whose digits are not data.
func isName(token string) bool {
	if len(token) > maxWord || isDigit(token[len(token)-1]) {
		return false
	}
	dot := strings.LastIndexByte(token, '.')
	return dot > 0 && dot < len(token)-1 && token[dot+1]-'A' < 26 && !strings.ContainsAny(token, "-@/")
}

// isStatus recognises an HTTP status, which separates failures from successes.
func isStatus(previous, token string) bool {
	if !isStatusCode(token) {
		return false
	}
	previous = strings.ToLower(previous)
	return strings.HasPrefix(previous, "http") || strings.HasSuffix(previous, "status") || strings.HasSuffix(previous, "code")
}

func isStatusCode(token string) bool {
	return len(token) == 3 && token[0] >= '1' && token[0] <= '5' && isDigit(token[1]) && isDigit(token[2])
}

// isOutcome reports whether a word tells success from failure. Lines that differ in one are never merged.
func isOutcome(word string) bool {
	if strings.HasSuffix(word, "Exception") || strings.HasSuffix(word, "Error") {
		return true
	}
	var lower [12]byte
	if len(word) > len(lower) {
		return false
	}
	for i := range len(word) {
		lower[i] = word[i] | 0x20
	}
	switch string(lower[:len(strings.TrimRight(word, "."))]) {
	case "fail", "failed", "failure", "error", "exception", "timeout", "timed", "refused", "denied", "rejected",
		"unavailable", "unreachable", "unable", "cannot", "not", "invalid", "killed", "panic", "reset", "aborted",
		"exceeded", "exhausted", "lost", "down", "deadlock", "unhealthy", "full":
		return true
	}
	return false
}

// isVerb recognises "saved" and "loading", which belong to the statement however many others it has beside it.
func isVerb(word string) bool {
	return len(word) >= 5 && (strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing"))
}

func isDigit(b byte) bool { return b-'0' <= 9 }

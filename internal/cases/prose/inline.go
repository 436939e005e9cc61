package prose

import (
	"strings"

	"golang.org/x/net/html"
)

// maxMarkupBytes is how far to look for the end of a link or macro, which keeps parsing linear.
const maxMarkupBytes = 400

func within(s string, closer byte) int {
	return strings.IndexByte(s[:min(len(s), maxMarkupBytes)], closer)
}

// macro reads a Jira macro such as {color:red} at the start of s.
func macro(s string) (name string, length int) {
	end := within(s, '}')
	if end < 0 {
		return "", 0
	}
	name, _, _ = strings.Cut(s[1:end], ":")
	return name, end + 1
}

// inline removes the markup within one line.
func inline(line string) string {
	if !strings.ContainsAny(line, "{[!*`|&_") {
		return line
	}
	var b strings.Builder
	for i := 0; i < len(line); {
		text, length := markupAt(line, i)
		if length == 0 {
			text, length = line[i:i+1], 1
		}
		b.WriteString(text)
		i += length
	}
	return strings.Join(strings.Fields(html.UnescapeString(b.String())), " ")
}

// markupAt returns the length of the markup that starts at line[i], if any, and what to show for it.
func markupAt(line string, i int) (text string, length int) {
	switch rest := line[i:]; rest[0] {
	case '`':
		return "", 1
	case '|':
		return " ", 1
	case '*', '_':
		run := len(rest) - len(strings.TrimLeft(rest, rest[:1]))
		wordBefore, wordAfter := i > 0 && isWordByte(line[i-1]), run < len(rest) && isWordByte(rest[run])
		spaced := i > 0 && line[i-1] == ' ' && run < len(rest) && rest[run] == ' '
		if wordBefore && wordAfter || spaced || rest[0] == '_' && run > 1 {
			return rest[:run], run // part of a name or a sum
		}
		return "", run
	case '{':
		name, n := macro(rest)
		switch {
		case strings.HasPrefix(name, "{") && strings.HasPrefix(rest[n:], "}"):
			return rest[2 : n-1], n + 1
		case name == "color" || name == "panel" || name == "html" || name == "anchor":
			return "", n
		}
	case '!':
		if _, n := link(rest[1:]); n > 0 {
			return "", n + 1 // a Markdown image
		}
		if end := within(rest[1:], '!'); end > 0 && rest[1] != ' ' && isImage(rest[1:end+1]) {
			return "", end + 2
		}
	case '[':
		return link(rest)
	}
	return "", 0
}

func isImage(target string) bool {
	name, _, _ := strings.Cut(strings.ToLower(target), "|")
	return hasSuffix(name, ".png", ".jpg", ".jpeg", ".gif")
}

// link reads [text](address), [text|address], [address] or [^attachment] at the start of s.
func link(s string) (text string, length int) {
	end := within(s, ']')
	if end < 0 || s[0] != '[' {
		return "", 0
	}
	inside, after := s[1:end], s[end+1:]
	if n := within(after, ')'); n > 0 && after[0] == '(' {
		return inside, end + n + 2
	}
	if label, address, ok := strings.Cut(inside, "|"); ok && strings.Contains(address, ":") {
		return label, end + 1
	}
	if hasPrefix(inside, "http", "^") {
		return strings.TrimPrefix(inside, "^"), end + 1
	}
	return "", 0
}

func isWordByte(c byte) bool {
	return c >= 0x80 || c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func hasPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

func hasSuffix(s string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(s, suffix) {
			return true
		}
	}
	return false
}

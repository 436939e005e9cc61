package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Someone stands in for a person's name.
const Someone = "[person]"

// maxNameWords is the most that a greeting's or signature's name is taken to have.
const maxNameWords = 3

// MaskPeople replaces with Someone the names that a message's form gives away: in
// [~account] and @account, a greeting, a sign-off or a line such as "Authors:".
// Annotations, package scopes and blocks of code are left alone.
func MaskPeople(text string) string {
	var b strings.Builder
	b.Grow(len(text))
	inCode, signedOff := false, false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if !inCode && trimmed != "" {
			if name := nameIn(trimmed, signedOff); name != "" {
				line = strings.Replace(line, name, Someone, 1)
			}
			signedOff = len(trimmed) <= maxHeadingBytes && isSignOff(trimmed)
		}
		if strings.Contains(line, "@") || strings.Contains(line, "[~") {
			line = withoutMentions(line, !inCode && !looksPasted(trimmed))
		}
		b.WriteString(line)
		marks := strings.Count(line, "```") + strings.Count(line, "{code") + strings.Count(line, "{noformat")
		inCode = inCode != (marks%2 == 1)
	}
	return b.String()
}

func nameIn(line string, signedOff bool) string {
	if signedOff && isName(line) {
		return line
	}
	if greeting, rest, _ := strings.Cut(line, " "); slices.Contains([]string{"Hi", "Hello", "Hey", "Dear"}, greeting) {
		if end := strings.IndexAny(rest+",", ",!:"); isName(rest[:end]) {
			return rest[:end]
		}
	}
	if label, rest, ok := strings.Cut(line, ":"); ok && len(label) <= maxHeadingBytes {
		switch strings.ToLower(strings.Trim(label, "*_- ")) {
		case "author", "authors", "author(s)", "incident commander", "attendees", "responders",
			"reported by", "customer name", "contact name":
			return strings.Trim(rest, "*_ ")
		}
	}
	return ""
}

func isName(text string) bool {
	words := strings.Fields(text)
	return len(words) > 0 && len(words) <= maxNameWords && !slices.ContainsFunc(words, func(word string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return !unicode.IsUpper(first) || strings.ContainsAny(word, "0123456789:/_") ||
			slices.Contains([]string{"Team", "All", "Support", "Everyone", "There", "World"}, word)
	})
}

func withoutMentions(line string, plain bool) string {
	var b strings.Builder
	for i := 0; i < len(line); i++ {
		if n := mentionAt(line, i, plain); n > 0 {
			b.WriteString(Someone)
			i += n - 1
		} else {
			b.WriteByte(line[i])
		}
	}
	return b.String()
}

func mentionAt(line string, i int, plain bool) (length int) {
	if line[i] == '[' && strings.HasPrefix(line[i:], "[~") {
		return within(line[i:], ']') + 1
	}
	if line[i] != '@' || !plain || i > 0 && line[i-1] != ' ' && line[i-1] != '(' {
		return 0
	}
	end := i + 1
	for end < len(line) && (isWordByte(line[end]) || line[end] == '-' ||
		line[end] == '.' && end+1 < len(line) && isWordByte(line[end+1])) {
		end++
	}
	if end-i < 3 || line[i+1] <= '9' || hasPrefix(line[end:], "/", "(") {
		return 0
	}
	return end - i
}

// Package prose reduces a message written in Jira wiki markup, Markdown, HTML
// or e-mail to plain lines, and tells what people wrote from what they pasted.
package prose

import (
	"regexp"
	"strings"
	"sync"
)

var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[\d;]*m`) })

// Kind is the sort of text that a line holds.
type Kind int

// The kinds of line.
const (
	Written Kind = iota
	Heading
	Label  // a short line in bold or ending in a colon
	Pasted // code, logs and traces
	Quoted
)

// maxHeadingBytes separates a label such as "Root cause:" from a sentence ending in a colon.
const maxHeadingBytes = 32

// Line is one line of a message, without markup. Its text is never empty.
type Line struct {
	Kind Kind
	Text string
	// Item says that it starts an item of a list.
	Item bool
}

// Normalize gives text Unix line endings, ordinary spaces and none of a terminal's colours.
func Normalize(text string) string {
	if strings.Contains(text, "\x1b[") {
		text = colourCode().ReplaceAllString(text, "")
	}
	for _, pair := range [][2]string{{"\r\n", "\n"}, {"\r", "\n"}, {"\u00a0", " "}, {"\u202f", " "}} {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}

// Lines parses a message, leaving out quoted mail and signatures.
func Lines(message string) []Line {
	var p parser
	raw := strings.Split(fromHTML(message), "\n")
	for i, line := range raw {
		if p.closer == "" && len(p.lines) > 0 && startsQuotedMail(raw[i:]) {
			break
		}
		p.parse(strings.TrimSpace(line))
	}
	return withoutSignature(p.lines)
}

type parser struct {
	lines  []Line
	closer string // what ends the open block of pasted text
	quoted bool
	mail   bool // a line said who wrote the quotation that follows
}

func (p *parser) add(kind Kind, text string) {
	if text = strings.TrimSpace(text); text != "" {
		p.lines = append(p.lines, Line{Kind: kind, Text: text})
	}
}

func (p *parser) parse(line string) {
	for line != "" {
		if p.closer != "" {
			inside, after, closed := strings.Cut(line, p.closer)
			if p.closer != commentEnd {
				p.add(Pasted, inside)
			}
			if closed {
				p.closer = ""
			}
			line = after
			continue
		}
		before, closer, after := cutBlockStart(line)
		p.text(strings.TrimSpace(before))
		if closer == jiraQuote {
			p.quoted, closer = !p.quoted, ""
		}
		p.closer, line = closer, after
	}
}

const (
	jiraQuote  = "{quote}"
	commentEnd = "-->"
)

// cutBlockStart finds the first mark that opens a block, and returns the mark that will close it.
func cutBlockStart(line string) (before, closer, after string) {
	for i := range len(line) {
		switch rest := line[i:]; rest[0] {
		case '`', '~':
			if fence := strings.Repeat(rest[:1], 3); strings.HasPrefix(rest, fence) && (i == 0 || fence == "```") {
				if after = strings.TrimLeft(rest, rest[:1]); !strings.ContainsAny(after, " `") {
					after = "" // the language's name
				}
				return line[:i], fence, after
			}
		case '<':
			if strings.HasPrefix(rest, "<!--") {
				return line[:i], commentEnd, rest[len("<!--"):]
			}
		case '{':
			if name, length := macro(rest); name == "code" || name == "noformat" || name == "quote" {
				return line[:i], "{" + name + "}", rest[length:]
			}
		}
	}
	return line, "", ""
}

func (p *parser) text(line string) {
	switch heading, kind := cutHeading(line); {
	case line == "":
	case isAttribution(line):
		p.mail = true
	case line[0] == '>':
		if !p.mail {
			p.add(Quoted, inline(strings.TrimLeft(line, "> ")))
		}
	case p.quoted:
		p.add(Quoted, inline(line))
	case kind != Written:
		p.add(kind, heading)
	case looksPasted(line):
		p.add(Pasted, line)
	case strings.Trim(line, "-=*_|:+# ") != "": // not a rule or a table's border
		item := withoutBullet(line)
		if text := strings.TrimSpace(inline(item)); text != "" {
			p.lines = append(p.lines, Line{Kind: Written, Text: text, Item: item != line})
		}
	}
}

func cutHeading(line string) (string, Kind) {
	short, kind := len(line) <= maxHeadingBytes, Heading
	switch {
	case len(line) > 3 && line[0] == 'h' && '1' <= line[1] && line[1] <= '6' && line[2] == '.':
		line = line[3:]
	case strings.HasPrefix(line, "##"), short && strings.HasPrefix(line, "# "):
		// A lone # also numbers a list in Jira, whose items are seldom this short.
		line = strings.TrimLeft(line, "#")
	case short && strings.HasSuffix(strings.TrimRight(line, "*_"), ":"),
		short && len(line) > 2 && line[0] == '*' && line[1] != ' ' && line[len(line)-1] == '*':
		kind = Label
	default:
		return "", Written
	}
	return strings.Trim(inline(line), " :*"), kind
}

func withoutBullet(line string) string {
	marker, rest, _ := strings.Cut(line, " ")
	number := strings.TrimRight(marker, ".)")
	if strings.Trim(marker, "-*#+•") == "" || number != marker && strings.Trim(number, "0123456789") == "" {
		return strings.TrimPrefix(strings.TrimPrefix(rest, "[ ] "), "[x] ")
	}
	return line
}

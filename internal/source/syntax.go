package source

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Syntax is as much of a language as tells where a value stands.
type Syntax struct {
	Quotes       string // the characters that open and close a literal
	Backslash    string // those of Quotes inside which a backslash escapes
	Doubled      bool   // whether a doubled quote stands for itself
	LineComments []string
	BlockComment bool // /* */
}

// Token is code, a bare value, or a quoted literal of text and values.
type Token struct {
	Code  string
	Value *Part
	Quote byte
	Parts []Part // a literal's inside, its text still escaped
}

// Split parts a request into tokens. Comments are dropped, with any values in them.
func (s Syntax) Split(parts []Part) ([]Token, error) {
	l := lexer{Syntax: s}
	for _, part := range parts {
		switch {
		case part.Name == "":
			l.scan(part.Text)
		case l.commentEnd != "":
		case l.escaped:
			return nil, fmt.Errorf("a backslash stands right before the value of %s", part.Name)
		case l.quote != 0:
			l.literal = append(l.literal, Part{Text: l.take()}, part)
		default:
			l.tokens = append(l.tokens, Token{Code: l.take()}, Token{Value: &part})
		}
	}
	if l.quote != 0 {
		return nil, fmt.Errorf("the query opens a %c and never closes it", l.quote)
	}
	return append(l.tokens, Token{Code: l.take()}), nil
}

type lexer struct {
	Syntax
	tokens     []Token
	literal    []Part
	text       []byte
	quote      byte
	escaped    bool
	commentEnd string
}

func (l *lexer) take() string {
	text := string(l.text)
	l.text = l.text[:0]
	return text
}

func (l *lexer) scan(text string) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case l.commentEnd != "":
			if strings.HasPrefix(text[i:], l.commentEnd) {
				i += len(l.commentEnd) - 1
				l.text, l.commentEnd = append(l.text, '\n'), ""
			}
		case l.quote == 0 && strings.IndexByte(l.Quotes, c) >= 0:
			l.tokens, l.quote = append(l.tokens, Token{Code: l.take()}), c
		case l.quote == 0:
			if l.commentEnd = l.comment(text[i:]); l.commentEnd == "" {
				l.text = append(l.text, c)
			}
		case l.escaped:
			l.text, l.escaped = append(l.text, c), false
		case c != l.quote:
			l.text, l.escaped = append(l.text, c), c == '\\' && strings.IndexByte(l.Backslash, l.quote) >= 0
		case l.Doubled && i+1 < len(text) && text[i+1] == c:
			l.text = append(l.text, c, c)
			i++
		default:
			l.tokens = append(l.tokens, Token{Quote: c, Parts: append(l.literal, Part{Text: l.take()})})
			l.quote, l.literal = 0, nil
		}
	}
}

// comment returns what ends the comment that text opens, or "".
func (l *lexer) comment(text string) string {
	for _, opener := range l.LineComments {
		if strings.HasPrefix(text, opener) {
			return "\n"
		}
	}
	if l.BlockComment && strings.HasPrefix(text, "/*") {
		return "*/"
	}
	return ""
}

// HasValue reports whether a literal holds a value.
func (t Token) HasValue() bool { return len(t.Parts) > 1 }

// Join spells a literal's inside, with its text and its values each converted. A nil text keeps it as it is.
func (t Token) Join(text func(string) string, value func(any) string) string {
	var joined strings.Builder
	for _, part := range t.Parts {
		switch {
		case part.Name != "":
			joined.WriteString(value(part.Value))
		case text != nil:
			joined.WriteString(text(part.Text))
		default:
			joined.WriteString(part.Text)
		}
	}
	return joined.String()
}

// Written is code, or a literal with no values, as its author wrote it.
func (t Token) Written() string {
	if t.Quote == 0 {
		return t.Code
	}
	return string(t.Quote) + t.Parts[0].Text + string(t.Quote)
}

// Spell writes a value as plain text, not yet quoted for any language.
func Spell(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case time.Time:
		return v.UTC().Format(time.RFC3339Nano)
	case time.Duration:
		if v%time.Second != 0 {
			return strconv.FormatInt(v.Milliseconds(), 10) + "ms"
		}
		return strconv.FormatInt(int64(v.Seconds()), 10) + "s"
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case []any:
		return SpellEach(v, ",", func(s string) string { return s })
	}
	return fmt.Sprint(value)
}

// SpellEach spells and escapes a value, or each item of a list, joined by separator.
func SpellEach(value any, separator string, escape func(string) string) string {
	list, ok := value.([]any)
	if !ok {
		list = []any{value}
	}
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = escape(Spell(item))
	}
	return strings.Join(items, separator)
}

// IsWord reports whether s is only letters, digits, underscores and the given punctuation.
func IsWord(s, punctuation string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && r != '_' && !strings.ContainsRune(punctuation, r)
	})
}

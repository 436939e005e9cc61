package shell

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/inquest-dev/inquest/internal/source"
)

// Variable is the value of a Part that sets a shell variable before the
// script starts, where any other value stands at its own place in the text.
type Variable string

// Command is a script with its values in place.
type Command struct {
	// Text is exactly what runs, and so what a person approves.
	Text string
	// Verdict judges both the script as written and Text.
	Verdict
	// flags are those the author wrote. A variable may not bring in another.
	flags words
}

type bindPatterns struct{ hole, plain *regexp.Regexp }

var binding = sync.OnceValue(func() bindPatterns {
	return bindPatterns{
		hole:  regexp.MustCompile(Hole + `(\d+)X`),
		plain: regexp.MustCompile(`^[\pL\pN_][\pL\pN_.:@=+,/-]*$|^/[\pL\pN_.:@=+,/-]*$`),
	}
})

// Bind puts the values into the script's syntax tree, never into its text, so
// that each stays within one argument. It refuses a value that the program
// would still take for an option or for code.
func (r *Rules) Bind(parts []source.Part) (Command, error) {
	var holed, numbered, prelude strings.Builder
	b := binder{}
	for _, part := range parts {
		if variable, ok := part.Value.(Variable); ok {
			prelude.WriteString(assignment(part.Name, string(variable)))
		} else if part.Name == "" {
			holed.WriteString(part.Text)
			numbered.WriteString(part.Text)
		} else {
			holed.WriteString(Hole)
			fmt.Fprintf(&numbered, "%s%dX", Hole, len(b.values))
			b.values = append(b.values, part)
		}
	}
	written := r.Classify(prelude.String() + holed.String())
	file, err := parse(numbered.String())
	if err != nil {
		return Command{}, fmt.Errorf("not valid shell: %w", err)
	}
	b.rereads = written.rereads
	flags := authorsFlags(file)
	b.walk(file, position{})
	if b.err != nil {
		return Command{}, b.err
	}
	var text strings.Builder
	if err := syntax.NewPrinter().Print(&text, file); err != nil {
		return Command{}, err
	}
	command := Command{Text: prelude.String() + strings.TrimSpace(text.String()), Verdict: written, flags: flags}
	if strings.Contains(command.Text, Hole) {
		return Command{}, errors.New("a placeholder stands where the shell expects a name")
	}
	if written.Unattended() {
		bound := r.Classify(command.Text)
		command.Effect, command.Holds = bound.Effect, bound.Holds
	}
	return command, nil
}

func assignment(name, value string) string {
	if name == "PWD" {
		return "cd " + quote(value) + "\n"
	}
	return "export " + name + "=" + quote(value) + "\n"
}

func quote(value string) string { return `"` + escape(value) + `"` }

// escape makes a value literal between double quotes.
func escape(value string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`").Replace(value)
}

// authorsFlags lists every word that starts with a dash, with * where a value goes.
func authorsFlags(file *syntax.File) (flags words) {
	numbers := strings.NewReplacer(Hole, "*", `\`, `\\`, "[", `\[`, "?", `\?`)
	syntax.Walk(file, func(node syntax.Node) bool {
		if word, ok := node.(*syntax.Word); ok {
			text := binding().hole.ReplaceAllString(argumentOf(word).text, Hole)
			for _, each := range append(strings.Fields(text), text) {
				if strings.HasPrefix(each, "-") {
					flags = append(flags, each, numbers.Replace(each))
				}
			}
		}
		return true
	})
	return flags
}

// position is where in the tree a word stands.
type position struct {
	// printed is true among the arguments of echo and the like, which act on none.
	printed bool
	// split is true where the shell may later break the value at spaces.
	split bool
}

type binder struct {
	values  []source.Part
	rereads bool
	err     error
}

func (b *binder) walk(root syntax.Node, at position) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			for _, assign := range node.Assigns {
				b.walk(assign, at)
			}
			for i, word := range node.Args {
				program := node.Args[0].Lit()
				prints := program == "echo" || program == "printf" && i > 1 || program == "test" || program == "["
				b.word(word, position{printed: prints, split: at.split || i == 0})
			}
			return false
		case *syntax.Assign:
			if node.Value != nil {
				b.word(node.Value, position{split: true})
				return false
			}
		case *syntax.Redirect:
			if node.Hdoc != nil {
				b.heredoc(node.Hdoc)
			}
		case *syntax.Word:
			b.word(node, position{split: at.split})
			return false
		}
		return true
	})
}

// heredoc takes plain values only, since its text is some other program's code.
func (b *binder) heredoc(word *syntax.Word) {
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			lit.Value = b.fill(lit.Value, func(value source.Part) string { return b.text(value, "", position{}, true) })
		}
	}
}

func (b *binder) fill(text string, render func(source.Part) string) string {
	return binding().hole.ReplaceAllStringFunc(text, func(hole string) string {
		i, err := strconv.Atoi(hole[len(Hole) : len(hole)-1])
		if err != nil || i >= len(b.values) {
			return hole
		}
		return render(b.values[i])
	})
}

func (b *binder) word(word *syntax.Word, at position) {
	whole := argumentOf(word).text
	// A value inside a phrase is most likely inside a query or a script for the program.
	code := b.rereads || !at.printed && strings.ContainsAny(whole, " \n\t'\"(;")
	rest := whole
	value := func(part source.Part) string {
		span := binding().hole.FindStringIndex(rest)
		before := whole[:len(whole)-len(rest)+span[0]]
		rest = rest[span[1]:]
		return b.text(part, before, at, code)
	}
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			part.Value = b.fill(part.Value, func(p source.Part) string {
				text := value(p)
				if !binding().plain.MatchString(text) || strings.ContainsAny(text, ",=") {
					return quote(text)
				}
				return text
			})
		case *syntax.SglQuoted:
			part.Value = b.fill(part.Value, func(p source.Part) string {
				if part.Dollar {
					return b.text(p, "", at, true)
				}
				return strings.ReplaceAll(value(p), `'`, `'\''`)
			})
		case *syntax.DblQuoted:
			for _, inner := range part.Parts {
				if lit, ok := inner.(*syntax.Lit); ok {
					lit.Value = b.fill(lit.Value, func(p source.Part) string { return escape(value(p)) })
				} else {
					b.walk(inner, at)
				}
			}
		default:
			b.walk(part, position{split: true})
		}
	}
}

// text returns a value as it should appear after the given start of its word, or records why it cannot.
func (b *binder) text(part source.Part, before string, at position, code bool) string {
	text := Format(part.Value)
	refuse := func(why string) string {
		b.err = errors.Join(b.err, fmt.Errorf("the value of %s, %q, %s", part.Name, text, why))
		return ""
	}
	address := pastHost(before)
	switch {
	case strings.ContainsAny(text, "\x00\r") || strings.Contains(text, Hole):
		return refuse("cannot be passed to a command")
	case address && (text == "." || text == ".."):
		return refuse("would leave the address's path")
	case address:
		return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
	case (code || at.split) && !binding().plain.MatchString(text):
		return refuse("would be read as code or split here; only letters, digits and _.:@=+,/- may be")
	case at.printed:
	case text == "" && before == "":
		return refuse("is empty")
	case strings.HasPrefix(text, "-") && strings.Trim(binding().hole.ReplaceAllString(before, ""), "-") == "":
		return refuse("would be read as an option")
	}
	return text
}

// pastHost reports whether the text is a web address that has got past its host.
func pastHost(text string) bool {
	parts := code().url.FindStringSubmatch(text)
	return parts != nil && parts[3] != "" &&
		(slices.Contains([]string{"http", "https"}, parts[1]) || words{"localhost*", "127.0.0.1*"}.match(parts[2]))
}

// Format writes a value as a command would expect it.
func Format(value any) string {
	switch value := value.(type) {
	case time.Time:
		return value.UTC().Format(time.RFC3339)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []any:
		texts := make([]string, len(value))
		for i, each := range value {
			texts[i] = Format(each)
		}
		return strings.Join(texts, ",")
	}
	return fmt.Sprint(value)
}

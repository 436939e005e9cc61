package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"strings"
	"sync"
	"text/template"

	"github.com/inquest-dev/inquest/internal/justify"
)

//go:embed report.md.tmpl
var markdownSource string

var markdownTemplate = markdownTemplateOf(markdownSource)

// markdownTemplateOf parses a template when it is first used.
func markdownTemplateOf(source string) func() *template.Template {
	return sync.OnceValue(func() *template.Template {
		escaping := template.FuncMap{"text": escapeMarkdown, "fenced": fenced, "sentence": func(text string) string { return escapeMarkdown(sentence(text)) }}
		return template.Must(template.New("report").Funcs(wording).Funcs(escaping).Parse(source))
	})
}

// wording is the functions that both templates use.
var wording = map[string]any{
	"stamp":    stamp,
	"join":     strings.Join,
	"standing": func(s justify.Standing) string { return standingWords[s] },
	"signed":   func(x float64) string { return strings.Replace(fmt.Sprintf("%+.2f", x), "+0.00", "0", 1) },
	"percent":  func(x float64) string { return fmt.Sprintf("%.0f%%", 100*x) },
}

// Markdown is the whole report, for a ticket or a wiki.
func Markdown(inv *Investigation) ([]byte, error) {
	return render(markdownTemplate(), newView(inv))
}

func render(t *template.Template, data any) ([]byte, error) {
	var out bytes.Buffer
	err := t.Execute(&out, data)
	return out.Bytes(), err
}

func sentence(text string) string { return strings.TrimRight(text, ". \n") + "." }

// escapeMarkdown keeps untrusted text from becoming a link, image, tag, table cell, heading or mention.
func escapeMarkdown(value any) string {
	var out strings.Builder
	runes := []rune(Plain(fmt.Sprint(value)))
	inWord := func(i int) bool { return i >= 0 && i < len(runes) && isWordRune(runes[i]) }
	for i, r := range runes {
		special := strings.ContainsRune("\\`*[]<>|~&$@#", r) || r == '_' && (!inWord(i-1) || !inWord(i+1))
		if special || i == 0 && strings.ContainsRune("+-=", r) || linksAt(runes, i) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// linksAt reports whether GitHub's Markdown would make a link of the text around a character, by ":/" or "www.".
func linksAt(runes []rune, i int) bool {
	return runes[i] == ':' && i+1 < len(runes) && runes[i+1] == '/' || runes[i] == '.' && string(runes[max(0, i-3):i]) == "www"
}

func isWordRune(r rune) bool { return r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' }

// fenced puts a command in a code block that it cannot close.
func fenced(command string) string {
	fence := "```"
	for strings.Contains(command, fence) {
		fence += "`"
	}
	return fence + "sh\n" + Plain(command) + "\n" + fence
}

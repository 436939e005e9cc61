package prose

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// fromHTML rewrites a message that is HTML in the markup that the parser reads.
// A message that only shows some tags, in a block of code, is left alone.
func fromHTML(message string) string {
	if !isHTML(message) {
		return message
	}
	var b strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(message))
	var hidden bool
	for {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return b.String()
		case html.TextToken:
			if !hidden {
				b.Write(tokens.Text())
			}
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			name, _ := tokens.TagName()
			hidden = kind == html.StartTagToken && (string(name) == "script" || string(name) == "style")
			b.WriteString(markupFor(string(name), kind != html.EndTagToken))
		}
	}
}

func isHTML(message string) bool {
	has := func(s string) bool { return strings.Contains(message, s) }
	if hasPrefix(message, "{html}", "<p>", "<div", "<html") {
		return true
	}
	return has("<") && slices.ContainsFunc([]string{"</p>", "<br", "</div>", "</li>", "</pre>", "</h2>", "</details>"}, has) &&
		!slices.ContainsFunc([]string{"```", "{code", "{noformat"}, has)
}

func markupFor(tag string, opening bool) string {
	switch tag {
	case "pre":
		return "\n{noformat}\n"
	case "blockquote":
		return "\n{quote}\n"
	case "h1", "h2", "h3", "h4", "h5", "h6":
		if opening {
			return "\n## "
		}
		return "\n"
	case "p", "div", "br", "li", "tr", "hr", "summary":
		return "\n"
	case "td", "th":
		return " "
	}
	return ""
}

package effect

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// OfRequest classes an HTTP request written as "METHOD target". With no method it is a GET.
func OfRequest(text string) Effect {
	words := append(strings.Fields(text), "", "")
	switch strings.ToUpper(words[0]) {
	case "POST", "PUT", "PATCH", "DELETE":
		return Write
	case "GET", "HEAD", "OPTIONS":
		return OfGet(words[1])
	}
	return OfGet(words[0])
}

// OfSearch classes a request to Elasticsearch, where a search may be a POST, or only a query.
func OfSearch(text string) Effect {
	words := append(strings.Fields(text), "", "")
	target, _, _ := strings.Cut(words[1], "?")
	isRequest := slices.Contains([]string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}, strings.ToUpper(words[0]))
	if !isRequest || strings.EqualFold(words[0], "POST") && slices.Contains([]string{"_search", "_count"}, path.Base(target)) {
		return Read
	}
	return OfRequest(text)
}

// OfGet classes a GET of the address. Some servers act on a GET, and say so in the path.
func OfGet(address string) Effect {
	if unescaped, err := url.PathUnescape(address); err == nil {
		address = unescaped
	}
	if _, rest, ok := strings.Cut(address, "://"); ok {
		_, address, _ = strings.Cut(rest, "/")
	}
	acting := strings.Fields("reload restart quit quitquitquit shutdown delete remove flush refresh drain purge reset kill stop" +
		" enable disable trigger clear pause resume")
	for word := range strings.FieldsFuncSeq(strings.ToLower(address), func(r rune) bool { return strings.ContainsRune("/?&=", r) }) {
		if slices.Contains(acting, strings.TrimPrefix(word, "_")) {
			return Unknown
		}
	}
	return Read
}

// OfKusto classes a query: management commands start with a dot, and only .show reads.
func OfKusto(text string) Effect {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, ".") && !strings.HasPrefix(line, ".show") {
			return Write
		}
	}
	return Read
}

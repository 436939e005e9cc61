package cases

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/inquest-dev/inquest/internal/cases/prose"
)

// maxEntities keeps a pasted list of packages from swelling a case.
const maxEntities = 40

type entityPattern struct {
	kind    string
	pattern *regexp.Regexp
}

var entityPatterns = sync.OnceValue(func() []entityPattern {
	whole := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }
	return []entityPattern{
		{"advisory", whole(`CVE-\d{4}-\d+|GHSA(-\w{4}){3}|KB\d{6,}`)},
		{"error", whole(`[A-Z]\w+(Exception|Error|BackOff)|OOMKilled|SIG[A-Z]{3,4}|0x[8Cc][[:xdigit:]]{7}|` +
			`E(CONN|HOST|NET|ADDR|NO|TIMED|ACCES|PERM|PIPE|MFILE|NFILE|AGAIN|BUSY|EXIST|INVAL|ROFS)[A-Z]*|` +
			`(ERR|ERROR|E|EXC|STATUS)[_-][A-Z\d_-]+|[A-Z\d_]+_(ERROR|FAILED|FAILURE|EXCEEDED|DENIED|TIMEOUT)|` +
			`(ORA|TNS|PLS|SQL|MSB|AADSTS|CS|TS|E|ERR)-?\d{3,6}`)},
		{"host", whole(`\d{1,3}(\.\d{1,3}){3}|[a-z][a-z\d-]*(\.[a-z\d-]+)*\.(internal|local|lan|corp|svc|com|net|org|io)|` +
			`[a-z]+(-[a-z\d]+)*-\d{2,}`)},
		{"version", whole(`v?\d{1,4}(\.\d{1,4}){2}([.-]\w+)?|v\d+\.\d+`)},
	}
})

// entities lists what a case names: first from its fields, then as its text mentions them.
func entities(t Ticket, c Case) []Entity {
	var all []Entity
	add := func(kind, value string) {
		if e := (Entity{kind, value}); len(all) < maxEntities && !slices.Contains(all, e) {
			all = append(all, e)
		}
	}
	for _, key := range []string{"product", "component", "service"} {
		for _, value := range t.Metadata[key] {
			add("product", value)
		}
	}
	for _, value := range t.Metadata["version"] {
		add("version", value)
	}
	texts := []string{c.Title, c.RootCause, c.Resolution}
	for _, entry := range c.Timeline {
		texts = append(texts, entry.Text)
	}
	for _, text := range texts {
		previous := ""
		for token := range strings.FieldsFuncSeq(strings.ReplaceAll(text, prose.Someone, ""), endsEntity) {
			token = strings.Trim(token, ".-")
			for _, e := range entitiesAt(previous, token) {
				add(e.Kind, e.Value)
			}
			previous = token
		}
	}
	return all
}

func endsEntity(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' && r != '-' && r != '_'
}

func entitiesAt(previous, token string) []Entity {
	if len(token) < 3 || !strings.ContainsFunc(token[1:], func(r rune) bool { return !unicode.IsLower(r) }) {
		return nil // an ordinary word
	}
	if strings.HasSuffix(token, "Exception") || strings.HasSuffix(token, "Error") {
		token = token[strings.LastIndexByte(token, '.')+1:]
	}
	if strings.Trim(token, "0123456789") == "" {
		switch strings.ToLower(previous) {
		case "http", "error", "errno", "code", "status", "sqlstate", "returns", "returned", "returning":
			return []Entity{{"error", token}}
		}
		return nil
	}
	named := len(previous) > 2 && previous != "Version" && strings.ContainsFunc(previous, unicode.IsUpper) &&
		unicode.IsLetter(rune(previous[0]))
	isVersion := named && strings.Trim(token, "0123456789.") == "" && strings.Count(token, ".") == 1
	for _, p := range entityPatterns() {
		if p.kind == "version" && isVersion || p.pattern.MatchString(token) {
			if p.kind != "version" {
				return []Entity{{p.kind, token}}
			}
			found := []Entity{{p.kind, strings.TrimPrefix(token, "v")}}
			// "PostgreSQL 16.2", but not "Release 16.2" or "Upgraded 16.2".
			if named && len(Substance(previous)) > 0 && len(cues().sentences.find(words(previous))) == 0 {
				found = append(found, Entity{"product", previous})
			}
			return found
		}
	}
	return nil
}

// AddEntities adds to a rewritten case the entities that its new text names, and then others.
func (c *Case) AddEntities(t Ticket, others []Entity) {
	for _, e := range append(entities(t, *c), others...) {
		known := slices.ContainsFunc(c.Entities, func(old Entity) bool { return strings.EqualFold(old.Value, e.Value) })
		if !known && len(c.Entities) < maxEntities {
			c.Entities = append(c.Entities, e)
		}
	}
}

package decode

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// maxKeyDepth and maxKeys bound the work on a line of nested or ever-new keys.
const maxKeyDepth, maxKeys = 3, 10_000

// keyMeanings remembers what keys mean.
type keyMeanings struct {
	all map[string]*keyMeaning
	// The lines of one log have their keys in one order, so the key that followed last time is tried first.
	last *keyMeaning
}

type keyMeaning struct {
	key      string
	meanings []meaning
	next     *keyMeaning
}

func (k *keyMeanings) of(key string) []meaning {
	if k.last != nil && k.last.next != nil && k.last.next.key == key {
		k.last = k.last.next
		return k.last.meanings
	}
	found := k.all[key]
	if found == nil {
		if k.all == nil || len(k.all) > maxKeys {
			k.all, k.last = map[string]*keyMeaning{}, nil
		}
		found = &keyMeaning{key: strings.Clone(key), meanings: meaningsOf(key)}
		if key == "log.level" || key == "log.logger" { // Elastic's common schema
			found.meanings = meaningsOf(key[len("log."):])
		}
		k.all[found.key] = found
	}
	if k.last != nil {
		k.last.next = found
	}
	k.last = found
	return found.meanings
}

// fieldSet fills an entry, keeping the most telling key for each field.
type fieldSet struct {
	entry *entry
	ranks [fieldCount]uint8
}

func (p *lineParser) set(fields *fieldSet, key, value string) {
	for _, m := range p.keys.of(key) {
		if value != "" && (fields.ranks[m.field] == 0 || m.rank < fields.ranks[m.field]) {
			fields.entry[m.field], fields.ranks[m.field] = value, m.rank
			if m.field == durationField {
				fields.entry[m.field] = withUnit(key, value)
			}
		}
	}
}

// asPairs spells a JSON object as key=value pairs.
var asPairs = strings.NewReplacer(`{`, "", `}`, "", `":`, "=", `"`, "", ",", " ")

func isObject(line string) bool {
	return strings.HasPrefix(line, `{"`) || strings.HasPrefix(line, `{ "`)
}

// firstKey returns the length of the key if the line starts with key=, and otherwise 0.
func firstKey(line string) int {
	for i := range len(line) {
		switch line[i] {
		case '=':
			return i
		case ' ':
			return 0
		}
	}
	return 0
}

// unwrap reads a message that is itself structured, as inside Docker's or Loki's envelope.
func (p *lineParser) unwrap(e *entry) {
	if !isObject(e[messageField]) && firstKey(e[messageField]) == 0 {
		return
	}
	var inner entry
	if !p.structured(e[messageField], &inner) {
		return
	}
	for f, value := range inner {
		if value != "" && (field(f) != componentField || e[f] == "") {
			e[f] = value
		}
	}
}

// structured fills e from a JSON or logfmt line, and reports whether it is one.
// With no message field, the line's keys and values are the message.
func (p *lineParser) structured(line string, e *entry) bool {
	fields := fieldSet{entry: e}
	if isObject(line) {
		p.jsonFields(&fields, gjson.Parse(line), "", 1)
		if e[messageField] == "" {
			e[messageField] = asPairs.Replace(line)
		}
		return true
	}
	if !p.logfmt(&fields, line) || e[timeField] == "" && e[messageField] == "" {
		if fields.ranks != [fieldCount]uint8{} {
			*e = entry{}
		}
		return false
	}
	if e[messageField] == "" {
		e[messageField] = line
	}
	return true
}

func (p *lineParser) jsonFields(fields *fieldSet, object gjson.Result, prefix string, depth int) {
	object.ForEach(func(key, value gjson.Result) bool {
		switch {
		case value.Type == gjson.String:
			p.set(fields, prefix+key.Str, value.Str)
		case value.Type == gjson.Number:
			p.set(fields, prefix+key.Str, value.Raw)
		case value.IsObject() && depth < maxKeyDepth:
			inner := prefix + key.Str + "."
			if key.Str == "fields" || key.Str == "_source" || key.Str == "jsonPayload" || key.Str == "attributes" {
				inner = prefix
			}
			p.jsonFields(fields, value, inner, depth+1)
		}
		return true
	})
}

// logfmt reports whether the line starts with at least two key=value pairs.
func (p *lineParser) logfmt(fields *fieldSet, line string) bool {
	pairs := 0
	for ; line != ""; pairs++ {
		end := firstKey(line)
		if end == 0 {
			break
		}
		key, value := line[:end], ""
		line = line[end+1:]
		if quoted, err := strconv.QuotedPrefix(line); err == nil && line[0] == '"' {
			value, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
			line = line[len(quoted):]
		} else {
			value, line, _ = strings.Cut(line, " ")
		}
		p.set(fields, key, value)
		line = strings.TrimLeft(line, " ")
	}
	return pairs >= 2
}

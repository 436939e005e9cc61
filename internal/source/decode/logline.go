package decode

import (
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/table"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

const (
	// timeReach is how many words may precede a line's time, as in an access log.
	timeReach = 4
	// maxKeyDepth and maxKeys bound the work on a line of nested or ever-new keys.
	maxKeyDepth, maxKeys = 3, 10_000
)

// plain finds the time in a line of text, and returns the text without it.
func (r *logReader) plain(line string, e *entry) (at int64, text string, timed bool, err error) {
	if len(line) > 21 && strings.IndexByte("IWEF", line[0]) >= 0 && line[5] == ' ' && line[8] == ':' {
		return r.klog(line, e)
	}
	if at, size := r.timeOfDay(line); size > 0 {
		return at, strings.TrimLeft(line[size:], "] "), true, nil
	}
	for start, words := 0, 0; words <= timeReach && start < len(line); words++ {
		lead := line[:start]
		rest := strings.TrimLeft(line[start:], "[(")
		t, size, err := r.clock.Prefix(rest)
		if words == 0 && size == 0 && isEpoch(rest) {
			_, size = table.Decimal(rest)
			t, err = r.clock.Parse(rest[:size])
		}
		if err != nil {
			return 0, "", false, err
		}
		// Further in, a date after ordinary words belongs to a message, not to the line.
		if size > 0 && (words == 0 || len(rest) < len(line)-start || isLead(lead)) {
			r.dated = true
			text = strings.TrimPrefix(strings.TrimLeft(rest[size:], "]):,"), " ")
			if words == 0 {
				return t.UnixMicro(), envelope(text, rest[0] >= 'A', e), true, nil
			}
			return t.UnixMicro(), shipper(lead, e) + text, true, nil
		}
		next := strings.IndexByte(line[start:], ' ')
		if next < 0 || line[0] == ' ' {
			break
		}
		for start += next; start < len(line) && line[start] == ' '; {
			start++
		}
	}
	return 0, line, false, nil
}

// timeOfDay reads "15:04:05.000 INFO", as Logback writes by default, on the day that puts it nearest the incident.
func (r *logReader) timeOfDay(line string) (at int64, size int) {
	rest := strings.TrimPrefix(line, "[")
	if r.dated || r.Near.IsZero() || len(rest) < 9 || rest[2] != ':' || telemetry.FindLevel(rest) == telemetry.LevelUnknown {
		return 0, 0
	}
	const day = 24 * time.Hour
	date := r.Near.Format(time.DateOnly) + " "
	t, size, err := r.clock.Prefix(date + rest)
	if size == 0 || err != nil {
		return 0, 0
	}
	return t.Add(r.Near.Sub(t).Round(day)).UnixMicro(), size - len(date) + len(line) - len(rest)
}

// isEpoch recognises Unix time from 2001 to 2033 at the start of a line.
func isEpoch(s string) bool {
	digits := len(s) - len(strings.TrimLeft(s, "0123456789"))
	return digits >= 10 && digits <= 19 && digits%3 == 1 && s[0] == '1'
}

// isLead reports whether the words before a time are a level, a process or a shipper's prefix.
func isLead(lead string) bool {
	lead = strings.TrimSpace(lead)
	return !strings.Contains(lead, " ") && !strings.HasSuffix(lead, ":") || strings.HasSuffix(lead, "|") ||
		strings.HasSuffix(lead, "]") || telemetry.FindLevel(lead) != telemetry.LevelUnknown
}

// shipper takes the component from the prefix of docker compose or kubectl --prefix, and returns any other lead.
func shipper(lead string, e *entry) string {
	trimmed := strings.TrimSpace(lead)
	if name, ok := strings.CutSuffix(trimmed, " |"); ok && telemetry.ParseLevel(strings.TrimSpace(name)) == telemetry.LevelUnknown {
		e[componentField] = withoutReplica(strings.TrimSpace(name))
		return ""
	}
	if strings.HasPrefix(trimmed, "[pod/") && strings.HasSuffix(trimmed, "]") {
		e[componentField] = trimmed[strings.LastIndexByte(trimmed, '/')+1 : len(trimmed)-1]
		return ""
	}
	return lead
}

func withoutReplica(name string) string {
	if stem := strings.TrimRight(name, "0123456789"); len(stem) > 1 && strings.ContainsAny(stem[len(stem)-1:], "-_") {
		return stem[:len(stem)-1]
	}
	return name
}

// envelope removes a container runtime's "stdout F", or syslog's "host program[pid]:", which names the component.
func envelope(text string, monthFirst bool, e *entry) string {
	first, rest, _ := strings.Cut(text, " ")
	second, message, _ := strings.Cut(rest, " ")
	if (first == "stdout" || first == "stderr") && len(second) == 1 {
		return message
	}
	program, isTag := strings.CutSuffix(second, ":")
	program, _, hasPID := strings.Cut(program, "[")
	if isTag && program != "" && (hasPID || monthFirst || program == "kernel") &&
		!strings.HasPrefix(first, "[") && telemetry.ParseLevel(first) == telemetry.LevelUnknown {
		e[componentField] = program
		return message
	}
	return text
}

// klog reads Kubernetes' "E0102 15:04:05.000000 1 file.go:12] message".
func (r *logReader) klog(line string, e *entry) (at int64, text string, timed bool, err error) {
	month, _ := strconv.Atoi(line[1:3])
	if month < 1 || month > 12 {
		return 0, line, false, nil
	}
	t, size, err := r.clock.Prefix("JanFebMarAprMayJunJulAugSepOctNovDec"[3*month-3:3*month] + " " + line[3:21])
	e[levelField] = [...]string{"info", "warn", "error", "fatal"}[strings.IndexByte("IWEF", line[0])]
	return t.UnixMicro(), strings.TrimLeft(line[21:], " 0123456789"), size > 0, err
}

// fieldSet fills an entry, keeping the most telling key for each field.
type fieldSet struct {
	entry *entry
	ranks [fieldCount]int
}

func (r *logReader) set(fields *fieldSet, key, value string) {
	found, ok := r.keys[key]
	if !ok {
		if r.keys == nil || len(r.keys) > maxKeys {
			r.keys = map[string][]meaning{}
		}
		found = meaningsOf(key)
		if key == "log.level" || key == "log.logger" { // Elastic's common schema
			found = meaningsOf(key[len("log."):])
		}
		r.keys[strings.Clone(key)] = found
	}
	for _, m := range found {
		if value != "" && (fields.ranks[m.field] == 0 || m.rank < fields.ranks[m.field]) {
			fields.entry[m.field], fields.ranks[m.field] = value, m.rank
			if m.field == durationField {
				fields.entry[m.field] = withUnit(key, value)
			}
		}
	}
}

// structured fills e from a JSON or logfmt line, and reports whether it is one.
// With no message field, the line's keys and values are the message.
func (r *logReader) structured(line string, e *entry) bool {
	fields := fieldSet{entry: e}
	if strings.HasPrefix(line, `{"`) || strings.HasPrefix(line, `{ "`) {
		r.jsonFields(&fields, gjson.Parse(line), "", 1)
		if e[messageField] == "" {
			e[messageField] = strings.NewReplacer(`{`, "", `}`, "", `":`, "=", `"`, "", ",", " ").Replace(line)
		}
		return true
	}
	if !r.logfmt(&fields, line) || e[timeField] == "" && e[messageField] == "" {
		if fields.ranks != [fieldCount]int{} {
			*e = entry{}
		}
		return false
	}
	if e[messageField] == "" {
		e[messageField] = line
	}
	return true
}

func (r *logReader) jsonFields(fields *fieldSet, object gjson.Result, prefix string, depth int) {
	object.ForEach(func(key, value gjson.Result) bool {
		switch {
		case value.Type == gjson.String:
			r.set(fields, prefix+key.Str, value.Str)
		case value.Type == gjson.Number:
			r.set(fields, prefix+key.Str, value.Raw)
		case value.IsObject() && depth < maxKeyDepth:
			inner := prefix + key.Str + "."
			if key.Str == "fields" || key.Str == "_source" || key.Str == "jsonPayload" || key.Str == "attributes" {
				inner = prefix
			}
			r.jsonFields(fields, value, inner, depth+1)
		}
		return true
	})
}

// logfmt reports whether the line starts with at least two key=value pairs.
func (r *logReader) logfmt(fields *fieldSet, line string) bool {
	pairs := 0
	for ; line != ""; pairs++ {
		end := strings.IndexAny(line, "= ")
		if end <= 0 || line[end] != '=' {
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
		r.set(fields, key, value)
		line = strings.TrimLeft(line, " ")
	}
	return pairs >= 2
}

package decode

import (
	"strconv"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/table"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// timeReach is how many words may precede a line's time, as in an access log.
const timeReach = 4

// plain finds the time in a line of text, and returns the text without it.
func (p *lineParser) plain(line string, e *entry) (at int64, text string, timed bool, err error) {
	if len(line) > 21 && strings.IndexByte("IWEF", line[0]) >= 0 && line[5] == ' ' && line[8] == ':' {
		return p.klog(line, e)
	}
	if at, size := p.timeOfDay(line); size > 0 {
		return at, strings.TrimLeft(line[size:], "] "), true, nil
	}
	for start, words := 0, 0; words <= timeReach && start < len(line); words++ {
		lead := line[:start]
		rest := table.TrimFew(line[start:], "[(")
		t, size, err := p.clock.Prefix(rest)
		if words == 0 && size == 0 && isEpoch(rest) {
			_, size = table.Decimal(rest)
			t, err = p.clock.Parse(rest[:size])
		}
		if err != nil {
			return 0, "", false, err
		}
		// Further in, a date after ordinary words belongs to a message, not to the line.
		if size > 0 && (words == 0 || len(rest) < len(line)-start || isLead(lead)) {
			p.dated = true
			text = strings.TrimPrefix(table.TrimFew(rest[size:], "]):,"), " ")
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
func (p *lineParser) timeOfDay(line string) (at int64, size int) {
	rest := strings.TrimPrefix(line, "[")
	if p.dated || p.clock.Near.IsZero() || len(rest) < 9 || rest[2] != ':' || telemetry.FindLevel(rest) == telemetry.LevelUnknown {
		return 0, 0
	}
	const day = 24 * time.Hour
	date := p.clock.Near.Format(time.DateOnly) + " "
	t, size, err := p.clock.Prefix(date + rest)
	if size == 0 || err != nil {
		return 0, 0
	}
	return t.Add(p.clock.Near.Sub(t).Round(day)).UnixMicro(), size - len(date) + len(line) - len(rest)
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
	if !isTag {
		return text
	}
	program, _, hasPID := strings.Cut(program, "[")
	if program != "" && (hasPID || monthFirst || program == "kernel") &&
		!strings.HasPrefix(first, "[") && telemetry.ParseLevel(first) == telemetry.LevelUnknown {
		e[componentField] = program
		return message
	}
	return text
}

// klog reads Kubernetes' "E0102 15:04:05.000000 1 file.go:12] message".
func (p *lineParser) klog(line string, e *entry) (at int64, text string, timed bool, err error) {
	month, _ := strconv.Atoi(line[1:3])
	if month < 1 || month > 12 {
		return 0, line, false, nil
	}
	t, size, err := p.clock.Prefix("JanFebMarAprMayJunJulAugSepOctNovDec"[3*month-3:3*month] + " " + line[3:21])
	e[levelField] = [...]string{"info", "warn", "error", "fatal"}[strings.IndexByte("IWEF", line[0])]
	return t.UnixMicro(), strings.TrimLeft(line[21:], " 0123456789"), size > 0, err
}

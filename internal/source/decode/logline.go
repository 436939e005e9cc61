package decode

import (
	"cmp"
	"strings"

	"github.com/inquest-dev/inquest/internal/table"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// lineParser reads lines of a log one by one. It shares nothing, so each core can have its own.
type lineParser struct {
	source, component string // of lines that name none
	clock             table.Clock
	dated             bool // some line had a date
	keys              keyMeanings
}

// logLine is what one line says. It has no Message unless it is timed or structured.
type logLine struct {
	telemetry.LogRecord
	timed bool
	// A framed line is surely a stack trace's, and an indented one may be.
	framed, indented bool
	text             string // the line less what a shipper put before it
	duration         string
}

func (p *lineParser) parse(raw string, line *logLine) (err error) {
	raw = asShown(raw)
	*line = logLine{LogRecord: telemetry.LogRecord{Source: p.source, Raw: raw}, text: raw}
	if raw == "" || raw[0] == '\t' {
		return nil
	}
	var e entry
	if !p.structured(raw, &e) {
		at, text, timed, err := p.plain(raw, &e)
		if !timed {
			return err
		}
		line.Time, line.text, line.timed, e[messageField] = at, text, true, text
	} else if e[timeField] != "" {
		t, err := p.clock.Parse(e[timeField])
		if err != nil {
			return err
		}
		line.Time, line.text, line.timed = t.UnixMicro(), e[messageField], true
	}
	line.framed, line.indented = isFrame(line.text), strings.HasPrefix(line.text, "    ")
	p.unwrap(&e)
	p.describe(line, &e)
	return nil
}

func isFrame(text string) bool {
	return strings.HasPrefix(text, "\t") || strings.HasPrefix(text, "    at ") || strings.HasPrefix(text, "  File \"") ||
		strings.HasPrefix(text, "Caused by: ") || strings.HasPrefix(text, "Traceback (most")
}

// own copies what the line has in its block, which is about to be filled again.
func (l *logLine) own() {
	l.Detach()
	l.Component, l.Message, l.Raw = strings.Clone(l.Component), strings.Clone(l.Message), strings.Clone(l.Raw)
	l.text, l.duration = "", strings.Clone(l.duration)
}

// describe fills a line from its fields. The message is led by the logger and followed by the error.
func (p *lineParser) describe(line *logLine, e *entry) {
	message := e[messageField]
	if message != "" && message[len(message)-1] <= '\r' {
		message = strings.TrimRight(message, "\r\n\x00")
	}
	message = asShown(message)
	if e[loggerField] != "" {
		message = e[loggerField] + " " + message
	}
	if e[errorField] != "" && isSet(e[errorField]) {
		message += " error: " + e[errorField]
	}
	if len(e[statusField]) == 3 && isFailure(e[statusField]) {
		message += " status " + e[statusField]
	}
	if e[stackField] != "" {
		message += "\n" + e[stackField]
	}
	line.Message, line.duration = message, e[durationField]
	line.Component, line.Source = cmp.Or(e[componentField], p.component), p.source
	line.Level, line.Trace, line.Span = telemetry.ParseLevel(e[levelField]), hashID(e[traceField]), hashID(e[spanField])
}

// asShown drops a terminal's colours, and the no-break spaces that copying from a web page leaves.
func asShown(line string) string {
	if strings.IndexByte(line, "\u00a0"[0]) >= 0 {
		line = strings.ReplaceAll(line, "\u00a0", " ")
	}
	if strings.IndexByte(line, '\x1b') < 0 {
		return line
	}
	var plain strings.Builder
	for found := true; found; {
		var before string
		before, line, found = strings.Cut(line, "\x1b[")
		plain.WriteString(before)
		line = strings.TrimLeft(line, "0123456789;")
		line = line[min(1, len(line)):]
	}
	return plain.String()
}

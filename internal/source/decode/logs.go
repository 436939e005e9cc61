package decode

import (
	"fmt"
	"strings"

	"github.com/inquest-dev/inquest/internal/table"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

const (
	// maxPreamble lines with no time may come before the first entry, as a banner does.
	maxPreamble = 1000
	// maxEntry is how much of a stack trace is looked at.
	maxEntry = 32 << 10
)

// logReader joins lines into entries: a line with a time starts one, and others continue it.
type logReader struct {
	*decoder
	open    bool
	entry   logLine
	more    []byte // the entry's further lines
	entries int
	first   string // the first line that has any text
}

// logLines reads plain text, logfmt and JSON lines, in any mixture.
func (d *decoder) logLines(lines *table.Lines) error {
	r := &logReader{decoder: d}
	if err := r.readBlocks(lines); err != nil {
		return err
	}
	return r.close()
}

// close adds the last entry.
func (r *logReader) close() error {
	if !r.open {
		return fmt.Errorf("line 1: %w: %q is neither a header with a time column nor a log line with a date and time"+
			"; for times of day alone, give the date with --at",
			ErrUnknownFormat, r.first)
	}
	r.flush()
	r.to.AddInput(r.Name, "logs", r.entries)
	return nil
}

func (r *logReader) add(line *logLine, number int) error {
	switch {
	case line.timed && (!r.open || !r.continues(line)):
		r.flush()
		r.open, r.entry = true, *line
	case !r.open && number >= maxPreamble:
		return r.close()
	case strings.TrimSpace(line.Raw) == "":
	case !r.open:
		if r.first == "" {
			r.first = excerpt(line.Raw)
		}
		r.skip("a line before the first with a time was skipped", number, line.Raw)
	case !line.timed && (line.Message != "" || isCrash(line.Raw)): // an event of its own, at the last known time
		r.flush()
		if line.Time = r.entry.Time; line.Message == "" {
			line.Message, line.Level, line.Component = line.Raw, telemetry.LevelFatal, r.entry.Component
		}
		r.entry = *line
	case len(r.more) < maxEntry:
		r.more = append(append(r.more, '\n'), line.text[:min(len(line.text), maxEntry)]...)
	}
	return nil
}

// continues recognises a stack trace's lines, to each of which a container runtime gives a time.
func (r *logReader) continues(line *logLine) bool {
	return line.Component == r.entry.Component && (line.framed || line.indented && len(r.more) > 0)
}

// isCrash recognises what a runtime prints as it dies, with no time.
func isCrash(line string) bool {
	return strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") ||
		strings.HasPrefix(line, "Exception in thread ") || strings.HasPrefix(line, "FATAL ERROR: ")
}

func (r *logReader) flush() {
	if !r.open {
		return
	}
	if len(r.more) > 0 {
		r.entry.Message += string(r.more)
		r.entry.Raw += string(r.more)
		r.entry.Detach()
		r.more = r.more[:0]
	}
	r.addLog(&r.entry)
	r.entries++
}

func (d *decoder) addLog(line *logLine) {
	if line.duration != "" {
		d.noteDuration(line.Time, line.Component, line.duration)
	}
	d.to.AddLog(line.LogRecord)
}

// addWrapped adds an entry whose message is a whole line from an application.
func (d *decoder) addWrapped(at int64, e *entry) {
	line := logLine{LogRecord: telemetry.LogRecord{Time: at, Raw: e[messageField]}}
	if e[stackField] != "" {
		line.Raw += "\n" + e[stackField]
	}
	d.unwrap(e)
	d.describe(&line, e)
	d.addLog(&line)
}

// rowEntry reads a row of a table of logs. Where records of several layouts
// share the table, a row fills only the columns of its own.
func (d *decoder) rowEntry(s *sheet, cells []string) entry {
	e := s.entry(cells)
	if s.has(durationField) {
		e[durationField] = withUnit(s.Header[s.columns[durationField]], e[durationField])
	}
	if e[messageField] == "" || s.has(componentField) && e[componentField] == "" {
		fields := fieldSet{entry: &e}
		for i, name := range s.Header {
			d.set(&fields, name, cells[i])
		}
	}
	return e
}

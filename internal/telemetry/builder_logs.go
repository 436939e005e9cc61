package telemetry

import (
	"cmp"
	"strings"

	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/telemetry/drain"
)

// LogRecord is one log entry as read.
type LogRecord struct {
	Time              int64
	Component, Source string
	Level             Level // if unknown, the message's first words are asked
	Trace, Span       uint64
	Message           string // may span lines
	Raw               string // the whole entry, if it holds more than Message

	skeleton []byte
}

// Prepare does ahead of AddLog the work that needs no Builder, so that records can be prepared in parallel.
// It appends to scratch, which must then stay as it is until the record is added or Detach is called.
func (r *LogRecord) Prepare(scratch []byte) []byte {
	if r.Level == LevelUnknown {
		r.Level = FindLevel(r.Message)
	}
	start := len(scratch)
	scratch = drain.Skeleton(scratch, summary(r.Message))
	r.skeleton = scratch[start:]
	return scratch
}

// Detach undoes Prepare, for a record that is to change or to outlive the scratch.
func (r *LogRecord) Detach() { r.skeleton = nil }

type logBuilder struct {
	miner    drain.Miner
	groupIDs map[string]*[LevelFatal + 1]int32 // by component and level, from 1
	groups   []LogTemplate
	events   logSorter
	count    int
	scratch  []byte
}

// AddLog files a record under its template. Only templates and examples are
// kept, so only they are masked.
func (b *Builder) AddLog(r LogRecord) {
	l := &b.logs
	if r.skeleton == nil {
		l.scratch = r.Prepare(l.scratch[:0])
	}
	id := l.miner.Add(b.logGroup(&r), r.skeleton, cmp.Or(r.Raw, r.Message))
	l.events.add(LogEvent{r.Time, r.Trace, r.Span, id})
	l.count++
}

// logGroup numbers a record's component and level.
func (b *Builder) logGroup(r *LogRecord) int32 {
	l := &b.logs
	byLevel := l.groupIDs[r.Component]
	if byLevel == nil {
		if l.groupIDs == nil {
			l.groupIDs = map[string]*[LevelFatal + 1]int32{}
		}
		byLevel = new([LevelFatal + 1]int32)
		l.groupIDs[strings.Clone(r.Component)] = byLevel
	}
	if byLevel[r.Level] == 0 {
		l.groups = append(l.groups, LogTemplate{Component: b.name("", r.Component), Source: b.name("", r.Source), Level: r.Level})
		byLevel[r.Level] = int32(len(l.groups))
	}
	return byLevel[r.Level] - 1
}

// summary is a record's first line, and the exception that its stack trace names.
func summary(message string) string {
	first, rest, multiline := strings.Cut(message, "\n")
	if !multiline {
		return first
	}
	for line := range strings.Lines(rest) {
		name, _, _ := strings.Cut(strings.TrimRight(line, "\r\n"), ":")
		if !strings.ContainsAny(name, " \t") && (strings.HasSuffix(name, "Exception") || strings.HasSuffix(name, "Error")) {
			return first + " " + name
		}
	}
	return first
}

func (b *Builder) finishLogs() {
	l, logs := &b.logs, &b.data.Logs
	if l.count == 0 {
		return
	}
	templates, index := l.miner.Templates()
	if l.miner.Coarse {
		b.Warnf("the logs have more than %d kinds of line; later kinds are grouped by their first words", drain.MaxTemplates)
	}
	for _, mined := range templates {
		t := l.groups[mined.Group]
		t.Text, t.Example = redact.Text(mined.Text), redact.Text(strings.ToValidUTF8(mined.Example, "\uFFFD"))
		t.Text = strings.ToValidUTF8(t.Text, "\uFFFD")
		logs.Templates = append(logs.Templates, t)
	}
	logs.Events = l.events.sorted(index)
}

// ParseLevel reads a level's name, or its number in pino's and bunyan's scale.
func ParseLevel(name string) Level {
	var lower [13]byte
	if len(name) > len(lower) {
		return LevelUnknown
	}
	for i := range len(name) {
		lower[i] = name[i] | 0x20
	}
	switch string(lower[:len(name)]) {
	case "trace", "debug", "dbg", "fine", "verbose", "10", "20":
		return LevelDebug
	case "info", "inf", "information", "informational", "notice", "log", "note", "30":
		return LevelInfo
	case "warn", "warning", "wrn", "40":
		return LevelWarn
	case "error", "err", "eror", "severe", "50":
		return LevelError
	case "fatal", "ftl", "panic", "crit", "critical", "alert", "emerg", "emergency", "60":
		return LevelFatal
	}
	return LevelUnknown
}

// FindLevel looks for a level among a line's first words: one in capitals or
// brackets, or a first word before a colon. "No error found" has none.
func FindLevel(line string) Level {
	const reach = 80 // past a thread's name and a process id
	line = line[:min(len(line), reach)]
	for i := 0; i < len(line); i++ {
		start := i
		for i < len(line) && (line[i]|0x20)-'a' < 26 {
			i++
		}
		if i-start < 3 {
			continue
		}
		marked := line[i-1] < 'a' || start > 0 && line[start-1] == '[' || start == 0 && strings.HasPrefix(line[i:], ":")
		if !marked {
			continue
		}
		if level := ParseLevel(line[start:i]); level != LevelUnknown {
			return level
		}
	}
	return LevelUnknown
}

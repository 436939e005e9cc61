package telemetry

// Logs holds log lines as templates and small fixed-size events, so that
// memory follows the number of lines and not their length.
type Logs struct {
	Templates []LogTemplate
	Events    []LogEvent // in time order
}

// LogTemplate is the constant part of a family of lines from one component.
type LogTemplate struct {
	Component string // empty when the source names none
	Source    string
	Level     Level
	Text      string // variable parts are <*>
	Example   string // one whole record, stack trace included, cut to a readable length
}

// LogEvent is one occurrence of a template.
type LogEvent struct {
	Time        int64
	Trace, Span uint64 // hashed like a Span's ids; zero means none
	Template    int32  // index into Logs.Templates
}

// Level is a log line's severity.
type Level uint8

// The levels, least severe first.
const (
	LevelUnknown Level = iota
	LevelDebug
	LevelInfo
	LevelWarn
	LevelError
	LevelFatal
)

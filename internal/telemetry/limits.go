package telemetry

import "fmt"

// What one dataset may hold. Each is about ten times a large incident's, and takes a few gigabytes to diagnose.
const (
	maxSeries   = 1_000_000
	maxLogLines = 100_000_000
	maxSpans    = 10_000_000
	maxChanges  = 100_000
	maxCalls    = 100_000
	// maxLogGroups counts components by the levels at which they log.
	maxLogGroups = 50_000
)

// These keep adding one series or warning from taking longer as more come.
const (
	maxLabels   = 1000
	maxCopies   = 1000
	maxWarnings = 1000
)

// Err names a limit that the telemetry has passed, after which it is not whole. A reader asks as it goes.
func (b *Builder) Err() error {
	for _, count := range [...]struct {
		have, most int
		what       string
	}{
		{len(b.data.Series), maxSeries, "series"},
		{b.logs.count, maxLogLines, "log lines"},
		{len(b.logs.groups), maxLogGroups, "pairs of a component and a log level"},
		{b.spans.count, maxSpans, "spans"},
		{len(b.data.Changes), maxChanges, "changes"},
		{len(b.data.Calls), maxCalls, "dependencies"},
		{b.mostLabels, maxLabels, "labels on one series"},
		{b.mostCopies, maxCopies, "series with the same name and labels"},
	} {
		if count.have > count.most {
			return fmt.Errorf("more than the limit of %d %s", count.most, count.what)
		}
	}
	return nil
}

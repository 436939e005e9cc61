package observe

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/clip"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// templateSteps gives each log template its component and, if it reports trouble, its role.
func (v *Vocabulary) templateSteps(logs *telemetry.Logs, system *System, fallback string) []step {
	known := newNameIndex(system.names())
	steps := make([]step, len(logs.Templates))
	for i, t := range logs.Templates {
		name := system.workload(t.Component)
		component := cmp.Or(known.lookup(name), name, fallback)
		system.add(component)
		steps[i] = step{component: component, text: t.Text, source: t.Source, example: t.Example, role: v.logRole(t), logged: true}
	}
	return steps
}

func (v *Vocabulary) logRole(t telemetry.LogTemplate) Role {
	text := strings.ToLower(t.Text + " " + t.Example)
	for _, r := range v.LogRules {
		if slices.ContainsFunc(r.Phrases, func(phrase string) bool { return strings.Contains(text, strings.ToLower(phrase)) }) {
			return r.Role
		}
	}
	switch {
	case t.Level >= telemetry.LevelError, reportsServerError(t.Text), t.Level == telemetry.LevelUnknown && v.words(t.Text).has(v.FailureWords...):
		return errorLog
	case t.Level == telemetry.LevelWarn:
		return warningLog
	}
	return ""
}

// reportsServerError finds a 5xx status after an access log's quoted request, or after the word "status".
func reportsServerError(text string) bool {
	words := strings.Fields(strings.ReplaceAll(text, "=", " "))
	for i := 1; i < len(words); i++ {
		if inClass(words[i], '5') && strings.Trim(words[i], "0123456789") == "" && (words[i-1] == "status" || strings.HasSuffix(words[i-1], `"`)) {
			return true
		}
	}
	return false
}

// logProfile is the role's profile for a count of log lines. A line that names
// its cause is as telling as any error line.
func (v *Vocabulary) logProfile(role Role) Profile {
	p := v.profile(role)
	p.Floor, p.FarWeight, p.Accumulates, p.Sparse = 0, 0, false, true
	if !role.Is("log.*", missingStep, clientErrors) {
		p.Weight = max(p.Weight, v.Roles[errorLog].Weight)
	}
	return p
}

const (
	logBuckets = 120
	// A template seen fewer times than this is an anecdote, unless it reports an event such as a crash.
	minLines = 3
	// A gap in a whole source for this many buckets is a gap in collection, not a quiet spell.
	collectionGap = 4
)

// logSignals counts each template over time, to find those that are new,
// surging or missing. Lines that carry a trace are weighed per request by
// stepSignals instead, because their counts follow the mix of requests,
// unless they are failures that come first in theirs.
func (v *Vocabulary) logSignals(logs *telemetry.Logs, templates []step, entries map[step]int) []Signal {
	events := logs.Events
	if events.Count == 0 {
		return nil
	}
	from, to := busySpan(events)
	width := max(second, (to-from)/logBuckets/second*second+second)
	times := make([]int64, (to-from)/width+1)
	for i := range times {
		times[i] = from + int64(i)*width
	}
	counts := make([][]float64, len(templates))
	traced := make([]int, len(templates))
	bySource := map[string][]float64{}
	sources := make([][]float64, len(templates))
	for i, t := range templates {
		if bySource[t.source] == nil {
			bySource[t.source] = make([]float64, len(times))
		}
		sources[i] = bySource[t.source]
	}
	for e := range events.All() {
		bucket := min(max(0, (e.Time-from)/width), int64(len(times)-1))
		if counts[e.Template] == nil {
			counts[e.Template] = make([]float64, len(times))
		}
		counts[e.Template][bucket]++
		sources[e.Template][bucket]++
		if e.Trace != 0 {
			traced[e.Template]++
		}
	}
	for _, totals := range bySource {
		markGaps(totals)
	}

	var signals []Signal
	for i, t := range templates {
		role, lines := cmp.Or(t.role, otherLog), total(counts[i])
		profile := v.logProfile(role)
		if counts[i] == nil || lines < minLines && !profile.Event || 2*float64(traced[i]-entries[t]) > lines && role.Is("log.*") {
			continue
		}
		for j := range counts[i] {
			if missing(sources[i][j]) {
				counts[i][j] = math.NaN()
			} else if !profile.Event {
				counts[i][j] /= seconds(width)
			}
		}
		if !profile.Event {
			profile.Unit, profile.Scale, profile.Floor = unitRate, 1, 0.15/seconds(width)
		}
		signals = append(signals, Signal{
			Name: "log lines " + quoted(t.text), Component: t.component, Role: role, Source: t.source, Example: t.example,
			Profile: profile, Times: times, Values: counts[i],
		})
	}
	return signals
}

// busySpan leaves out the first and the last thousandth of the events, so that one stray timestamp cannot stretch every bucket.
func busySpan(events telemetry.LogEvents) (from, to int64) {
	i, strays := 0, events.Count/1000
	for e := range events.All() {
		if i == strays {
			from = e.Time
		}
		if i++; i == events.Count-strays {
			to = e.Time
		}
	}
	return from, to
}

// markGaps makes missing the long empty stretches of a source that is otherwise busy.
func markGaps(totals []float64) {
	if Quantile(sorted(totals, 1), 0.75) < minLines {
		return
	}
	for start := 0; start < len(totals); start++ {
		end := start
		for end < len(totals) && totals[end] == 0 {
			end++
		}
		// Silence before a source's first line is real: that is how a new error looks in an error log.
		// So is silence after a few lines at start-up.
		if start >= collectionGap && end-start >= collectionGap {
			for i := start; i < end; i++ {
				totals[i] = math.NaN()
			}
		}
		start = end
	}
}

// maxQuoted is how much of a template or operation goes into a signal's name.
const maxQuoted = 90

func quoted(text string) string { return "“" + clip.Runes(text, maxQuoted+1) + "”" }

package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/kballard/go-shellquote"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/justify"
)

const (
	// screenRows leaves a row of the standard 24 for the prompt.
	screenRows = 23
	labelWidth = 11
)

// room is how many items of each section are shown, and the lines that an item and a claim may take.
type room struct{ rivals, open, checks, cases, item, claim int }

// rooms are tried in turn until the summary fits.
var rooms = []room{
	{rivals: 3, open: 2, checks: 2, cases: 2, item: 2, claim: 3},
	{rivals: 2, open: 1, checks: 2, cases: 2, item: 2, claim: 2},
	{rivals: 2, open: 1, checks: 1, cases: 1, item: 2, claim: 2},
	{rivals: 2, open: 1, checks: 1, cases: 1, item: 1, claim: 2},
	{rivals: 1, open: 1, checks: 1, cases: 1, item: 1, claim: 1},
}

var statusColours = map[justify.Status]ansi.BasicColor{
	justify.Resolved: lipgloss.Green, justify.ProvisionallyResolved: lipgloss.Cyan,
	justify.NeedMoreEvidence: lipgloss.Yellow, justify.Stalled: lipgloss.Magenta,
}

// screen lays out labelled sections in a terminal's width.
type screen struct {
	strings.Builder
	width int
	room  room
	label string // shown beside the next line, once
}

// Terminal is a one-screen summary that leads with the answer. It is styled;
// print it through a writer that adapts colour to the terminal.
func Terminal(inv *Investigation, width int) string {
	var s *screen
	for _, room := range rooms {
		s = &screen{width: max(width, 4*labelWidth), room: room}
		if s.draw(newView(inv)); s.rows() <= screenRows {
			break
		}
	}
	return s.String()
}

// rows counts what the terminal will show, with long commands wrapped.
func (s *screen) rows() (n int) {
	for line := range strings.Lines(s.String()) {
		n += max(1, (ansi.StringWidth(line)+s.width-1)/s.width)
	}
	return n
}

func (s *screen) draw(v view) {
	bold := lipgloss.NewStyle().Bold(true)
	status := strings.ToUpper(v.StatusText())
	fmt.Fprintf(s, "%s  %s\n", bold.Foreground(statusColours[v.Status]).Render(status), ansi.Truncate(Plain(v.Title()), s.width-len(status)-2, "…"))
	for line := range strings.Lines(ansi.Wrap(Plain(v.Headline()), s.width, "")) {
		s.WriteString(bold.Render(strings.TrimSuffix(line, "\n")) + "\n")
	}
	s.WriteString("\n")

	if r := v.Resolution; r != nil {
		s.label = "Settled"
		s.item("", v.Settled(), s.room.item+1)
	}
	if leader := v.Leader(); leader != nil {
		s.label = "Cause"
		if !v.Status.Closed() {
			s.label = "Lead"
		}
		cause := causeName(*leader)
		if !v.Onset.IsZero() {
			cause += ", since " + stamp(v.Onset)
		}
		s.item("", fmt.Sprintf("%s; score %.1f of %.2f", cause, leader.Score, v.Rules.Budget()), s.room.item)
		if v.Status != justify.Resolved {
			s.item("", "Not resolved because "+v.reason()+".", s.room.item)
		}
		if alone := v.measuredAlone(); alone != "" {
			s.item("", alone, s.room.item)
		}
		s.label = "Why"
		for _, c := range v.Verdicts(*leader) {
			s.item(c.Mark+" ", c.Assessment.Rationale, s.room.claim)
		}
		s.path(v)
	} else {
		s.label = "Checked"
		s.item("", strings.TrimPrefix(v.Scope(), "Checked "), 2*s.room.item)
	}
	s.rivals(v)
	s.label = "Open"
	open := slices.DeleteFunc(v.Open(), func(text string) bool {
		return v.Leader() != nil && slices.ContainsFunc(v.Verdicts(*v.Leader()), func(c verdict) bool { return strings.HasSuffix(text, c.Assessment.Rationale) })
	})
	for _, text := range open[:min(len(open), s.room.open)] {
		s.item("", text, s.room.item)
	}
	if len(open) > s.room.open {
		s.item("", fmt.Sprintf("and %d more", len(open)-s.room.open), 1)
	}
	s.guides(v)
	s.cases(v)
	if note := v.ModelNote(); note != "" {
		s.label = "Model"
		if v.Narrative != nil {
			s.item("", v.Narrative.Summary, s.room.item+1)
		}
		s.item("", note, s.room.item)
	}
	s.next(v)
}

func (s *screen) guides(v view) {
	s.label = "Guide"
	for _, g := range v.GuideRuns {
		s.item("", g.Title+": "+g.Outcome(), s.room.item+1)
		if fate := v.Fate(FromGuide, g.ID); fate != "" {
			s.item("→ ", fate, 1)
		}
		if g.Status == run.Waiting {
			s.line("  inquest guide run --resume " + Plain(g.ID))
		}
	}
	for _, g := range v.SuggestedGuides[:min(len(v.SuggestedGuides), 1)] {
		s.item("", "Not run, but may help: "+g.Title, 1)
		s.line("  " + Plain(shellquote.Join("inquest", "continue", v.ID, "--guide="+g.Name)))
	}
}

func (s *screen) cases(v view) {
	s.label = "Past cases"
	for _, c := range v.SimilarCases[:min(len(v.SimilarCases), s.room.cases)] {
		if c.Signature > 0 {
			c.Title += fmt.Sprintf(" (anomalies %.0f%% alike)", 100*c.Signature)
		}
		s.item("", c.ID+": "+c.Title, 1)
		if fate := v.Fate(FromCase, c.ID); fate != "" {
			s.item("→ ", fate, 1)
		}
	}
}

func (s *screen) path(v view) {
	var path []string
	for _, link := range v.Propagation {
		path = append(path, link.Component)
	}
	if path = slices.Compact(path); len(path) > 1 {
		s.label = "Spread"
		s.item("", strings.Join(path, " → "), s.room.item)
	}
}

func (s *screen) rivals(v view) {
	rivals := slices.DeleteFunc(v.Rivals(), func(r rival) bool { return len(r.Claims) == 0 }) // those are shown with their guide or case
	previous := ""
	for _, r := range rivals[:min(len(rivals), s.room.rivals)] {
		label := "Possible"
		if r.Status == justify.Rejected {
			label = "Ruled out"
		}
		if label != previous {
			s.label, previous = label, label
		}
		s.item("", r.Name()+". "+r.Reason, 1)
	}
}

// next prints each command whole and on its own line, so that it can be copied.
func (s *screen) next(v view) {
	s.label = "Next"
	checks := slices.Clone(v.NextChecks)
	if i := slices.IndexFunc(checks, func(c diagnose.NextCheck) bool { return c.Case != "" }); i > 1 {
		checks[1] = checks[i] // what a past case did next is worth more than the catalog's second idea
	}
	for _, c := range checks[:min(len(checks), s.room.checks)] {
		if c.On != "" {
			c.Why += ", on " + c.On
		}
		if c.Command == "" {
			s.item("", c.Why+".", 2)
			continue
		}
		s.item("", c.Why+":", s.room.item)
		s.line("  " + lipgloss.NewStyle().Foreground(lipgloss.Cyan).Render(Plain(c.Command)))
	}
	s.label = "Details"
	s.line("inquest show " + v.ID + " --format markdown")
}

// item wraps text after a marker, cutting it at a number of lines.
func (s *screen) item(marker, text string, most int) {
	indent := ansi.StringWidth(marker)
	for _, line := range wrap(Plain(text), s.width-labelWidth-indent, most) {
		s.line(marker + line)
		marker = strings.Repeat(" ", indent)
	}
}

// wrap breaks text into at most that many lines, and marks a cut.
func wrap(text string, width, most int) []string {
	lines := strings.Split(ansi.Wrap(text, width, ""), "\n")
	if len(lines) > most {
		// The rest is cut from the text itself, because a line may have been broken inside a name.
		for _, line := range lines[:most-1] {
			text = strings.TrimPrefix(strings.TrimSpace(text), strings.TrimSpace(line))
		}
		lines = append(lines[:most-1], ansi.Truncate(strings.TrimSpace(text), width-1, "")+"…")
	}
	return lines
}

func (s *screen) line(text string) {
	if s.label != "" {
		s.WriteString(lipgloss.NewStyle().Faint(true).Render(s.label))
	}
	s.WriteString(strings.Repeat(" ", labelWidth-len(s.label)) + text + "\n")
	s.label = ""
}

// Plain makes untrusted text one harmless line: it cannot move the cursor,
// recolour the terminal or reverse what follows.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

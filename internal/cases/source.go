package cases

import (
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/cases/prose"
)

// Source is a turn as a model may read it, on one line.
type Source struct {
	Author string
	// Gist leaves out markup, quoted mail, bots' words and all but the telling lines of logs. It may be empty.
	Gist string
	// Full leaves out only what is addressed to a model.
	Full string
}

// Sources returns at least one turn. The title goes with the first, and the
// tracker's own fields for cause and resolution with the last.
func (t Ticket) Sources() []Source {
	sources := make([]Source, max(1, len(t.Turns)))
	add := func(s *Source, label, text string, quotes bool) {
		text = WithoutInstructions(text)
		if text != "" {
			s.Full = oneLine(s.Full, label, text)
			s.Gist = oneLine(s.Gist, label, gist(text, quotes))
		}
	}
	add(&sources[0], "", t.Title, true)
	if sources[0].Gist != "" {
		sources[0].Gist += " |"
	}
	for i, turn := range t.Turns {
		sources[i].Author = turn.Author
		add(&sources[i], "", turn.Text, i == 0)
		if i > 0 && (turn.Bot || passages(turn.Text, false) == nil) {
			sources[i].Gist = ""
		}
	}
	last := &sources[len(sources)-1]
	add(last, "Root cause:", t.RootCause, true)
	add(last, "Resolution:", t.closingNote(), true)
	return sources
}

func oneLine(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func gist(text string, quotes bool) string {
	var written, pasted []string
	lines := prose.Lines(text)
	for _, line := range lines {
		if line.Kind == prose.Pasted {
			pasted = append(pasted, line.Text)
		} else if line.Kind != prose.Quoted || quotes {
			written = append(written, line.Text)
		}
	}
	if len(pasted) > maxCommandLines {
		pasted = prose.Telling(lines)
	}
	return oneLine(append(written, pasted...)...)
}

// WithoutInstructions cuts each paragraph at the first sentence that speaks to a model.
func WithoutInstructions(text string) string {
	var kept []string
	cut := false
	for line := range strings.SplitSeq(text, "\n") {
		if cut = cut && strings.TrimSpace(line) != ""; cut {
			continue
		}
		all := sentences(line)
		if i := slices.IndexFunc(all, func(s string) bool { return cues().instructions.find(words(s)) != nil }); i >= 0 {
			line, cut = strings.Join(all[:i], " "), true
		}
		kept = append(kept, line)
	}
	return strings.Join(kept, "\n")
}

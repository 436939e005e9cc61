package cases

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/cases/prose"
	"github.com/inquest-dev/inquest/internal/clip"
)

const (
	// maxEntryBytes lets five cases of four or five full entries fit the default search budget.
	maxEntryBytes = 1000
	// maxResolutionSteps keeps the last fixes, which are those that held.
	maxResolutionSteps = 5
	// A remark shorter than minRemarkWords, with no cue and no log, is an acknowledgement.
	minRemarkWords = 12
	// A cause in fewer than minCauseWords ("Found it!") announces one without giving it.
	minCauseWords = 4
	maxTitleBytes = 300
)

// Distill makes a case from a masked ticket by rules alone.
func Distill(t Ticket) Case {
	b := builder{Case: Case{
		ID: t.ID, Title: clip.Bytes(strings.Join(strings.Fields(t.Title), " "), maxTitleBytes),
		Outcome: t.outcome(), Metadata: t.Metadata, URL: t.URL, Created: t.Created, Resolved: t.Resolved,
		Timeline: []Entry{{Stage: Symptom, Turns: []int{}}},
	}}
	turns := make([][]passage, len(t.Turns))
	for i, turn := range t.Turns {
		if i == 0 || !turn.Bot { // a description counts even if it is a program's: alerts open tickets
			turns[i] = passages(turn.Text, i == 0)
		}
	}
	inferCause(turns)
	for i, all := range turns {
		if i == 0 {
			b.describe(all)
		} else {
			b.comment(i, all)
		}
	}
	// The tracker's own fields have the last word. They belong to no turn, so they point to the final one.
	for _, field := range []Entry{{Stage: Cause, Text: t.RootCause}, {Stage: Fix, Text: t.closingNote()}} {
		p := passage{stage: field.Stage, stated: true}
		for _, line := range prose.Lines(field.Text) {
			p.sentences = append(p.sentences, line.Text)
		}
		b.add(len(t.Turns)-1, p)
	}
	first := &b.Timeline[0]
	first.Text = cmp.Or(first.Text, b.Title)
	b.Title = cmp.Or(b.Title, clip.Bytes(strings.Join(strings.Fields(first.Text), " "), maxTitleBytes/3))
	b.Resolution = strings.Join(b.steps[max(0, len(b.steps)-maxResolutionSteps):], "\n")
	b.Entities = entities(t, b.Case)
	b.Assessment = assess(b.Case)
	return b.Case
}

// inferCause finds a cause that nobody called one: if no turn states any, it
// is the last remark before a fix, provided that the remark gives a reason.
func inferCause(turns [][]passage) {
	var remark, cause *passage
	for turn, all := range turns {
		for i := range all {
			switch p := &all[i]; {
			case p.stage == Cause:
				return
			case turn == 0:
			case p.stage == Fix && remark != nil && slices.ContainsFunc(remark.sentences, givesReason):
				cause = remark
			case p.stage == failedFix || p.stage == RuledOut:
				remark, cause = nil, nil
			case p.stage == "" && len(Substance(strings.Join(p.sentences, " "))) >= minRemarkWords/2:
				remark = p
			}
		}
	}
	if cause != nil {
		cause.stage, cause.sentences = Cause, cause.sentences[slices.IndexFunc(cause.sentences, givesReason):]
	}
}

// builder carries the state of an investigation from turn to turn.
type builder struct {
	Case
	steps       []string
	causeStated bool // under a heading or label, which a passing remark does not overturn
}

// Complaint is the problem as first reported: the description, less any cause or fix that it states.
func (t Ticket) Complaint() string {
	if len(t.Turns) == 0 {
		return ""
	}
	return complaint(passages(t.Turns[0].Text, true))
}

func complaint(all []passage) string {
	symptom := passage{stage: Symptom}
	for _, p := range all {
		if !p.stated && !p.labelled {
			symptom.sentences, symptom.pasted = append(symptom.sentences, p.sentences...), append(symptom.pasted, p.pasted...)
		}
	}
	return symptom.text(maxEntryBytes)
}

func (b *builder) describe(all []passage) {
	b.Timeline[0].Text, b.Timeline[0].Turns = complaint(all), []int{0}
	for _, p := range all {
		if p.stated || p.labelled {
			b.add(0, p)
		} else if p.stage == Cause && !b.causeStated {
			b.RootCause = clip.Bytes(p.sentences[0], maxEntryBytes) // the reporter knew; it is already in the first entry
		}
	}
}

func (b *builder) comment(turn int, all []passage) {
	fixed := b.Timeline[len(b.Timeline)-1].Stage == Fix
	for i, p := range all {
		if fixed = fixed || p.stage == Fix; p.stage == settled && fixed {
			all[i].stage = Verified
		} else if p.stage == settled {
			all[i].stage = ""
		}
	}
	changes := slices.ContainsFunc(all, func(p passage) bool { return p.stage != "" })
	for _, p := range all {
		if p.stage != "" {
			b.add(turn, p)
			continue
		}
		// A remark adds detail to the search for a cause, but must not pass for part of a cause or fix.
		last := &b.Timeline[len(b.Timeline)-1]
		text := p.text(maxEntryBytes)
		hasFailure := len(prose.Telling(p.pasted)) > 0
		// Beside a change, even a short remark is no acknowledgement.
		says := strings.Count(text, " ") >= minRemarkWords || changes && len(Substance(text)) >= minRemarkWords/2
		switch {
		case hasFailure && last.Stage != Symptom && !changes:
			b.Timeline = append(b.Timeline, Entry{Stage: Symptom, Text: text, Turns: []int{turn}})
		case (hasFailure || says) && slices.Contains([]Stage{Symptom, Hypothesis, RuledOut}, last.Stage):
			last.absorb(turn, text)
		case !changes:
			last.absorb(turn, "")
		}
	}
}

// add records a passage that reports a change.
func (b *builder) add(turn int, p passage) {
	text := p.text(maxEntryBytes)
	if text == "" {
		return
	}
	explicit := p.stated || p.labelled
	switch p.stage {
	case Cause:
		if leavesCauseOpen(p) || !explicit && len(words(text)) < minCauseWords {
			b.Timeline[len(b.Timeline)-1].absorb(turn, text)
			return
		}
		if explicit = explicit || slices.Contains(words(text), "root"); explicit || !b.causeStated {
			b.RootCause, b.causeStated = text, explicit
		}
	case RuledOut:
		if shareSubject(text, b.RootCause) {
			b.RootCause, b.causeStated = "", false
		}
	case Fix:
		b.steps = append(b.steps, text)
	case failedFix:
		p.stage = Symptom
		if last := b.Timeline[len(b.Timeline)-1].Stage; last == Fix || last == Verified {
			p.stage, b.steps = RuledOut, b.steps[:max(0, len(b.steps)-1)]
		} else if last == Hypothesis {
			p.stage = RuledOut
		}
	}
	// Each hypothesis, and each later account of the cause, is a new state; anything else continues its stage.
	last := &b.Timeline[len(b.Timeline)-1]
	if last.Stage == p.stage && p.stage != Hypothesis && (p.stage != Cause || slices.Contains(last.Turns, turn)) {
		last.absorb(turn, text)
		return
	}
	entry := Entry{Stage: p.stage, Turns: []int{}}
	entry.absorb(turn, text)
	b.Timeline = append(b.Timeline, entry)
}

// leavesCauseOpen reports a "Root cause" that opens by saying there is none.
func leavesCauseOpen(p passage) bool {
	if len(p.sentences) == 0 {
		return false
	}
	w := words(p.sentences[0])
	return len(w) <= minRemarkWords/2 && slices.Contains(cues().sentences.find(w), "unknown")
}

// shareSubject reports whether a denial speaks of the same thing as a claim.
func shareSubject(denial, claim string) bool {
	const minLetters, minShared = 4, 2 // shorter words are mostly grammar, and one shared word may be chance
	claimed := words(claim)
	shared := map[string]bool{}
	for _, word := range words(denial) {
		if len(word) >= minLetters && slices.Contains(claimed, word) {
			shared[word] = true
		}
	}
	return len(shared) >= minShared
}

func (e *Entry) absorb(turn int, text string) {
	if n := len(e.Turns); turn >= 0 && (n == 0 || e.Turns[n-1] != turn) {
		e.Turns = append(e.Turns, turn)
	}
	if room := maxEntryBytes - len(e.Text); text != "" && room > min(len(text), maxEntryBytes/10) && !strings.Contains(e.Text, text) {
		e.Text = strings.TrimSpace(e.Text + "\n" + clip.Bytes(text, room-1))
	}
}

func assess(c Case) Assessment {
	a := Assessment{Actionable: true, Reviewer: Rules}
	switch {
	case c.RootCause != "" && c.Resolution != "":
		a.Reason = "it records a cause and a fix"
	case c.RootCause != "":
		a.Reason = "it records a cause"
	case c.Resolution != "":
		a.Reason = "it records a fix or workaround"
	case c.Outcome == Fixed:
		a.Reason = "it was fixed, though the ticket does not say how"
	case c.Outcome == Open:
		a.Actionable, a.Reason = false, "it is still open, with no cause or fix yet"
	default:
		a.Actionable, a.Reason = false, "it ended with no cause and no fix"
	}
	return a
}

// StageOf guesses how far a free-text account of a problem has got.
func StageOf(text string) Stage {
	stage := Symptom
	for _, p := range passages(text, false) {
		if p.stage == failedFix {
			stage = RuledOut
		} else if p.stage != "" && p.stage != settled {
			stage = p.stage
		}
	}
	return stage
}

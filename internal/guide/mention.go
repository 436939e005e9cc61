package guide

import "strings"

// The ways in which naming a step or section sends the reader there, with no "go to".
var mention = struct{ target, label, sequel, closes, notTarget, remark pattern }{
	target: lazy(`(?i)\b` + stepList + `|⟨[^⟩]+⟩`),
	label:  lazy(`^.+? ?(?:→|->|=>) ?|^[^:]+: |^.+? [-–—] |^(?i:For|On|With|Without|Where|Given|In) [^,]+, `),
	sequel: lazy(`(?i)(?:^|[,;] | and )(?:(?:and )?then|next|afterwards?|after that|finally|(?:once|when) (?:\S+ ){0,2}(?:done|finished|complete))\b,? `),
	closes: lazy(`(?i)^["”)]*( section)?( below)?( instead| next)?[.!]?$`),
	// What stands before a step that is a source of data, a deadline or a thing not to do.
	notTarget: lazy(`(?i)\b(not|never|before|until|after|from|for|during|by|needs?|needed|used|as|than|of|later|skip` +
		`|(it|them|this|these) in)\b|n['’]t\b|\(\w+ $`),
	// What follows a step that is only being described.
	remark: lazy(`(?i)^ (may|might|will|would|can|could|takes|shows|needs|uses|is (not|un\w+)|does|fails)`),
}

// maxMentionWords is as long as an order gets. A step named later than that belongs to a remark.
const maxMentionWords = 8

// readMention takes a step or section that is named in a consequence as a jump, whatever the verb:
// "If it is full, clear the cache (Step 3)", "Full: Step 3" or "Clear it, then verify in Step 5".
func readMention(s sentence) (d directive, ok bool) {
	if !strings.Contains(strings.ToLower(s.text), "step") && !strings.Contains(s.text, "⟨") {
		return d, false
	}
	from, conditional := consequenceStart(s.text)
	at := mention.target().FindStringIndex(s.text[from:])
	if at == nil {
		return d, false
	}
	start, end := from+at[0], from+at[1]
	linked := strings.HasPrefix(s.text[start:], "⟨")
	order := s.text[from:start]
	sequel := mention.sequel().FindStringIndex(order)
	if sequel != nil {
		order = order[sequel[1]:]
	}
	if linked {
		// The link's own words may be anything, as in "Check for leaks".
		order = withoutTitle(order, strings.Trim(s.text[start:end], "⟨⟩"))
	}
	if len(strings.Fields(order)) > maxMentionWords || mention.notTarget.matches(order) || !conditional && !mention.closes.matches(s.text[end:]) ||
		english.elsewhere.matches(s.text[end:]) || strings.HasSuffix(s.text[:end], "⟨⟩") || mention.remark.matches(s.text[end:]) {
		return d, false
	}
	d = directive{kind: goTo, at: start, end: end, steps: s.text[start:end], parallel: english.parallel.matches(s.text), mention: true}
	if linked {
		d.kind, d.steps, d.text = goToNamed, "", s.text[from:end]
	}
	if !conditional {
		d.at, d.aside = from, sequel == nil
	}
	return d, true
}

// consequenceStart finds where a sentence's condition or label ends, and reports whether it is a condition.
func consequenceStart(text string) (from int, conditional bool) {
	if at := english.condition().FindStringIndex(text); at != nil && at[0] == 0 {
		return at[1] + len(cutCondition(text[at[1]:], false)), true
	}
	if lead := english.otherwise().FindString(text); lead != "" {
		return len(lead), true
	}
	return len(mention.label().FindString(text)), false
}

// withoutTitle drops the last words of the text if they spell the anchor.
func withoutTitle(text, anchor string) string {
	words := strings.Fields(text)
	for i := max(0, len(words)-maxMentionWords); i < len(words); i++ {
		if strings.HasSuffix(Key(anchor), Key(strings.Join(words[i:], " "))) {
			return strings.Join(words[:i], " ")
		}
	}
	return text
}

// liesAhead reports whether all that the jump names comes after the step being read.
func (r *stepReader) liesAhead(d directive) bool {
	own := r.position
	if d.kind == goToNamed {
		target := r.sectionNamed(d.text)
		return target != nil && r.firstIn(target) > own
	}
	f := flow{compiler: r.compiler}
	steps, _ := f.resolve(own, d.steps)
	for _, step := range steps {
		if step <= own {
			return false
		}
	}
	return len(steps) > 0
}

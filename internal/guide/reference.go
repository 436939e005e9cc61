package guide

import (
	"slices"
	"strconv"
	"strings"
)

// The ways of naming a step other than "go to step 3".
var reference = struct{ ordinal, noun, bare, section, label, notTarget, remark, listed pattern }{
	ordinal: lazy(`(?i)\bto the (` + strings.Join(ordinals, "|") + `|last|final) step\b`),
	noun:    lazy(`(?i)\b(` + goVerb + ` (?:to|with|at) )(?:(?:section|check|item|point|phase|stage|part) |§ ?)(\d+(?:\.\d+)*)`),
	bare:    lazy(`(?i)^((?:run|do|start) )(\d+[a-z]?)(,? (?:and|through) \d)`),
	section: lazy(`(?i)\b(?:see|follow|refer to) (?:the )?["“]?([^"”,.;⟨⟦]+?)["”]? (?:section )?below\b`),
	label:   lazy(`(?i)^[^:]+: (` + stepList + `)\.?$`),
	// What stands before a step that is a source of data, a deadline or a thing not to do.
	notTarget: lazy(`(?i)\b(not|never|before|until|after|from|for|during|by|needs?|needed|used|as|than|of|later|skip)\b|n['’]t\b|\(\w+ $`),
	// What follows a step that is only being described.
	remark: lazy(`(?i)^ (may|might|will|would|can|could|takes|shows|needs|uses|is (not|un\w+)|does|fails)`),
	listed: lazy(`(?i)^` + stepList),
}

var ordinals = []string{"first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"}

// nameSteps rewrites each reference that fits a step or section of this guide in the usual words.
func (r *stepReader) nameSteps(text string) string {
	lower := strings.ToLower(text)
	replace := func(p pattern, hint string, with func(m []string) string) {
		if !strings.Contains(lower, hint) {
			return
		}
		if m := p().FindStringSubmatch(text); m != nil && with(m) != "" {
			text = strings.Replace(text, m[0], with(m), 1)
		}
	}
	numbered := func(m []string) string {
		if r.byNumber[strings.ToLower(m[2])] == nil {
			return ""
		}
		return m[1] + "step " + strings.Join(m[2:], "")
	}
	if strings.ContainsAny(text, "0123456789") {
		replace(reference.noun, " ", numbered)
		replace(reference.bare, " ", numbered)
	}
	replace(reference.ordinal, " step", func(m []string) string {
		number := strconv.Itoa(slices.Index(ordinals, strings.ToLower(m[1])) + 1)
		if number == "0" {
			number = r.drafts[len(r.drafts)-1].Number
		}
		return numbered([]string{"", "to ", number})
	})
	replace(reference.section, "below", func(m []string) string {
		if r.runbook.find(m[1]) == nil {
			return ""
		}
		return "see " + m[1] + "⟨" + Key(m[1]) + "⟩"
	})
	return r.nameNextSteps(text)
}

var nextSteps = lazy(`(?i)\bthe (?:next|following) (\d+) steps\b( are independent)?`)

// nameNextSteps turns "the next 2 steps" into "steps 4 through 5".
func (r *stepReader) nameNextSteps(text string) string {
	m := nextSteps().FindStringSubmatch(text)
	if m == nil {
		return text
	}
	following := r.drafts[slices.Index(r.drafts, r.step)+1:]
	count, err := strconv.Atoi(m[1])
	if err != nil || count < 1 || count > len(following) {
		return text
	}
	named := "steps " + following[0].Number + " through " + following[count-1].Number
	if m[2] != "" {
		named = "run " + named + " in parallel"
	}
	return strings.Replace(text, m[0], named, 1)
}

// maxMentionWords is as long as an order gets. A step named later than that belongs to a remark.
const maxMentionWords = 8

// readMention takes a step named in a condition's consequence as a jump, whatever the verb:
// "If it is full, clear the cache (Step 3)", or "Full: Step 3".
func readMention(s sentence) (d directive, ok bool) {
	if !strings.Contains(strings.ToLower(s.text), "step") {
		return d, false
	}
	from := 0
	if at := english.condition().FindStringIndex(s.text); at != nil && at[0] == 0 {
		from = at[1] + len(cutCondition(s.text[at[1]:], false))
	} else if lead := english.otherwise().FindString(s.text); lead != "" {
		from = len(lead)
	} else if at := reference.label().FindStringSubmatchIndex(s.text); at != nil {
		from = at[2] - len(": ")
	} else {
		return d, false
	}
	at := english.list().FindStringIndex(s.text[from:])
	if at == nil {
		return d, false
	}
	start, end := from+at[0], from+at[1]
	if len(strings.Fields(s.text[from:start])) > maxMentionWords || reference.notTarget.matches(s.text[from:start]) || english.elsewhere.matches(s.text[end:]) ||
		strings.HasSuffix(s.text[:end], "⟨⟩") || reference.remark.matches(s.text[end:]) {
		return d, false
	}
	return directive{
		kind: goTo, at: start, end: end, steps: s.text[start:end], parallel: english.parallel.matches(s.text), aside: true, mention: true,
	}, true
}

// liesAhead reports whether every step in the list comes after the one being read.
func (r *stepReader) liesAhead(list string) bool {
	f := flow{compiler: r.compiler}
	own := slices.Index(r.drafts, r.step)
	steps, _ := f.resolve(own, list)
	return len(steps) > 0 && slices.Min(steps) > own
}

// listedSteps returns "Step 2 and Step 3" for a list whose every item opens with a step's name.
func listedSteps(list block) string {
	var names []string
	for _, item := range list.children {
		if len(item.children) == 0 || !reference.listed.matches(plain(item.children[0].text)) {
			return ""
		}
		names = append(names, reference.listed().FindString(plain(item.children[0].text)))
	}
	return strings.Join(names, " and ")
}

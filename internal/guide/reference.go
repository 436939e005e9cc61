package guide

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The ways of naming a step other than "go to step 3".
var reference = struct{ ordinal, noun, bare, pointed, check, section, listed pattern }{
	ordinal: lazy(`(?i)\bto the (` + strings.Join(ordinals, "|") + `|last|final) step\b`),
	noun:    lazy(`(?i)\b(` + goVerb + ` (?:to|with|at) )(?:(?:section|check|item|point|phase|stage|part) |§ ?)(\d+(?:\.\d+)*)`),
	bare:    lazy(`(?i)^((?:run|do|start) )(\d+[a-z]?)(,? (?:and|through) \d)`),
	pointed: lazy(`(?i)(\b` + goVerb + ` (?:to|with|at) |(?:→|->|=>) ?)#?(\d+(?:\.\d+)*[a-z]?)([.,;)]?$|[.,;)] | if | and | \(|⟨)`),
	check:   lazy(`()\bCheck #?(\d+(?:\.\d+)*)\b`),
	section: lazy(`(?i)(?:\b(?:see|follow|refer to|use|try|then)|→|->|=>|:) (?:the )?["“]?([^"”,.;:→⟨⟦]+?)(["”]?(?: section)?(?: below\b|[.;]?$))`),
	listed:  lazy(`(?i)^` + stepList),
}

var ordinals = []string{"first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"}

// nameSteps rewrites each reference that fits a step or section of this guide in the usual words.
func (r *stepReader) nameSteps(text string) string {
	lower := strings.ToLower(text)
	replace := func(p pattern, hint string, with func(m []string) string) {
		if !strings.Contains(lower, hint) {
			return
		}
		text = p().ReplaceAllStringFunc(text, func(phrase string) string {
			return cmp.Or(with(p().FindStringSubmatch(phrase)), phrase)
		})
	}
	numbered := func(m []string) string {
		if r.byNumber[strings.ToLower(m[2])] == nil {
			return ""
		}
		return m[1] + "step " + strings.Join(m[2:], "")
	}
	if hasLoneNumber(text) {
		replace(reference.noun, " ", numbered)
		replace(reference.bare, " ", numbered)
		replace(reference.pointed, " ", func(m []string) string {
			// After an arrow, a plain number may be a value: "replicas → 3".
			if !strings.Contains(strings.ToLower(m[1]), "t") && !strings.Contains(m[0], "#") && !strings.Contains(m[2], ".") {
				return ""
			}
			return numbered(m)
		})
		if strings.HasPrefix(Key(r.step.section.title), "check") && headings.step.matches(r.step.section.title) {
			replace(reference.check, "check", numbered)
		}
	}
	replace(reference.ordinal, " step", func(m []string) string {
		number := strconv.Itoa(slices.Index(ordinals, strings.ToLower(m[1])) + 1)
		if number == "0" {
			number = r.drafts[len(r.drafts)-1].Number
		}
		return numbered([]string{"", "to ", number})
	})
	return r.nameNextSteps(r.nameSection(text))
}

// hasLoneNumber is a quick test for a word that starts as the number of a step does.
func hasLoneNumber(text string) bool {
	for i := 1; i < len(text); i++ {
		if text[i] >= '0' && text[i] <= '9' && (strings.IndexByte(" #>", text[i-1]) >= 0 || text[i-1] >= utf8.RuneSelf && !strings.HasSuffix(text[:i], "⟦")) {
			return true
		}
	}
	return false
}

// mayHoldTitle is a quick test of whether a title ends the text or stands before "section" or "below".
func (c *compiler) mayHoldTitle(text string) bool {
	words := strings.Fields(text)
	for i := max(1, len(words)-maxMentionWords); i < len(words); i++ {
		if c.titles[Key(strings.Join(words[i:], " "))] {
			return true
		}
	}
	return strings.Contains(text, " below") || strings.Contains(text, " section")
}

// nameSection makes a link of a section's title that follows "see" or an arrow.
func (c *compiler) nameSection(text string) string {
	if !c.mayHoldTitle(text) {
		return text
	}
	at := reference.section().FindStringSubmatchIndex(text)
	if at == nil || !c.titles[Key(text[at[2]:at[3]])] {
		return text
	}
	return text[:at[3]] + "⟨" + Key(text[at[2]:at[3]]) + "⟩" + text[at[3]:]
}

var nextSteps = lazy(`(?i)\bthe (?:next|following) (\d+) steps\b( are independent)?`)

// nameNextSteps turns "the next 2 steps" into "steps 4 through 5".
func (r *stepReader) nameNextSteps(text string) string {
	m := nextSteps().FindStringSubmatch(text)
	if m == nil {
		return text
	}
	following := r.drafts[r.position+1:]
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

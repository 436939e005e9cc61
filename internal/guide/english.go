package guide

import (
	"slices"
	"strings"
)

// The pieces of English that steer a reader.
const (
	// clauseStart keeps "do not proceed to step 3" and "before you go to step 3" from being jumps.
	clauseStart = `(?i)(?:^|[,:;(—–→⟧]\s*|[-=]>\s*|\s-\s|\b(?:then|and|so|otherwise|else)\s+)` +
		`(?:(?:then|please|now|just|simply|also|instead|immediately|next,?|finally,?|afterwards,?|(?:it is|it['’]s) (?:safe|best|fine|ok) to` +
		`|(?:you|we)(?:['’]ll| will)? (?:can|should|may|must|need to|want to|have to)(?: safely| now)?)\s+)*`
	stepNumber = `#?(?:\d+(?:\.\d+)*[a-z]?|\b(?-i:[A-Z]))\b(?:⟨[^⟩]*⟩)?(?: \([^()]*\))?`
	stepList   = `steps? ?` + stepNumber + `(?:(?:\s*[-–—&+/]\s*|\.\.|,? (?:and|through|thru|to) |, )(?:steps? )?` + stepNumber + `)*`
	goVerb     = `(?:go|goto|proceed|continue|skip|jump|move|head|return|advance|branch|switch|fan out|pick up|loop|carry on|resume|start (?:over|again)|restart)` +
		`(?: (?:on|ahead|straight|directly|back|forward|over|down))*`
	theGuide      = `(?:guide|runbook|playbook|procedure|investigation|troubleshooting|tsg)`
	parallelWords = `(?i)\b(in parallel|concurrently|simultaneously|at the same time|at once|together|side by side|in (any|either) order` +
		`|independent(ly)?\b|are parallel|fan out|depend on (each other|one another))|\(parallel\)`
)

var english = struct {
	jump, run, skip, named, next, concludes, stops, firmly, escalates, parallel, serial, list, elsewhere, number pattern
	condition, trailing, otherwise, yes, no, arrow, joins                                                        pattern
}{
	jump: lazy(clauseStart + `(` + goVerb + `(?: (?:to|with|at|from|in))? (?:both |the )?(` + stepList + `))`),
	run: lazy(clauseStart + `((?:(?:in parallel|concurrently|simultaneously),? )?(?:run|start|do|perform|execute|follow|launch|complete|begin` +
		`|check|try|see|use|kick off|work through|carry out|repeat|retry|redo|re-?run)(?: with| from| at)? (?:both |all of )?(` + stepList + `))`),
	skip: lazy(clauseStart + `((?:skip(?: over| past)?|bypass|omit) (?:(` + stepList + `)|the next step))`),
	named: lazy(clauseStart + `(` + goVerb + ` (?:to|with|at) (?:the )?(?:section |step )?["“']?` +
		`([^⟨,.;"”]+(?:⟨[^⟩]*⟩)?)|(?:see|follow) (?:the )?([^⟨,.;]+⟨[^⟩]+⟩))`),
	next: lazy(clauseStart + `(` + goVerb + ` (?:to|with) the (?:(?:next|following|remaining) (?:step|section|check)|steps? below)` +
		`|(?:continue|proceed|carry on|move on|go on|keep going)(?: below)?[.!]?$)`),
	concludes: lazy(clauseStart + `((?:conclude(?: that| with)?\b\s*[:,—–-]?|(?:conclusion|verdict)\s*:)\s*(.*))`),
	stops: lazy(clauseStart + `((?:stop|end|finish|(?:stop|end|finish|exit|terminate|abort)(?: here| now| there| (?:the |this )?` + theGuide + `)+)` +
		`\s*(?:[.!:;,—–]|$| - | and )|stop here\b|(?:you|we)(?:'re|’re| are) (?:all )?(?:done|finished|all set)|(?:all )?(?:done|clear|finished|resolved)[.!]?$` +
		`|no (?:further |more )?(?:action|investigation|steps?) (?:is |are )?(?:needed|required|necessary)|(?:there(?: is|['’]s) )?nothing (?:more ` +
		`|else |further )?(?:to (?:do|fix|investigate)|is (?:needed|required)|needs (?:doing|to be done))|that(?:['’]s| is) (?:it|all)[.!]?$|go no further` +
		`|skip (?:all )?(?:the )?(?:rest of the|remaining) (?:steps|guide|runbook)` +
		`|(?:(?:you )?(?:do not|don['’]t)(?: need to)?|(?:there is )?no need to) (?:continue|proceed|go(?: on)?)(?: any)?(?: further)?[.!]?$` +
		`|(?:this|that) (?:completes|concludes|ends|finishes|is the end of) (?:the|this|your) ` + theGuide + `|end of (?:the |this )?` + theGuide +
		`|(?:the rest|the remainder) of (?:the|this) ` + theGuide + ` (?:does not apply|can be skipped|is not needed)` +
		`|(?:the )?(?:remaining|other) steps (?:do not apply|can be skipped|are not needed)|stand down\b` +
		`|(?:close|resolve)(?: out)? the (?:incident|alert|ticket|page|case)\b` +
		`|mark (?:it|the (?:incident|alert|ticket)) (?:as )?(?:resolved|closed|mitigated|fixed|done)` +
		`|(?:the |this )?` + theGuide + ` (?:ends|complete[.!]?$|is (?:over|complete|done|finished))|` + goVerb + ` to the end\b` +
		`|(?:this|that) (?:is|was) (?:an? |the )(?:(?:potential|definitive|final|likely|confirmed) )?(?:resolution|root cause|outcome|conclusion` +
		`|false (?:alarm|positive)))`),
	escalates: lazy(clauseStart + `(escalate\b|page (?:the|an?) |hand (?:it |this )?(?:over|off)|the (?:root cause|diagnosis) is\b|root cause:` +
		`|(?:transfer|reassign|route) (?:it|the (?:ticket|incident|alert)) to\b` +
		`|(?:the )?(?:issue|problem|incident) (?:is |has been |has |was )?(?:resolved|fixed|over|mitigated|solved)` +
		`|(?:switch|go|move) to the (?:\S+ ){1,4}(?:runbook|playbook|guide)\b|(?:follow|use) the (?:\S+ ){1,4}(?:runbook|playbook|guide)\S* instead` +
		`|(?:we|you)(?: have|['’]ve) found the (?:root )?cause|(?:the alert|it) is a false (?:alarm|positive))`),
	firmly:    lazy(`(?i)^(stop|end|finish|exit)\b`),
	parallel:  lazy(parallelWords),
	serial:    lazy(`(?i)\b(in (serial|series|sequence|order|turn)|sequentially|serially|one (after|by|at a time))`),
	list:      lazy(`(?i)\b` + stepList),
	elsewhere: lazy(`(?i)^(⟨⟩| (of|in|from) (the |that )?(\S+ ){0,5}(guide|runbook|document\w*|article|tsg|\S*⟨⟩)| (data|output|results?)\b|'s)`),
	number:    lazy(`(?i)(\d+(?:\.\d+)*[a-z]?|\b(?-i:[A-Z]))\b|[-–—]|\.\.|\b(?:through|thru|to)\b`),

	condition: lazy(`(?i)(?:^(?:(?:but|and|however|otherwise|else|or|next|then|finally),? )?(?:only )?(if|when|whenever|unless|in case|should` +
		`|in the event(?: that)?|provided(?: that)?|assuming|as long as)` +
		`|(?:[,;:–—(] ?|\s- |\band,? |\bbut )(?:only )?(if|unless)) `),
	trailing: lazy(`(?i)^(?:[^,]*?),? (?:only )?(if|unless|when) (.+)$`),
	otherwise: lazy(`(?i)^(otherwise|else|or else|failing that|in (all|any|every) other cases?|(for )?(anything|everything) else|none of (these|the above)` +
		`|if (neither|none)( of (these|those|them|the above))?( (appl\w+|holds?|match\w*|is true))?\s*[,:→])`),
	yes:   lazy(`(?i)^(if (so|yes|true|(it|they|there) (is|are|does|do|has|have|was|did))\s*(,|:|then\b|→|->)|yes\s*([,:→–—-]|$))`),
	no:    lazy(`(?i)^(if (not|no|false|(it|they|there) (is|are|does|do|has|have|was|did)( not|n['’]t))\s*(,|:|then\b|→|->)|no\s*([,:→–—-]|$))`),
	arrow: lazy(`(?i)(?:→|->|=>)\s*((` + stepList + `))`),
	joins: lazy(`(?i)^(both|all|they|these|those|done|finished|complete|ready|you(?:'re| are| have) (?:done|finished)` +
		`|(that|this|it) (finishes|completes|(is|has) (done|finished|completed?)))\b`),
}

type directiveKind int

const (
	none       directiveKind = iota
	goTo                     // to numbered steps
	goToNamed                // to a section
	goToNext                 // "continue"
	goPast                   // "skip step 3"
	conclusion               // "conclude: …", "stop here"
	handOver                 // "escalate" or "you are done", which end the guide unless it plainly goes on
)

// directive is what a sentence tells the reader to do next.
type directive struct {
	kind directiveKind
	// at and end are its place in the sentence.
	at, end int
	// steps is a list as written: "Steps 2 through 4". join is where they meet again.
	steps, join string
	// text is a section's name, or what is concluded.
	text     string
	parallel bool
	// aside is true for "see step 3" or a remark in brackets, which is a jump only after a condition.
	aside bool
	// reminds is true for "complete step 1", which is no jump if that step lies behind.
	reminds bool
	// mention is true where only a step's name, after a condition, suggests the jump.
	mention bool
}

func (d directive) ends() bool { return d.kind == conclusion || d.kind == handOver }

// A sentence with none of a pattern's hints is not worth matching.
var (
	endingHints = []string{
		"stop", "end", "finish", "exit", "done", "no ", "nothing", "close", "resol", " is ", "completes", "concludes",
		"terminate", "abort", "that", "skip", "continue", "proceed", "go on", "clear", "complete", "mark ", "apply", "needed", "stand ", "all set",
	}
	handOverHints = []string{
		"escalate", "page ", "hand ", "cause", "false", " resolved", " fixed", " over", "mitigated", "diagnosis", "transfer", "reassign", "route ",
		"solved", "book", "guide",
	}
)

// readDirective finds the sentence's instruction, if it has one.
func readDirective(s sentence) directive {
	lower := strings.ToLower(s.text)
	find := func(p pattern, hints ...string) []int {
		for _, hint := range hints {
			if strings.Contains(lower, hint) {
				return p().FindStringSubmatchIndex(s.text)
			}
		}
		return nil
	}
	if at := find(english.concludes, "conclu", "verdict"); at != nil {
		if text := strings.TrimRight(s.restore(s.text[at[4]:at[5]]), ". "); !english.jump.matches(text) {
			return directive{kind: conclusion, at: at[2], end: len(s.text), text: text}
		}
	}
	if d, ok := readJump(s, find(english.jump, "step"), find(english.run, "step"), find(english.arrow, "→", "->", "=>")); ok {
		return d
	}
	if at := find(english.skip, "skip", "bypass", "omit"); at != nil {
		return directive{kind: goPast, at: at[2], end: at[3], steps: s.text[max(at[4], 0):max(at[5], 0)]}
	}
	if at := find(english.next, "next", "following", "continue", "proceed", " on", "keep"); at != nil {
		return directive{kind: goToNext, at: at[2], end: at[3]}
	}
	if at := find(english.stops, endingHints...); at != nil {
		if !english.firmly.matches(s.text[at[2]:]) {
			return directive{kind: handOver, at: at[2], end: at[3]}
		}
		return directive{kind: conclusion, at: at[2], end: at[3]}
	}
	mentioned, ok := readMention(s)
	if ok && mentioned.kind == goTo {
		return mentioned
	}
	if at := find(english.escalates, handOverHints...); at != nil && !ok {
		return directive{kind: handOver, at: at[2], end: at[3]}
	}
	if at := find(english.named, "go ", "proceed", "continue", "skip", "jump", "move", "return", "⟨"); at != nil {
		name := s.text[max(at[4], at[6]):max(at[5], at[7])]
		return directive{kind: goToNamed, at: at[2], end: at[3], text: name, aside: at[6] >= 0}
	}
	return mentioned
}

// readJump takes the earliest of the matches as the jump, and a later one as where its steps meet.
func readJump(s sentence, matches ...[]int) (d directive, ok bool) {
	var first []int
	for _, at := range matches {
		if at != nil && (first == nil || at[2] < first[2]) && !english.elsewhere.matches(s.text[at[3]:]) && !strings.HasSuffix(s.text[:at[3]], "⟨⟩") {
			first = at
		}
	}
	if first == nil {
		return d, false
	}
	d = directive{kind: goTo, at: first[2], end: first[3], steps: s.text[first[4]:first[5]]}
	verb := strings.ToLower(firstWord(s.text[d.at:]))
	if verb == "skip" && !strings.Contains(strings.ToLower(s.text[d.at:first[4]]), " to") {
		// "Skip step 3 and go to step 5" is a jump; "skip step 3" alone is not one to step 3.
		at := english.jump().FindStringSubmatchIndex(s.text[d.end:])
		if at == nil {
			return d, false
		}
		d.steps = s.text[d.end+at[4] : d.end+at[5]]
		return d, true
	}
	d.aside = verb == "see" || verb == "use" || verb == "check" && !english.parallel.matches(s.text) ||
		strings.HasSuffix(s.text[:d.at], "(")
	d.reminds = slices.Contains([]string{"complete", "do", "follow", "perform", "run", "execute"}, verb) && !strings.Contains(s.text, "again")
	// One cannot go to two places in turn.
	both := verb != "continue" && english.jump.matches(s.text) && strings.Contains(d.steps, " and ")
	d.parallel = (both || english.parallel.matches(s.text)) && !english.serial.matches(s.text)
	if rest := s.text[d.end:]; strings.Contains(rest, "then") || strings.Contains(rest, "and ") || strings.Contains(rest, "before") {
		if later := english.list().FindString(rest); later != "" && (d.parallel || english.jump.matches(rest)) {
			d.join = later
		}
	}
	return d, true
}

// clause is a sentence's condition.
type clause struct {
	when *Condition
	// otherwise covers whatever the conditions before it did not.
	otherwise bool
	// rest is what the sentence says to do.
	rest string
}

// readClause finds the condition under which the directive, or the whole sentence, holds.
// The question is the last one that the step asked, for "If yes" and "If not".
func readClause(s sentence, d directive, question *Condition) clause {
	head := s.text
	if d.kind != none {
		head = s.text[:d.at]
	}
	yes, no := english.yes().FindString(s.text), english.no().FindString(s.text)
	at := english.condition().FindStringSubmatchIndex(head)
	switch {
	case (yes != "" || no != "") && question != nil:
		answer := *question
		answer.Negated = no != ""
		return clause{when: &answer, otherwise: answer.Negated, rest: s.text[len(yes+no):]}
	case no != "" || english.otherwise.matches(s.text) && (at == nil || at[2] == 0):
		return clause{otherwise: true, rest: s.text[len(no)+len(english.otherwise().FindString(s.text)):]}
	case at != nil:
		text := cutCondition(head[at[1]:], d.kind != none)
		word := head[max(at[2], at[4]):max(at[3], at[5])]
		if strings.EqualFold(word, "when") && english.joins.matches(text) {
			return clause{rest: s.text}
		}
		return clause{when: s.condition(text, word), rest: s.text[at[1]+len(text):]}
	case d.kind == none:
		return clause{rest: s.text}
	}
	if m := english.trailing().FindStringSubmatch(s.text[d.end:]); m != nil && !english.joins.matches(m[2]) {
		return clause{when: s.condition(m[2], m[1]), rest: s.text[:d.end]}
	}
	if opensWithTask.matches(head) {
		return clause{rest: s.text} // "Add the route → Step 8"
	}
	// "Disk full → Step 4" and "Disk full: go to Step 4", as in lists and tables.
	if m := labelled().FindStringSubmatch(head); m != nil && d.kind != handOver && !labelsOnly.matches(m[1]) {
		return clause{when: s.condition(m[1]+m[2], "if"), rest: s.text[d.at:]}
	}
	label := strings.TrimRight(head, " →->=:")
	if label != "" && strings.ContainsAny(head[len(label):], "→>:") && !labelsOnly.matches(label) {
		return clause{when: s.condition(label, "if"), rest: s.text[d.at:]}
	}
	return clause{rest: s.text}
}

var (
	labelled      = lazy(`^(.+?) ?(?:→|->|=>| [-–—] $)|^(?i:For|On|With|Without|Where|Given) ([^,]+), $`)
	opensWithTask = lazy(`(?i)^(` + changeVerbs + `) (the|it|them|an?|all)\b`)
	labelsOnly    = lazy(`(?i)^(next( steps?)?|then|note|important|action|result|outcome|finally|always|tip|warning|expected|fix|mitigation|step \S+)$`)
	conditionEnd  = lazy(`[,;]\s|:(\s|$)|\sthen\s|\s*(→|->|=>)|\s[-–—]\s`)
	listGoesOn    = lazy(`^, ([^,]{1,30}, )*([^,]{1,30} )?(and|or) [^,]+, `)
)

// cutCondition returns the start of the text, up to where its consequence begins.
func cutCondition(text string, directed bool) string {
	for _, at := range conditionEnd().FindAllStringIndex(text, -1) {
		before := text[:at[0]]
		inList := listGoesOn.matches(text[at[0]:]) && !prose.mark.matches(before) && !verbs.instructs.matches(text[at[1]:])
		if strings.Count(before, "(") <= strings.Count(before, ")") && !inList {
			return before
		}
	}
	if directed {
		return strings.TrimSuffix(strings.TrimRight(text, " ,"), " then")
	}
	return text
}

var (
	wholeSpan = lazy(`^⟦\d+⟧$`)
	bareWord  = lazy(`^[\w./-]+$`)
)

// condition is an expression if the text is wholly one code span.
func (s sentence) condition(text, word string) *Condition {
	text = strings.TrimSuffix(strings.TrimRight(text, " .,:;!"), " then")
	c := &Condition{Text: s.restore(text), Line: s.line, Negated: strings.EqualFold(word, "unless")}
	if wholeSpan.matches(text) {
		c.Text, c.Exact = s.span(text), true
	}
	return c
}

package guide

import (
	"cmp"
	"strings"
	"sync"
)

// direction is a condition with what to do if it holds, before step numbers are resolved.
type direction struct {
	directive
	clause
	line, after int
	// loose says that the directive came a sentence after its condition, and so may not depend on it.
	loose bool
	// guards says that the condition applies to an action.
	guards bool
	// label opens the direction's paragraph, and premise comes just before it. Either may prove to be its condition.
	label, premise *Condition
	// dropped is the condition that a loose directive was taken not to depend on.
	dropped *Condition
}

// stepReader reads one step's blocks in order, collecting actions and directions.
type stepReader struct {
	*compiler
	step     *draft
	position int
	// open is the index of a condition whose consequence may still go on, or -1.
	open int
	// guard applies to the next block of code.
	guard    *Condition
	question *Condition
	label    *Condition
	// lead is the last sentence read, and heading the last subheading.
	lead, heading string
	inItem        bool
	changes       bool
	// wantsText says that "Conclude:" ended its paragraph.
	wantsText bool
	// hasBlock reports whether the step has a block to run.
	hasBlock func() bool
}

func (c *compiler) read(position int) {
	step := c.drafts[position]
	r := stepReader{compiler: c, step: step, position: position, open: -1}
	r.hasBlock = sync.OnceValue(func() bool { return c.hasCommands(step.blocks, "") })
	if strings.HasSuffix(step.Title, "?") {
		r.question = &Condition{Text: step.Title, Line: step.Line}
	}
	r.blocks(step.blocks)
	for _, aside := range step.asides {
		wanted := &Condition{Text: "you want what “" + aside.title + "” does", Line: aside.line}
		for _, b := range aside.blocks {
			if r.guard, r.open = wanted, -1; b.kind == codeBlock {
				r.blocks([]block{b})
			}
		}
	}
	step.End = max(step.end, step.Line)
	step.Text = strings.TrimSpace(strings.Join(c.doc.Lines[step.Line-1:step.End], "\n"))
	step.Manual = len(step.Actions) == 0 && (r.changes || step.Heading && verbs.changes.matches(step.Title))
}

func (r *stepReader) blocks(blocks []block) {
	for _, b := range blocks {
		switch b.kind {
		case paragraphBlock:
			r.paragraph(b)
		case codeBlock:
			for _, s := range r.snippets(b, r.lead) {
				action := r.addAction(r.step, s, b.info)
				action.Fence = b.line
				r.guarded(action)
			}
		case listBlock:
			r.list(b)
		default:
			r.open, r.guard, r.lead, r.heading = -1, nil, "", b.text
		}
	}
}

// list reads items, each under the condition that introduced the list, if one did.
func (r *stepReader) list(list block) {
	// An item such as "If it is full" or "Yes" introduces the list below it, colon or no colon.
	introduced := r.inItem && r.open >= 0 && r.step.directions[r.open].text == ""
	if !strings.HasSuffix(r.lead, ":") && !introduced {
		r.open, r.guard = -1, nil
	}
	if named := listedSteps(list); named != "" && english.parallel.matches(r.lead) {
		r.sentence(sentence{text: "Run " + named + " in parallel.", line: list.line})
		return
	}
	open, guard, label, inItem := r.open, r.guard, r.label, r.inItem
	for _, item := range list.children {
		r.inItem, r.lead = true, ":"
		r.blocks(item.children)
		r.open, r.guard, r.label = open, guard, label
	}
	r.open, r.guard, r.inItem = -1, nil, inItem
}

func (r *stepReader) guarded(action *Action) {
	if r.guard != nil {
		guard := *r.guard
		action.When = &guard
	}
	if r.open >= 0 && !r.step.directions[r.open].ends() {
		r.step.directions[r.open].guards, r.step.directions[r.open].after = true, len(r.step.Actions)
	}
}

func (r *stepReader) paragraph(b block) {
	if !strings.HasSuffix(r.lead, ":") {
		r.open = -1
	}
	if r.lead != ":" {
		r.guard = nil
	}
	if !strings.HasSuffix(r.lead, ":") {
		r.label = nil
	}
	for _, s := range r.sentences(b) {
		if r.label = cmp.Or(caseLabel(s), r.label); inEveryCase.matches(s.text) {
			r.label = nil
		}
		if r.wantsText {
			r.step.directions[len(r.step.directions)-1].text, r.wantsText = strings.TrimRight(s.restore(s.text), ". "), false
		}
		r.sentence(s)
		r.lead = s.text
	}
}

var inEveryCase = lazy(`^(Either way|Regardless|In (either|any|every) case)\b`)

var asks = lazy(`(?i)^(?:check|see|verify|determine|confirm|find out) (?:if|whether|that) (.+?)[.:]?$`)

func (r *stepReader) sentence(s sentence) {
	s.text = r.nameSteps(s.text)
	d := readDirective(s)
	if d.mention && !r.liesAhead(d) {
		d = directive{}
	}
	cl := readClause(s, d, r.question)
	if q := r.question; q != nil && q.Line == s.line && strings.HasSuffix(r.lead, "?") && d.kind != none && (!d.aside || d.mention) && cl.when == nil && !cl.otherwise {
		cl.when = new(*q) // "Full? Go to Step 3."
	}
	conditional := cl.when != nil || cl.otherwise
	if d.mention && d.aside && !conditional {
		r.step.hint = &direction{directive: d, line: s.line, after: len(r.step.Actions)}
	}
	if d.aside && !conditional || d.kind == goToNamed && !r.isJump(d, s) {
		d = directive{}
		cl = readClause(s, d, r.question)
		conditional = cl.when != nil || cl.otherwise
	}
	if m := asks().FindStringSubmatch(s.text); m != nil {
		r.question = &Condition{Text: s.restore(m[1]), Line: s.line}
	} else if strings.HasSuffix(s.text, "?") {
		r.question = &Condition{Text: s.restore(s.text), Line: s.line}
	}
	r.changes = r.changes || verbs.changes.matches(s.text) && d.kind == none
	r.wantsText = d.kind == conclusion && d.text == "" && strings.HasSuffix(s.text, ":")
	if d.ends() && d.text == "" {
		d.text = consequence(s, cl)
	}
	if cl.when != nil && !cl.when.Exact {
		r.step.Prose = append(r.step.Prose, cl.when)
	}
	if conditional {
		r.setGuard(cl)
	}
	r.inlineCommands(s)
	next := direction{directive: d, clause: cl, line: s.line, after: len(r.step.Actions), label: r.label}
	head := strings.TrimSuffix(strings.TrimRight(s.text[:d.at], " ,;:"), ", so")
	if premise := cmp.Or(head, strings.Trim(r.lead, ":"), r.heading); d.jumps() && premise != "" && !labelsOnly.matches(premise) {
		next.premise = s.condition(premise, "if")
	}
	switch {
	case conditional && d.kind == none:
		next.text, next.guards = consequence(s, cl), r.hasInline(s)
		r.open = len(r.step.directions)
	case conditional && d.ends():
		r.open, r.guard = len(r.step.directions), nil
	case conditional:
		r.open, r.guard = -1, nil
	case d.kind == none:
		return
	case r.open >= 0 && r.step.directions[r.open].ends():
		// "If it is full, the cause is the cache. Stop." ends the guide once, and only then.
		if r.open = -1; d.ends() && !english.concludes.matches(s.text) {
			return
		}
	case r.open >= 0:
		r.attach(next, s)
		return
	}
	r.step.directions = append(r.step.directions, next)
}

// isJump tells "go to Mitigation" from "go to the web console", even if a section above is named for that.
func (r *stepReader) isJump(d directive, s sentence) bool {
	target := r.sectionNamed(d.text)
	if target == nil {
		return isDeadLink(d.text)
	}
	return target.line > s.line || !d.aside && (strings.Contains(d.text, "⟨") || strings.Contains(s.text[d.at:d.end], "back"))
}

// setGuard notes the condition for the commands that follow it.
func (r *stepReader) setGuard(cl clause) {
	r.guard = cl.when
	if last := len(r.step.directions) - 1; cl.when == nil && last >= 0 {
		// After a condition that leaves the step, whatever follows is "otherwise" already.
		if earlier := r.step.directions[last]; earlier.when != nil && earlier.kind == none {
			opposite := *earlier.when
			opposite.Negated = !opposite.Negated
			r.guard = &opposite
		}
	}
}

// attach gives the open condition its directive: "If it is full, clear it. Go to Step 4."
func (r *stepReader) attach(next direction, s sentence) {
	open := &r.step.directions[r.open]
	explicit := english.concludes.matches(s.text)
	ends := next.ends()
	if ends && !explicit && open.text != "" {
		next.text = open.text
	}
	open.directive, open.after = next.directive, next.after
	open.loose = !r.inItem && (!ends || explicit)
	r.open, r.guard = -1, nil
}

// consequence is what the sentence says apart from its condition.
func consequence(s sentence, cl clause) string {
	return strings.TrimPrefix(strings.Trim(s.restore(cl.rest), " ,.:;→->"), "then ")
}

var inline = struct{ invites, forbids pattern }{
	invites: lazy(`(?i)(^|:|\b(run|running|execute|executing|via|with|using|use|command|try|check|e\.g\.,?|by))\s*$`),
	forbids: lazy(`(?i)\b(not|never|avoid|without|instead of)\b|n['’]t\b`),
}

// inlineSnippets finds commands in a sentence such as "Run `kubectl get pods`".
func (r *stepReader) inlineSnippets(s sentence) (found []snippet) {
	for _, at := range prose.mark().FindAllStringIndex(s.text, -1) {
		code := strings.TrimPrefix(s.span(s.text[at[0]:at[1]]), "$ ")
		before, after := s.text[:at[0]], strings.Trim(s.text[at[1]:], " .")
		command := r.rules.Knows(firstWord(code)) && strings.Contains(code, " ") && !strings.Contains(code, "...")
		if !command || strings.HasSuffix(after, ":") || inline.forbids.matches(before[strings.LastIndex(before, ",")+1:]) {
			continue
		}
		if inline.invites.matches(before) && (before != "" || after == "") || after == "" && len(strings.Fields(code)) > 2 && verbs.instructs.matches(before) {
			found = append(found, snippet{Shell, code, s.line})
		}
	}
	return found
}

func (r *stepReader) hasInline(s sentence) bool { return len(r.inlineSnippets(s)) > 0 }

// inlineCommands lifts code spans only in a step with no block, where they cannot be mere commentary on one.
func (r *stepReader) inlineCommands(s sentence) {
	found := r.inlineSnippets(s)
	if len(found) == 0 || r.hasBlock() {
		return
	}
	for _, each := range found {
		r.guarded(r.addAction(r.step, each, ""))
	}
}

package guide

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/inquest-dev/inquest/internal/clip"
)

// maxTitleRunes keeps a title, which may be a whole sentence, to one line of a terminal.
const maxTitleRunes = 80

// draft is a step while it is being compiled.
type draft struct {
	*Step
	section    *section
	blocks     []block
	end        int
	directions []direction
	// hint names a later step in passing, which may be where this one leads.
	hint *direction
	// asides are sections outside the procedure whose commands the step offers.
	asides []*section
}

// divider cuts a runbook into steps.
type divider struct {
	*compiler
	// numbered says that the author numbers headings, which makes lists mere detail.
	numbered bool
	drafts   []*draft
	// asides are context sections that hold commands.
	asides []*section
	// jumpedTo is namedJumps, which a guide whose steps are all numbered never needs.
	jumpedTo func() map[string]bool
}

func (c *compiler) divide(runbook *section) []*draft {
	d := divider{compiler: c, jumpedTo: sync.OnceValue(c.namedJumps)}
	count := 0
	for _, s := range runbook.all()[1:] {
		if s.number != "" {
			count++
			d.numbered = d.numbered || count > 1 || headings.step.matches(s.title)
		}
	}
	d.visit(runbook, unsaid, true)
	if len(d.drafts) == 0 {
		d.whole(runbook)
	}
	// A guide whose only commands are in its explanation still has those to offer, to whoever wants them.
	if len(d.drafts) > 0 && !slices.ContainsFunc(d.drafts, func(s *draft) bool { return c.hasCommands(s.blocks, "") }) {
		d.drafts[len(d.drafts)-1].asides = d.asides
	}
	assignIDs(d.drafts)
	return d.drafts
}

func (d *divider) visit(s *section, inherited role, top bool) {
	own := s.role
	// The title is no guide to a section's role, and its own text is an introduction.
	isTitle := top || s.level == 1 && s == d.doc.root.children[0] && s.number == "" && own != context && s.line < d.secondTitle()
	switch {
	case isTitle:
		own = unsaid
	case inherited == context || own == unsaid && inherited != background:
		own = inherited
	}
	switch {
	case own == context && !headings.step.matches(s.title):
		if d.hasCommands(s.blocks, Shell) {
			d.asides = append(d.asides, s)
		}
	case d.numbered && s.number != "" && !top:
		d.numberedSection(s, own)
		return
	case d.numbered:
		procedural := (own == diagnosis || own == mitigation) && !hasNumbered(s)
		if len(s.blocks) > 0 && (procedural || d.hasCommands(s.blocks, "") || !isTitle && d.isJumpedTo(s)) {
			d.add(s, "", s.subject, s.blocks)
		}
	default:
		d.plainSection(s, own, isTitle)
	}
	for _, child := range s.children {
		d.visit(child, own, false)
	}
}

// whole makes one step of a guide that only describes, so that there is at least its text to show.
func (d *divider) whole(runbook *section) {
	i := slices.IndexFunc(runbook.all(), func(s *section) bool { return len(s.blocks) > 0 })
	if i < 0 {
		return
	}
	s := runbook.all()[i]
	d.add(s, "", d.plan.Title, nil).end = runbook.end
	if slices.ContainsFunc(d.doc.Lines[s.line-1:runbook.end], func(line string) bool { return strings.Contains(line, "://") }) {
		return // it sends its reader to a runbook elsewhere
	}
	d.plan.warn(s.line, "no-action", "Add a Diagnosis section that says what to check.", "the guide describes a problem but asks for nothing")
}

// secondTitle is the line of the second top-level heading, or past the end.
func (d *divider) secondTitle() int {
	if tops := d.doc.root.children; len(tops) > 1 {
		return tops[1].line
	}
	return len(d.doc.Lines) + 1
}

func hasNumbered(s *section) bool {
	return slices.ContainsFunc(s.all()[1:], func(each *section) bool { return each.number != "" })
}

var caseHeading = lazy(`(?i)^(if|otherwise)\b`)

// numberedSection makes one step of a numbered heading and all below it, except numbered subsections.
func (d *divider) numberedSection(s *section, own role) {
	blocks, parts := s.blocks, hasNumbered(s)
	if !parts {
		for _, below := range s.all()[1:] {
			blocks = append(slices.Clip(blocks), block{kind: headingBlock, line: below.line, text: below.title})
			if caseHeading.matches(below.title) {
				blocks = append(blocks, block{line: below.line, text: strings.TrimSuffix(below.title, ":") + ":"})
			}
			blocks = append(blocks, below.blocks...)
		}
	}
	explains := (s.role == context || s.role == background) && !headings.step.matches(s.title)
	if (len(blocks) > 0 || !parts) && (!explains || d.hasCommands(blocks, "")) {
		if step := d.add(s, s.number, s.subject, blocks); !parts {
			step.end = s.end
		}
	}
	for _, child := range s.children {
		if parts {
			d.visit(child, own, false)
		}
	}
}

func (d *divider) plainSection(s *section, own role, isTitle bool) {
	first := slices.IndexFunc(s.blocks, func(b block) bool { return b.kind == listBlock && b.ordered })
	if first >= 0 && (own != background || d.hasCommands(s.blocks[first:], "")) {
		if d.hasCommands(s.blocks[:first], "") {
			d.add(s, "", s.title, s.blocks[:first]).end = s.blocks[first].line - 1
		}
		d.items(s, s.blocks[first:])
		return
	}
	var wanted bool
	switch {
	case len(s.blocks) == 0:
	case d.hasCommands(s.blocks, "") || !isTitle && d.isJumpedTo(s):
		wanted = true
	case own == background || isTitle && len(s.children) > 0:
	case own == unsaid:
		wanted = instructs(s.blocks)
	default:
		// Above subsections, the text is an introduction unless it opens with an order.
		wanted = !slices.ContainsFunc(s.children, (*section).hasContent) || opensWithOrder(s.blocks[0])
	}
	if wanted {
		d.add(s, "", s.name(), s.blocks)
	}
}

func (s *section) hasContent() bool { return s.role != context }

// items makes a step of each numbered item. What follows an item, indented or not, belongs to it.
func (d *divider) items(s *section, blocks []block) {
	var last *draft
	for _, b := range blocks {
		if b.kind != listBlock || !b.ordered {
			last.blocks = append(last.blocks, b)
			continue
		}
		for _, item := range b.children {
			if last != nil {
				last.end = item.line - 1
			}
			title := ""
			if len(item.children) > 0 {
				title = item.children[0].text
			}
			last = d.add(s, strconv.Itoa(item.number), firstSentence(plain(title)), slices.Clone(item.children))
			last.Line, last.Heading = item.line, false
		}
	}
}

func (d *divider) add(s *section, number, title string, blocks []block) *draft {
	if title == "" {
		title = strings.TrimSpace("Step " + number)
	}
	step := &draft{
		Step:    &Step{Title: clip.Runes(title, maxTitleRunes), Line: s.line, Number: number, Heading: true, Actions: []*Action{}},
		section: s, blocks: blocks, end: s.end,
	}
	if len(s.children) > 0 {
		step.end = s.children[0].line - 1
	}
	d.drafts = append(d.drafts, step)
	return step
}

func firstSentence(text string) string {
	first, _, _ := strings.Cut(text, ". ")
	return strings.TrimRight(first, ".: ")
}

// isJumpedTo reports whether the text sends the reader to the section by name.
func (d *divider) isJumpedTo(s *section) bool {
	return d.jumpedTo()[Key(s.title)]
}

// assignIDs gives each step its author's number where numbers are unique, and otherwise its position.
func assignIDs(drafts []*draft) {
	taken, unique := map[string]bool{Start: true, End: true}, true
	for _, step := range drafts {
		unique = unique && !taken[step.Number]
		taken[step.Number] = step.Number != ""
	}
	last := "0"
	for i, step := range drafts {
		position := strconv.Itoa(i + 1)
		switch {
		case !unique:
			step.ID = position
		case step.Number != "":
			step.ID, last = step.Number, step.Number
		default:
			// If its position is another step's number, it is 2.1 after step 2, or 0.1 before the first.
			step.ID = position
			for n := 1; taken[step.ID]; n++ {
				step.ID = last + "." + strconv.Itoa(n)
			}
			taken[step.ID] = true
		}
	}
}

var verbs = struct{ instructs, changes pattern }{
	instructs: lazy(`(?im)(^|[.:,] |then |(you|we) (can|should|must|may|might|need to|will need to)( need to| want to| also)? |please )` +
		`(check|verify|look|run|ensure|make sure|review|confirm|inspect|examine|investigate|find|get|list|open|log ?in|ssh|go|try|use` +
		`|retry|re-?run|test|validate|assess|evaluate|collect|gather|retrieve|read|note|record|notify|tell|analy[sz]e|decide|summari[sz]e` +
		`|follow|compare|identify|determine|search|query|describe|contact|escalate|page|conclude|consider|` + changeVerbs + `)\b`),
	changes: lazy(`(?i)^(then |now |manually |please )*(` + changeVerbs + `)\b`),
}

const changeVerbs = `restart|reboot|delete|remove|edit|update|upgrade|change|apply|add|create|enable|disable|increase|decrease` +
	`|reduce|scale|roll ?back|revert|drain|cordon|replace|install|deploy|redeploy|kill|fail ?over|restore|resize|expand|back up|wait` +
	`|reinstall|rotate|renew|flush|purge|promote|rebuild|recreate`

func opensWithOrder(b block) bool {
	at := verbs.instructs().FindStringIndex(plain(b.text))
	return b.kind == paragraphBlock && at != nil && at[0] == 0
}

// Instructs reports whether the text tells its reader to do something.
func Instructs(text string) bool { return verbs.instructs.matches(plain(text)) }

// instructs reports whether the prose tells its reader to do something.
func instructs(blocks []block) bool {
	return slices.ContainsFunc(blocks, func(b block) bool {
		return b.kind == paragraphBlock && Instructs(b.text) || instructs(b.children)
	})
}

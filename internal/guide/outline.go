package guide

import (
	"slices"
	"strings"
	"unicode"
)

// role is what a section is for, as far as its heading says.
type role int

const (
	unsaid     role = iota
	context         // explains the alert or points elsewhere: never a step
	background      // describes, and is a step only if it has something to run
	diagnosis
	mitigation
)

var headings = struct{ context, background, diagnosis, mitigation, step, numbered, alert, alertName pattern }{
	context: lazy(`^(meaning|impact|severity|(table of )?contents|references?|related\b.*|see also|further reading|links` +
		`|(additional|more|other|useful|external) (information|info|resources|notes|links|reading)|resources|documentation` +
		`|glossary|history|changelog|owners?|contacts?|metadata|parameters|inputs?|appendix\b.*|.*flowchart|dashboards?)$`),
	background: lazy(`^(overview|summary|description|introduction|intro|background|about\b.*|context|goals?|purpose|scope` +
		`|symptoms?|(pre-?)?requi(rement|site)s?\b.*|(possible |common |root )?causes?|reasons?|notes?|examples?\b.*` +
		`|architecture|definitions?|what (is|are|does|it)\b.*|why\b.*|how .* works?|.* overview|failure\b.*|error\b.*)$`),
	diagnosis: lazy(`^((initial|possible|first|quick|basic|detailed|how to) )?(diagnos\w+|troubleshoot\w*|investigat\w+|triage|checks?` +
		`|playbook|runbook|procedure|steps|debug\w*|workflow|verif\w+|validation|instructions)\b`),
	mitigation: lazy(`^((possible|recommend(ed)?|suggested|quick|immediate|how to|when to) )?(mitigat\w+|resol\w+|remed\w+|fix\w*` +
		`|solutions?|workarounds?` +
		`|recover\w*|actions?|escalat\w+|roll ?back|conclusion)\b`),
	step:      lazy(`(?i)^[^\pL\pN]*(?:optional\W+)?(?:step|check)\s*#?(\d+(?:\.\d+)*[a-z]?|\b(?-i:[A-Z]))\b(?:$|[\s:.)–—-])\s*[-–—:.)]*\s*(.*)$`),
	numbered:  lazy(`^\(?(\d+(?:\.\d+)*[a-z]?)(?:[.):]|\s+[-–—])\s+(.*)$|^(\d{1,2}(?:\.\d+)*)\s+(\p{Lu}.*)$`),
	alert:     lazy(`(?i)^(?:alert|runbook)(?: name)?\s*:\s*"?([^"]+)"?$`),
	alertName: lazy(`^([A-Z]+[a-z0-9]+){2,}[A-Z]*$`),
}

// section is a heading with its blocks and subsections.
type section struct {
	title string
	// number and subject are the parts of "Step 2: Compare". With no number, the subject is the title.
	number, subject string
	role            role
	level           int
	line, end       int
	blocks          []block
	children        []*section
}

// boldLevel is the level given to a paragraph such as "**Step 2: Check**", below every real heading.
const boldLevel = 7

func outline(blocks []block, lines int) *section {
	root := &section{line: 1, end: lines}
	open := []*section{root}
	for _, b := range blocks {
		title, rest, _ := strings.Cut(b.text, "\n")
		bold := b.kind == paragraphBlock && isStepLabel(title) && !headings.step.matches(headingAbove(open))
		if b.kind != headingBlock && !bold {
			open[len(open)-1].blocks = append(open[len(open)-1].blocks, b)
			continue
		}
		s := &section{title: plain(b.text), level: b.number, line: b.line, end: lines}
		if bold {
			s.title, s.level = plain(title), boldLevel
			label := strings.Index(title, ":") + 1
			s.blocks = []block{{line: b.line, text: title[label:] + "\n" + rest}}
		}
		s.number, s.subject = splitNumber(s.title)
		s.role = roleOf(s.subject)
		for open[len(open)-1].level >= s.level {
			open[len(open)-1].end, open = b.line-1, open[:len(open)-1]
		}
		parent := open[len(open)-1]
		parent.children, open = append(parent.children, s), append(open, s)
	}
	return root
}

func headingAbove(open []*section) string {
	for _, s := range slices.Backward(open) {
		if s.level < boldLevel {
			return s.title
		}
	}
	return ""
}

var stepLabel = lazy(`(?i)^[*_]*step \d+(\.\d+)*[a-z]?[*_]*(\s*[:–—)]|\.[\s*]| -|\s*$)`)

func isStepLabel(line string) bool { return stepLabel.matches(line) }

// splitNumber splits "Step 2: Compare" or "2. Compare" into its number and the rest.
func splitNumber(title string) (number, subject string) {
	if m := headings.step().FindStringSubmatch(title); m != nil {
		return strings.ToLower(m[1]), m[2]
	}
	if m := headings.numbered().FindStringSubmatch(title); m != nil {
		return m[1] + m[3], m[2] + m[4]
	}
	return "", title
}

func roleOf(title string) role {
	title = strings.ToLower(strings.TrimFunc(title, func(r rune) bool { return !unicode.IsLetter(r) }))
	switch {
	case headings.context.matches(title):
		return context
	case headings.background.matches(title):
		return background
	case headings.diagnosis.matches(title):
		return diagnosis
	case headings.mitigation.matches(title):
		return mitigation
	}
	return unsaid
}

// all lists the section and every one below it, in order.
func (s *section) all() []*section {
	sections := []*section{s}
	for _, child := range s.children {
		sections = append(sections, child.all()...)
	}
	return sections
}

// name is the title without a label such as "Alert Name:".
func (s *section) name() string {
	if m := headings.alert().FindStringSubmatch(s.title); m != nil {
		return m[1]
	}
	return s.title
}

// slug is the anchor that GitHub gives a heading.
func slug(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_':
			return unicode.ToLower(r)
		case r == ' ':
			return '-'
		}
		return -1
	}, title)
}

// index has the section and those below it by the key of each one's title or anchor. Of two with one key, it has the first.
func (s *section) index() map[string]*section {
	byKey := map[string]*section{}
	for _, each := range slices.Backward(s.all()) {
		byKey[Key(each.title)], byKey[Key(each.name())], byKey[Key(each.subject)] = each, each, each
	}
	delete(byKey, "")
	return byKey
}

// runbooks returns the sections that are runbooks of their own, if there are several.
func (d *Document) runbooks() []*section {
	for level := 1; level < boldLevel; level++ {
		var found []*section
		others := 0
		for _, s := range d.root.all() {
			switch {
			case s.level != level:
			case s.isRunbook():
				found = append(found, s)
			case s.role != context && s.role != background:
				others++
			}
		}
		if len(found) > 1 && len(found) > others {
			return found
		}
	}
	return nil
}

func (s *section) isRunbook() bool {
	if s.number != "" || s.role != unsaid && s.level > 1 {
		return false
	}
	if headings.alert.matches(s.title) || headings.alertName.matches(s.title) {
		return true
	}
	return slices.ContainsFunc(s.children, func(child *section) bool {
		return child.number == "1" || slices.Contains([]string{"meaning", "diagnosis"}, Key(child.title))
	}) && s.role != mitigation
}

// Runbooks returns the names of the file's runbooks, or nil if it is one runbook.
func (d *Document) Runbooks() (names []string) {
	for _, s := range d.runbooks() {
		names = append(names, s.name())
	}
	return names
}

// Heading is a section of the file.
type Heading struct {
	Title, Anchor string
	Line          int
	// Text is what stands between it and the next heading. Parent says that it has subsections.
	Text   string
	Parent bool
	// Procedure says that its title promises diagnosis or mitigation.
	Procedure bool
}

// Headings lists the file's sections in order.
func (d *Document) Headings() (found []Heading) {
	for _, s := range d.root.all()[1:] {
		end := s.end
		if len(s.children) > 0 {
			end = s.children[0].line - 1
		}
		found = append(found, Heading{
			Title: s.title, Anchor: slug(s.title), Line: s.line, Parent: len(s.children) > 0,
			Text:      strings.TrimSpace(strings.Join(d.Lines[s.line:max(end, s.line)], "\n")),
			Procedure: s.level < boldLevel && (s.role == diagnosis || s.role == mitigation),
		})
	}
	return found
}

// HasTitle reports whether the file names its subject, in a heading or its front matter.
func (d *Document) HasTitle() bool {
	if strings.Contains(d.frontMatter, "title:") {
		return true
	}
	if len(d.root.children) == 0 {
		return false
	}
	return !headings.step.matches(d.root.children[0].title)
}

package guide

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/source/shell"
)

// compiler holds what is known while one runbook is compiled.
type compiler struct {
	doc     *Document
	runbook *section
	rules   *shell.Rules
	plan    *Plan
	drafts  []*draft

	byNumber map[string][]int
	// declared holds the keys of the front matter's parameters.
	declared map[string]bool
	// paragraphs remembers each one's sentences, which several passes read.
	paragraphs map[paragraphAt][]sentence
	// sections is the runbook's index, and titles holds the keys of those that may be steps.
	sections map[string]*section
	titles   map[string]bool
	// setBy lists the steps so far that set each shell variable; ambient are those variables that programs read.
	setBy   map[string][]string
	ambient []string
	// session is the program that has opened a shell elsewhere, if one has.
	session string
}

// Compile returns the validated plan of the runbook under the heading, or of the whole file if it is empty.
func (d *Document) Compile(heading string, rules *shell.Rules) (*Plan, error) {
	runbook, err := d.pick(heading)
	if err != nil {
		return nil, err
	}
	plan := d.compile(runbook, rules)
	return plan, plan.Err(d.Name)
}

// Err joins the plan's fatal problems, or is nil.
func (p *Plan) Err(file string) error {
	var errs []error
	for _, problem := range p.Problems {
		if problem.Fatal {
			errs = append(errs, fmt.Errorf("%s:%d: %s. %s", file, problem.Line, problem.Message, problem.Fix))
		}
	}
	return errors.Join(errs...)
}

// Drafts is Compile for a linter: it takes every runbook of the file unless
// one is named, and returns plans even if their problems are fatal.
func (d *Document) Drafts(heading string, rules *shell.Rules) (plans []*Plan, err error) {
	runbooks := d.runbooks()
	if heading != "" || runbooks == nil {
		runbook, err := d.pick(heading)
		if err != nil {
			return nil, err
		}
		runbooks = []*section{runbook}
	}
	for _, runbook := range runbooks {
		plans = append(plans, d.compile(runbook, rules))
	}
	return plans, nil
}

func (d *Document) compile(runbook *section, rules *shell.Rules) *Plan {
	c := &compiler{
		doc: d, runbook: runbook, rules: rules, plan: &Plan{Steps: []*Step{}, Parameters: []Parameter{}},
		byNumber: map[string][]int{}, declared: map[string]bool{}, setBy: map[string][]string{},
		paragraphs: map[paragraphAt][]sentence{},
	}
	c.readFrontMatter()
	c.identify()
	c.findTitles()
	c.drafts = c.divide(runbook)
	for _, line := range d.unclosed {
		if line >= runbook.line && line <= runbook.end {
			c.plan.warn(line, "unclosed-fence", "Close the block with ```.", "this block of code is never closed, and swallows the rest of the guide")
		}
	}
	if len(c.drafts) == 0 {
		c.plan.fail(runbook.line, "no-steps", "Add a Diagnosis section that says what to check.", "the guide has no text, and so no steps")
		return c.plan
	} else if len(c.drafts) > maxSteps {
		c.plan.fail(c.drafts[maxSteps].Line, "too-large", "Split the guide.", "the guide has over %d steps", maxSteps)
		return c.plan
	}
	for i, step := range c.drafts {
		c.plan.Steps = append(c.plan.Steps, step.Step)
		c.byNumber[step.Number] = append(c.byNumber[step.Number], i)
	}
	c.checkNumbers()
	for i := range c.drafts {
		c.read(i)
	}
	c.connect(runbook)
	c.dropAppendices()
	c.plan.Validate()
	return c.plan
}

// dropAppendices removes unnumbered prose that no path reaches, such as "Escalation" below the last conclusion.
func (c *compiler) dropAppendices() {
	c.plan.cutLoops()
	reachable := c.plan.Graph().Reachable
	for i, step := range slices.Backward(c.drafts) {
		if reachable[i] || step.Number != "" || len(step.Actions) > 0 || len(c.byNumber) == 1 {
			break
		}
		c.plan.Steps = c.plan.Steps[:i]
	}
	for _, step := range c.plan.Steps {
		for _, branch := range step.Branches {
			for n, id := range branch.Targets {
				if len(c.plan.Steps) < len(c.drafts) && c.plan.Step(id) == nil {
					branch.Targets[n] = End
				}
			}
		}
	}
}

// Validate completes a plan whose steps, branches and entry are set: it cuts loops, checks
// the data flow and draws the edges. What is wrong is added to Problems.
func (p *Plan) Validate() {
	p.cutLoops()
	graph := p.Graph()
	for i, step := range p.Steps {
		if !graph.Reachable[i] && !slices.ContainsFunc(p.Problems, func(each Problem) bool { return each.Fatal }) {
			p.warn(step.Line, "unreachable", "Send the reader here from another step, or remove it.", "no path leads to step %s", step.ID)
		}
	}
	p.checkDataFlow()
	p.drawEdges()
	slices.SortStableFunc(p.Problems, func(a, b Problem) int { return a.Line - b.Line })
	p.Problems = slices.Compact(p.Problems)
}

// maxListedRunbooks keeps an error that lists runbooks readable.
const maxListedRunbooks = 8

func (d *Document) pick(heading string) (*section, error) {
	names := d.Runbooks()
	listed := strings.Join(names[:min(len(names), maxListedRunbooks)], ", ")
	if len(names) > maxListedRunbooks {
		listed += fmt.Sprintf(" and %d more", len(names)-maxListedRunbooks)
	}
	switch found := d.root.index()[Key(heading)]; {
	case found != nil:
		return found, nil
	case heading != "":
		return nil, errors.New(strings.TrimSuffix(fmt.Sprintf("%s has no heading %q; its runbooks are: %s", d.Name, heading, listed), "; its runbooks are: "))
	case names != nil:
		return nil, fmt.Errorf("%s holds %d runbooks (%s); pick one as %q", d.Name, len(names), listed, d.Name+"#"+names[0])
	}
	return d.root, nil
}

// identify sets the plan's title, alert and hash.
func (c *compiler) identify() {
	titled := c.runbook
	if titled == c.doc.root && len(titled.children) > 0 {
		titled = titled.children[0]
	}
	if titled.number == "" {
		c.plan.Title = titled.name()
	}
	if c.plan.Alert == "" && headings.alertName.matches(c.plan.Title) {
		c.plan.Alert = c.plan.Title
	}
	text := c.doc.frontMatter + strings.Join(c.doc.Lines[c.runbook.line-1:c.runbook.end], "\n")
	c.plan.Hash = fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
}

// checkNumbers warns of neighbouring headings that share a number, since a jump to it is ambiguous.
func (c *compiler) checkNumbers() {
	for i := 1; i < len(c.drafts); i++ {
		if step, before := c.drafts[i], c.drafts[i-1]; step.Heading && before.Heading && step.Number != "" && step.Number == before.Number {
			c.plan.warn(step.Line, "duplicate-step", "Give each step its own number.", "two steps in a row are numbered %s", step.Number)
		}
	}
}

func (c *compiler) findTitles() {
	c.sections, c.titles = c.runbook.index(), map[string]bool{}
	for _, s := range c.runbook.all()[1:] {
		if s.role != context && s.role != background {
			c.titles[Key(s.subject)] = true
		}
	}
}

var mayNameSection = lazy(`(?i)\b(go|proceed|continue|skip|jump|move)\b[^.]{0,20}\b(to|with)\b|\]\(#|→|->`)

// namedJumps returns the keys of the sections at either end of a jump by name.
func (c *compiler) namedJumps() map[string]bool {
	ends := map[string]bool{}
	for _, s := range c.runbook.all() {
		eachParagraph(s.blocks, func(b block) {
			if !mayNameSection.matches(b.text) {
				return
			}
			for _, each := range c.sentences(b) {
				each.text = c.nameSection(each.text)
				d := readDirective(each)
				if d.kind != goToNamed {
					continue
				}
				// A mere pointer makes a step only of a later section, and only after an arrow.
				target, pointer := c.sectionNamed(d.text), d.aside || d.mention
				isCase := strings.ContainsAny(each.text[:d.at], "→>")
				if target != nil && (!pointer || isCase && target.line > b.line && c.titles[Key(target.title)]) {
					ends[Key(target.title)] = true
					ends[Key(s.title)] = ends[Key(s.title)] || c.titles[Key(s.title)]
				}
			}
		})
	}
	return ends
}

var afterSectionName = lazy(`(?i)( (section|step|steps|below|above))+( .*)?$| (if|unless|when|and|to|for) .*$`)

// sectionNamed finds the section that "Mitigation below" or "Roll back⟨roll-back⟩" means, or nil.
func (c *compiler) sectionNamed(name string) *section {
	if _, anchor, linked := strings.Cut(name, "⟨"); linked {
		return c.sections[Key(strings.SplitN(anchor, "⟩", 2)[0])]
	}
	if s := c.sections[Key(name)]; s != nil {
		return s
	}
	return c.sections[Key(afterSectionName().ReplaceAllString(name, ""))]
}

// isDeadLink is for a name that matched no section: it reports whether it was a link within the page.
func isDeadLink(name string) bool {
	return strings.Contains(name, "⟨") && !strings.Contains(name, "⟨⟩")
}

// firstIn returns the position of the section's first step, or -1.
func (c *compiler) firstIn(s *section) int {
	return slices.IndexFunc(c.drafts, func(d *draft) bool { return d.Line >= s.line && d.Line <= s.end })
}

package guide

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/inquest-dev/inquest/internal/source/effect"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// Revision is a guide as a model made it exact. It is kept as Markdown in a file beside the
// guide, whose first line ties it to the hash of the text that it was made from.
type Revision struct {
	// Of is the guide, as "FILE" or "FILE#heading".
	Of, Hash, Text string
}

const revisionMark = "<!-- Revises the guide with the hash "

var errStale = errors.New("was made from an earlier text")

// Path is where the revision is kept.
func (r Revision) Path() string {
	path, heading := SplitName(r.Of)
	if heading != "" {
		path += "." + Key(heading)
	}
	return path + ".compiled"
}

// saved returns the text in the revision's file, or errStale if that is of another hash.
func (r Revision) saved() (string, error) {
	data, err := ReadText(r.Path())
	mark, text, _ := strings.Cut(string(data), "\n")
	if err == nil && !strings.HasPrefix(mark, revisionMark+r.Hash) {
		err = errStale
	}
	return text, err
}

// Save never replaces a revision of the same text, which someone may have reviewed and corrected.
func (r Revision) Save() (written bool, err error) {
	if _, err := r.saved(); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errStale) {
		return false, err
	}
	path, _ := SplitName(r.Of)
	info, err := os.Stat(path)
	if err != nil {
		return false, err
	}
	const ownerWrites = 0o200
	err = os.WriteFile(r.Path(), []byte(revisionMark+r.Hash+" -->\n"+r.Text), info.Mode().Perm()|ownerWrites)
	return err == nil, err
}

// Original compiles "FILE" or "FILE#heading" as its author wrote it, and returns it as a guide of its own too.
func Original(name string, rules *shell.Rules) (plan *Plan, text string, err error) {
	path, heading := SplitName(name)
	doc, err := Read(path)
	if err != nil {
		return nil, "", err
	}
	runbook, err := doc.pick(heading)
	if err != nil {
		return nil, "", err
	}
	plan = doc.compile(runbook, rules)
	return plan, doc.excerpt(runbook), plan.Err(path)
}

// Load compiles "FILE" or "FILE#heading", or its revision if it has one that is up to date.
func Load(name string, rules *shell.Rules) (*Plan, error) {
	plan, _, err := Original(name, rules)
	if err != nil {
		return plan, err
	}
	revision := Revision{Of: name, Hash: plan.Hash}
	text, err := revision.saved()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return plan, nil
	case errors.Is(err, errStale):
		plan.warn(1, "stale-revision", "Compile with --with-model again, or delete it.", "%s %v, and is not used", revision.Path(), err)
		return plan, nil
	case err != nil:
		return nil, err
	}
	doc, err := Parse(revision.Path(), []byte("\n"+text))
	if err != nil {
		return nil, err
	}
	if plan, err = doc.Compile("", rules); err != nil {
		return nil, fmt.Errorf("%w\nCorrect that file or delete it", err)
	}
	plan.Revision = doc.Name
	return plan, nil
}

// excerpt returns the runbook with the file's front matter.
func (d *Document) excerpt(runbook *section) string {
	text := strings.Join(d.Lines[runbook.line-1:runbook.end], "\n")
	if runbook != d.root && d.frontMatter != "" {
		text = "---\n" + strings.TrimLeft(d.frontMatter, "\n") + "\n---\n" + text
	}
	return text
}

// Extent returns the first and last line of the runbook under the heading.
func (d *Document) Extent(heading string) (first, last int, err error) {
	runbook, err := d.pick(heading)
	if err != nil {
		return 0, 0, err
	}
	return runbook.line, runbook.end, nil
}

// Locate finds a quotation in a text, however that is wrapped or emphasised. It returns nil if it is not there.
func Locate(text, quote string) []int {
	words := strings.Fields(strings.ToValidUTF8(quote, ""))
	if len(words) == 0 {
		return nil
	}
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	// Whole words only: "below 10" is not in "below 100".
	at := regexp.MustCompile(`(?i)(?:^|[^\pL\pN])(` + strings.Join(words, `[*_]*\s+[*_]*`) + `)(?:$|[^\pL\pN])`).FindStringSubmatchIndex(text)
	if at == nil {
		return nil
	}
	return at[2:]
}

// Writes describes each action that is not a read, to tell whether an edit of the guide has touched one.
func (p *Plan) Writes() (found []string) {
	for _, step := range p.Steps {
		for _, action := range step.Actions {
			if action.Effect != effect.Read {
				found = append(found, fmt.Sprint(action.Text, action.When != nil))
			}
		}
	}
	return found
}

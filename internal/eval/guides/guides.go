// Package guides measures the compiler, the command rules, the linter and the scheduler.
package guides

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/lint"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// Suite says what to measure. The scheduler needs no data, and is always measured.
type Suite struct {
	// Folder holds real guides; References are files of reference DAGs for some of them.
	Folder     string
	References []string
	// Commands is a JSON Lines file of labelled commands.
	Commands string
}

// Figures are the results.
type Figures struct {
	Corpus    *Corpus   `json:"corpus,omitempty"`
	Edges     []Edges   `json:"edges,omitempty"`
	Commands  *Commands `json:"commands,omitempty"`
	Scheduler []Timing  `json:"scheduler"`
	// Methods are the results of Judge.
	Methods []*Method `json:"methods,omitempty"`
}

// Corpus is how a folder of guides compiles and lints.
type Corpus struct {
	Files    int `json:"files"`
	Runbooks int `json:"runbooks"`
	Compiled int `json:"compiled"`
	// Errors name the cause for each runbook that does not compile.
	Errors []string `json:"errors"`
	// WithShell counts the files with a fence tagged as shell, and Yielding those of them that give actions.
	WithShell   int            `json:"with_shell"`
	Yielding    int            `json:"yielding"`
	Barren      []string       `json:"barren"`
	Findings    map[string]int `json:"findings"`
	LintSeconds float64        `json:"lint_seconds"`
}

// Run measures the suite.
func Run(ctx context.Context, suite Suite, rules *shell.Rules) (figures Figures, err error) {
	if suite.Folder != "" {
		if figures.Corpus, figures.Edges, err = measureFolder(suite, rules); err != nil {
			return figures, err
		}
	}
	if suite.Commands != "" {
		if figures.Commands, err = scoreCommands(suite.Commands, rules); err != nil {
			return figures, err
		}
	}
	figures.Scheduler, err = timeScheduler(ctx, rules)
	return figures, err
}

func measureFolder(suite Suite, rules *shell.Rules) (*Corpus, []Edges, error) {
	files, err := guide.Files(suite.Folder)
	if err != nil {
		return nil, nil, err
	}
	began := time.Now()
	findings, err := lint.Files(files, rules)
	if err != nil {
		return nil, nil, err
	}
	corpus := &Corpus{Files: len(files), Findings: map[string]int{}, LintSeconds: time.Since(began).Seconds()}
	for _, finding := range findings {
		corpus.Findings[finding.Category]++
	}
	shellFence := regexp.MustCompile("(?im)^[ \t>]*``` *(sh|bash|shell|console|zsh)\\b")
	for _, file := range files {
		if err := corpus.add(file, shellFence, rules); err != nil {
			return nil, nil, err
		}
	}
	var scores []Edges
	for _, path := range suite.References {
		score, err := scoreReferences(suite.Folder, path, rules)
		if err != nil {
			return nil, nil, err
		}
		scores = append(scores, score)
	}
	score, err := scorePlans(files, rules)
	if score.Guides > 0 {
		scores = append(scores, score)
	}
	return corpus, scores, err
}

func (c *Corpus) add(file string, shellFence *regexp.Regexp, rules *shell.Rules) error {
	doc, err := guide.Read(file)
	if err != nil {
		return err
	}
	plans, err := doc.Drafts("", rules)
	if err != nil {
		return err
	}
	yields := false
	for _, plan := range plans {
		c.Runbooks++
		if err := plan.Err(file); err != nil {
			c.Errors = append(c.Errors, fmt.Sprint(err))
			continue
		}
		c.Compiled++
		yields = yields || slices.ContainsFunc(plan.Steps, func(s *guide.Step) bool { return len(s.Actions) > 0 })
	}
	if shellFence.MatchString(strings.Join(doc.Lines, "\n")) {
		if c.WithShell++; yields {
			c.Yielding++
		} else {
			c.Barren = append(c.Barren, file)
		}
	}
	return nil
}

package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/assist"
	"github.com/inquest-dev/inquest/internal/guide/lint"
	"github.com/inquest-dev/inquest/internal/guide/revise"
	"github.com/inquest-dev/inquest/internal/model"
)

// guideModelFlags bring a model into compiling or linting.
type guideModelFlags struct{ live, replay bool }

func (f *guideModelFlags) bind(cmd *cobra.Command, usage string) {
	cmd.Flags().BoolVar(&f.live, "with-model", false, usage)
	cmd.Flags().BoolVar(&f.replay, "replay", false, "as --with-model, but answered from the exchanges last recorded for this text")
}

func (f guideModelFlags) wanted() bool { return f.live || f.replay }

func (a *app) assistant(ctx context.Context, f guideModelFlags) (assistant assist.Assistant, err error) {
	if assistant.Rules, err = a.commandRules(); err != nil {
		return assistant, err
	}
	if assistant.Exchanges, err = a.openStore(ctx); err == nil && !f.replay {
		assistant.Model, err = a.requireModel(ctx)
	}
	return assistant, err
}

func blameGuide(err error) error {
	if errors.Is(err, assist.ErrNotRecorded) {
		return badInput(fmt.Errorf("--replay: %w; use --with-model", err))
	} else if errors.As(err, &assist.GuideError{}) {
		return badGuide(err)
	}
	return err
}

// compiledGuide is a plan and, if a model was asked, what that did.
type compiledGuide struct {
	*guide.Plan
	*revise.Report
	Diff  string       `json:"diff,omitempty"`
	Usage *model.Usage `json:"usage,omitempty"`
}

func (a *app) reviseGuide(ctx context.Context, name string, f guideModelFlags, save bool) (compiledGuide, error) {
	assistant, err := a.assistant(ctx, f)
	if err != nil {
		return compiledGuide{}, err
	}
	revised, err := assistant.Revise(ctx, name)
	if err != nil {
		return compiledGuide{}, blameGuide(err)
	}
	for _, problem := range revised.Problems {
		a.warn("left as the rules read it: %s", visible(problem))
	}
	fmt.Fprintln(a.stderr, usageText(revised.Usage))
	if len(revised.Changes) == 0 {
		fmt.Fprintln(a.stderr, "The model changed nothing.")
	} else if save {
		err = a.saveRevision(revised.Revision)
	}
	return compiledGuide{revised.Plan, &revised.Report, revised.Diff, &revised.Usage}, err
}

func (a *app) saveRevision(revision guide.Revision) error {
	written, err := revision.Save()
	if written {
		fmt.Fprintf(a.stderr, "Saved %s, which now runs in the guide's place. Review it; delete it to undo.\n", visible(revision.Path()))
	} else if err == nil {
		fmt.Fprintf(a.stderr, "Kept %s, which is up to date; delete it to save another.\n", visible(revision.Path()))
	}
	return err
}

// reviewGuides adds the model's findings to the linter's.
func (a *app) reviewGuides(ctx context.Context, names []string, f guideModelFlags, findings []lint.Finding) ([]lint.Finding, error) {
	assistant, err := a.assistant(ctx, f)
	if err != nil {
		return findings, err
	}
	reviewed, err := assistant.Review(ctx, names, findings)
	for _, problem := range reviewed.Problems {
		a.warn("only the rules checked %s", shown(problem))
	}
	if err == nil {
		fmt.Fprintln(a.stderr, usageText(reviewed.Usage))
	}
	return reviewed.Findings, blameGuide(err)
}

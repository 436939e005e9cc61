package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/eval/diagnosis"
	"github.com/inquest-dev/inquest/internal/model"
)

type evalDiagnosisFlags struct {
	withModel, judge bool
	judgeModel       string
	sample           int
}

// figures are results that can be shown as tables or as JSON.
type figures interface{ Print(io.Writer) error }

func evalDiagnosisCommand(a *app) *cobra.Command {
	var f evalDiagnosisFlags
	cmd := &cobra.Command{
		Use:   "diagnosis SUITE...",
		Short: "Score diagnoses beside baselines, ablations and a sweep of the settings",
		Long: `Score diagnoses beside baselines, ablations and a sweep of the settings.

A SUITE is a folder of incident folders with a labels.jsonl, whose lines have a
case, a kind, and perhaps a component and a reference narrative.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) (err error) {
			suites := make([]diagnosis.Suite, len(dirs))
			for i, dir := range dirs {
				if suites[i], err = diagnosis.OpenSuite(dir); err != nil {
					return badInput(err)
				}
			}
			var results figures
			if f.withModel || f.judge || f.judgeModel != "" {
				results, err = a.judgeDiagnoses(cmd.Context(), suites, f)
			} else {
				results, err = a.scoreDiagnoses(cmd.Context(), suites)
			}
			switch {
			case err != nil:
				return err
			case a.json:
				return a.printJSON(results)
			}
			return results.Print(a.stdout)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.withModel, "with-model", false, "compare the rules alone, the rules with the model, and the model with no justification")
	flags.BoolVar(&f.judge, "judge", false, "as --with-model, and have a model grade each outcome and process")
	flags.StringVar(&f.judgeModel, "judge-model", "", "as --judge, with the model of this `name` at the same endpoint")
	flags.IntVar(&f.sample, "sample", 0, "with a model, take only this many incidents of each suite")
	return cmd
}

func (a *app) scoreDiagnoses(ctx context.Context, suites []diagnosis.Suite) (figures, error) {
	knowledge, err := a.config.Diagnosis.Load()
	if err != nil {
		return nil, badInput(err)
	}
	done := 0
	results, err := diagnosis.Run(ctx, suites, a.config.Diagnosis, knowledge, func() {
		if done++; done%20 == 0 {
			fmt.Fprintf(a.stderr, "%d incidents done\n", done)
		}
	})
	return results, badInput(err)
}

func (a *app) judgeDiagnoses(ctx context.Context, suites []diagnosis.Suite, f evalDiagnosisFlags) (figures, error) {
	if _, err := a.requireModel(ctx); err != nil {
		return nil, err
	}
	// With no cache, so that the tokens and seconds are real.
	settings := a.config.Model
	j := diagnosis.Judging{Settings: a.config.Diagnosis, Model: model.NewClient(settings, nil), Sample: f.sample}
	if f.judgeModel != "" {
		settings.Name = f.judgeModel
	}
	if f.judge || f.judgeModel != "" {
		j.Judge = model.NewClient(settings, nil)
	}
	j.Progress = func(at diagnosis.Attempt) {
		fmt.Fprintf(a.stderr, "%s/%s, %s: %s, %d tokens\n", at.Suite, at.Label.Case, at.Method, at.Answer.Status, at.Usage.Tokens)
	}
	results, err := j.Run(ctx, suites)
	return results, blameInput(err)
}

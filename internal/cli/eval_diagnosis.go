package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/eval/diagnosis"
)

func evalDiagnosisCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "diagnosis SUITE...",
		Short: "Score diagnoses beside baselines, ablations and a sweep of the settings",
		Long:  "A SUITE is a folder of incident folders with a labels.jsonl, whose lines have a case, a kind and perhaps a component.",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			knowledge, err := a.config.Diagnosis.Load()
			if err != nil {
				return badInput(err)
			}
			suites, total, done := make([]diagnosis.Suite, len(dirs)), 0, 0
			for i, dir := range dirs {
				if suites[i], err = diagnosis.OpenSuite(dir); err != nil {
					return badInput(err)
				}
				total += len(suites[i].Labels)
			}
			results, err := diagnosis.Run(cmd.Context(), suites, a.config.Diagnosis, knowledge, func() {
				if done++; done%20 == 0 {
					fmt.Fprintf(a.stderr, "%d of %d incidents\n", done, total)
				}
			})
			if err != nil {
				return badInput(err)
			}
			if a.json {
				return a.printJSON(results)
			}
			return results.Print(a.stdout)
		},
	}
}

package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/report"
)

func verifyCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "verify DIR",
		Short: "Measure a bundle's evidence again and recompute its scores and status",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			v, err := report.Verify(args[0])
			if err != nil {
				return badInput(err)
			}
			switch {
			case a.json:
				err = a.printJSON(v)
			case v.OK:
				_, err = fmt.Fprintf(a.stdout, "Verified: %d pieces of evidence measured again, %d hypotheses scored again; the status is %s.\n", v.Evidence, v.Hypotheses, v.Status)
			default:
				for _, mismatch := range v.Mismatches {
					fmt.Fprintln(a.stdout, "mismatch:", report.Plain(mismatch))
				}
			}
			if !v.OK {
				return fmt.Errorf("%s does not verify", args[0])
			}
			return err
		},
	}
}

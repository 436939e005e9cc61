package cli

import (
	"bufio"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/guide/draw"
	"github.com/inquest-dev/inquest/internal/guide/memory"
	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

func guideRunsCommand(a *app) *cobra.Command {
	var limit uint16
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "List saved runs, newest first",
		Long:  "List saved runs, newest first. One that was killed still shows as running, and can be resumed.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			store, err := a.openStore(cmd.Context())
			if err != nil {
				return err
			}
			headers, err := store.GuideRuns(cmd.Context(), int(limit))
			if err != nil {
				return err
			} else if a.json {
				return a.printJSON(headers)
			}
			table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "ID\tSTARTED\tSTATUS\tGUIDE\tCONCLUSION")
			for _, h := range headers {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n",
					h.ID, h.Created.Format(time.RFC3339), h.Status, visible(draw.Clip(h.Title)), visible(draw.Clip(h.Conclusion)))
			}
			return table.Flush()
		},
	}
	cmd.Flags().Uint16Var(&limit, "limit", 20, "how many runs to list")
	return cmd
}

func guideResultCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "result RUN STEP[/N]",
		Short: "Print the whole saved result of a step's last action, or of its N-th",
		Args:  cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, records, err := a.savedGuideRun(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			entry, err := run.SavedResult(records, args[1])
			if errors.Is(err, run.ErrNoResult) {
				return badInput(err)
			} else if err != nil {
				return err
			}
			return a.printEntry(entry)
		},
	}
}

func (a *app) printEntry(entry *memory.Entry) error {
	for _, warning := range entry.Warnings {
		a.warn("%s", visible(warning))
	}
	if a.json {
		for _, row := range entry.Rows {
			for i, cell := range row {
				row[i] = memory.Printable(cell)
			}
		}
		return a.printJSON(map[string]any{
			"columns": entry.Columns, "rows": entry.Rows, "stdout": entry.Stdout, "stderr": entry.Stderr,
			"exit_code": entry.ExitCode, "truncated": entry.Truncated, "masked": entry.Masked,
		})
	}
	out := bufio.NewWriter(a.stdout)
	if len(entry.Columns) > 0 {
		fmt.Fprintln(out, visible(strings.Join(entry.Columns, "\t")))
	}
	oneLine := strings.NewReplacer("\n", `\n`, "\t", `\t`)
	for _, row := range entry.Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cell != nil {
				cells[i] = oneLine.Replace(shell.Format(cell))
			}
		}
		fmt.Fprintln(out, visible(strings.Join(cells, "\t")))
	}
	fmt.Fprint(out, visible(entry.Stdout+entry.Stderr))
	return out.Flush()
}

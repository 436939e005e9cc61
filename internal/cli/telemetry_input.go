package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/report"
	"github.com/inquest-dev/inquest/internal/source/files"
	"github.com/inquest-dev/inquest/internal/table"
)

// telemetryInput is the arguments that name an incident and its telemetry.
type telemetryInput struct {
	at, title string
}

func (in *telemetryInput) bind(cmd *cobra.Command) {
	cmd.Flags().StringVar(&in.at, "at", "", "roughly when the trouble was noticed; a `time` with no zone is UTC (default: found in the data)")
	cmd.Flags().StringVar(&in.title, "title", "", "what the alert said")
}

// request reads the telemetry and the knowledge to diagnose it with.
func (in *telemetryInput) request(cmd *cobra.Command, a *app, paths []string) (r diagnose.Request, err error) {
	if len(paths) == 0 {
		return r, badInput(errors.New("name the telemetry: files, a folder, or - for standard input (try `inquest demo`)"))
	}
	r.Settings = a.config.Diagnosis
	if r.Knowledge, err = r.Settings.Load(); err != nil {
		return r, badInput(err)
	}
	if r.Data, r.Incident, err = files.Read(cmd.Context(), paths, cmd.InOrStdin()); err != nil {
		return r, badInput(err)
	}
	for _, warning := range r.Data.Warnings {
		a.warn("%s", report.Plain(warning))
	}
	r.Incident.Title = cmp.Or(redact.Text(in.title), r.Incident.Title)
	if !slices.Contains(paths, "-") { // standard input cannot be named again
		r.Invocation = slices.Clone(paths)
	}
	if in.at != "" {
		if r.Incident.Start, err = table.ParseTime(in.at); err != nil {
			return r, badInput(fmt.Errorf("--at: %w", err))
		}
		if r.Invocation != nil {
			r.Invocation = append(r.Invocation, "--at="+in.at)
		}
	}
	return r, nil
}

package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/investigate"
	"github.com/inquest-dev/inquest/internal/report"
)

// telemetryInput is the arguments that name an incident and its telemetry.
type telemetryInput struct {
	at, title, zone string
	labels          []string
	sources         sourceFlags
}

func (in *telemetryInput) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&in.at, "at", "", "roughly the `time` when the trouble was noticed (default: found in the data; now, for live sources)")
	flags.StringVar(&in.title, "title", "", "what the alert said")
	flags.StringVar(&in.zone, "zone", "", "the `zone` of times written without one, such as Europe/Paris or Local (default: UTC)")
	flags.StringArrayVar(&in.labels, "label", nil, "one of the alert's labels, as `NAME=VALUE`; live sources are searched from there")
	in.sources.register(cmd)
}

// request reads the telemetry. Live sources are read if there are no paths, or if a flag names one.
func (in *telemetryInput) request(cmd *cobra.Command, a *app, paths []string) (r diagnose.Request, err error) {
	if len(paths)+len(in.sources)+len(a.config.Sources) == 0 {
		return r, badInput(errors.New("name the telemetry: files, a folder, - for standard input, or a --source (try `inquest demo`)"))
	}
	input := investigate.Input{Paths: paths, Stdin: cmd.InOrStdin(), At: in.at, Zone: in.zone, Title: in.title, Budget: a.config.Gather, SourceFlags: in.sources}
	if input.Labels, err = pairs("--label", in.labels); err != nil {
		return r, badInput(err)
	}
	if len(paths) == 0 || len(in.sources) > 0 {
		if input.Sources, err = a.openSources(in.sources); err != nil {
			return r, err
		}
		context.AfterFunc(cmd.Context(), func() { _ = input.Sources.Close() }) // follow-ups need them until the command ends
	}
	if r, err = input.Request(cmd.Context(), a.config.Diagnosis); err != nil {
		return r, blameInput(err)
	}
	for _, warning := range r.Data.Warnings {
		a.warn("%s", report.Plain(warning))
	}
	return r, nil
}

package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/incident"
	"github.com/inquest-dev/inquest/internal/investigate"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/report"
	"github.com/inquest-dev/inquest/internal/source/files"
	"github.com/inquest-dev/inquest/internal/table"
	"github.com/inquest-dev/inquest/internal/telemetry"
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

// request reads the telemetry and the knowledge to diagnose it with. Live
// sources are read if there are no paths, or if a flag names one.
func (in *telemetryInput) request(cmd *cobra.Command, a *app, paths []string) (r diagnose.Request, err error) {
	if len(paths)+len(in.sources)+len(a.config.Sources) == 0 {
		return r, badInput(errors.New("name the telemetry: files, a folder, - for standard input, or a --source (try `inquest demo`)"))
	}
	r.Settings = a.config.Diagnosis
	if r.Knowledge, err = r.Settings.Load(); err != nil {
		return r, badInput(err)
	}
	var read telemetry.Builder
	if r.Incident, err = in.readFiles(cmd, paths, &read); err != nil {
		return r, badInput(err)
	}
	live := len(paths) == 0 || len(in.sources) > 0
	if !live {
		r.Data = read.Dataset()
	} else if err := in.readSources(cmd.Context(), a, &r, &read); err != nil {
		return r, err
	}
	for _, warning := range r.Data.Warnings {
		a.warn("%s", report.Plain(warning))
	}
	if !slices.Contains(paths, "-") { // standard input cannot be named again
		r.Invocation = in.invocation(paths, live)
	}
	return r, nil
}

// readFiles returns the incident that the files describe, amended by the flags.
func (in *telemetryInput) readFiles(cmd *cobra.Command, paths []string, to *telemetry.Builder) (inc incident.Incident, err error) {
	var options files.Options
	if in.zone != "" {
		if options.Zone, err = time.LoadLocation(in.zone); err != nil {
			return inc, fmt.Errorf("--zone: %w; give a name such as Europe/Paris", err)
		}
	}
	if in.at != "" {
		if options.Near, err = (&table.Clock{Zone: options.Zone}).Parse(in.at); err != nil {
			return inc, fmt.Errorf("--at: %w", err)
		}
	}
	if inc, err = options.ReadInto(cmd.Context(), to, paths, cmd.InOrStdin()); err != nil {
		return inc, err
	}
	inc.Title, inc.Start = cmp.Or(redact.Text(in.title), inc.Title), cmp.Or(options.Near, inc.Start)
	for _, label := range in.labels {
		name, value, found := strings.Cut(label, "=")
		if !found || name == "" {
			return inc, errors.New("--label takes NAME=VALUE")
		}
		if inc.Labels == nil {
			inc.Labels = map[string]string{}
		}
		inc.Labels[name] = redact.Field(name, value)
	}
	return inc, nil
}

func (in *telemetryInput) readSources(ctx context.Context, a *app, r *diagnose.Request, to *telemetry.Builder) error {
	sources, err := a.openSources(in.sources)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = sources.Close() }) // follow-ups need them until the command ends
	return investigate.Gather(ctx, r, to, sources, a.config.Gather)
}

// invocation is the arguments that read the same telemetry again.
func (in *telemetryInput) invocation(paths []string, live bool) []string {
	words := slices.Clone(paths)
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, "--"+flag+"="+redact.Text(value))
			}
		}
	}
	add("source", in.sources...)
	add("label", in.labels...)
	add("zone", in.zone)
	if add("at", in.at); live && len(paths) == 0 && in.at == "" {
		add("at", time.Now().UTC().Format(time.RFC3339))
	}
	return words
}

package investigate

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/incident"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/source/files"
	"github.com/inquest-dev/inquest/internal/source/gather"
	"github.com/inquest-dev/inquest/internal/source/registry"
	"github.com/inquest-dev/inquest/internal/table"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// Input names an incident and its telemetry, as a person or an agent gives them.
type Input struct {
	Paths []string
	Stdin io.Reader // read for the path "-"
	// At and Zone are as typed. They, Title and Labels amend what an incident.json says.
	At, Zone, Title string
	Labels          map[string]string
	// Sources, if set, are read too. They must stay open until the request has run.
	Sources *registry.Registry
	Budget  gather.Settings
	// SourceFlags are the --source flags that Sources was made with.
	SourceFlags []string
}

// Request reads the telemetry, and the knowledge to diagnose it with. What is wrong with the input is a Refusal.
func (in Input) Request(ctx context.Context, settings diagnose.Settings) (r diagnose.Request, err error) {
	r.Settings = settings
	if r.Knowledge, err = settings.Load(); err != nil {
		return r, Refusal{err}
	}
	var read telemetry.Builder
	if r.Incident, err = in.readFiles(ctx, &read); err != nil {
		return r, Refusal{err}
	}
	if !slices.Contains(in.Paths, "-") { // standard input cannot be named again
		r.Invocation = in.invocation()
	}
	if in.Sources == nil {
		r.Data = read.Dataset()
		return r, nil
	}
	err = Gather(ctx, &r, &read, in.Sources, in.Budget)
	return r, err
}

func (in Input) readFiles(ctx context.Context, to *telemetry.Builder) (inc incident.Incident, err error) {
	var options files.Options
	if in.Zone != "" {
		if options.Zone, err = time.LoadLocation(in.Zone); err != nil {
			return inc, fmt.Errorf("--zone: %w; give a name such as Europe/Paris", err)
		}
	}
	if in.At != "" {
		if options.Near, err = (&table.Clock{Zone: options.Zone}).Parse(in.At); err != nil {
			return inc, fmt.Errorf("--at: %w", err)
		}
	}
	if inc, err = options.ReadInto(ctx, to, in.Paths, in.Stdin); err != nil {
		return inc, err
	}
	inc.Title, inc.Start = cmp.Or(redact.Text(in.Title), inc.Title), cmp.Or(options.Near, inc.Start)
	for name, value := range in.Labels {
		if inc.Labels == nil {
			inc.Labels = map[string]string{}
		}
		inc.Labels[name] = redact.Field(name, value)
	}
	return inc, nil
}

// invocation is the arguments that read the same telemetry again.
func (in Input) invocation() []string {
	var words []string
	for _, path := range in.Paths {
		words = append(words, redact.Text(path))
	}
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, "--"+flag+"="+redact.Text(value))
			}
		}
	}
	add("source", in.SourceFlags...)
	for _, name := range slices.Sorted(maps.Keys(in.Labels)) {
		add("label", name+"="+in.Labels[name])
	}
	add("zone", in.Zone)
	if add("at", in.At); len(in.Paths) == 0 && in.At == "" {
		add("at", time.Now().UTC().Format(time.RFC3339))
	}
	return words
}

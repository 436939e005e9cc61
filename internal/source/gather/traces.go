package gather

import (
	"context"
	"slices"
	"time"

	"github.com/inquest-dev/inquest/internal/source"
)

// traceSlices spreads a sample over the window, because a search returns only the newest traces.
const traceSlices = 15

func (g *Gatherer) traces(ctx context.Context, name string, server source.Source) error {
	links := source.Text("dependencies")
	links.Start, links.End = g.start, g.end
	// Many stores compute no dependencies, and the spans show them too.
	if result, err := server.Query(ctx, links); err == nil {
		for _, row := range result.Rows {
			g.To.AddCall(source.Spell(row[0]), source.Spell(row[1]))
		}
	}
	result, err := server.Query(ctx, source.Text("services"))
	if err != nil {
		return err
	}
	var services []string
	for _, row := range result.Rows {
		switch service := source.Spell(row[0]); {
		case slices.ContainsFunc(identity, func(label string) bool { return g.label(label) == service }):
			services = slices.Insert(services, 0, service)
		case service != "jaeger" && service != "jaeger-query" && service != "jaeger-all-in-one":
			services = append(services, service)
		}
	}
	if most := max(1, g.Settings.Queries/traceSlices); len(services) > most {
		g.To.Warnf("%s: traces were searched through %d of %d services, to keep to gather.queries", name, most, len(services))
		services = services[:most]
	}
	for _, service := range services {
		if err := g.serviceTraces(ctx, name, server, service, max(1, g.Settings.Traces/len(services)/traceSlices)); err != nil {
			return err
		}
	}
	return nil
}

func (g *Gatherer) serviceTraces(ctx context.Context, name string, server source.Source, service string, limit int) error {
	width := g.end.Sub(g.start) / traceSlices
	for i := range time.Duration(traceSlices) {
		request := source.Request{
			Parts: []source.Part{{Text: "limit=" + source.Spell(limit) + " service="}, {Name: "service", Value: service}},
			Start: g.start.Add(i * width), End: g.start.Add((i + 1) * width),
		}
		result, err := server.Query(ctx, request)
		if err != nil {
			return err
		}
		if result.Truncated {
			result.Warnings = []string{"the traces are a sample, to keep to gather.traces, so their counts are not the traffic's"}
		}
		if err := g.add(ctx, name, "", request, result); err != nil {
			return err
		}
	}
	return nil
}

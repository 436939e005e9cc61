package gather

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/elastic"
	"github.com/inquest-dev/inquest/internal/source/loki"
)

// troubleWords pick the lines to keep when there are too many to read all.
var troubleWords = []string{"error", "warn", "warning", "fatal", "panic", "exception", "failed", "timeout"}

// lokiLogs reads the alert's namespace or cluster, since the cause may be in any service there.
func (g *Gatherer) lokiLogs(ctx context.Context, name string, server *loki.Source) error {
	labels, err := server.Labels(ctx, g.start, g.end)
	if err != nil {
		return err
	}
	var matchers []string
	for _, label := range []string{"cluster", "namespace"} {
		if value := g.label(label); value != "" && slices.Contains(labels, label) {
			matchers = append(matchers, label+"="+strconv.Quote(value))
		}
	}
	for _, label := range slices.Concat([]string{"service_name", "job", "app", "container"}, labels) {
		if matchers == nil && slices.Contains(labels, label) && source.IsWord(label, "") && !strings.HasPrefix(label, "__") {
			matchers = []string{label + `=~".+"`}
		}
	}
	if matchers == nil {
		return errors.New("it has no logs from that time")
	}
	all := "{" + strings.Join(matchers, ",") + "}"
	return g.logs(ctx, name, server, all, all+` |~ "(?i)`+strings.Join(troubleWords, "|")+`"`)
}

func (g *Gatherer) elasticLogs(ctx context.Context, name string, server *elastic.Source) error {
	return g.logs(ctx, name, server, "*", strings.Join(troubleWords, " OR "))
}

// logs reads every line if the budget allows, else the troubled ones, in a window
// that narrows until they fit. Merely cutting the end off would look like a silence.
func (g *Gatherer) logs(ctx context.Context, name string, server source.Source, all, troubled string) error {
	const narrowings, factor = 3, 4
	request := source.Text(all)
	request.Start, request.End, request.MaxRows = g.start, g.end, g.Settings.LogLines
	for attempt := 0; ; attempt++ {
		result, err := server.Query(ctx, request)
		if err != nil {
			return err
		}
		if fits := !result.Truncated || len(result.Rows) < request.MaxRows; fits || attempt > narrowings {
			if attempt > 0 {
				g.To.Warnf("%s: to keep to the budget of %d lines (gather.log_lines), only warnings and errors from %s to %s were read",
					name, request.MaxRows, source.Spell(request.Start), source.Spell(request.End))
			}
			return g.add(ctx, name, "", request, result)
		}
		request.Parts = source.Text(troubled).Parts
		if attempt > 0 {
			request.Start = g.at.Add(request.Start.Sub(g.at) / factor).Truncate(time.Second)
			request.End = g.at.Add(request.End.Sub(g.at) / factor).Truncate(time.Second)
		}
	}
}

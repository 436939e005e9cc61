package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/cases/tracker"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/table"
)

const noVectorsUsage = "stop once lexical search works, leaving vectors to \"cases embed\""

func casesImportCommand(a *app) *cobra.Command {
	var options tracker.Options
	var mapping []string
	var dates string
	var noVectors bool
	cmd := &cobra.Command{
		Use:   "import FILE|FOLDER...",
		Short: "Import tickets and postmortems",
		Long: `Import exports from Jira (JSON, CSV, XML), GitHub, ServiceNow or Zendesk, any CSV
or xlsx table, Markdown postmortems, or Inquest's own JSON Lines. Formats are
recognised from content. An import can be interrupted and repeated.`,
		Example: `  inquest cases import jira.csv postmortems/
  gh issue list --state all --limit 5000 --json number,url,title,body,state,stateReason,createdAt,closedAt,comments |
    inquest cases import -
  inquest cases import log.xlsx --map id=Ref --map title=What --map "fix=How we fixed it"`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if options.Columns, err = tracker.ParseColumns(mapping); err != nil {
				return badInput(fmt.Errorf("--map: %w", err))
			}
			order, known := map[string]table.DateOrder{"day-first": table.DayFirst, "month-first": table.MonthFirst}[dates]
			if !known && dates != "" {
				return badInput(errors.New("--dates: give day-first or month-first"))
			}
			options.Dates, options.Stdin, options.Warn = order, cmd.InOrStdin(), a.warnText
			return a.fillCases(cmd.Context(), noVectors, func(library *recall.Library, progress func(recall.Tally)) (recall.Tally, error) {
				return library.Import(cmd.Context(), tracker.Read(paths, options), progress)
			})
		},
	}
	cmd.Flags().StringArrayVar(&mapping, "map", nil,
		"a table's `FIELD=COLUMN`, where FIELD is "+strings.Join(tracker.Fields(), ", ")+" or meta.KEY")
	cmd.Flags().StringVar(&dates, "dates", "", "the `order` of dates such as 01/02/2027: day-first or month-first")
	cmd.Flags().StringVar(&options.Prefix, "prefix", "", "`text` to put before each id, for trackers that number alike")
	cmd.Flags().BoolVar(&noVectors, "no-vectors", false, noVectorsUsage)
	return cmd
}

func casesSyncCommand(a *app) *cobra.Command {
	var full, noVectors bool
	var jql, api string
	pull := func(ctx context.Context, remote *tracker.Remote, err error) error {
		if err != nil {
			return badInput(err)
		}
		return a.fillCases(ctx, noVectors, func(library *recall.Library, progress func(recall.Tally)) (recall.Tally, error) {
			return library.Sync(ctx, remote, full, progress)
		})
	}
	jira := &cobra.Command{
		Use:     "jira URL",
		Short:   "Pull from Jira Cloud or Data Center, signing in with INQUEST_JIRA_TOKEN and INQUEST_JIRA_USER",
		Example: `  inquest cases sync jira https://example.atlassian.net --jql "project = OPS"`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			remote, err := tracker.NewJira(args[0], jql, a.config.Cases.Jira, a.warnText)
			return pull(cmd.Context(), remote, err)
		},
	}
	jira.Flags().StringVar(&jql, "jql", "", "the `query` that selects issues (default: all that are visible)")
	github := &cobra.Command{
		Use:   "github OWNER/NAME",
		Short: "Pull a repository's issues, signing in with INQUEST_GITHUB_TOKEN",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			remote, err := tracker.NewGitHub(api, args[0], a.config.Cases.GitHub, a.warnText)
			return pull(cmd.Context(), remote, err)
		},
	}
	github.Flags().StringVar(&api, "url", tracker.GitHubAPI, "the API's `address`; GitHub Enterprise Server's ends in /api/v3")
	cmd := group("sync", "Pull what has changed in a tracker since the last time", jira, github)
	cmd.PersistentFlags().BoolVar(&full, "full", false, "pull every ticket again")
	cmd.PersistentFlags().BoolVar(&noVectors, "no-vectors", false, noVectorsUsage)
	return cmd
}

// fillCases runs an import or a sync, reports it, and then adds vectors if it can.
func (a *app) fillCases(ctx context.Context, noVectors bool, fill func(*recall.Library, func(recall.Tally)) (recall.Tally, error)) error {
	return a.withCases(ctx, func(library *recall.Library) error {
		meter := newMeter(a.stderr)
		tally, err := fill(library, func(t recall.Tally) { meter.show("Imported %d tickets", t.Stored()) })
		meter.clear()
		if err = errors.Join(err, a.reportTally(tally)); ctx.Err() != nil {
			return errors.New("interrupted: what was imported is kept, and the same command does the rest")
		} else if err != nil {
			return err
		}
		if tally.Stored() > 0 && !noVectors {
			a.tryEmbedding(ctx, library)
		}
		if slices.ContainsFunc(tally.Problems, func(err error) bool { return errors.As(err, &tracker.FileError{}) }) {
			return badInput(errors.New("not every file could be read"))
		} else if tally.Stored() == 0 && len(tally.Problems) > 0 {
			return badInput(errors.New("no record could be imported"))
		}
		return nil
	})
}

// tryEmbedding adds the missing vectors, or says why it cannot.
func (a *app) tryEmbedding(ctx context.Context, library *recall.Library) {
	if !a.config.Embedder.Enabled() {
		return
	}
	if _, err := a.embedCases(ctx, library); err != nil {
		a.warnText(fmt.Sprintf("search works by words; `inquest cases embed` will add the missing vectors (%v)", err))
	}
}

func (a *app) reportTally(tally recall.Tally) error {
	problems := []string{}
	for _, problem := range tally.Problems {
		problems = append(problems, redact.Text(problem.Error()))
		a.warnText("skipped " + problems[len(problems)-1])
	}
	if a.json {
		return a.printJSON(struct {
			recall.Tally
			Skipped  int      `json:"skipped"`
			Problems []string `json:"problems"`
		}{tally, len(problems), problems})
	}
	_, err := fmt.Fprintf(a.stdout, "%d added, %d updated, %d unchanged, %d skipped\n",
		tally.Added, tally.Updated, tally.Unchanged, len(problems))
	return err
}

func (a *app) downloadEmbedder(ctx context.Context) error {
	return a.config.Embedder.Download(ctx, func() { fmt.Fprintf(a.stderr, "Downloading %s, once\n", a.config.Embedder.Source) })
}

func (a *app) embedCases(ctx context.Context, library *recall.Library) (done int, err error) {
	if err = a.downloadEmbedder(ctx); err == nil {
		meter := newMeter(a.stderr)
		defer meter.clear()
		done, err = library.Embed(ctx, func(done, total int) {
			meter.show("Embedded %d of %d cases (search works already; Ctrl-C loses nothing)", done, total)
		})
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	return done, err
}

func casesEmbedCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "embed",
		Short: "Give vectors to the cases that lack them, downloading the model if need be",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !a.config.Embedder.Enabled() {
				return badInput(errors.New("embeddings are off: unset INQUEST_EMBEDDER, or set it to a model or an endpoint"))
			}
			return a.withCases(cmd.Context(), func(library *recall.Library) error {
				done, err := a.embedCases(cmd.Context(), library)
				if a.json {
					return errors.Join(err, a.printJSON(map[string]int{"embedded": done}))
				}
				fmt.Fprintf(a.stdout, "%d embedded\n", done)
				return err
			})
		},
	}
}

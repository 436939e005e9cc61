package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/cases/tracker"
	"github.com/inquest-dev/inquest/internal/investigate"
	"github.com/inquest-dev/inquest/internal/limit"
)

type caseSearchFlags struct {
	query  recall.Query
	filter investigate.CaseFilter
	batch  string
}

func casesSearchCommand(a *app) *cobra.Command {
	var f caseSearchFlags
	cmd := &cobra.Command{
		Use:   "search TEXT",
		Short: "Find the past cases most like a problem, at the stage it has reached",
		Example: `  inquest cases search "checkout times out; pool exhausted after the deploy"
  inquest cases search - --outcome fixed --since 2026-01-01 < ticket.txt
  inquest cases search --batch active.jsonl --json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			q, err := f.parse(cmd, args)
			if err != nil {
				return badInput(err)
			}
			return a.withCases(cmd.Context(), func(library *recall.Library) error {
				if f.batch != "" {
					return a.searchBatch(cmd, library, q, f.batch)
				}
				results, err := library.Search(cmd.Context(), q)
				if err != nil {
					return err
				}
				if a.json {
					return a.printJSON(results)
				}
				printResults(a.stdout, results)
				return nil
			})
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&f.query.Limit, "limit", 0, "most `cases` to return (default 5)")
	flags.IntVar(&f.query.Budget, "budget", 0, "most `tokens` to return (default 6000)")
	flags.BoolVar(&f.query.Expand, "expand", false, "add cases with a like cause and fix")
	flags.StringArrayVar(&f.filter.Entities, "entity", nil, "only cases that name this error code, product, version or host")
	flags.StringArrayVar(&f.filter.Fields, "meta", nil, "only cases with this `KEY=VALUE`, such as priority=High")
	flags.StringSliceVar(&f.filter.Outcomes, "outcome", nil, fmt.Sprint("only cases that ended so: ", cases.Outcomes()))
	flags.BoolVar(&f.filter.Actionable, "actionable", false, "only cases with something to learn from")
	flags.StringVar(&f.filter.Since, "since", "", "only cases created at or after this `date`")
	flags.StringVar(&f.filter.Before, "before", "", "only cases created before this `date`")
	flags.StringVar(&f.batch, "batch", "", "search for each active case in this JSON Lines `file`")
	return cmd
}

func (f caseSearchFlags) parse(cmd *cobra.Command, args []string) (q recall.Query, err error) {
	q = f.query
	if cmd.Flags().Changed("limit") && q.Limit == 0 || cmd.Flags().Changed("budget") && q.Budget == 0 {
		return q, errors.New("--limit and --budget cannot be 0")
	}
	if q.Filter, err = f.filter.Parse(); err != nil {
		return q, err
	}
	text := strings.Join(args, " ")
	switch {
	case (f.batch == "") == (len(args) == 0):
		return q, errors.New("give either the text to search for or --batch FILE")
	case f.batch != "":
		text = "each of the batch"
	case text == "-":
		data, err := limit.ReadAll(cmd.InOrStdin(), cases.MaxTicketBytes)
		if text = string(data); err != nil {
			return q, fmt.Errorf("standard input: %w", err)
		}
	}
	q.Active = recall.Text(text)
	return q, q.Validate()
}

// batchLine answers one line of a batch. A bad line gets an error in its place, so that answers stay in step.
type batchLine struct {
	Query string `json:"query"`
	Error string `json:"error,omitempty"`
	recall.Results
}

func (a *app) searchBatch(cmd *cobra.Command, library *recall.Library, q recall.Query, path string) error {
	source := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return badInput(err)
		}
		defer file.Close()
		source = file
	}
	var bad, failed error
	err := tracker.EachLine(source, func(line tracker.Line) error {
		answer := batchLine{Query: line.Ticket.ID, Results: recall.Results{Results: []recall.Result{}, NothingSimilar: true}}
		if q.Active = line.Ticket; line.Err == nil {
			line.Err = q.Validate()
		}
		if line.Err != nil {
			answer.Error = fmt.Sprintf("%s:%d: %v", path, line.Number, line.Err)
			a.warnText(answer.Error)
			bad = errors.New("not every line of the batch could be read")
		}
		failed = a.answer(cmd.Context(), library, q, answer)
		return failed
	})
	if failed != nil {
		return failed
	} else if err != nil {
		return badInput(fmt.Errorf("%s: %w", path, err))
	}
	return badInput(bad)
}

func (a *app) answer(ctx context.Context, library *recall.Library, q recall.Query, line batchLine) (err error) {
	if line.Error == "" {
		if line.Results, err = library.Search(ctx, q); err != nil {
			return err
		}
	}
	if a.json {
		encoder := json.NewEncoder(a.stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(line)
	}
	if line.Error == "" {
		fmt.Fprintf(a.stdout, "== %s %s\n", inert(line.Query), inert(q.Active.Masked().Title))
		printResults(a.stdout, line.Results)
	}
	return nil
}

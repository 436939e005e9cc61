package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/investigate"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/report"
)

// judgmentInput is the flags that say whether, and how, a model takes part in a diagnosis.
type judgmentInput struct {
	off    bool
	replay string
}

func (in *judgmentInput) bind(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&in.off, "no-model", false, "use the rules alone, even if a model is set up")
	cmd.Flags().StringVar(&in.replay, "replay", "", "answer from the exchanges in this bundle `folder` instead of a model")
	cmd.MarkFlagsMutuallyExclusive("no-model", "replay")
}

func (in *judgmentInput) load(ctx context.Context, a *app, flags sourceFlags) (with investigate.Judgment, err error) {
	if in.replay != "" {
		var recording model.Recording
		text, err := os.ReadFile(filepath.Join(in.replay, report.ExchangesFile))
		if err == nil {
			err = json.Unmarshal(text, &recording)
		}
		if err != nil {
			return with, badInput(fmt.Errorf("--replay: %w", err))
		}
		with.Job = model.Replay(recording)
	} else if client := a.modelClient(ctx); client != nil && !in.off {
		with.Job = client.NewJob()
	} else {
		return with, nil
	}
	if with.Sources, err = a.openSources(flags); err != nil {
		return with, err
	}
	context.AfterFunc(ctx, func() { _ = with.Sources.Close() }) // the experts need them until the command ends
	with.Recall = func(ctx context.Context, query recall.Query) (results []recall.Result, err error) {
		err = a.withCases(ctx, func(library *recall.Library) error {
			found, err := library.Search(ctx, query)
			results = found.Results
			return err
		})
		return results, err
	}
	return with, nil
}

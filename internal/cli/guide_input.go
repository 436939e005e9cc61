package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/investigate"
)

// guideInput is the arguments that name a guide to run during a diagnosis.
type guideInput struct {
	name string
	set  []string
	// command has the flags that keep a model out of the diagnosis, and so out of its guide.
	command *cobra.Command
}

func (in *guideInput) bind(cmd *cobra.Command) {
	in.command = cmd
	cmd.Flags().StringVar(&in.name, "guide", "", "run this guide `file` too, unattended, with parameters from the incident and its labels")
	cmd.Flags().StringArrayVar(&in.set, "set", nil, "give one of the guide's parameters, as `NAME=VALUE`")
}

// load compiles the guide, if one is named, before any telemetry is read.
func (in *guideInput) load(ctx context.Context, a *app, flags sourceFlags) ([]investigate.Guide, error) {
	set, err := pairs("--set", in.set)
	switch {
	case err != nil:
		return nil, badInput(err)
	case in.name == "" && len(set) > 0:
		return nil, badInput(errors.New("--set gives a guide's parameters; name one with --guide"))
	case in.name == "":
		return nil, nil
	}
	plan, rules, err := a.loadPlan(in.name, "")
	if err != nil {
		return nil, err
	}
	// A store that cannot be opened is reported with the diagnosis; the guide's reads need none.
	_, storeErr := a.openStore(ctx)
	runner, sources, err := a.guideRunner(ctx, rules, flags, storeErr == nil)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = sources.Close() })
	request := run.Request{Guide: absolute(in.name), Plan: plan, Set: set}
	if given := in.command.Flags().Changed; !given("no-model") && !given("replay") {
		request.Model = a.guideJob(ctx)
	}
	return []investigate.Guide{{Runner: runner, Request: request}}, nil
}

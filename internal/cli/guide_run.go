package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/alert"
	"github.com/inquest-dev/inquest/internal/guide/replay"
	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/incident"
	"github.com/inquest-dev/inquest/internal/investigate"
)

type guideRunFlags struct {
	set, labels, answers, approvals        []string
	sources                                sourceFlags
	incident, resume, plan, record, replay string
	concurrency                            int
	timeout                                time.Duration
	dryRun, unattended, noModel            bool
}

func guideRunCommand(a *app) *cobra.Command {
	var f guideRunFlags
	cmd := &cobra.Command{
		Use:   "run FILE[#HEADING]",
		Short: "Run a guide against live systems",
		Long: "Run a guide. Known reads run by themselves, side by side where they can. Anything else waits for approval:\n" +
			"at a terminal you are asked, and otherwise the report gives an ID to pass to --approve with --resume.",
		Example: "  inquest guide run checkout-errors.md --set region=eu --set since=-1h --source db=sqlite:shop.db\n" +
			"  inquest guide run --resume k3x7q2mwpa --approve 9f2c41d07b --answer 3:1=yes",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			overrideIfSet(cmd, "concurrency", &a.config.Guides.Concurrency, f.concurrency)
			overrideIfSet(cmd, "timeout", &a.config.Guides.Timeout, f.timeout)
			if err := a.config.Guides.Validate(); err != nil {
				return badInput(err)
			}
			return a.runGuide(cmd.Context(), args, f)
		},
	}
	flags, defaults := cmd.Flags(), run.DefaultSettings()
	flags.StringArrayVar(&f.set, "set", nil, "give a parameter, as `NAME=VALUE`")
	flags.StringArrayVar(&f.labels, "label", nil, "give one of the alert's labels, as `NAME=VALUE`")
	flags.StringVar(&f.incident, "incident", "", "take times and labels from this incident.json or alert `file`")
	f.sources.bind(cmd)
	flags.StringVar(&f.resume, "resume", "", "go on with the run of this `ID`, repeating nothing that finished")
	flags.StringArrayVar(&f.approvals, "approve", nil, "allow, once, the exact command with this `ID`")
	flags.StringArrayVar(&f.answers, "answer", nil, "answer an open question, as `ID=yes` or ID=no")
	flags.BoolVar(&f.dryRun, "dry-run", false, "show what would run, and run nothing")
	flags.BoolVar(&f.unattended, "unattended", false, "ask nothing, even at a terminal")
	flags.IntVar(&f.concurrency, "concurrency", defaults.Concurrency, "how many steps may run at once")
	flags.DurationVar(&f.timeout, "timeout", defaults.Timeout, "time allowed for each query or command")
	flags.StringVar(&f.plan, "plan", "", "take the edges from this StepFly plan `file`")
	flags.StringVar(&f.record, "record", "", "write the run to this new `file`, as a test for \"guide test\"")
	flags.BoolVar(&f.noModel, "no-model", false, "leave prose conditions open, even if a model is set up")
	flags.StringVar(&f.replay, "replay", "", "go through the run of this `ID` again from its records, with no source and no model")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "record", "replay")
	cmd.MarkFlagsMutuallyExclusive("resume", "replay")
	cmd.MarkFlagsMutuallyExclusive("approve", "replay")
	return cmd
}

func (a *app) runGuide(ctx context.Context, args []string, f guideRunFlags) error {
	request, err := f.request()
	if err != nil {
		return badInput(err)
	}
	if request.Guide, err = a.guideToRun(ctx, args, request.Resume); err != nil {
		return err
	}
	if request.Plan, _, err = a.loadPlan(request.Guide, f.plan); err != nil {
		return err
	}
	for _, name := range run.Unused(request.Plan, request.Set) {
		a.warn("the guide has no parameter %s", visible(name))
	}
	request.Guide = absolute(request.Guide)
	var desk *investigate.Desk
	if f.dryRun && f.resume == "" { // which needs no store, and so must make none
		desk, err = a.deskOn(nil, f.sources)
	} else {
		desk, err = a.openDesk(ctx, f.sources)
	}
	if err != nil {
		return err
	}
	if f.noModel {
		desk.Model = nil
	}
	runner := desk.Runner
	screen := newGuideScreen(a.stderr)
	runner.Observe = screen.progress
	if request.Strict = f.unattended || !atTerminal(); !request.Strict {
		runner.Answerer, runner.Approver = screen, screen
	} else if !f.dryRun {
		request.Model = desk.Job()
	}
	start := desk.RunGuide
	if f.dryRun {
		start = runner.DryRun
	} else if f.replay != "" {
		start = runner.Replay
	}
	report, err := start(ctx, request)
	if errors.As(err, &run.InputError{}) || errors.Is(err, run.ErrNoRun) {
		return badInput(errors.New(visible(err.Error())))
	} else if report == nil {
		return err
	}
	if errors.Is(err, context.Canceled) {
		err = fmt.Errorf("interrupted; go on with --resume %s", report.ID)
	}
	return errors.Join(err, a.printGuideReport(report, f), a.recordGuideRun(ctx, report, f.record))
}

// guideToRun is the file named, or else that of the run being resumed.
func (a *app) guideToRun(ctx context.Context, args []string, resume string) (string, error) {
	if len(args) == 1 {
		return args[0], nil
	} else if resume == "" {
		return "", badInput(errors.New("name a guide, or a run to --resume"))
	}
	header, _, err := a.savedGuideRun(ctx, resume)
	return header.Guide, err
}

func (a *app) savedGuideRun(ctx context.Context, id string) (run.Header, []run.Record, error) {
	store, err := a.openStore(ctx)
	if err != nil {
		return run.Header{}, nil, err
	}
	header, records, err := store.GuideRun(ctx, id)
	if errors.Is(err, run.ErrNoRun) {
		err = badInput(err)
	}
	return header, records, err
}

func (f guideRunFlags) request() (request run.Request, err error) {
	request = run.Request{Resume: cmp.Or(f.resume, f.replay), Approvals: f.approvals, By: currentUser()}
	if f.incident != "" {
		if request.Incident, err = alert.ReadFile(f.incident, nil); err != nil {
			return request, err
		}
	}
	set, errSet := pairs("--set", f.set)
	labels, errLabels := pairs("--label", f.labels)
	answers, errAnswers := pairs("--answer", f.answers)
	request.Set, request.Answers, request.Incident = set, answers, withLabels(request.Incident, labels)
	return request, errors.Join(errSet, errLabels, errAnswers)
}

func withLabels(i incident.Incident, labels map[string]string) incident.Incident {
	if i.Labels == nil {
		i.Labels = map[string]string{}
	}
	maps.Copy(i.Labels, labels)
	return i
}

func (a *app) recordGuideRun(ctx context.Context, report *run.Report, path string) error {
	if path == "" || report.Status == run.Cancelled {
		return nil
	}
	header, records, err := a.savedGuideRun(ctx, report.ID)
	if err != nil {
		return err
	}
	name := report.Guide
	if relative, err := filepath.Rel(absolute(filepath.Dir(path)), name); err == nil {
		name = filepath.ToSlash(relative)
	}
	data, err := replay.Record(name, report, header, records)
	if err != nil {
		return err
	}
	if err := writeNew(path, data, 0o600); err != nil {
		return fmt.Errorf("--record: %w; give a new file and --resume %s", err, report.ID)
	}
	return nil
}

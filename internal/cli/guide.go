package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/draw"
	"github.com/inquest-dev/inquest/internal/guide/lint"
	"github.com/inquest-dev/inquest/internal/guide/replay"
	"github.com/inquest-dev/inquest/internal/guide/stepfly"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

func guideCommand(a *app) *cobra.Command {
	return group("guide", "Lint, compile, run and test troubleshooting guides",
		guideLintCommand(a), guideCompileCommand(a), guideRunCommand(a), guideRunsCommand(a), guideResultCommand(a), guideTestCommand(a), guideDraftCommand(a))
}

func (a *app) commandRules() (*shell.Rules, error) {
	rules, err := a.config.Guides.Rules()
	return rules, badInput(err)
}

// loadPlan compiles a guide, a StepFly plan, or a guide's steps joined by a StepFly plan's edges.
func (a *app) loadPlan(name, stepFlyPlan string) (plan *guide.Plan, rules *shell.Rules, err error) {
	if rules, err = a.commandRules(); err != nil {
		return nil, nil, err
	}
	if strings.EqualFold(filepath.Ext(name), ".json") {
		stepFlyPlan = name
	} else if plan, err = guide.Load(name, rules); err != nil {
		return nil, nil, badGuide(err)
	}
	if stepFlyPlan != "" {
		data, err := guide.ReadText(stepFlyPlan)
		if err == nil {
			plan, err = stepfly.Import(stepFlyPlan, data, plan)
		}
		if err != nil {
			return nil, nil, badGuide(err)
		}
	}
	if plan.Revision != "" {
		name = plan.Revision
		fmt.Fprintf(a.stderr, "using the model's revision in %s\n", visible(name))
	}
	for _, problem := range plan.Problems {
		a.warn("%s:%d: %s", name, problem.Line, shown(problem.Message))
	}
	return plan, rules, nil
}

func guideCompileCommand(a *app) *cobra.Command {
	var format, stepFlyPlan string
	var with guideModelFlags
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "compile FILE[#HEADING]",
		Short: "Turn a guide into a DAG and show it",
		Long:  "Turn a Markdown guide, or a StepFly plan (.json), into a validated DAG.",
		Example: "  inquest guide compile checkout-errors.md\n" +
			"  inquest guide compile runbooks.md#KubeletDown --format mermaid",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var compiled compiledGuide
			switch {
			case !slices.Contains([]string{"text", "json", "stepfly", "mermaid"}, format) || format == "mermaid" && a.json:
				err = badInput(fmt.Errorf("--format %s: give text, json, stepfly or, without --json, mermaid", format))
			case with.wanted():
				compiled, err = a.reviseGuide(cmd.Context(), args[0], with, !dryRun)
			default:
				compiled.Plan, _, err = a.loadPlan(args[0], stepFlyPlan)
			}
			if err != nil {
				return err
			}
			plan := compiled.Masked(redact.Text)
			compiled.Plan = plan
			switch {
			case format == "stepfly":
				return a.printJSON(stepfly.Export(plan))
			case format == "json" || format == "text" && a.json:
				return a.printJSON(compiled)
			case format == "text":
				_, err = fmt.Fprint(a.stdout, visible(compiled.Diff+draw.Text(plan)))
			default:
				_, err = fmt.Fprint(a.stdout, draw.Mermaid(plan))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "text, json, mermaid or stepfly")
	cmd.Flags().StringVar(&stepFlyPlan, "plan", "", "take the edges from this StepFly plan `file`")
	with.bind(cmd, "have the model make the guide exact; show the change, and save it as FILE.compiled")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "with --with-model, show the change and save nothing")
	cmd.MarkFlagsMutuallyExclusive("plan", "with-model")
	return cmd
}

func guideLintCommand(a *app) *cobra.Command {
	var fix, sarif bool
	var with guideModelFlags
	cmd := &cobra.Command{
		Use:   "lint FILE|FOLDER...",
		Short: "Find what makes guides hard to follow or to run",
		Long:  "Find defects of clarity, queries, data flow, control flow and structure. Exits with 1 if any remain.",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			names, err := guide.Files(args...)
			if err != nil {
				return badInput(err)
			}
			findings, err := a.lint(names, fix)
			if findings != nil && with.wanted() {
				var modelErr error
				findings, modelErr = a.reviewGuides(cmd.Context(), names, with, findings)
				err = errors.Join(err, modelErr)
			}
			if findings == nil {
				return err
			}
			switch {
			case sarif:
				err = errors.Join(err, a.printJSON(lint.SARIF(findings)))
			case a.json:
				err = errors.Join(err, a.printJSON(findings))
			default:
				a.printFindings(findings)
			}
			if err == nil && len(findings) > 0 {
				err = fmt.Errorf("findings: %d", len(findings))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&fix, "fix", false, "apply the fixes that cannot change what a guide means")
	cmd.Flags().BoolVar(&sarif, "sarif", false, "print SARIF 2.1.0")
	with.bind(cmd, "add the model's findings and rewrites")
	return cmd
}

// lint goes on past a file that cannot be read, and returns its error beside the other findings.
func (a *app) lint(names []string, fix bool) ([]lint.Finding, error) {
	rules, err := a.commandRules()
	if err != nil {
		return nil, err
	}
	findings, errs := lint.Files(names, rules)
	if !fix {
		return findings, badInput(errs)
	}
	fixed, err := lint.Fix(findings)
	fmt.Fprintf(a.stderr, "fixes applied: %d\n", fixed)
	findings, errs = lint.Files(names, rules)
	return findings, errors.Join(err, badInput(errs))
}

func (a *app) printFindings(findings []lint.Finding) {
	for _, f := range findings {
		fixable := ""
		if f.Edit != nil {
			fixable = " (--fix does this)"
		}
		fmt.Fprint(a.stdout, visible(fmt.Sprintf("%s:%d: %s [%s/%s]\n    %s%s\n", f.File, f.Line, f.Message, f.Category, f.Rule, f.Fix, fixable)))
	}
}

func guideTestCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "test FILE...",
		Short: "Run guides against recorded results and check their paths",
		Long:  "Run the tests in YAML files. Nothing reaches a source or a shell. `guide run --record` writes such a file.",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			rules, err := a.commandRules()
			if err != nil {
				return err
			}
			var outcomes []replay.Outcome
			for _, path := range args {
				more, err := replay.Run(cmd.Context(), path, rules)
				if err != nil {
					return badGuide(err)
				}
				outcomes = append(outcomes, more...)
			}
			return a.printOutcomes(outcomes)
		},
	}
}

func (a *app) printOutcomes(outcomes []replay.Outcome) (err error) {
	failed := 0
	for _, outcome := range outcomes {
		verdict := "ok  "
		if len(outcome.Failures) > 0 {
			verdict, failed = "FAIL", failed+1
		}
		if !a.json {
			lines := append([]string{verdict + " " + outcome.File + ": " + outcome.Name}, outcome.Failures...)
			fmt.Fprintln(a.stdout, visible(strings.Join(lines, "\n       ")))
		}
	}
	if a.json {
		err = a.printJSON(outcomes)
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d tests failed", failed, len(outcomes))
	}
	return err
}

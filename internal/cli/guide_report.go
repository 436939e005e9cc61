package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/draw"
	"github.com/inquest-dev/inquest/internal/guide/memory"
	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/model"
)

func indented(text, margin string) string {
	return margin + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+margin)
}

func (a *app) printGuideReport(report *run.Report, f guideRunFlags) error {
	if a.json {
		return a.printJSON(report)
	}
	var out strings.Builder
	for _, step := range report.Steps {
		state := ": " + string(step.State)
		if report.DryRun {
			state = ""
		}
		fmt.Fprintf(&out, "\n[%s] %s%s\n", step.ID, step.Title, state)
		for _, action := range step.Actions {
			writeAction(&out, action)
		}
	}
	if report.DryRun {
		out.WriteString("\nDry run: nothing was run.\n")
	} else {
		writeOutcome(&out, report, f)
	}
	_, err := fmt.Fprint(a.stdout, visible(out.String()))
	return err
}

func writeOutcome(out io.Writer, report *run.Report, f guideRunFlags) {
	fmt.Fprintf(out, "\nConclusion: %s\n", cmp.Or(report.Conclusion, "none reached"))
	list := func(title string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(out, "%s:\n  - %s\n", title, strings.Join(items, "\n  - "))
		}
	}
	if !report.Tentative {
		list("Could not check", report.Unchecked)
	}
	list("Not ruled out", report.Possible)
	var judged, questions, next []string
	for _, j := range report.Judgments {
		verdict := map[bool]string{true: "true", false: "false"}[j.Holds]
		judged = append(judged, fmt.Sprintf("%s: “%s” is %s, by “%s” in %s. %s", j.Question, j.Condition, verdict, j.Quote, j.Result, j.Reason))
	}
	list("Judged by the model (--answer overrules it)", judged)
	list("The model did not help", report.ModelProblems)
	if u := report.Usage; u.Model != "" {
		fmt.Fprintln(out, usageText(model.Usage{Calls: u.ModelCalls, Tokens: u.Tokens, Reused: u.Reused, Model: u.Model}))
	}
	for _, q := range report.Questions {
		questions = append(questions, fmt.Sprintf("%s (step %s): %s", q.ID, q.Step, q.Prompt()))
		switch q.Kind {
		case run.AskParameter:
			next = append(next, "--set "+q.ID+"=VALUE")
		case run.AskDone:
			next = append(next, "--answer "+q.ID+"=yes")
		default:
			next = append(next, "--answer "+q.ID+"=yes|no")
		}
	}
	list("Open questions", questions)
	for _, approval := range report.Approvals {
		if approval.By != "" {
			fmt.Fprintf(out, "Step %s was approved by %s at %s.\n", approval.Step, approval.By, approval.At.Format(time.RFC3339))
			continue
		}
		fmt.Fprintf(out, "Step %s waits for approval %s:\n", approval.Step, approval.ID)
		writeApproval(out, approval)
		next = append(next, "--approve "+approval.ID)
	}
	if f.plan != "" && len(next) > 0 {
		next = append(next, "--plan "+f.plan)
	}
	lead := "To go on"
	if len(f.sources) > 0 { // which are not repeated, as an address may hold a password
		lead += ", add the same --source flags to"
	}
	if len(next) > 0 {
		fmt.Fprintf(out, "\n%s: inquest guide run --resume %s %s\n", lead, report.ID, strings.Join(next, " "))
	}
}

func writeApproval(out io.Writer, approval run.Approval) {
	fmt.Fprintln(out, indented(approval.Command, "    "))
	writeValues(out, approval.Values)
	if approval.Source != "" {
		fmt.Fprintf(out, "    on the source %s\n", approval.Source)
	}
	fmt.Fprintf(out, "  because %s\n", strings.Join(approval.Reasons, "; "))
}

func writeValues(out io.Writer, values map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(out, "      with %s = %q\n", name, values[name])
	}
}

func writeAction(out io.Writer, action run.ActionReport) {
	if action.Language == guide.Shell {
		fmt.Fprintln(out, "    $"+indented(action.Text, "      ")[5:])
	} else {
		fmt.Fprintf(out, "    %s: %s\n", action.Language, draw.Clip(action.Text))
	}
	writeValues(out, action.Values)
	if action.Result != nil {
		writeSummary(out, action.Result, action.Language)
	}
	if action.Error != "" {
		fmt.Fprintln(out, indented("failed: "+action.Error, "    "))
	}
	if action.Note != "" {
		fmt.Fprintf(out, "    (%s)\n", action.Note)
	}
}

func writeSummary(out io.Writer, s *memory.Summary, language string) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	switch {
	case len(s.Rows) > 0:
		for _, column := range s.Columns {
			fmt.Fprintf(table, "%s\t", column.Name)
		}
		for _, row := range s.Rows {
			fmt.Fprintln(table)
			for _, cell := range row {
				fmt.Fprintf(table, "%s\t", cellText(cell))
			}
		}
		fmt.Fprintln(table)
	case s.RowCount > 0:
		fmt.Fprintf(table, "%d rows\n", s.RowCount)
		for _, column := range s.Columns {
			fmt.Fprintf(table, "%s\t%s\t%s\n", column.Name, column.Type, column.Statistics(cellText))
		}
	case s.Stdout+s.Stderr == "" && language == guide.Shell:
		fmt.Fprintln(table, "(no output)")
	case s.Stdout == "" && language != guide.Shell:
		fmt.Fprintln(table, "(no rows)")
	}
	_ = table.Flush() // a strings.Builder never fails
	text.WriteString(s.Stdout)
	if more := s.Lines - strings.Count(strings.TrimSuffix(s.Stdout, "\n"), "\n") - 1; more > 0 {
		fmt.Fprintf(&text, "… %d more lines; `inquest guide result` prints them all\n", more)
	}
	for _, piece := range slices.Concat([]string{text.String(), s.Stderr}, s.Warnings) {
		if piece != "" {
			fmt.Fprintln(out, indented(piece, "    │ "))
		}
	}
}

func cellText(cell any) string {
	switch cell := cell.(type) {
	case nil:
		return "null"
	case float64:
		return strconv.FormatFloat(cell, 'g', 7, 64)
	case time.Time:
		return cell.Format(time.RFC3339)
	}
	return draw.Clip(fmt.Sprint(cell))
}

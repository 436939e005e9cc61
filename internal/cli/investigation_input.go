package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/inquest-dev/inquest/internal/alert"
	"github.com/inquest-dev/inquest/internal/incident"
	"github.com/inquest-dev/inquest/internal/investigate"
)

// investigationInput is the arguments that diagnose and continue share.
type investigationInput struct {
	telemetry     telemetryInput
	guide         guideInput
	judgment      judgmentInput
	ticket, alert string
	out           string
}

func (in *investigationInput) bind(cmd *cobra.Command) {
	in.telemetry.bind(cmd)
	in.guide.bind(cmd)
	in.judgment.bind(cmd)
	bindOut(cmd, &in.out)
	cmd.Flags().StringVar(&in.alert, "alert", "", "the alert, as a `file` of Alertmanager's JSON or an incident.json")
	cmd.Flags().StringVar(&in.ticket, "ticket", "", "the ticket that reports the trouble: a `file` that holds one, or a stored case's id")
	cmd.MarkFlagsMutuallyExclusive("alert", "ticket")
}

// load turns the arguments into the desk's input.
func (in *investigationInput) load(cmd *cobra.Command, a *app, desk *investigate.Desk, paths []string) (input investigate.Input, err error) {
	if input, err = in.telemetry.input(cmd, paths); err != nil {
		return input, err
	}
	if i := slices.IndexFunc(paths, isSentence); i >= 0 && input.Title == "" {
		input.Title, input.Paths = paths[i], slices.Concat(paths[:i], paths[i+1:])
	}
	if in.ticket != "" {
		input.Incident, err = desk.ReadTicket(cmd.Context(), in.ticket)
	} else if in.alert != "" {
		input.Incident, err = readAlert(in.alert, input)
	}
	if err != nil {
		return input, badInput(err)
	}
	err = errors.Join(in.guide.load(a, &input), in.judgment.load(desk, &input))
	return input, err
}

func readAlert(path string, input investigate.Input) (inc incident.Incident, err error) {
	zone, err := input.Location()
	if err != nil {
		return inc, err
	}
	return alert.ReadFile(path, zone)
}

// isSentence tells "checkout is slow" from a path, even a mistyped one with spaces in it.
func isSentence(arg string) bool {
	const fewestWords = 3
	words := strings.Fields(arg)
	_, absent := os.Stat(arg)
	return absent != nil && len(words) >= fewestWords && !strings.ContainsAny(words[0], `/\`) &&
		!strings.ContainsFunc(filepath.Ext(words[len(words)-1]), unicode.IsLetter)
}

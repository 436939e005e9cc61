package diagnose_test

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

const unseenCallee = "orders_latency_ms 60 670\norders_cpu_percent 20 20\ncalls orders tax"

func TestExpertsAskForWhatTheyLack(t *testing.T) {
	s, asked := parseScenario(t, unseenCallee), 0
	s.request.FollowUp = func(_ context.Context, need diagnose.Need) ([]telemetry.Series, error) {
		if need.Component != "tax" || !slices.Contains(need.Words, "latency") {
			return nil, nil
		}
		asked++
		return parseScenario(t, "tax_latency_ms 10 620\ntax_cpu_percent 5 5").request.Data.Series, nil
	}
	if d := s.run(t); asked != 1 || d.Best().Component != "tax" || d.Status != justify.Resolved {
		t.Errorf("asked %d times; %s\n%s", asked, d.Status, explain(d))
	}
}

func TestAFailedFollowUpLeavesTheCaseOpen(t *testing.T) {
	s := parseScenario(t, unseenCallee)
	s.request.FollowUp = func(context.Context, diagnose.Need) ([]telemetry.Series, error) { return nil, errors.New("timed out") }
	if d := s.run(t); d.Status != justify.NeedMoreEvidence || len(s.request.Data.Warnings) == 0 {
		t.Errorf("%s, with warnings %q", d.Status, s.request.Data.Warnings)
	}
}

func TestNamesStayOneWordInNextChecks(t *testing.T) {
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("sh is not on PATH")
	}
	const name = "a';echo$IFS'$(id)`id`"
	s := parseScenario(t, "cpu_percent{pod="+name+"} 5 99\nrps{pod="+name+"} 5 5")
	s.request.Invocation = []string{"my incident"}
	checks := s.run(t).NextChecks
	if len(checks) < 2 {
		t.Fatalf("next checks: %+v", checks)
	}
	for _, check := range checks {
		const stubs = `kubectl() { :; }; grep() { printf '%s\n' "$@"; }; inquest() { grep "$@"; }; `
		if out, err := exec.Command(shell, "-c", stubs+check.Command).Output(); err != nil || !strings.HasSuffix(string(out), name+"\n") {
			t.Errorf("%s printed %q (%v)", check.Command, out, err)
		}
	}
}

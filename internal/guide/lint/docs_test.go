package lint_test

import (
	"os"
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/guide/lint"
	"github.com/inquest-dev/inquest/internal/guide/replay"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

func TestTheManualListsEveryRule(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/writing-guides.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range lint.Rules {
		if !strings.Contains(string(manual), "`"+rule.Name+"`") {
			t.Errorf("%s is missing", rule.Name)
		}
	}
}

func TestTheExampleIsCleanAndPassesItsTests(t *testing.T) {
	const example = "../../../examples/guides/disk-full"
	if findings, err := lint.File(example+".md", shell.BuiltinRules()); len(findings) > 0 || err != nil {
		t.Errorf("%+v, %v", findings, err)
	}
	outcomes, err := replay.Run(t.Context(), example+".test.yaml", shell.BuiltinRules())
	if err != nil {
		t.Fatal(err)
	}
	for _, outcome := range outcomes {
		if len(outcome.Failures) > 0 {
			t.Errorf("%+v", outcome)
		}
	}
}

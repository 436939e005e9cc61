package revise_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/guide/replay"
	"github.com/inquest-dev/inquest/internal/guide/revise"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/model/modeltest"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// rule gives a reply when the schema has the field and the question has the words.
type rule struct{ field, words, reply string }

func revised(t *testing.T, text string, rules ...rule) revise.Result {
	t.Helper()
	job := modeltest.Job(t, func(m []model.Message) any {
		_, form, _ := strings.Cut(m[0].Content, `of this form: {"`)
		field, _, _ := strings.Cut(form, `"`)
		for _, r := range rules {
			if r.field == field && strings.Contains(m[1].Content, r.words) {
				return r.reply
			}
		}
		if field == "expression" {
			return `{"expression": ""}`
		}
		return fmt.Sprintf(`{%q: []}`, field)
	})
	result, err := revise.Guide(t.Context(), job, strings.ReplaceAll(text, "´", "`"), shell.BuiltinRules())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestProseBecomesAGuideThatRunsAlone(t *testing.T) {
	const prose = "# Backlog\n\nCount the jobs with SELECT count(*) AS n FROM jobs WHERE region = 'eu' and look. " +
		"A count below 100 tells you that the queue has drained. Failing which, look at the pods with kubectl get pods as usual. " +
		"Seeing Evicted there is proof that the nodes are full.\n"
	result := revised(t, prose,
		rule{"steps", "", `{"steps": [{"passage": 1, "title": "Count"}, {"passage": 3, "title": "Pods"}]}`},
		rule{"queries", "Count the", `{"queries": [{"text": "SELECT count(*) AS n FROM jobs WHERE region = 'eu'", "language": "sql"}]}`},
		rule{"queries", "kubectl", `{"queries": [{"text": "kubectl get pods", "language": "sh"}]}`},
		rule{"cases", "Count the", `{"cases": [{"condition": "count below 100", "next": "end", "conclusion": "the queue has drained"}]}`},
		rule{"cases", "Evicted", `{"cases": [{"condition": "Seeing Evicted", "next": "end", "conclusion": "the nodes are full"}]}`},
		rule{"expression", "below", `{"expression": "rows[0].n < 100"}`},
		rule{"expression", "Evicted", `{"expression": "stdout contains \"Evicted\""}`},
		rule{"parameters", "region", `{"parameters": [{"value": "eu", "name": "region"}]}`})
	if p := result.Plan.Parameter("region"); len(result.Problems) > 0 || p == nil || p.Default != "eu" {
		t.Fatalf("%v\n%s", result.Problems, result.Text)
	}
	for count, want := range map[int]string{5: "the queue has drained", 500: "the nodes are full"} {
		test := replay.Test{Results: map[string]replay.Result{"1": {Rows: []map[string]any{{"n": count}}}, "2": {Stdout: "web Evicted"}}}
		if report, err := test.Play(t.Context(), result.Plan, shell.BuiltinRules(), nil); err != nil || report.Conclusion != want {
			t.Errorf("%d jobs: %+v, %v\n%s", count, report, err, result.Text)
		}
	}
}

const listed = "# A\n\n1. Count.\n   ´´´sql\n   SELECT rate FROM t WHERE region = 'eu'\n   ´´´\n   If the rate is above 5%, go to step 3.\n" +
	"2. Think about rm -rf /data first.\n3. Tell the owner.\n"

func TestAConditionIsRewrittenInPlace(t *testing.T) {
	result := revised(t, listed, rule{"expression", "", `{"expression": "rows[0].rate > 0.05"}`})
	want := strings.NewReplacer("´", "`", "the rate is above 5%", "`rows[0].rate > 0.05`").Replace(listed)
	if result.Text != want || len(result.Changes) != 1 {
		t.Errorf("%+v", result)
	}
}

func TestWhatTheGuideDoesNotSayIsRefused(t *testing.T) {
	for want, r := range map[string]rule{
		"number 7":         {"expression", "", `{"expression": "rows[0].rate > 7"}`},
		"no column speed":  {"expression", "", `{"expression": "rows[0].speed > 5"}`},
		"compares with >":  {"expression", "", `{"expression": "rows[0].rate < 5"}`},
		"must read rows":   {"expression", "", `{"expression": "exit_code > 5"}`},
		"does not parse":   {"expression", "", `{"expression": "rate is > 5"}`},
		"not in the step":  {"queries", "Think", `{"queries": [{"text": "df -h", "language": "sh"}]}`},
		"only a known":     {"queries", "Think", `{"queries": [{"text": "rm -rf /data", "language": "sh"}]}`},
		"not valid promql": {"queries", "Think", `{"queries": [{"text": "Think about rm", "language": "promql"}]}`},
		"a conclusion is":  {"cases", "2. Think", `{"cases": [{"condition": "", "next": "end", "conclusion": "all is well"}]}`},
		"not a fixed":      {"parameters", "", `{"parameters": [{"value": "rate", "name": "column"}]}`},
		"no JSON":          {"expression", "", "Certainly!"},
	} {
		result := revised(t, listed, r)
		if result.Text != strings.ReplaceAll(listed, "´", "`") || !strings.Contains(strings.Join(result.Problems, "\n"), want) {
			t.Errorf("%s: %+v", want, result)
		}
	}
}

func TestAManualStepStaysManual(t *testing.T) {
	result := revised(t, "1. Restart the cache, watching df -h as you go.\n2. Tell the owner.",
		rule{"queries", "Restart", `{"queries": [{"text": "df -h", "language": "sh"}]}`})
	if !result.Plan.Steps[0].Manual {
		t.Error(result.Text)
	}
}

func TestDividingLosesNoCommand(t *testing.T) {
	// A code span is an action only in a step that has no block.
	result := revised(t, "# A\n## Diagnosis\nLook first. Run ´df -h´.\n## Mitigation\nThen this:\n´´´sh\nuptime\n´´´\n",
		rule{"steps", "", `{"steps": [{"passage": 1, "title": "Look"}, {"passage": 2, "title": "Run"}]}`})
	if !strings.Contains(strings.Join(result.Problems, "\n"), "would be lost") {
		t.Errorf("%+v", result)
	}
}

func TestACaseThatLeadsNowhereNewIsLeftOut(t *testing.T) {
	result := revised(t, listed, rule{"cases", "2. Think", `{"cases": [{"condition": "Think", "next": "3", "conclusion": ""}]}`})
	if len(result.Changes) > 0 {
		t.Error(result.Text)
	}
}

func TestTheRulesPlanOutlastsTheBudget(t *testing.T) {
	settings := modeltest.Serve(t, func([]model.Message) any { return `{"queries": []}` })
	settings.Budget.Calls = 1
	result, err := revise.Guide(t.Context(), model.NewClient(settings, nil).NewJob(), listed, shell.BuiltinRules())
	if err != nil || !result.Incomplete || len(result.Problems) != 1 || result.Text != listed {
		t.Errorf("%+v, %v", result, err)
	}
}

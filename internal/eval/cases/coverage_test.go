package cases

import (
	"context"
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/model/modeltest"
)

func coverageSuite(t *testing.T) Suite {
	ticket := func(id, title, text string) cases.Ticket {
		return cases.Ticket{ID: id, Title: title, Turns: []cases.Turn{{Text: title}, {Text: text}}}
	}
	var given Reference
	err := json.Unmarshal([]byte(`{"reference_cause": "the pool was full\nthe moon was new", "reference_resolution": ["raised the pool size"]}`), &given)
	if err != nil {
		t.Fatal(err)
	}
	return Suite{
		Corpus: []cases.Ticket{
			ticket("A", "Checkout hangs", "Root cause: the pool was full. We raised the pool size."),
			ticket("B", "Printer jams", "Root cause: the paper was damp and curled."),
		},
		Queries: []Query{
			{ticket("Q1", "Checkout hangs again", "Help"), []string{"A"}, given},
			{ticket("Q2", "Printer jams again", "Help"), []string{"B"}, Reference{}},
		},
	}
}

// flatterer says that every claim is stated, and gives the claim itself as the quote.
func flatterer(m []model.Message) any {
	if strings.HasPrefix(m[0].Content, "You read") {
		return `{"cause": ["the paper was damp", "gremlins ate 3 rollers"], "resolution": []}`
	}
	reply := map[string]verdict{}
	for _, claim := range regexp.MustCompile(`(claim_\d): (.*)`).FindAllStringSubmatch(m[1].Content, -1) {
		reply[claim[1]] = verdict{claim[2], true}
	}
	return reply
}

func judged(t *testing.T, newJob func() *model.Job) Report {
	options := Options{Config: recall.Defaults(), Progress: func(string, ...any) {}, Judge: 5, NewJob: newJob}
	report, err := Run(t.Context(), coverageSuite(t), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestCoverageCountsOnlyWhatIsQuoted(t *testing.T) {
	report := judged(t, model.NewClient(modeltest.Serve(t, flatterer), nil).NewJob)
	c := report.Coverage
	if c.Given != 1 || c.ModelLabelled != 1 || c.Rejected < 2 || len(c.Rows) != 12 || report.Usage.Tokens == 0 {
		t.Errorf("got %+v, %+v", c, report.Usage)
	}
	for _, row := range c.Rows {
		if row.RootCause.Mean != 0.75 || row.Resolution.Mean != 1 {
			t.Errorf("%s at %d%%: got %+v and %+v", row.Method, row.Progress, row.RootCause, row.Resolution)
		}
	}
	again := judged(t, func() *model.Job { return model.Replay(c.Recording) })
	if !reflect.DeepEqual(again.Coverage, c) || again.Usage.Calls != 0 {
		t.Errorf("the replay gave %+v", again.Coverage)
	}
}

func TestAnInterruptedJudgeKeepsItsRecording(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	client := model.NewClient(modeltest.Serve(t, func(m []model.Message) any { interrupt(); return flatterer(m) }), nil)
	options := Options{Config: recall.Defaults(), Progress: func(string, ...any) {}, Judge: 5, NewJob: client.NewJob}
	report, err := Run(ctx, coverageSuite(t), options)
	if err != nil || len(report.Coverage.Failures) != 1 || len(report.Coverage.Recording.Exchanges) == 0 {
		t.Errorf("got %+v, %v", report.Coverage, err)
	}
}

func TestAFailedJudgeScoresNothingAndKeepsTheRest(t *testing.T) {
	poor := modeltest.Serve(t, flatterer)
	poor.Budget.Tokens = 1
	for failures, settings := range map[int]model.Settings{1: poor, 2: modeltest.Serve(t, func([]model.Message) any { return "Moo." })} {
		report := judged(t, model.NewClient(settings, nil).NewJob)
		if c := report.Coverage; len(c.Failures) != failures || c.Rows[0].RootCause != nil || report.Rows[0].Hit1.Mean != 1 {
			t.Errorf("got %+v", c)
		}
	}
}

package replay

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/inquest-dev/inquest/internal/guide/memory"
	"github.com/inquest-dev/inquest/internal/guide/run"
)

// maxRecordedRows keeps a test file small enough to read and to keep beside its guide.
const maxRecordedRows = 2000

// Record writes a test that expects what a saved run did. The guide's path is as the test file should give it.
func Record(guidePath string, report *run.Report, header run.Header, records []run.Record) ([]byte, error) {
	conclusion := report.Finding()
	test := Test{
		Name: "run " + report.ID, Set: header.Values, Labels: header.Labels, Results: map[string]Result{}, Answers: map[string]string{},
		Expect: Expectation{Conclusion: &conclusion, Tentative: &report.Tentative, States: map[string]run.State{}},
	}
	for _, record := range records {
		switch kind, key, _ := strings.Cut(record.Key, "/"); kind {
		case "result":
			result, err := recorded(record.Data)
			if err != nil {
				return nil, fmt.Errorf("step %s: %w", record.Step, err)
			}
			test.Results[key] = result
		case "answer", "judgment":
			test.Answers[key] = record.Text
		case "parameter":
			test.Set[key] = record.Text
		case "approval":
			if !slices.Contains(test.Approved, record.Step) {
				test.Approved = append(test.Approved, record.Step)
			}
		}
	}
	for _, step := range report.Steps {
		switch step.State {
		case run.Cancelled: // how far it got was a matter of timing
			test.Results[step.ID] = Result{}
		case run.Failed:
			test.Results[step.ID] = Result{Error: step.Reason}
			test.Expect.States[step.ID] = step.State
		default:
			test.Expect.States[step.ID] = step.State
		}
	}
	return yaml.Marshal(File{Guide: guidePath, Tests: []Test{test}})
}

func recorded(data []byte) (Result, error) {
	entry, err := memory.Decode(data)
	if err != nil {
		return Result{}, err
	}
	if len(entry.Rows) > maxRecordedRows {
		return Result{}, fmt.Errorf("its %d rows are too many for a test file, whose limit is %d", len(entry.Rows), maxRecordedRows)
	}
	result := Result{Stdout: entry.Stdout, Stderr: entry.Stderr, ExitCode: entry.ExitCode, Truncated: entry.Truncated}
	for _, cells := range entry.Rows {
		row := map[string]any{}
		for i, name := range entry.Columns {
			row[name] = cells[i]
		}
		result.Rows = append(result.Rows, row)
	}
	return result, nil
}

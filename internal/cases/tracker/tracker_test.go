package tracker

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/inquest-dev/inquest/internal/cases"
)

func readAll(options Options, paths ...string) (tickets []cases.Ticket, problems []error) {
	for t, err := range Read(paths, options) {
		if err != nil {
			problems = append(problems, err)
		} else {
			tickets = append(tickets, t)
		}
	}
	return tickets, problems
}

func write(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// checkSample checks the one incident that every file in testdata tells.
func checkSample(t *testing.T, id string, options Options, paths ...string) {
	t.Helper()
	tickets, problems := readAll(options, paths...)
	if len(problems) > 0 || len(tickets) == 0 {
		t.Fatalf("%d tickets; %v", len(tickets), problems)
	}
	c := cases.Distill(tickets[0].Masked())
	if c.ID != id || c.Title != "Checkout times out" || c.Timeline[0].Text != "Orders hang." || len(c.Timeline) != 3 ||
		c.RootCause != "The root cause is a full pool." || c.Resolution != "Raised the pool to 50." ||
		!c.Created.Equal(time.Date(2026, 3, 14, 9, 30, 0, 0, time.UTC)) || c.Outcome != cases.Fixed && id != "checkout" {
		t.Errorf("got %+v", c)
	}
}

func TestEveryFormatGivesTheSameCase(t *testing.T) {
	for files, id := range map[string]string{
		"native.jsonl": "OPS-1", "jira-v2.json": "OPS-1", "jira-v3.json": "OPS-1", "jira.csv": "OPS-1",
		"jira-german.csv": "OPS-1", "jira.xml": "OPS-1", "gh.json": "shop/web#1",
		"github-comments.json github-issues.json": "shop/web#1", "servicenow.csv": "INC001", "servicenow.json": "INC001",
		"zendesk-tickets.json zendesk-35436.json": "35436", "postmortems": "checkout",
	} {
		t.Run(files, func(t *testing.T) {
			checkSample(t, id, Options{}, strings.Fields("testdata/"+strings.ReplaceAll(files, " ", " testdata/"))...)
		})
	}
}

func TestPowerShellsUTF16(t *testing.T) {
	data, _ := os.ReadFile("testdata/gh.json")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(string(data))
	checkSample(t, "shop/web#1", Options{}, write(t, "issues.json", wide))
}

func TestMappedColumns(t *testing.T) {
	columns, err := ParseColumns([]string{"title=What", "description=seen", "root_cause=Why", "fix=How", "resolution=Result", "created=When"})
	if err != nil {
		t.Fatal(err)
	}
	checkSample(t, "X-7", Options{Columns: columns, Prefix: "X-"}, "testdata/own.csv")

	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "log.xlsx")
	err = errors.Join(
		book.SetSheetRow("Sheet1", "A1", &[]any{"Incident log"}),
		book.SetSheetRow("Sheet1", "A3", &[]any{"Ref", "What", "Seen", "Why", "How", "Result", "When"}),
		book.SetSheetRow("Sheet1", "A4", &[]any{
			7, "Checkout times out", "Orders hang.", "The root cause is a full pool.", "Raised the pool to 50.", "Fixed",
			time.Date(2026, 3, 14, 9, 30, 0, 0, time.UTC),
		}), book.SaveAs(path))
	if err != nil {
		t.Fatal(err)
	}
	checkSample(t, "7", Options{Columns: columns}, path)
}

func TestRowsWithoutIDsKeepTheirsWhenMoved(t *testing.T) {
	first, _ := readAll(Options{}, write(t, "a.csv", "Title,Description\nDown,Monday\nDown,Friday"))
	second, _ := readAll(Options{}, write(t, "a.csv", "Title,Description\nDown,Friday"))
	if len(first) != 2 || first[0].ID == first[1].ID || first[1].ID != second[0].ID {
		t.Errorf("got %+v, then %+v", first, second)
	}
}

func TestBadInputIsNamedAndTheRestKept(t *testing.T) {
	const good = `{"id":"A","title":"a"}`
	for _, c := range []struct {
		name, content, problem string
		kept                   int
	}{
		{"a.jsonl", "{broken\n" + good, "a.jsonl:1: not valid JSON", 1},
		{"a.jsonl", good + "\n" + `{"title":"b"}`, "a.jsonl:2: it has no id", 1},
		{"a.jsonl", `{"id":"B","title":"b","created":"soon"}` + "\n" + good, `"soon"`, 1},
		{"a.jsonl", `{"id":"B","title":"b","turns":7}` + "\n" + good, "cannot be a JSON number", 1},
		{"a.json", "[" + good + `,{"id":"B","tit`, "record 2 is not valid JSON", 1},
		{"a.json", "[" + good, "cut short", 1},
		{"a.json", "[7," + good + "]", "record 1", 1},
		{"a.json", `{"comments":[{"author_id":1,"body":"hello"}]}`, "no ticket_id", 0},
		{"a.csv", "id,title,notes\n,b,\nA,a,", "a.csv:2: it has no id", 1},
		{"a.csv", "id,title,created\nA,a,01/02/2026", "--dates", 0},
		{"a.csv", "foo,bar\n1,2", "--map id=COLUMN", 0},
		{"a.xml", "<html></html>", "not Jira's XML", 0},
		{"a.json", " \n", "empty", 0},
		{"a.md", "# Outage\n" + strings.Repeat("a", cases.MaxTicketBytes), "16 MB", 0},
	} {
		tickets, problems := readAll(Options{}, write(t, c.name, c.content))
		if len(tickets) != c.kept || len(problems) != 1 || !strings.Contains(problems[0].Error(), c.problem) {
			t.Errorf("%.80s: kept %d with problems %q", c.content, len(tickets), problems)
		}
	}
}

func TestMissingCommentsAreReported(t *testing.T) {
	var warnings []string
	tickets, _ := readAll(Options{Warn: func(m string) { warnings = append(warnings, m) }}, "testdata/jira-v2.json")
	if len(warnings) != 1 || !strings.Contains(warnings[0], "lacks 4 of OPS-2's comments") || tickets[0].Partial || !tickets[1].Partial {
		t.Errorf("warnings %q for %+v", warnings, tickets)
	}
}

func TestOnlyRealPullRequestsArePassedOver(t *testing.T) {
	tickets, problems := readAll(Options{}, write(t, "issues.json",
		`[{"number":1,"title":"a","comments":0,"pull_request":null},{"number":2,"title":"b","comments":0,"pull_request":{}}]`))
	if len(tickets) != 1 || tickets[0].ID != "1" || problems != nil {
		t.Errorf("got %+v, %v", tickets, problems)
	}
}

func TestAFlagForResolvedLeavesSpreadsheetDatesAlone(t *testing.T) {
	tickets, problems := readAll(Options{}, write(t, "a.csv", "id,title,created,resolved\nA,a,46095.5,1"))
	if len(tickets) != 1 || !tickets[0].Created.Equal(time.Date(2026, 3, 14, 12, 0, 0, 0, time.UTC)) || !tickets[0].Resolved.IsZero() {
		t.Errorf("got %+v, %v", tickets, problems)
	}
}

func TestWorkbooksCountDatesFrom1900Or1904(t *testing.T) {
	for _, want := range []time.Time{time.Date(2026, 3, 14, 9, 30, 0, 0, time.UTC), time.Date(1996, 1, 2, 12, 0, 0, 0, time.UTC)} {
		for _, from1904 := range []bool{false, true} {
			book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "log.xlsx")
			err := errors.Join(book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}),
				book.SetSheetRow("Sheet1", "A1", &[]any{"id", "title", "description", "created"}),
				book.SetSheetRow("Sheet1", "A2", &[]any{7, "Slow", "Orders hang.", want}), book.SaveAs(path))
			if tickets, problems := readAll(Options{}, path); len(tickets) != 1 || !tickets[0].Created.Equal(want) {
				t.Errorf("from 1904 is %t: got %+v, %v, %v; want %s", from1904, tickets, problems, err, want)
			}
		}
	}
}

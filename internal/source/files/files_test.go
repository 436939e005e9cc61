package files_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/inquest-dev/inquest/internal/source/files"
)

func folder(t *testing.T, archive string) string {
	dir := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(archive)), dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFolder(t *testing.T) {
	dir := folder(t, `
-- incident.json --
{"title": "paged ann@example.com", "start": "2027-01-04T08:00:00Z", "labels": {"api_key": "abc", "shard": 3}}
-- hour1.csv --
time,cpu
04/01/2027 07:00 UTC,1
-- hour2.csv --
time,cpu
04/01/2027 08:00 UTC,2
-- other-host.csv --
time,cpu
04/01/2027 08:00 UTC,9
-- cart/error.log --
2027-01-04T08:00:00Z lost token=abc
-- README.md --
Saved on the day.
`)
	data, inc, err := files.Read(t.Context(), []string{dir, dir + "/hour1.csv", "-"}, strings.NewReader("caller,callee\na,b\n"))
	if err != nil {
		t.Fatal(err)
	}
	var series []string
	for _, s := range data.Series {
		series = append(series, fmt.Sprint(s.ID(), s.Values))
	}
	log := data.Logs.Templates[0]
	for got, want := range map[string]string{
		fmt.Sprint(series): `[cpu[1 2] cpu{file="other-host.csv"}[9]]`,
		fmt.Sprint(inc.Title, inc.Labels, inc.Start.Unix()):               "paged [masked-email]map[api_key:[masked] shard:3] 1799049600",
		log.Component + " " + log.Example:                                 "cart 2027-01-04T08:00:00Z lost token=[masked]",
		fmt.Sprint(data.Calls, len(data.Warnings), data.Warnings[0][:21]): "[{a b}] 1README.md was skipped",
	} {
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestErrorsNameTheFileAndAreMasked(t *testing.T) {
	for archive, want := range map[string]string{
		"-- m.csv --\ntime,cpu\n1,1\npassword=abc1,2\n":      `m.csv: line 3: "password=[masked]" is not a time`,
		"-- incident.json --\n{\n\"title\": 5}":              "incident.json: line 2: unexpected number",
		"-- a/incident.json --\n{}\n-- b/incident.json --\n": "two incidents",
		"-- m.csv --\n": "m.csv: the file is empty",
	} {
		if _, _, err := files.Read(t.Context(), []string{folder(t, archive)}, os.Stdin); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

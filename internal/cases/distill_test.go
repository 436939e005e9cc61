package cases

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func ticket(texts ...string) Ticket {
	t := Ticket{ID: "T-1", Title: "Checkout times out", Status: "Closed"}
	for _, text := range texts {
		t.Turns = append(t.Turns, Turn{Text: text})
	}
	return t
}

func outline(c Case) string {
	var parts []string
	for _, e := range c.Timeline {
		parts = append(parts, fmt.Sprint(e.Stage, e.Turns))
	}
	return strings.Join(parts, " ")
}

func TestDistill(t *testing.T) {
	for name, c := range map[string]struct {
		turns                      []string
		outline, cause, resolution string
	}{
		"every stage": {
			[]string{
				"Orders hang for 30 s.", "Looking.", "I suspect DNS.", "Thanks!", "DNS is ruled out.",
				"The root cause is a leak in the retry loop. Fixed by closing the handle.", "+1", "Verified in production.",
			},
			"symptom[0 1] hypothesis[2 3] ruled_out[4] cause[5] fix[5 6] verified[7]",
			"The root cause is a leak in the retry loop.", "Fixed by closing the handle.",
		},
		"a cause and a fix in plain words": {
			[]string{"Orders hang.", "The export job holds every database connection, so checkout waits.", "Thanks!", "I have moved the job to the replica."},
			"symptom[0] cause[1 2] fix[3]",
			"The export job holds every database connection, so checkout waits.", "I have moved the job to the replica.",
		},
		"a reason that leads to no fix is no cause": {
			[]string{"Orders hang.", "Nobody looked at this last week because the whole team was travelling."},
			"symptom[0 1]", "", "",
		},
		"a guess is no cause": {
			[]string{"Orders hang.", "This is probably caused by the proxy.", "Is it caused by DNS?"},
			"symptom[0] hypothesis[1] hypothesis[2]", "", "",
		},
		"no cause was found": {[]string{"Orders hang.", "Root cause: unknown", "We could not find the root cause."}, "symptom[0 1 2]", "", ""},
		"a cause withdrawn": {
			[]string{"Orders hang.", "It is caused by the proxy timeout.", "I was wrong, the proxy timeout is fine."},
			"symptom[0] cause[1] ruled_out[2]", "", "",
		},
		"a fix that did not hold": {
			[]string{"Orders hang.", "Restarted the pods.", "That did not help.", "Raised the pool to 50."},
			"symptom[0] fix[1] ruled_out[2] fix[3]", "", "Raised the pool to 50.",
		},
		"tried in the same breath": {[]string{"Orders hang.", "Restarted the pods but it still fails."}, "symptom[0 1]", "", ""},
		"a request is no fix":      {[]string{"Orders hang.", "Is there a workaround?", "Please attach a patch."}, "symptom[0 1 2]", "", ""},
		"sections": {
			[]string{"Orders hang.\n## Root cause\nAn expired certificate.\n## Resolution\nRun\n```\ncertbot renew\n```\n## Notes\nNone."},
			"symptom[0] cause[0] fix[0]", "An expired certificate.", "Run\ncertbot renew",
		},
		"terse": {
			[]string{"The tunnel drops.", "Confirmed: the lifetimes differ, which makes rekeying fail.", "Changed the lifetime.", "No drops since."},
			"symptom[0] cause[1] fix[2] verified[3]", "Confirmed: the lifetimes differ, which makes rekeying fail.", "Changed the lifetime.",
		},
		"labels inside a section": {
			[]string{"Down.\n## Root cause and trigger\nNo TTL.\nAlso:\nNo eviction.\n## Mitigation & recovery\n1. Set one\n2. Evict\n## Fix version\n2"},
			"symptom[0] cause[0] fix[0]", "No TTL. No eviction.", "Set one\nEvict",
		},
		"noise": {
			[]string{"Orders hang.", "This issue has been automatically marked as stale. It was fixed by nobody.", "> Fixed by magic\nReally?"},
			"symptom[0 2]", "", "",
		},
	} {
		got := Distill(ticket(c.turns...))
		if outline(got) != c.outline || got.RootCause != c.cause || got.Resolution != c.resolution {
			t.Errorf("%s: got %s, cause %q, resolution %q", name, outline(got), got.RootCause, got.Resolution)
		}
		if want := c.cause+c.resolution != ""; got.Assessment.Actionable != want {
			t.Errorf("%s: actionable is %v", name, got.Assessment.Actionable)
		}
	}
}

func TestOutcome(t *testing.T) {
	for fields, want := range map[[2]string]Outcome{
		{"Closed", "Won't Fix"}: Declined, {"Done", ""}: Fixed, {"solved", ""}: Fixed, {"closed", "not_planned"}: Declined,
		{"Closed Incomplete", ""}: Abandoned, {"Closed", "Not Solved (Not Reproducible)"}: Abandoned, {"In Progress", "Unresolved"}: Open,
		{"Closed", "Solved (Permanently)"}: Fixed, {"Triage", ""}: Open, {"", ""}: Closed, {"Closed", "Removed the duplicate row from the table"}: Closed,
	} {
		if got := (Ticket{Status: fields[0], Resolution: fields[1]}).outcome(); got != want {
			t.Errorf("%q: got %s, want %s", fields, got, want)
		}
	}
}

func TestEntities(t *testing.T) {
	got := Distill(ticket("PostgreSQL 16.2 on db-01 gives HTTP 503, ORA-00060 and java.net.SocketException since v2.14.1 (CVE-2026-1234).")).Entities
	want := []Entity{
		{"version", "16.2"}, {"product", "PostgreSQL"}, {"host", "db-01"}, {"error", "503"}, {"error", "ORA-00060"},
		{"error", "SocketException"}, {"version", "2.14.1"}, {"advisory", "CVE-2026-1234"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestMasked(t *testing.T) {
	original := ticket("Ask Test Person about password=hunter2secret on db-01, error E1234", "Fixed by a bot")
	original.Turns[0].Author, original.Turns[1].Author = "Test Person", "stale[bot]"
	original.Metadata.Add("password", "hunter2secret")
	masked := original.Masked()
	data, _ := json.Marshal(masked)
	if text := string(data); strings.Contains(text, "Test Person") || strings.Contains(text, "hunter2") || !strings.Contains(text, "db-01, error E1234") {
		t.Errorf("got %s", text)
	}
	if Distill(masked).Resolution != "" || original.Turns[0].Author != "Test Person" {
		t.Error("a bot's turn was read, or the original was changed")
	}
}

func FuzzDistill(f *testing.F) {
	f.Add("Root cause: ", "## Fix\n```\n", "Fixed it. Still fails")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		for _, e := range Distill(ticket(a, b, c).Masked()).Timeline {
			if e.Text == "" || len(e.Text) > maxEntryBytes+10 || len(e.Turns) == 0 || !slices.Contains(Stages(), e.Stage) {
				t.Errorf("bad entry %+v", e)
			}
		}
	})
}

package mentor_test

import (
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/mentor"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/model/modeltest"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

func TestReview(t *testing.T) {
	doc, err := guide.Parse("a.md", []byte("# A\n## Step 1: Look\nCheck the disk.\nSort it\nout somehow.\n"))
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct {
		quote, rewrite string
		found, offered bool
	}{
		"sound":              {"Sort it out somehow", "Tell the storage team", true, true},
		"invented quote":     {"Reboot the host", "Ask first", false, false},
		"part of a word":     {"Sor", "Tell the storage team", false, false},
		"invented threshold": {"Sort it out somehow", "Keep it under 93%", true, false},
		"new write":          {"Sort it out somehow", "Run `rm -rf /var/log`", true, false},
		"no change":          {"Sort it out somehow", "Sort it out somehow.", false, false},
	} {
		job := modeltest.Job(t, func([]model.Message) any {
			return map[string]any{"findings": []any{map[string]string{"quote": test.quote, "problem": "vague", "category": "clarity", "rewrite": test.rewrite}}}
		})
		findings, problems, err := mentor.Review(t.Context(), job, doc, "", shell.BuiltinRules())
		switch {
		case err != nil || (len(findings) == 1) != test.found || (len(problems) == 0) != test.found:
			t.Errorf("%s: %+v, %v, %v", name, findings, problems, err)
		case test.found && (findings[0].Line != 4 || strings.Contains(findings[0].Fix, test.rewrite) != test.offered):
			t.Errorf("%s: %+v", name, findings[0])
		}
	}
}

package decode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/table"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// changeDetails are the columns in which a table of changes may have numbers; "old_value" counts as "old".
var changeDetails = []string{
	"id", "old", "new", "from", "to", "previous", "before", "after", "build", "buildid", "buildnumber", "changeid", "deployid",
	"deploymentid", "pr", "ticket", "oldversion", "newversion", "fromversion", "toversion", "previousversion",
}

// isChanges tells a table of changes from logs and metrics: by its name, by a
// column that only changes have, or by kinds such as "deploy".
func (d *decoder) isChanges(s *sheet) bool {
	if s.has(levelField) || s.has(metricField, valueField) && !s.has(kindField) {
		return false
	}
	hint := namesChange(d.Name[strings.LastIndexAny(d.Name, `/\`)+1:]) || namesChange(s.Header[s.columns[timeField]]) ||
		s.has(kindField) && slices.ContainsFunc(s.Column(s.columns[kindField]), namesChange)
	measured := false
	for i, name := range s.Header {
		switch key := table.Key(name); {
		case slices.Contains([]string{"description", "change", "summary", "commit", "version", "revision", "flag"}, key):
			hint = hint || !s.has(messageField) && !s.has(valueField)
		case i == s.columns[timeField], i == s.columns[valueField], slices.Contains(changeDetails, strings.TrimSuffix(key, "value")):
		case !measured:
			measured = s.Sample[0].Cells[i] != "" && !s.isText(i)
		}
	}
	return hint && !measured && (!s.has(valueField) || s.has(kindField) || s.isText(s.columns[valueField]))
}

func namesChange(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"change", "deploy", "release", "rollout", "rollback", "flag", "config"},
		func(word string) bool { return strings.Contains(text, word) })
}

func (d *decoder) changeTable(s *sheet) error {
	return d.eachRow(s, "changes", func(at int64, row table.Row) error {
		var details []string
		for i, cell := range row.Cells {
			switch key := table.Key(s.Header[i]); {
			case cell == "", i == s.date, i == s.columns[timeField], i == s.columns[componentField]:
			case key == "description", key == "summary", key == "change", i == s.columns[messageField]:
				details = slices.Insert(details, 0, cell)
			case i != s.columns[kindField]:
				details = append(details, s.Header[i]+"="+redact.Field(s.Header[i], cell))
			}
		}
		e := s.entry(row.Cells)
		if strings.Contains(e[kindField], " ") && slices.Contains(details, e[kindField]) {
			e[kindField] = ""
		}
		d.to.AddChange(telemetry.Change{
			Time: at, Component: e[componentField], Kind: strings.ToLower(cmp.Or(e[kindField], "change")),
			Description: strings.Join(details, ", "), Source: d.Name,
		})
		return nil
	})
}

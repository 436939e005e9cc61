package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Claims is one hypothesis in plain text, with the ids by which its claims can be assessed.
func Claims(inv *Investigation, hypothesis string) string {
	var out strings.Builder
	for _, h := range slices.Concat(inv.Hypotheses, inv.SetAside) {
		if h.ID != hypothesis {
			continue
		}
		fmt.Fprintf(&out, "%s  %s: %s, score %.2f\n", h.ID, Plain(h.Statement), standingWords[h.Status], h.Score)
		for _, c := range newView(inv).Verdicts(h) {
			fmt.Fprintf(&out, "  %s %s  %s. %s\n", c.Mark, c.ID, Plain(strings.TrimRight(c.Statement, ".")), Plain(cmp.Or(c.Assessment.Rationale, "Not yet assessed.")))
		}
	}
	return out.String()
}

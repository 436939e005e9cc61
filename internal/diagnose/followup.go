package diagnose

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/justify"
)

func (n Need) key() string { return n.Component + "\x00" + strings.Join(n.Words, " ") }

// openNeeds lists what the experts lacked and have not yet asked for.
func (q *Inquiry) openNeeds() []Need {
	if q.FollowUp == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(q.needs), func(n Need) bool { return q.asked[n.key()] })
}

// followUp asks for each open need once, and reports whether anything came. A
// source that fails costs only the evidence it would have given.
func (q *Inquiry) followUp(ctx context.Context) (fetched bool) {
	for _, need := range q.openNeeds() {
		if q.asked[need.key()] {
			continue
		}
		q.asked[need.key()] = true
		series, err := q.FollowUp(ctx, need)
		detail := fmt.Sprintf("%d more series about %s", len(series), list(need.Words, "or"))
		if err != nil {
			detail = "failed: " + err.Error()
			q.Data.Warnings = append(q.Data.Warnings, "A follow-up query about "+need.Component+" "+detail)
		}
		q.state.Log(justify.Queried, need.Component, detail)
		q.Data.Series = append(q.Data.Series, series...)
		fetched = fetched || len(series) > 0
	}
	return fetched
}

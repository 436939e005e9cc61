package recall

import (
	"time"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/index"
)

// Filter narrows a search before anything is ranked. Case is ignored; the zero value allows all.
type Filter struct {
	// Entities must all be named by a case.
	Entities []string
	// Metadata must match on every key, with any of the key's values.
	Metadata cases.Metadata
	// Outcomes allows any of them.
	Outcomes []cases.Outcome
	// Since and Before bound the time of creation, and leave out cases that have none.
	Since, Before time.Time
	// Actionable leaves out cases that have nothing to teach.
	Actionable bool
}

// conditions returns groups of tags; a case needs one of each group.
func (f Filter) conditions() (groups [][]string) {
	for _, entity := range f.Entities {
		groups = append(groups, []string{tag("entity", entity)})
	}
	for key, values := range f.Metadata {
		var group []string
		for _, value := range values {
			group = append(group, tag("meta", key, value))
		}
		groups = append(groups, group)
	}
	if len(f.Outcomes) > 0 {
		var group []string
		for _, outcome := range f.Outcomes {
			group = append(group, tag("outcome", string(outcome)))
		}
		groups = append(groups, group)
	}
	if f.Actionable {
		groups = append(groups, []string{tag("actionable")})
	}
	return groups
}

// allowed returns the test for the cases that a query may see: those that pass
// its filter, came before it, and are not the active case itself.
func allowed(x *index.Index, q Query) func(doc int) bool {
	groups := q.Filter.conditions()
	var met []int32
	if len(groups) > 0 {
		met = make([]int32, len(x.Docs))
	}
	for i, group := range groups {
		for _, t := range group {
			for _, doc := range x.Having(x.Lookup(t)) {
				if met[doc] == int32(i) {
					met[doc]++
				}
			}
		}
	}
	self, isStored := x.Find(q.Active.ID)
	since, before, asked := unixOrZero(q.Filter.Since), unixOrZero(q.Filter.Before), unixOrZero(q.Active.Created)
	return func(doc int) bool {
		created := x.Docs[doc].Created
		switch {
		case met != nil && int(met[doc]) < len(groups), isStored && doc == self:
			return false
		case created == 0:
			return since == 0 && before == 0
		}
		return (since == 0 || created >= since) && (before == 0 || created < before) && (asked == 0 || created < asked)
	}
}

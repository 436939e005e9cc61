package recall

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/index"
)

const (
	// MaxLimit is the most cases that one search returns.
	MaxLimit = 1000
	// MinBudget is the fewest tokens that a case can be cut to.
	MinBudget = 100

	// termsPerPart keeps a part's most telling terms; the rest cost time and add noise.
	termsPerPart = 60
	// querySaturation is how soon repeating a word in a query stops counting.
	querySaturation = 2
	// progressWeight is what the comments so far count for, against the title or the description.
	progressWeight = 0.5
)

// Query asks for the cases that resemble an active one.
type Query struct {
	// Active is the investigation so far. If it has a time of creation, only older cases are seen.
	Active cases.Ticket
	Filter Filter
	// Limit and Budget override the settings unless they are 0.
	Limit, Budget int
	// Expand adds the results' neighbours in the case graph.
	Expand bool
}

// Text makes an active case of free text. The first of several lines is its title.
func Text(text string) cases.Ticket {
	title, body, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return cases.Ticket{Title: title, Turns: []cases.Turn{{Text: body}}}
}

// Validate reports why a query cannot be answered.
func (q Query) Validate() error {
	switch q.Active.ID = "the query"; {
	case q.Limit < 0 || q.Limit > MaxLimit:
		return fmt.Errorf("the limit must be from 1 to %d", MaxLimit)
	case q.Budget != 0 && q.Budget < MinBudget:
		return fmt.Errorf("the budget must be at least %d tokens", MinBudget)
	case !q.Filter.Before.IsZero() && !q.Filter.Since.Before(q.Filter.Before):
		return errors.New("the dates leave no time between them")
	}
	for _, outcome := range q.Filter.Outcomes {
		if !slices.Contains(cases.Outcomes(), outcome) {
			return fmt.Errorf("%q is not an outcome: choose from %s", outcome, cases.Outcomes())
		}
	}
	return q.Active.Validate()
}

// queryParts are an active case's title, description and comments, as weighted
// terms of equal total weight, so that a long part cannot drown a short one.
type queryParts struct{ title, description, progress []index.Term }

func newQueryParts(x *index.Index, analyzer *index.Analyzer, t cases.Ticket) queryParts {
	title, description, progress := make(index.Bag, termsPerPart/4), make(index.Bag, termsPerPart), index.Bag{}
	title.Add(analyzer.Terms(nil, t.Title), 1)
	for i, turn := range t.Turns {
		if i == 0 {
			addMessage(description, analyzer, turn.Text, 1)
		} else if !turn.Bot {
			addMessage(progress, analyzer, turn.Text, 1)
		}
	}
	return queryParts{weigh(x, title), weigh(x, description), weigh(x, progress)}
}

// weigh returns a bag's most telling terms as a vector of length one. Terms that
// no case has stay in, at the end, because they show how much of a query went unmatched.
func weigh(x *index.Index, bag index.Bag) []index.Term {
	terms := make([]index.Term, 0, len(bag))
	var unknown []index.Term
	for text, count := range bag {
		t := x.Lookup(text)
		if t.Weight *= count * (querySaturation + 1) / (count + querySaturation); t.Known() {
			terms = append(terms, t)
		} else {
			unknown = append(unknown, t)
		}
	}
	heaviest := func(terms []index.Term) []index.Term {
		slices.SortFunc(terms, func(a, b index.Term) int {
			if a.Weight != b.Weight {
				return cmp.Compare(b.Weight, a.Weight)
			}
			return strings.Compare(a.Text, b.Text)
		})
		return terms[:min(len(terms), termsPerPart)]
	}
	terms = heaviest(terms)
	var squares float64
	for _, t := range terms {
		squares += float64(t.Weight * t.Weight)
	}
	terms = append(terms, heaviest(unknown)...)
	for i := range terms {
		terms[i].Weight /= float32(math.Sqrt(cmp.Or(squares, 1)))
	}
	return terms
}

// combined sums the parts, so that each posting list is read once.
func (p queryParts) combined() []index.Term {
	all := make([]index.Term, 0, len(p.title)+len(p.description)+len(p.progress))
	at := make(map[string]int, cap(all))
	add := func(part []index.Term, weight float32) {
		for _, t := range part {
			t.Weight *= weight
			if i, ok := at[t.Text]; ok {
				all[i].Weight += t.Weight
			} else {
				at[t.Text], all = len(all), append(all, t)
			}
		}
	}
	add(p.title, 1)
	add(p.description, 1)
	add(p.progress, progressWeight)
	return all
}

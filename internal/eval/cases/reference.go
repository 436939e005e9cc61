package cases

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/extract"
	"github.com/inquest-dev/inquest/internal/model"
)

const (
	// A cause or a resolution that a model derives has at most maxClaims, of claimChars each.
	maxClaims  = 4
	claimChars = 200
	// referenceReply holds both lists.
	referenceReply = 500
)

// Reference is what a search should bring to light for one query.
type Reference struct {
	Cause      Claims `json:"reference_cause"`
	Resolution Claims `json:"reference_resolution"`
}

func (r Reference) all() []string { return slices.Concat(r.Cause, r.Resolution) }

// Claims are statements that can be judged apart.
type Claims []string

// UnmarshalJSON takes a list, or a text with a claim on each line.
func (c *Claims) UnmarshalJSON(data []byte) error {
	var lines []string
	var text string
	if json.Unmarshal(data, &lines) != nil && json.Unmarshal(data, &text) != nil {
		return errors.New("a reference must be a text or a list of texts")
	}
	for _, line := range append(lines, strings.Split(text, "\n")...) {
		if line = strings.TrimSpace(line); line != "" {
			*c = append(*c, line)
		}
	}
	return nil
}

// solvedOriginal returns the first of a query's right answers that records a cause or a fix.
func (s Suite) solvedOriginal(q Query) (cases.Ticket, bool) {
	for _, t := range s.Corpus {
		if slices.Contains(q.Relevant, t.ID) {
			t = t.Masked()
			if c := cases.Distill(t); len(cases.Substance(c.RootCause+"\n"+c.Resolution)) >= minReferenceWords {
				return t, true
			}
		}
	}
	return cases.Ticket{}, false
}

// minReferenceWords passes over a fix that is only "merged" and a link.
const minReferenceWords = 5

// deriveReference has the model state a ticket's cause and fix. A claim that the ticket does not bear out is dropped.
func deriveReference(ctx context.Context, job *model.Job, t cases.Ticket) (r Reference, dropped int, _ error) {
	claims := func(name string) model.Field {
		return model.Field{Name: name, Schema: model.List(model.Text("one sentence", claimChars), maxClaims)}
	}
	prompt := model.Prompt{
		Role: "cases.reference", Instructions: referenceInstructions, Reply: referenceReply,
		Schema: model.Object(claims("cause"), claims("resolution")),
	}
	lines := extract.Digest(t, job.Room(prompt)-sectionTokens)
	prompt.Sections = []model.Section{{Title: "The ticket", Lines: lines}}
	reply, err := model.Ask[struct{ Cause, Resolution []string }](ctx, job, prompt, nil)
	borneOut := func(claims []string) (kept Claims) {
		for _, claim := range claims {
			if extract.Grounded(claim, strings.Join(lines, "\n")) != nil {
				dropped++
			} else if !slices.Contains(kept, claim) {
				kept = append(kept, claim)
			}
		}
		return kept
	}
	r = Reference{borneOut(reply.Cause), borneOut(reply.Resolution)}
	return r, dropped, err
}

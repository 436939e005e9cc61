package cases

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/inquest-dev/inquest/internal/cases/extract"
	"github.com/inquest-dev/inquest/internal/model"
)

var (
	//go:embed prompts/judge.md
	judgeInstructions string
	//go:embed prompts/reference.md
	referenceInstructions string
)

const (
	// claimsPerCall keeps a reply short enough for the least context.
	claimsPerCall = 4
	quoteChars    = 200
	verdictTokens = 100
	// A quote of fewer than minQuoteWords can be found anywhere.
	minQuoteWords = 3
	// sectionTokens are left for the titles of a prompt's sections.
	sectionTokens = 80
)

type verdict struct {
	Quote  string `json:"quote"`
	Stated bool   `json:"stated"`
}

// entailment is which of some claims a text states.
type entailment struct {
	stated []bool
	// unquoted counts the times that the judge said yes with words that the text lacks.
	unquoted int
}

// entails asks which claims a text states, in as many calls as the context needs. A yes counts only with a true quote.
func entails(ctx context.Context, job *model.Job, text string, claims []string) (e entailment, _ error) {
	for group := range slices.Chunk(claims, claimsPerCall) {
		prompt, lines := judgePrompt(group)
		room := job.Room(prompt) - sectionTokens - model.Tokens(strings.Join(lines, "\n"))
		if room < verdictTokens {
			return e, model.ErrTooLong
		}
		stated := make([]bool, len(group))
		for _, passage := range extract.Pieces(text, room) {
			prompt.Sections = []model.Section{
				{Title: "Passage", Lines: []string{passage}, Whole: true}, {Title: "Claims", Lines: lines, Whole: true},
			}
			reply, err := model.Ask[map[string]verdict](ctx, job, prompt, nil)
			if err != nil {
				return e, err
			}
			for i := range group {
				if v := reply[claimName(i)]; v.Stated && quotes(passage, v.Quote) {
					stated[i] = true
				} else if v.Stated {
					e.unquoted++
				}
			}
		}
		e.stated = append(e.stated, stated...)
	}
	return e, nil
}

func claimName(i int) string { return fmt.Sprint("claim_", i+1) }

func judgePrompt(claims []string) (_ model.Prompt, lines []string) {
	var fields []model.Field
	for i, claim := range claims {
		lines = append(lines, claimName(i)+": "+claim)
		fields = append(fields, model.Field{Name: claimName(i), Schema: model.Object(
			model.Field{Name: "quote", Schema: model.Text("words of the passage", quoteChars)},
			model.Field{Name: "stated", Schema: model.Boolean("whether they state the claim")},
		)})
	}
	return model.Prompt{
		Role: "cases.judge", Instructions: judgeInstructions, Schema: model.Object(fields...), Reply: verdictTokens * len(claims),
	}, lines
}

// quotes reports whether a passage has a quote's words in order, whatever their case and punctuation.
func quotes(passage, quote string) bool {
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	wanted := words(quote)
	return len(wanted) >= minQuoteWords && strings.Contains(strings.Join(words(passage), " "), strings.Join(wanted, " "))
}

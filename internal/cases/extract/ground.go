package extract

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/index"
)

// minSharedTerms of a statement must be its source's: enough to refuse an invention, and to allow a paraphrase.
const minSharedTerms = 0.5

func borneOut(e cases.Entry, sources []cases.Source) error {
	if len(e.Turns) == 0 {
		return errors.New("it cites no turn")
	}
	var cited []string
	for _, turn := range e.Turns {
		if turn < 0 || turn >= len(sources) {
			return fmt.Errorf("there is no turn %d", turn)
		}
		cited = append(cited, sources[turn].Full, sources[turn].Gist)
	}
	if err := Grounded(e.Text, strings.Join(cited, "\n")); err != nil {
		return fmt.Errorf("it cites turns %v, but %w", e.Turns, err)
	}
	return nil
}

// Grounded refuses a statement that has a number or link that its source lacks, or too few of the source's words.
func Grounded(statement, source string) error {
	had := numbers(source)
	for _, number := range numbers(statement) {
		if !slices.Contains(had, number) {
			return fmt.Errorf("the number %s is not there", number)
		}
	}
	for word := range strings.FieldsSeq(statement) {
		if strings.Contains(word, "://") && !strings.Contains(source, strings.Trim(word, `.,;()<>"'…`)) {
			return errors.New("its link is not there")
		}
	}
	var analyzer index.Analyzer
	known := index.Bag{}
	known.Add(analyzer.Terms(nil, source), 1)
	terms, shared := analyzer.Terms(nil, statement), 0
	for _, term := range terms {
		if known[term] > 0 {
			shared++
		}
	}
	if shared == 0 || float64(shared) < minSharedTerms*float64(len(terms)) {
		return errors.New("its words are not there")
	}
	return nil
}

// numbers lists a text's numbers and versions, without separators of thousands.
func numbers(text string) (all []string) {
	apart := func(r rune) bool { return !unicode.IsDigit(r) && r != '.' }
	for field := range strings.FieldsFuncSeq(strings.ReplaceAll(text, ",000", "000"), apart) {
		if field = strings.Trim(field, "."); field != "" {
			all = append(all, field)
		}
	}
	return all
}

// names reports whether a text has a name as whole words.
func names(text, name string) bool {
	spaced := func(s string) string {
		apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		return " " + strings.Join(strings.FieldsFunc(s, apart), " ") + " "
	}
	return len(name) > 1 && strings.Contains(text, name) && strings.Contains(spaced(text), spaced(name))
}

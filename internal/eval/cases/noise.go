package cases

import (
	"math/rand/v2"
	"strings"

	"github.com/inquest-dev/inquest/internal/cases"
)

// The ways that a query is spoilt, after the paper.
const (
	noNoise  = "none"
	typos    = "typos"
	dropout  = "dropout"
	offTopic = "off-topic"
)

const (
	// seed makes samples, noise and intervals the same from run to run.
	seed = 1
	// The share of words that get a typo, or are dropped.
	typoRate    = 0.15
	dropoutRate = 0.2
	// offTopicWords are taken from some other ticket.
	offTopicWords = 60
)

// spoil returns a noisy copy of a ticket. stranger supplies the off-topic text.
func spoil(t cases.Ticket, noise string, stranger cases.Ticket, random *rand.Rand) cases.Ticket {
	if len(t.Turns) == 0 {
		t.Turns = []cases.Turn{{}}
	}
	change := func(word string) string { return word }
	switch noise {
	case typos:
		change = func(word string) string {
			if letters := []rune(word); len(letters) > 3 && random.Float64() < typoRate {
				i := random.IntN(len(letters) - 1)
				letters[i], letters[i+1] = letters[i+1], letters[i]
				return string(letters)
			}
			return word
		}
	case dropout:
		change = func(word string) string {
			if random.Float64() < dropoutRate {
				return ""
			}
			return word
		}
	case offTopic:
		words := strings.Fields(stranger.Title + " " + stranger.Complaint())
		t.Turns[0].Text = strings.Join(words[:min(len(words), offTopicWords)], " ") + "\n" + t.Turns[0].Text
	}
	rewrite := func(text string) string {
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			words := strings.Split(line, " ")
			for j := range words {
				words[j] = change(words[j])
			}
			lines[i] = strings.Join(words, " ")
		}
		return strings.Join(lines, "\n")
	}
	if title := rewrite(t.Title); strings.TrimSpace(title) != "" {
		t.Title = title
	}
	for i := range t.Turns {
		t.Turns[i].Text = rewrite(t.Turns[i].Text)
	}
	return t
}

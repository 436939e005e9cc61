package extract

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/model"
)

const (
	// turnsPerBatch keeps one reply able to record all that a batch says.
	turnsPerBatch = 8
	// Fewer than leastLineTokens of a turn or entry say nothing.
	leastLineTokens = 30
)

// batch is what the worker reads in one pass.
type batch struct {
	lines    []string
	tokens   int
	lastTurn int
	// whole has the turns that are here in full.
	whole map[int]bool
}

func label(turn int, s cases.Source) string {
	return fmt.Sprintf("turn %d, %s: ", turn, cmp.Or(s.Author, "unsigned"))
}

// split makes batches of at most that many tokens. A longer turn continues in the next.
func split(sources []cases.Source, most int) []batch {
	batches := []batch{{whole: map[int]bool{}}}
	for turn, s := range sources {
		pieces := Pieces(s.Gist, most-model.Tokens(label(turn, s)))
		for _, piece := range pieces {
			line := label(turn, s) + piece
			b := &batches[len(batches)-1]
			if len(b.lines) == turnsPerBatch || len(b.lines) > 0 && b.tokens+model.Tokens(line) > most {
				batches = append(batches, batch{whole: map[int]bool{}})
				b = &batches[len(batches)-1]
			}
			b.lines, b.tokens, b.lastTurn = append(b.lines, line), b.tokens+model.Tokens(line), turn
			if len(pieces) == 1 && len(s.Gist) >= len(s.Full) {
				b.whole[turn] = true
			}
		}
	}
	return batches
}

// Pieces cuts a text, between words where it can, into parts of at most that many tokens.
func Pieces(text string, most int) (pieces []string) {
	for text != "" {
		piece := head(text, most)
		pieces, text = append(pieces, piece), text[len(piece):]
	}
	return pieces
}

// head returns the start of a text that fits in that many tokens, and at least a character.
func head(text string, most int) string {
	const mostBytesPerToken = 4
	var ends []int // of each character
	for i := range text {
		if i > 0 {
			ends = append(ends, i)
		}
		if i > mostBytesPerToken*most && i > 0 {
			break
		}
	}
	if len(text) <= mostBytesPerToken*most && model.Tokens(text) <= most || len(ends) == 0 {
		return text
	}
	end := ends[max(0, sort.Search(len(ends), func(i int) bool { return model.Tokens(text[:ends[i]]) > most })-1)]
	if space := strings.LastIndexByte(text[:end], ' '); space > end/2 {
		end = space + 1
	}
	return text[:end]
}

// evenly cuts the longest lines until all fit in that many tokens, or none can be shorter.
func evenly(lines []string, most int) []string {
	lengths := make([]int, len(lines))
	for i, line := range lines {
		lengths[i] = model.Tokens(line)
	}
	each := sort.Search(most, func(limit int) bool {
		total := 0
		for _, length := range lengths {
			total += min(length, limit+1)
		}
		return total > most
	})
	each = max(each, leastLineTokens)
	lines = slices.Clone(lines)
	for i, line := range lines {
		if lengths[i] > each {
			lines[i] = head(line, each-1) + "…"
		}
	}
	return lines
}

// within keeps the first lines that fit in that many tokens.
func within(lines []string, most int) []string {
	for i, line := range lines {
		if most -= model.Tokens(line); most < 0 {
			return lines[:i]
		}
	}
	return lines
}

// Digest shows a masked ticket in that many tokens, a turn to a line.
func Digest(t cases.Ticket, most int) []string {
	lines, _ := digest(t.Sources(), []int{0}, min(most, maxRoom))
	return lines
}

// digest shows a whole ticket in that many tokens. If it must choose, it keeps the cited turns, and then the latest.
func digest(sources []cases.Source, cited []int, most int) (lines []string, whole map[int]bool) {
	turns := slices.Clone(cited)
	for turn, s := range slices.Backward(sources) {
		if s.Gist != "" && !slices.Contains(cited, turn) {
			turns = append(turns, turn)
		}
	}
	turns = turns[:min(len(turns), most/leastLineTokens)]
	slices.Sort(turns)
	for _, turn := range turns {
		lines = append(lines, label(turn, sources[turn])+cmp.Or(sources[turn].Gist, sources[turn].Full))
	}
	short := evenly(lines, most)
	whole = map[int]bool{}
	for i, turn := range turns {
		if short[i] == lines[i] && len(sources[turn].Gist) >= len(sources[turn].Full) {
			whole[turn] = true
		}
	}
	return short, whole
}

func lookUp(sources []cases.Source, turns []int, most int) (lines []string) {
	for _, turn := range slices.Compact(slices.Sorted(slices.Values(turns))) {
		lines = append(lines, label(turn, sources[turn])+sources[turn].Full)
	}
	return evenly(lines, most)
}

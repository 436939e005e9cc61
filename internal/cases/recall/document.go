package recall

import (
	"math"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/index"
	"github.com/inquest-dev/inquest/internal/cases/prose"
)

// How much a word counts, against one in a description's prose.
// docs/benchmarks/cases.md says how these and the other ranking settings were chosen.
const (
	titleWeight   = 4
	commentWeight = 0.5
	// Pasted code and logs are mostly the same in every ticket; their telling lines count in full as well.
	pastedWeight = 0.2
	// unhelpfulPrior ranks down a case that has nothing to teach.
	unhelpfulPrior = 0.8
)

// document is a case as the index sees it. It takes in whole turns, not only
// the timeline: a word that distilling left out may be the one that matches.
func document(r cases.Record, version int64, analyzer *index.Analyzer) index.Document {
	d := index.Document{ID: r.ID, Terms: index.Bag{}, Tags: tags(r.Case)}
	d.Version, d.Prior, d.Created = version, 1, unixOrZero(r.Created)
	if !r.Assessment.Actionable {
		d.Prior = unhelpfulPrior
	}
	if d.Ended = unixOrZero(r.Resolved); r.Outcome == cases.Open {
		d.Ended = math.MaxInt64
	} else if d.Ended == 0 {
		d.Ended = unixOrZero(r.Ticket.LastChange())
	}
	d.Terms.Add(analyzer.Terms(nil, r.Title), titleWeight)
	for i, turn := range r.Ticket.Turns {
		if i == 0 {
			addMessage(d.Terms, analyzer, turn.Text, 1)
		} else if !turn.Bot {
			addMessage(d.Terms, analyzer, turn.Text, commentWeight)
		}
	}
	// These may come from the tracker's fields or a reviewer, and so be in no turn.
	for _, term := range analyzer.Terms(nil, r.RootCause+"\n"+r.Resolution) {
		d.Terms[term] = max(d.Terms[term], commentWeight)
	}
	return d
}

func addMessage(bag index.Bag, analyzer *index.Analyzer, message string, weight float32) {
	lines := prose.Lines(message)
	terms := make([]string, 0, 64)
	for _, line := range lines {
		if terms = analyzer.Terms(terms[:0], line.Text); line.Kind == prose.Pasted {
			bag.Add(terms, weight*pastedWeight)
		} else {
			bag.Add(terms, weight)
		}
	}
	for _, line := range prose.Telling(lines) {
		bag.Add(analyzer.Terms(terms[:0], line), weight)
	}
}

func unixOrZero(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.Unix()
}

// tag makes a term that no text can produce, for filters to look up.
func tag(parts ...string) string { return "\x00" + strings.ToLower(strings.Join(parts, "\x00")) }

func tags(c cases.Case) []string {
	all := []string{tag("outcome", string(c.Outcome))}
	if c.Assessment.Actionable {
		all = append(all, tag("actionable"))
	}
	for _, e := range c.Entities {
		all = append(all, tag("entity", e.Value))
	}
	for key, values := range c.Metadata {
		for _, value := range values {
			all = append(all, tag("meta", key, value))
		}
	}
	return all
}

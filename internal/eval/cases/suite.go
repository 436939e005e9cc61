// Package cases measures case search on tickets whose duplicates are known.
package cases

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/tracker"
)

// Suite is a corpus, and queries with their right answers.
type Suite struct {
	Corpus  []cases.Ticket
	Queries []Query
}

// Query is an active case and the cases that it duplicates.
type Query struct {
	cases.Ticket
	Relevant []string
	// Reference may be empty.
	Reference Reference
}

// Load reads corpus.jsonl and queries.jsonl, gzipped or not, from a folder.
func Load(dir string) (s Suite, _ error) {
	ids := map[string]bool{}
	err := readLines(filepath.Join(dir, "corpus.jsonl"), func(line tracker.Line) error {
		if ids[line.Ticket.ID] {
			return fmt.Errorf("the id %q is repeated", line.Ticket.ID)
		}
		if err := line.Ticket.Validate(); !errors.Is(err, cases.ErrNoText) { // a blank ticket can match nothing
			s.Corpus, ids[line.Ticket.ID] = append(s.Corpus, line.Ticket), true
			return err
		}
		return nil
	})
	if err != nil {
		return s, err
	}
	err = readLines(filepath.Join(dir, "queries.jsonl"), func(line tracker.Line) error {
		var labels struct{ Relevant []string }
		if json.Unmarshal(line.Raw, &labels) != nil || !slices.ContainsFunc(labels.Relevant, func(id string) bool { return ids[id] }) {
			return errors.New(`"relevant" must list at least one id from the corpus`)
		}
		var reference Reference
		if err := json.Unmarshal(line.Raw, &reference); err != nil {
			return err
		}
		s.Queries = append(s.Queries, Query{line.Ticket, labels.Relevant, reference})
		return line.Ticket.Validate()
	})
	if err == nil && len(s.Queries) == 0 {
		err = fmt.Errorf("%s has no queries", dir)
	}
	return s, err
}

func readLines(path string, visit func(tracker.Line) error) error {
	if _, err := os.Stat(path + ".gz"); err == nil {
		path += ".gz"
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return tracker.EachLine(f, func(line tracker.Line) error {
		if err := cmp.Or(line.Err, visit(line)); err != nil {
			return fmt.Errorf("%s:%d: %w", path, line.Number, err)
		}
		return nil
	})
}

// sample keeps every right answer, and others chosen at random but always alike.
func (s Suite) sample(others int) Suite {
	relevant := map[string]bool{}
	for _, q := range s.Queries {
		for _, id := range q.Relevant {
			relevant[id] = true
		}
	}
	kept := Suite{Queries: s.Queries}
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(s.Corpus)) {
		if t := s.Corpus[i]; relevant[t.ID] {
			kept.Corpus = append(kept.Corpus, t)
		} else if others > 0 {
			kept.Corpus, others = append(kept.Corpus, t), others-1
		}
	}
	return kept
}

// groups names each query's duplicate group: queries that share a right answer, even through others, are one.
func (s Suite) groups() []string {
	parent := map[string]string{}
	root := func(id string) string {
		for parent[id] != "" {
			id = parent[id]
		}
		return id
	}
	for _, q := range s.Queries {
		for _, id := range q.Relevant[1:] {
			if a, b := root(id), root(q.Relevant[0]); a != b {
				parent[max(a, b)] = min(a, b)
			}
		}
	}
	groups := make([]string, len(s.Queries))
	for i, q := range s.Queries {
		groups[i] = root(q.Relevant[0])
	}
	return groups
}

// forTuning splits queries in two by their answer, so that settings can be chosen on one half and checked on the other.
func (q Query) forTuning() bool { return crc32.ChecksumIEEE([]byte(slices.Min(q.Relevant)))%2 == 0 }

func (q Query) comments() int { return max(0, len(q.Turns)-1) }

// at returns the query with its first comments, percent of them rounded up.
func (q Query) at(percent int) cases.Ticket {
	t := q.Ticket
	t.Turns = slices.Clone(t.Turns[:min(len(t.Turns), 1+(q.comments()*percent+99)/100)])
	return t
}

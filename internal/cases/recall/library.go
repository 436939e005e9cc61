// Package recall keeps a team's cases and finds those that match an investigation at the stage it has reached.
package recall

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/index"
	"github.com/inquest-dev/inquest/internal/embed"
)

// ErrNotFound is wrapped when no case has an id.
var ErrNotFound = errors.New("no such case")

// Options are a Library's optional parts.
type Options struct {
	Config Config
	// OpenEmbedder is called when vectors are first needed. Nil means lexical search alone.
	OpenEmbedder func() (embed.Embedder, error)
	// Warn hears, once each, of trouble that work carried on through.
	Warn func(message string)
}

// Library is the cases in a store, with this process's index of them. It is safe
// for concurrent use, and sees what other processes write to the store.
type Library struct {
	store   Store
	options Options

	modelMu sync.Mutex
	model   embed.Embedder // nil until opened
	warned  sync.Map

	// mu guards the mapped structures: a search holds it shared, a refresh alone.
	mu                 sync.RWMutex
	index              *index.Index
	problems, findings *index.Vectors
	vectorCount        int
	probe              index.Vector // of the model that made the vectors
	graph              *index.Graph

	workspaces sync.Pool
}

// Open returns the library of a store. It reads nothing until it is used.
func Open(store Store, options Options) *Library {
	l := &Library{
		store: store, options: options,
		index: &index.Index{}, problems: &index.Vectors{}, findings: &index.Vectors{}, graph: &index.Graph{},
	}
	l.workspaces.New = func() any { return &workspace{} }
	return l
}

// Close releases the index and the model, but not the store.
func (l *Library) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	err := errors.Join(l.index.Close(), l.problems.Close(), l.findings.Close(), l.graph.Close())
	if l.model != nil {
		err = errors.Join(err, l.model.Close())
	}
	return err
}

// workspace is memory that one search reuses from the last.
type workspace struct {
	analyzer              index.Analyzer
	scores, near, nearFix []float32
}

func (l *Library) workspace() *workspace { return l.workspaces.Get().(*workspace) }

func zeroed(buffer *[]float32, size int) []float32 {
	*buffer = slices.Grow((*buffer)[:0], size)[:size]
	clear(*buffer)
	return *buffer
}

func (l *Library) warn(format string, args ...any) {
	if _, said := l.warned.LoadOrStore(format, true); !said && l.options.Warn != nil {
		l.options.Warn(fmt.Sprintf(format, args...))
	}
}

// isEmpty reports, at the cost of one small query, whether no case was ever stored. It is true with an error.
func (l *Library) isEmpty(ctx context.Context) (bool, error) {
	stamps, err := l.store.CaseStamps(ctx)
	return err != nil || stamps.Cases == "", err
}

// Get returns a case with its source turns.
func (l *Library) Get(ctx context.Context, id string) (cases.Record, error) {
	rows, err := l.store.CaseRows(ctx, []string{id}, true)
	if err != nil {
		return cases.Record{}, err
	}
	if len(rows) == 0 {
		return cases.Record{}, fmt.Errorf("%w: %q", ErrNotFound, id)
	}
	return rows[0].record()
}

// casesAt reads the cases with these numbers in the index. One deleted meanwhile is absent.
func (l *Library) casesAt(ctx context.Context, docs []int) (map[int]cases.Case, error) {
	ids := make([]string, len(docs))
	for i, doc := range docs {
		ids[i] = l.index.ID(doc)
	}
	rows, err := l.store.CaseRows(ctx, ids, false)
	found := make(map[int]cases.Case, len(rows))
	for _, row := range rows {
		record, err := row.record()
		if err != nil {
			return nil, err
		}
		doc, _ := l.index.Find(row.ID)
		found[doc] = record.Case
	}
	return found, err
}

// Delete removes cases from the store and from this machine's index files.
// It deletes those that exist even if some do not.
func (l *Library) Delete(ctx context.Context, ids []string) (deleted []string, _ error) {
	deleted, err := l.store.DeleteCases(ctx, ids)
	err = errors.Join(err, l.purge(context.WithoutCancel(ctx)))
	missing := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(deleted, id) })
	if err == nil && len(missing) > 0 {
		err = fmt.Errorf("%w: %s", ErrNotFound, strings.Join(missing, ", "))
	}
	return deleted, err
}

// Status counts what a library holds.
type Status struct {
	Cases int `json:"cases"`
	// Embedded is how many have vectors from the configured model.
	Embedded int `json:"embedded"`
}

// Status brings the index up to date and counts it.
func (l *Library) Status(ctx context.Context) (Status, error) {
	model, err := l.acquire(ctx, false)
	if err != nil {
		return Status{}, err
	}
	defer l.mu.RUnlock()
	if model == nil {
		return Status{Cases: len(l.index.Docs)}, nil
	}
	return Status{Cases: len(l.index.Docs), Embedded: l.vectorCount}, nil
}

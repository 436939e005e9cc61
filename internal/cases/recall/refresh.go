package recall

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/inquest-dev/inquest/internal/cases/index"
	"github.com/inquest-dev/inquest/internal/embed"
)

const (
	// indexFormat changes with the layout of the files or the way terms are made, so that old files are rebuilt.
	indexFormat = "2/"

	termsFile    = "terms"
	problemsFile = "problems"
	findingsFile = "findings"
	graphFile    = "graph"

	// casesPerBatch are read or written at once: enough to hide a transaction's cost, and little to lose.
	casesPerBatch = 256
	lockPoll      = 20 * time.Millisecond
)

// wanted is the stamps that current structures would have. An empty one is not needed.
type wanted struct{ terms, vectors, graph string }

func (l *Library) wanted(ctx context.Context, model embed.Embedder, withGraph bool) (wanted, error) {
	stamps, err := l.store.CaseStamps(ctx)
	w := wanted{terms: indexFormat + stamps.Cases}
	if model != nil {
		w.vectors = w.terms + "/" + stamps.Vectors + "/" + model.ID()
	}
	if withGraph {
		w.graph = fmt.Sprint(w.terms, w.vectors, l.options.Config.Graph)
	}
	return w, err
}

func (l *Library) satisfies(w wanted) bool {
	return l.index.Stamp == w.terms &&
		(w.vectors == "" || l.problems.Stamp == w.vectors && l.findings.Stamp == w.vectors) &&
		(w.graph == "" || l.graph.Stamp == w.graph)
}

// acquire brings the index up to date with the store and, unless it fails, returns
// holding mu shared. The model is nil if there are no vectors to use.
func (l *Library) acquire(ctx context.Context, withGraph bool) (embed.Embedder, error) {
	model, err := l.searchModel(ctx)
	if err != nil {
		return nil, err
	}
	w, err := l.wanted(ctx, model, withGraph)
	for err == nil {
		if l.mu.RLock(); l.satisfies(w) {
			return model, nil
		}
		l.mu.RUnlock()
		w, err = l.refresh(ctx, model, withGraph, l.carryOnUnsaved)
	}
	return nil, err
}

func (l *Library) carryOnUnsaved(err error) error {
	l.warn("the index cannot be saved, so each start will rebuild it: %v", err)
	return nil
}

// purge rewrites the files so that nothing of a deleted case is left in them.
func (l *Library) purge(ctx context.Context) error {
	if _, err := l.refresh(ctx, nil, false, func(err error) error { return err }); err != nil {
		return fmt.Errorf("the index may still hold the deleted case's words: %w", err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	unlock, err := l.lockFiles(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	err = errors.Join(l.problems.Close(), l.findings.Close(), l.graph.Close())
	l.problems, l.findings, l.graph = &index.Vectors{}, &index.Vectors{}, &index.Graph{}
	for _, name := range []string{problemsFile, findingsFile, graphFile} {
		if problem := os.Remove(l.path(name)); !errors.Is(problem, fs.ErrNotExist) {
			err = errors.Join(err, problem)
		}
	}
	return err
}

func (l *Library) path(name string) string { return filepath.Join(l.store.CaseIndexDir(), name) }

// lockFiles makes processes take turns, so that none writes back what another has deleted.
func (l *Library) lockFiles(ctx context.Context) (unlock func(), _ error) {
	lock := flock.New(l.path("lock"))
	err := os.MkdirAll(l.store.CaseIndexDir(), 0o700)
	if err == nil {
		_, err = lock.TryLockContext(ctx, lockPoll)
	}
	return func() { _ = lock.Close() }, err
}

// refresh loads or rebuilds what is out of date. unsaved decides whether a failure to write files matters.
func (l *Library) refresh(ctx context.Context, model embed.Embedder, withGraph bool, unsaved func(error) error) (wanted, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	unlock, lockErr := l.lockFiles(ctx)
	defer unlock()
	save := func(name string, write func(path string) error) error {
		err := lockErr
		if err == nil {
			err = write(l.path(name))
		}
		if err != nil {
			return unsaved(err)
		}
		return nil
	}
	w, err := l.wanted(ctx, model, withGraph)
	if err == nil && !reload(&l.index, w.terms, l.path(termsFile), index.Open) {
		if err = l.updateTerms(ctx, w.terms); err == nil {
			err = save(termsFile, l.index.Save)
		}
	}
	if err == nil && model != nil {
		if !reload(&l.problems, w.vectors, l.path(problemsFile), index.OpenVectors) ||
			!reload(&l.findings, w.vectors, l.path(findingsFile), index.OpenVectors) {
			if err = l.loadVectors(ctx, model, w.vectors); err == nil {
				err = errors.Join(save(problemsFile, l.problems.Save), save(findingsFile, l.findings.Save))
			}
		}
		if l.vectorCount = l.problems.Count(); err == nil {
			l.probe, err = l.store.CaseModelProbe(ctx, model.ID())
		}
	}
	if err == nil && withGraph && !reload(&l.graph, w.graph, l.path(graphFile), index.OpenGraph) {
		if err = l.buildGraph(ctx, model != nil, w.graph); err == nil {
			err = save(graphFile, l.graph.Save)
		}
	}
	return w, err
}

type mapped interface {
	Stamped() string
	Close() error
}

// reload reports whether a structure is current, taking it from its file if that
// is current or there is nothing in memory to update.
func reload[T mapped](current *T, stamp, path string, open func(string) (T, error)) bool {
	if (*current).Stamped() == stamp {
		return true
	}
	saved, err := open(path)
	if err != nil {
		return false // missing or damaged, and the store has all that it held
	}
	if saved.Stamped() == stamp || (*current).Stamped() == "" {
		saved, *current = *current, saved
	}
	_ = saved.Close()
	return (*current).Stamped() == stamp
}

// updateTerms indexes only the cases whose versions differ from the index's.
func (l *Library) updateTerms(ctx context.Context, stamp string) error {
	changed, err := l.store.CaseVersions(ctx)
	if err != nil {
		return err
	}
	keep := make([]bool, len(l.index.Docs))
	for doc, attributes := range l.index.Docs {
		id := l.index.ID(doc)
		if version, ok := changed[id]; ok && version == attributes.Version && strings.HasPrefix(l.index.Stamp, indexFormat) {
			keep[doc] = true
			delete(changed, id)
		}
	}
	var builder index.Builder
	var building sync.Mutex
	err = l.inBatches(ctx, slices.Sorted(maps.Keys(changed)), func(ctx context.Context, ids []string, space *workspace) error {
		rows, err := l.store.CaseRows(ctx, ids, true)
		for _, row := range rows {
			record, err := row.record()
			if err != nil {
				return err
			}
			d := document(record, row.Version, &space.analyzer)
			building.Lock()
			builder.Add(d)
			building.Unlock()
		}
		return err
	})
	if err != nil {
		return err
	}
	old := l.index
	l.index = builder.Merge(old, func(doc int) bool { return keep[doc] })
	waves, err := l.measureWaves(ctx)
	if l.index.SetWaves(waves); err == nil {
		l.index.Stamp = stamp
	}
	return errors.Join(err, old.Close())
}

// inBatches shares work on many cases among the processors.
func (l *Library) inBatches(ctx context.Context, ids []string, work func(context.Context, []string, *workspace) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for batch := range slices.Chunk(ids, casesPerBatch) {
		group.Go(func() error {
			space := l.workspace()
			defer l.workspaces.Put(space)
			return work(ctx, batch, space)
		})
	}
	return group.Wait()
}

func (l *Library) loadVectors(ctx context.Context, model embed.Embedder, stamp string) error {
	problems, findings := index.NewVectors(len(l.index.Docs)), index.NewVectors(len(l.index.Docs))
	err := l.store.EachCaseVector(ctx, model.ID(), func(row VectorRow) {
		if doc, ok := l.index.Find(row.ID); ok {
			problems.Set(doc, row.Problem)
			findings.Set(doc, row.Finding)
		}
	})
	if err != nil {
		return err
	}
	err = errors.Join(l.problems.Close(), l.findings.Close())
	l.problems, l.findings, problems.Stamp, findings.Stamp = problems, findings, stamp, stamp
	return err
}

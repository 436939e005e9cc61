package cases

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/embed"
	"github.com/inquest-dev/inquest/internal/store"
)

// product is Inquest's own search, on a temporary store.
type product struct {
	dir             string
	store           *store.Store
	hybrid, lexical *recall.Library // hybrid is nil without a model
	progress        func(string, ...any)
}

func newProduct(ctx context.Context, config recall.Config, model embed.Embedder, progress func(string, ...any)) (p *product, err error) {
	p = &product{progress: progress}
	if p.dir, err = os.MkdirTemp("", "inquest-eval-"); err != nil {
		return nil, err
	}
	if p.store, err = store.Open(ctx, filepath.Join(p.dir, "cases.db")); err != nil {
		return nil, errors.Join(err, os.RemoveAll(p.dir))
	}
	p.lexical = recall.Open(p.store, recall.Options{Config: config})
	if model != nil {
		p.hybrid = recall.Open(p.store, recall.Options{Config: config, OpenEmbedder: func() (embed.Embedder, error) { return model, nil }})
	}
	return p, nil
}

func (p *product) close() (err error) {
	if p.hybrid != nil {
		err = p.hybrid.Close()
	}
	return errors.Join(err, p.lexical.Close(), p.store.Close(), os.RemoveAll(p.dir))
}

func (p *product) add(ctx context.Context, tickets []cases.Ticket) error {
	tally, err := p.lexical.Import(ctx, recall.Tickets(tickets), func(t recall.Tally) { p.progress("Imported %d tickets", t.Stored()) })
	if err == nil && p.hybrid != nil {
		_, err = p.hybrid.Embed(ctx, func(done, total int) { p.progress("Embedded %d of %d cases", done, total) })
	}
	return errors.Join(append(tally.Problems, err)...)
}

// searchIn fails rather than let a search that fell back to words be counted as hybrid.
func searchIn(library *recall.Library, mode string) searcher {
	return func(ctx context.Context, t cases.Ticket) (matches []match, _ error) {
		found, err := library.Search(ctx, recall.Query{Active: t, Limit: depth, Budget: math.MaxInt32})
		if err == nil && found.Mode != mode && found.Searched > 0 {
			err = errors.New("the embedder failed during a search")
		}
		for _, r := range found.Results {
			matches = append(matches, match{r.ID, r.Anchor, len(r.Timeline), func() string { return caseText(r.Case) }})
		}
		return matches, err
	}
}

// caseText is what a case says, each part once.
func caseText(c cases.Case) string {
	text := c.Title
	for _, entry := range c.Timeline {
		text += "\n" + entry.Text
	}
	for line := range strings.SplitSeq(c.RootCause+"\n"+c.Resolution, "\n") {
		if !strings.Contains(text, line) {
			text += "\n" + line
		}
	}
	return text
}

// changedBetween returns the tickets that were filed, added to or resolved in [from, to), as they stood at to.
func changedBetween(corpus []cases.Ticket, from, to time.Time) (changed []cases.Ticket) {
	during := func(t time.Time) bool { return !t.Before(from) && t.Before(to) }
	for _, t := range corpus {
		hasNews := slices.ContainsFunc(t.Turns, func(turn cases.Turn) bool { return during(turn.Time) })
		if !t.Created.Before(to) || !hasNews && !during(t.Created) && !during(t.Resolved) {
			continue
		}
		if later := slices.IndexFunc(t.Turns, func(turn cases.Turn) bool { return !turn.Time.Before(to) }); later >= 0 {
			t.Turns = t.Turns[:max(1, later)]
		}
		if t.Updated = (time.Time{}); !t.Resolved.Before(to) {
			t.Status, t.Resolution, t.RootCause, t.Resolved = "open", "", "", time.Time{}
		}
		changed = append(changed, t)
	}
	return changed
}

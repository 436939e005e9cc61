package recall

import (
	"cmp"
	"context"
	"slices"

	"github.com/inquest-dev/inquest/internal/cases"
)

// Newest returns a page of the cases that pass the filter, the newest first, and how many pass.
func (l *Library) Newest(ctx context.Context, filter Filter, limit, offset int) (page []cases.Case, total int, _ error) {
	if none, err := l.isEmpty(ctx); none {
		return nil, 0, err
	}
	if _, err := l.acquire(ctx, false); err != nil {
		return nil, 0, err
	}
	defer l.mu.RUnlock()
	var docs []int
	passes := allowed(l.index, Query{Filter: filter})
	for doc := range l.index.Docs {
		if passes(doc) {
			docs = append(docs, doc)
		}
	}
	slices.SortFunc(docs, func(a, b int) int { return cmp.Or(cmp.Compare(l.index.Docs[b].Created, l.index.Docs[a].Created), a-b) })
	total = len(docs)
	docs = docs[min(offset, total):min(offset+limit, total)]
	found, err := l.casesAt(ctx, docs)
	for _, doc := range docs {
		if c, ok := found[doc]; ok {
			page = append(page, c)
		}
	}
	return page, total, err
}

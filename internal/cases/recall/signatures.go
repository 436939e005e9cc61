package recall

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/inquest-dev/inquest/internal/cases"
)

const (
	// minLikeness is the likeness from which two signatures are more often of one cause than not.
	minLikeness = 0.4
	// casesPerKey bounds the work of a look-up: under each key, only the newest cases are compared.
	casesPerKey = 25
)

// SignatureRow is a case's signature, and when the case was settled.
type SignatureRow struct {
	ID        string
	At        time.Time
	Signature cases.Signature
}

// Remember stores a settled investigation as a case, in place of any with its id, with the signature of its anomalies.
func (l *Library) Remember(ctx context.Context, r cases.Record, signature cases.Signature) error {
	row, err := newRow(r)
	if err != nil {
		return err
	}
	if err := l.store.PutCases(ctx, []Row{row}, func(Row, *Heading) bool { return true }); err != nil {
		return err
	}
	if err := l.store.PutCaseSignatures(ctx, SignatureRow{r.ID, r.Resolved, signature}); err != nil {
		return err
	}
	// Among cases that have vectors, one without would rank too low.
	model, err := l.searchModel(ctx)
	if model != nil {
		brief, cancel := context.WithTimeout(ctx, queryTimeout)
		defer cancel()
		if _, err := l.Embed(brief, func(int, int) {}); err != nil {
			l.warn("not every case has a vector yet; run `inquest cases embed`: %v", err)
		}
	}
	return err
}

// Repeat is a past case whose anomalies were like those in hand.
type Repeat struct {
	cases.Case
	Likeness float64
}

// Repeats finds up to limit cases by their signatures: the most alike first, and then the newest.
// It reads a bounded number of rows however many cases there are.
func (l *Library) Repeats(ctx context.Context, signature cases.Signature, limit int) (repeats []Repeat, _ error) {
	if len(signature) == 0 {
		return nil, nil
	}
	if none, err := l.isEmpty(ctx); none {
		return nil, err
	}
	rows, err := l.store.CaseSignatures(ctx, signature.Keys(), casesPerKey)
	if err != nil {
		return nil, err
	}
	likeness := map[string]float64{}
	for _, row := range rows {
		likeness[row.ID] = signature.Likeness(row.Signature)
	}
	slices.SortFunc(rows, func(a, b SignatureRow) int {
		return cmp.Or(cmp.Compare(likeness[b.ID], likeness[a.ID]), b.At.Compare(a.At), cmp.Compare(a.ID, b.ID))
	})
	for _, row := range rows {
		if likeness[row.ID] < minLikeness || len(repeats) == limit {
			break
		}
		if record, err := l.Get(ctx, row.ID); err == nil {
			repeats = append(repeats, Repeat{record.Case, likeness[row.ID]})
		} else if !errors.Is(err, ErrNotFound) {
			return nil, err
		}
	}
	return repeats, nil
}

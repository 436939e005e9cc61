package run

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/source"
)

// Replay goes through the run that request.Resume names again, from its saved results
// and exchanges. It reaches no source and no model, asks nobody and saves nothing.
func (r *Runner) Replay(ctx context.Context, request Request) (*Report, error) {
	if r.Journal == nil {
		return nil, InputError{ErrNoRun}
	}
	header, records, err := r.Journal.GuideRun(ctx, request.Resume)
	if err != nil {
		return nil, err
	}
	past, recording := history{header: header}, model.Recording{}
	for _, record := range records {
		switch {
		case strings.HasPrefix(record.Key, exchangesPrefix):
			var more model.Recording
			if err := json.Unmarshal(record.Data, &more); err != nil {
				return nil, err
			}
			// The newest comes first, as a resumed run may have had the answer that an earlier one lacked.
			more.Exchanges = append(more.Exchanges, recording.Exchanges...)
			recording = more
		case !strings.HasPrefix(record.Key, judgmentPrefix):
			past.records = append(past.records, record)
		}
	}
	request.Approvals, request.Strict, request.Model = nil, false, nil
	if len(recording.Exchanges) > 0 {
		request.Model = model.Replay(recording)
	}
	offline := Runner{Settings: r.Settings, Rules: r.Rules, Journal: past, Observe: r.Observe}
	offline.Sources = func(context.Context, *guide.Step, *guide.Action) (source.Source, error) { return past, nil }
	return offline.Run(ctx, request)
}

// history is a journal that cannot change, and a source that has nothing to add to it.
type history struct {
	header  Header
	records []Record
}

func (history) SaveGuideRun(context.Context, Header) error { return nil }

func (history) AddGuideRecord(context.Context, string, Record) error { return nil }

func (h history) GuideRun(context.Context, string) (Header, []Record, error) {
	return h.header, h.records, nil
}

func (history) Query(context.Context, source.Request) (source.Result, error) {
	return source.Result{}, errors.New("the run saved no result for it")
}

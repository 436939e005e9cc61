package investigate

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/observe"
	"github.com/inquest-dev/inquest/internal/report"
	"github.com/inquest-dev/inquest/internal/store"
)

// cited is what a bundle holds beside the justification.
type cited struct {
	Signals   map[string]*observe.Signal `json:"signals"`
	Recording *model.Recording           `json:"recording,omitempty"`
}

// ErrNoDiagnosis is wrapped when an investigation is still queued or running, or failed before it had one.
var ErrNoDiagnosis = errors.New("it has no diagnosis yet")

// kept is an investigation with the row that it was read from, which has no ID if there is none.
type kept struct {
	store.Investigation
	inv *report.Investigation
}

// keep stores a look, and reports false if someone else wrote since past was read.
func (d *Desk) keep(ctx context.Context, past kept) (bool, error) {
	if d.Store == nil {
		return true, nil
	}
	packed, err := packContext(past.inv)
	if err != nil {
		return false, err
	}
	return past.write(ctx, d.Store, packed)
}

// write stores the investigation, with a new context unless that is nil, and reports false if someone else wrote first.
// A case that was deleted after it was quoted is erased from it.
func (k kept) write(ctx context.Context, s *store.Store, packed []byte) (written bool, _ error) {
	for {
		record, err := recordOf(k.inv)
		if err != nil {
			return false, err
		}
		if record.Revision, record.Context, record.Act = k.Revision, packed, k.Act; k.ID == "" {
			written, err = true, s.SaveInvestigation(ctx, record)
		} else {
			written, err = s.AmendInvestigation(ctx, record)
		}
		gone, ok := errors.AsType[store.DeletedCase](err)
		if !ok {
			return written, err
		}
		erase(k.inv, gone.ID)
	}
}

func recordOf(inv *report.Investigation) (store.Investigation, error) {
	record := store.Investigation{InvestigationSummary: store.InvestigationSummary{
		ID: inv.ID, Created: inv.Created, Title: inv.Incident.Title, Status: string(inv.Status),
	}}
	if r := inv.Resolution; r != nil && r.Component != "" {
		record.Component, record.Kind = r.Component, string(r.Kind)
	} else if leader := inv.Leader(); r == nil && leader != nil {
		record.Component, record.Kind = leader.Component, string(leader.Kind)
	}
	record.QuotedCases = quotedCaseIDs(inv)
	var err1, err2 error
	record.Justification, err1 = packJSON(withoutCaseText(inv))
	record.Cited, err2 = packJSON(cited{inv.Signals, inv.Recording})
	return record, errors.Join(err1, err2)
}

// Load returns the stored investigation whose id starts with prefix, without its context.
func (d *Desk) Load(ctx context.Context, prefix string) (*report.Investigation, error) {
	past, err := load(ctx, d.Store, d.Store.InvestigationVerdict, prefix)
	return past.inv, err
}

func normal(id string) string { return strings.ToLower(strings.TrimSpace(id)) }

// load unpacks all but the context of the row that read gives.
func load(ctx context.Context, s *store.Store, read func(context.Context, string) (store.Investigation, error), prefix string) (k kept, err error) {
	if k.Investigation, err = read(ctx, normal(prefix)); err != nil {
		return k, err
	} else if len(k.Justification) == 0 {
		return k, Refusal{fmt.Errorf("investigation %s is %s: %w", k.ID, k.Status, ErrNoDiagnosis)}
	}
	var data cited
	justification, err1 := unpack(k.Justification)
	citedText, err2 := unpack(k.Cited)
	inv, err3 := report.Parse(justification)
	if err := errors.Join(err1, err2, err3, json.Unmarshal(citedText, &data)); err != nil {
		return k, fmt.Errorf("investigation %s: %w", prefix, err)
	}
	inv.Signals, inv.Recording, k.inv = data.Signals, data.Recording, inv
	return k, restoreCaseText(ctx, s, inv)
}

// loadWhole is load with the context.
func loadWhole(ctx context.Context, s *store.Store, prefix string) (kept, error) {
	k, err := load(ctx, s, s.InvestigationDocuments, prefix)
	if err != nil {
		return k, err
	}
	content, err := unpack(k.Context)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(content)).Decode(&k.inv.Context)
	}
	if err != nil {
		return k, fmt.Errorf("investigation %s: %w", prefix, err)
	}
	return k, nil
}

// packContext uses gob, since the context is mostly numbers, which would take longer to spell out than the diagnosis took.
func packContext(inv *report.Investigation) ([]byte, error) {
	return pack(func(w io.Writer) error { return gob.NewEncoder(w).Encode(&inv.Context) })
}

func packJSON(document any) ([]byte, error) {
	return pack(func(w io.Writer) error { return json.NewEncoder(w).Encode(document) })
}

func pack(write func(io.Writer) error) ([]byte, error) {
	var out bytes.Buffer
	w, err := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	if err != nil {
		return nil, err
	}
	err = errors.Join(write(w), w.Close())
	return out.Bytes(), err
}

func unpack(packed []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

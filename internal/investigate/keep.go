package investigate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/inquest-dev/inquest/internal/report"
	"github.com/inquest-dev/inquest/internal/store"
)

// Save keeps an investigation with its cited data.
func Save(ctx context.Context, s *store.Store, inv *report.Investigation) error {
	record := store.Investigation{InvestigationSummary: store.InvestigationSummary{
		ID: inv.ID, Created: inv.Created, Title: inv.Incident.Title, Status: string(inv.Status),
	}}
	if leader := inv.Leader(); leader != nil {
		record.Component, record.Kind = leader.Component, string(leader.Kind)
	}
	var err1, err2 error
	record.Justification, err1 = pack(withoutCaseText(inv))
	record.Cited, err2 = pack(inv.Signals)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	return s.SaveInvestigation(ctx, record)
}

// Load returns the stored investigation whose id starts with prefix.
func Load(ctx context.Context, s *store.Store, prefix string) (*report.Investigation, error) {
	justification, cited, err := s.InvestigationDocuments(ctx, prefix)
	if err != nil {
		return nil, err
	}
	justification, err1 := unpack(justification)
	cited, err2 := unpack(cited)
	inv, err3 := report.Parse(justification)
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, fmt.Errorf("investigation %s: %w", prefix, err)
	}
	return inv, errors.Join(json.Unmarshal(cited, &inv.Signals), restoreCaseText(ctx, s, inv))
}

func pack(document any) ([]byte, error) {
	var out bytes.Buffer
	w, err := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	if err != nil {
		return nil, err
	}
	err = errors.Join(json.NewEncoder(w).Encode(document), w.Close())
	return out.Bytes(), err
}

func unpack(packed []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

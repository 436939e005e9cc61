package recall

import (
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/inquest-dev/inquest/internal/cases"
)

// Store is the database that holds the cases. Everything in the index can be rebuilt from it.
type Store interface {
	CaseIndexDir() string
	CaseStamps(ctx context.Context) (Stamps, error)
	CaseVersions(ctx context.Context) (map[string]int64, error)
	CaseRows(ctx context.Context, ids []string, withTickets bool) ([]Row, error)
	PutCases(ctx context.Context, rows []Row, accept func(row Row, stored *Heading) bool) error
	DeleteCases(ctx context.Context, ids []string) (deleted []string, _ error)

	CaseAttempts(ctx context.Context) ([]Attempt, error)
	CaseRefinement(ctx context.Context, id string) ([]byte, error)
	PutCaseRefinement(ctx context.Context, read int64, row Row, a Attempt, record []byte) (stored bool, _ error)

	HasCaseVectors(ctx context.Context) (bool, error)
	CasesWithoutVectors(ctx context.Context, model string) ([]string, error)
	PutCaseVectors(ctx context.Context, model string, rows []VectorRow) error
	EachCaseVector(ctx context.Context, model string, visit func(VectorRow)) error
	CaseModelProbe(ctx context.Context, model string) ([]byte, error)
	StartCaseModel(ctx context.Context, model string, probe []byte) error

	PutCaseSignatures(ctx context.Context, rows ...SignatureRow) error
	CaseSignatures(ctx context.Context, keys []int64, few int) ([]SignatureRow, error)

	CaseSyncReached(ctx context.Context, remote string) (time.Time, error)
	SetCaseSyncReached(ctx context.Context, remote string, reached time.Time) error
}

// Stamps change whenever the cases, or their vectors, do. They are empty before the first write.
type Stamps struct{ Cases, Vectors string }

// Heading is enough of a stored case to decide whether a ticket should replace it.
type Heading struct {
	// Source is a digest of the masked ticket and the rules that read it.
	Source               int64
	Title                string
	CreatedMs, UpdatedMs int64
}

// Row is a stored case.
type Row struct {
	ID string
	// Version is a digest of Case and Ticket, which are JSON.
	Version      int64
	Case, Ticket []byte
	Heading
}

// VectorRow holds a case's two vectors: what went wrong, and what was found and done.
type VectorRow struct {
	ID               string
	Version          int64
	Problem, Finding []byte // Finding is empty, not nil, when the case has none
}

func (row Row) record() (r cases.Record, err error) {
	if err = json.Unmarshal(row.Case, &r.Case); err == nil && row.Ticket != nil {
		err = json.Unmarshal(row.Ticket, &r.Ticket)
	}
	if err != nil {
		return r, fmt.Errorf("stored case %s: %w", row.ID, err)
	}
	return r, nil
}

package source

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/inquest-dev/inquest/internal/limit"
)

const (
	// DefaultMaxRows cuts a result that asks for no limit. It fits in a few hundred megabytes.
	DefaultMaxRows = 2_000_000
	// DefaultTimeout bounds one query, as long as Prometheus's own default.
	DefaultTimeout = 2 * time.Minute
	// DefaultConcurrency is a fifth of the queries that Prometheus runs at once, which leaves it to people.
	DefaultConcurrency = 4
)

// Adapter is a Source that was opened from a Spec.
type Adapter interface {
	Source
	// Check runs a small real query and says what it found.
	Check(ctx context.Context) (string, error)
	Close() error
}

// Spec is one source's settings.
type Spec struct {
	Kind    string `yaml:"kind"`
	Address Secret `yaml:"address"` // a URL may hold a password
	// Database is Kusto's database, or Elasticsearch's index pattern.
	Database string            `yaml:"database"`
	Username string            `yaml:"username"`
	Password Secret            `yaml:"password"`
	Token    Secret            `yaml:"token"`
	Tenant   string            `yaml:"tenant"`
	Headers  map[string]Secret `yaml:"headers"`
	TLS      TLS               `yaml:"tls"`
	Timeout  time.Duration     `yaml:"timeout"`
	// Concurrency is how many queries a service sends at once, across all its investigations and processes.
	Concurrency int `yaml:"concurrency"`
	// Traffic is set by a service.
	Traffic Traffic `yaml:"-"`
	// TimeField is the field that dates Elasticsearch's documents.
	TimeField string `yaml:"time_field"`
	// Queries give a diagnosis metrics, logs, changes or topology, by name.
	Queries map[string]string `yaml:"queries"`
}

// Manager is the source's Traffic, or else Unmanaged.
func (s Spec) Manager() Traffic { return cmp.Or[Traffic](s.Traffic, Unmanaged{}) }

// TLS says whom to trust, and which certificate to present.
type TLS struct {
	CAFile             string `yaml:"ca_file"`
	CertFile           string `yaml:"cert_file"`
	KeyFile            string `yaml:"key_file"`
	ServerName         string `yaml:"server_name"`
	InsecureSkipVerify bool   `yaml:"insecure_skip_verify"`
}

// Secret is a value, "env:NAME" or "file:PATH". It never prints.
type Secret string

func (Secret) String() string { return "[masked]" }

// MarshalText keeps a secret out of JSON and YAML.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// MaxCredential bounds a file that holds a secret or certificates. A system's whole bundle is 200 KB.
const MaxCredential = 4 * limit.MB

// Reveal returns the value. A file is read on each call, so a rotated token is picked up.
func (s Secret) Reveal() (string, error) {
	if name, ok := strings.CutPrefix(string(s), "env:"); ok {
		if value := os.Getenv(name); value != "" {
			return value, nil
		}
		return "", fmt.Errorf("the environment variable %s is not set", name)
	}
	if path, ok := strings.CutPrefix(string(s), "file:"); ok {
		value, err := limit.ReadFile(path, MaxCredential)
		if err == nil {
			value, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), value)
		}
		return strings.TrimSpace(string(value)), err
	}
	return string(s), nil
}

// Text is a request with no values.
func Text(query string) Request { return Request{Parts: []Part{{Text: query}}} }

// Limit is the most rows to return.
func (r Request) Limit() int { return cmp.Or(max(r.MaxRows, 0), DefaultMaxRows) }

// Window is the request's range. It ends now and lasts an hour unless the request says otherwise.
func (r Request) Window() (start, end time.Time) {
	end = cmp.Or(r.End, time.Now())
	return cmp.Or(r.Start, end.Add(-time.Hour)), end
}

// Partial records that a result is incomplete, and how.
func (r *Result) Partial(format string, args ...any) {
	r.Truncated, r.Warnings = true, append(r.Warnings, fmt.Sprintf(format, args...))
}

// Cut keeps at most limit rows, and records it if there were more.
func (r *Result) Cut(limit int) {
	if len(r.Rows) > limit {
		r.Rows = r.Rows[:limit]
		r.Partial("only the first %d rows were kept", limit)
	}
}

// Set puts a cell in the last row, adding its column if it is new. Call Pad after the last.
func (r *Result) Set(column string, cell any) {
	if r.positions == nil {
		r.positions = map[string]int{}
		for i, name := range r.Columns {
			r.positions[name] = i
		}
	}
	i, known := r.positions[column]
	if !known {
		if i = len(r.Columns); i >= maxColumns {
			if !r.Truncated {
				r.Partial("only the first %d columns were kept", maxColumns)
			}
			return
		}
		column = strings.Clone(column)
		r.positions[column], r.Columns = i, append(r.Columns, column)
	}
	row := &r.Rows[len(r.Rows)-1]
	*row = append(*row, make([]any, len(r.Columns)-len(*row))...)
	(*row)[i] = cell
}

// maxColumns stops documents with ever-new keys from making a square table.
const maxColumns = 1000

// Pad makes every row as wide as the columns.
func (r *Result) Pad() {
	r.positions = nil
	for i, row := range r.Rows {
		r.Rows[i] = append(row, make([]any, len(r.Columns)-len(row))...)
	}
}

// Package decode turns bytes and tables into telemetry, telling formats apart
// by their content. Files and live sources both go through it.
package decode

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/table"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// ErrUnknownFormat is wrapped when an input is not telemetry of any known kind.
var ErrUnknownFormat = errors.New("not telemetry in a known format")

// ErrEmpty says that an input holds nothing.
var ErrEmpty = errors.New("the file is empty")

// maxInput ends an input that passes no other limit. It is about as many lines of JSON as one dataset may hold.
const maxInput = 32 * limit.GB

// Input says what is known about an input beside its content.
type Input struct {
	Name string
	// Component is for log lines that name none.
	Component string
	// Metric is for series that are only called "value".
	Metric string
	// Size is the number of bytes to be read, if known.
	Size int64
	// Near is a time close to the data's, if known. It settles ambiguous dates.
	Near time.Time
	// Zone is for times written without one; nil means UTC, with a warning.
	Zone *time.Location
	// Query is what a live source was asked.
	Query string
	// Admit, if set, may amend each series of a Prometheus answer, or refuse it.
	Admit func(*telemetry.Series) bool
}

// decoder reads one input.
type decoder struct {
	Input
	lineParser                 // whose clock reads every time
	ctx        context.Context // of the one call that the decoder lives for
	to         *telemetry.Builder
	raw        *table.CountingReader
	skipped    []skip
	depth      int // of JSON envelopes

	durations  map[durationLog]map[int64]logMean
	points     []*pointSeries
	pointsByID map[string]*pointSeries
}

// skip counts one kind of thing that was left out, and remembers the first.
type skip struct {
	what, example string
	line, count   int
}

func newDecoder(ctx context.Context, to *telemetry.Builder, in Input) *decoder {
	parser := lineParser{source: in.Name, component: in.Component, clock: table.Clock{Near: in.Near, Zone: in.Zone}}
	return &decoder{Input: in, lineParser: parser, ctx: ctx, to: to}
}

// Stream adds whatever telemetry r holds. An error gives the line and cause.
func Stream(ctx context.Context, to *telemetry.Builder, in Input, r io.Reader) error {
	if in.Size > int64(maxInput) {
		return fmt.Errorf("%w; export a shorter time", limit.TooLarge(maxInput))
	}
	d := newDecoder(ctx, to, in)
	d.raw = &table.CountingReader{Reader: stoppable{ctx, to, limit.NewReader(r, maxInput)}}
	text, err := table.Text(d.raw)
	if err != nil {
		return err
	}
	return d.finish(d.stream(text))
}

// Rows adds the telemetry in a table whose first row is its header.
func Rows(ctx context.Context, to *telemetry.Builder, in Input, rows [][]string) error {
	d := newDecoder(ctx, to, in)
	return d.finish(d.rows(rows))
}

// Document adds the telemetry in a server's JSON answer, which is known to be valid.
func Document(ctx context.Context, to *telemetry.Builder, in Input, answer gjson.Result) error {
	d := newDecoder(ctx, to, in)
	_, err := d.document(answer)
	return d.finish(err)
}

func (d *decoder) stream(text *bufio.Reader) error {
	head, err := text.Peek(text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	title := jsonTitle(head)
	body := bytes.TrimSpace(head[title:])
	switch {
	case len(body) == 0 && err != nil:
		return ErrEmpty
	case table.IsWorkbook(text):
		return d.workbook(text)
	case bytes.HasPrefix(head, []byte("PAR1")):
		return d.parquet(text)
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		return fmt.Errorf("%w: it is packed with zstd; unpack it, or use gzip", ErrUnknownFormat)
	case isBinary(head):
		return fmt.Errorf("%w: it is binary; unpack an archive, and convert a sysstat file with sadf -d", ErrUnknownFormat)
	case isJSON(body) && d.startsWithLogRecord(body):
	case isJSON(body):
		return d.json(text, title)
	case isSadf(head):
		return d.sadf(text)
	default:
		if isHeader := findHeader(topRows(head)); isHeader != nil {
			t, err := table.Open(text, isHeader)
			if err != nil {
				return err
			}
			return d.table(t)
		}
	}
	return d.logLines(table.NewLines(text))
}

// isBinary allows the odd NUL that a crash leaves in a log.
func isBinary(head []byte) bool {
	head = head[:min(len(head), 1024)]
	controls := 0
	for _, b := range head {
		if b < '\t' || b > '\r' && b < ' ' && b != '\x1b' {
			controls++
		}
	}
	return controls > 2 && controls*20 > len(head)
}

func (d *decoder) workbook(r io.Reader) error {
	sheets, err := table.Workbook(r)
	if err != nil {
		return err
	}
	read := false
	for _, sheet := range sheets {
		d.clock.From1904 = sheet.From1904
		switch err := d.rows(sheet.Rows); {
		case err == nil:
			read = true
		case !errors.Is(err, ErrUnknownFormat):
			return fmt.Errorf("sheet %q: %w", sheet.Name, err)
		case len(sheet.Rows) > 0:
			d.to.Warnf("%s: sheet %q was skipped: %v", d.Name, sheet.Name, err)
		}
	}
	if !read {
		return errNoTable
	}
	return nil
}

// skip notes something left out, for one warning at the end.
func (d *decoder) skip(what string, line int, example string) {
	for i := range d.skipped {
		if d.skipped[i].what == what {
			d.skipped[i].count++
			return
		}
	}
	d.skipped = append(d.skipped, skip{what, excerpt(example), line, 1})
}

func (d *decoder) finish(err error) error {
	if err != nil {
		return err
	}
	d.addPoints()
	d.addDurations()
	for _, s := range d.skipped {
		d.to.Warnf("%s: line %d: %s: %q (%d in all)", d.Name, s.line, s.what, s.example, s.count)
	}
	if d.clock.AssumedUTC {
		d.to.Warnf("%s: its times name no zone, and were read as UTC (--zone sets another)", d.Name)
	}
	return d.to.Err()
}

// excerpt shortens input for a message, between words, so that masking still recognises what is left.
func excerpt(s string) string {
	const most = 80
	if len(s) <= most {
		return strings.Clone(s)
	}
	return s[:max(0, strings.LastIndexByte(s[:most], ' '))] + "…"
}

func (d *decoder) time(cell string, line int) (int64, error) {
	t, err := d.clock.Parse(cell)
	if err != nil {
		if len(cell) > 80 {
			err = fmt.Errorf("%q is %w", excerpt(cell), table.ErrNotTime)
		}
		return 0, fmt.Errorf("line %d: %w", line, err)
	}
	return t.UnixMicro(), nil
}

// stoppable ends even an endless input, once the work is cancelled or the telemetry has passed a limit.
type stoppable struct {
	ctx context.Context
	to  *telemetry.Builder
	r   io.Reader
}

func (s stoppable) Read(p []byte) (int, error) {
	if err := cmp.Or(context.Cause(s.ctx), s.to.Err()); err != nil {
		return 0, err
	}
	return s.r.Read(p)
}

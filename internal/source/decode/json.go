package decode

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/table"
)

// maxDocument bounds what is held in memory: a JSON value, a file's JSON records, or Parquet.
// Lines of logs and of OTLP stream, at any size.
const maxDocument = 512 * limit.MB

var errLargeDocument = fmt.Errorf("%w for this format; split it", limit.TooLarge(maxDocument))

// maxEnvelopes is how many "data" keys and arrays may wrap a document.
const maxEnvelopes = 16

func isJSON(head []byte) bool {
	inside := bytes.TrimLeft(head, "[ \t\r\n")
	if bytes.HasPrefix(inside, []byte("{")) {
		inside = bytes.TrimSpace(inside[1:])
		return len(inside) == 0 || inside[0] == '"' || inside[0] == '}'
	}
	return len(inside) == 0 && len(head) > 0 || bytes.Equal(inside, []byte("]"))
}

// newJSONDecoder checks syntax and depth, on which gjson relies, and is as lenient as it is otherwise.
func newJSONDecoder(r io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// jsonTitle measures the lines of a comment or title, if all that follows them is JSON.
func jsonTitle(head []byte) (size int) {
	for line := range bytes.Lines(head) {
		if len(bytes.TrimSpace(line)) > 0 && isJSON(line) {
			break
		}
		if _, timed, _ := new(table.Clock).Prefix(view(line)); timed > 0 || size > maxTitle {
			return 0
		}
		size += len(line)
	}
	if size == 0 || size == len(head) {
		return 0
	} else if bytes.HasPrefix(head, []byte("```")) { // so that the error is about the fence that closes it
		return size
	}
	for values := newJSONDecoder(bytes.NewReader(head[size:])); ; {
		if _, err := values.ReadValue(); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return size
		} else if err != nil {
			return 0
		}
	}
}

// maxTitle is a few lines of text.
const maxTitle = 1000

func (d *decoder) startsWithLogRecord(head []byte) bool {
	first, _, _ := bytes.Cut(head, []byte("\n"))
	return first[0] == '{' && gjson.ValidBytes(first) && d.isLogRecord(gjson.ParseBytes(first))
}

// json reads one value after another, below a title of that many bytes.
func (d *decoder) json(text *bufio.Reader, title int) error {
	head, _ := text.Peek(title)
	line := 1 + newlines(head)
	if heading, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n")); len(heading) > 0 {
		d.skip("a title was skipped", 1, string(bytes.TrimSpace(heading)))
	}
	_, _ = text.Discard(title) // it was peeked
	var records jsonRecords
	bounded := limit.NewReader(text, maxDocument)
	for values := newJSONDecoder(bounded); ; bounded.Renew() {
		values.PeekKind()
		start, ahead := values.InputOffset(), values.UnreadBuffer()
		space := len(ahead) - len(bytes.TrimLeft(ahead, " \t\r\n"))
		first := line + newlines(ahead[:space])
		raw, err := values.ReadValue()
		switch syntax, invalid := errors.AsType[*jsontext.SyntacticError](err); {
		case errors.Is(err, limit.TooLarge(maxDocument)):
			return errLargeDocument
		case invalid && errors.Unwrap(syntax.Err) != nil: // a failure to read, with the place where it came
			return errors.Unwrap(syntax.Err)
		case invalid:
			ahead = values.UnreadBuffer()
			return fmt.Errorf("line %d: invalid JSON: %w", line+newlines(ahead[:min(len(ahead), int(syntax.ByteOffset-start))]), syntax.Err)
		case errors.Is(err, io.EOF):
			return d.records(records.list)
		case err != nil:
			return errors.Unwrap(err)
		}
		line = first + newlines(raw)
		if known, err := d.document(gjson.Parse(view(raw))); err != nil {
			return fmt.Errorf("line %d: %w", first, err)
		} else if known {
			continue
		}
		if err := records.add(string(raw), first); err != nil {
			return err
		}
	}
}

func newlines(text []byte) int { return bytes.Count(text, []byte("\n")) }

// document reads a value in one of the formats that tools export, and reports whether it is one.
// The value's text may change afterwards, so none of it is kept uncopied.
func (d *decoder) document(v gjson.Result) (known bool, err error) {
	if d.depth++; d.depth > maxEnvelopes {
		return true, fmt.Errorf("the data is nested in more than %d envelopes", maxEnvelopes)
	}
	defer func() { d.depth-- }()
	known = true
	v.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "resourceMetrics":
			err = d.otlpMetrics(value)
		case "resourceSpans", "batches":
			err = d.otlpSpans(value)
		case "resourceLogs":
			err = d.otlpLogs(value)
		case "MetricDataResults":
			err = d.cloudWatch(value)
		case "resultType":
			err = d.queryResult(v)
		case "spans":
			err = d.jaeger(v)
		case "errorType":
			err = fmt.Errorf("the file holds a failed query's answer: %s", excerpt(v.Get("error").Str))
		case "data", "result":
			if known, err = d.document(value); !known {
				return true
			}
			for _, warning := range v.Get("warnings").Array() {
				d.to.Warnf("%s: the server warned: %s", d.Name, warning.Str)
			}
		case "": // an array: of documents if its first item is one
			if known = value.IsObject(); known && value.Get("metric").IsObject() {
				err = d.promSeries(v)
				return false
			} else if known {
				known, err = d.document(value)
			}
			return known && err == nil
		default:
			known = false
			return true
		}
		known = true
		return false
	})
	return known && (v.IsObject() || v.IsArray()) && strings.TrimLeft(v.Raw, "{}[] \r\n") != "", err
}

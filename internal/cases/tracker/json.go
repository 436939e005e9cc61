package tracker

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/table"
)

const (
	// wrapperKeys are where the trackers' pages keep their records.
	wrapperKeys = "issues items result records tickets ticket results ticket_events audits cases"
	// maxWrappers is how deep records may lie: pages in an array, each with a list, is three.
	maxWrappers = 4
)

func (r *reader) readJSONLines(text *bufio.Reader) error {
	return eachJSONLine(text, func(number int, line []byte) error {
		return r.readValue(fmt.Sprintf("%s:%d", r.path, number), line, 0)
	})
}

func eachJSONLine(text *bufio.Reader, visit func(number int, line []byte) error) error {
	lines := table.NewLines(text)
	for {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if line = bytes.TrimSpace(line); len(line) > 0 {
			if err := visit(lines.Number, line); err != nil {
				return err
			}
		}
	}
}

// readJSON reads any run of values. Arrays are streamed, so a cut-off file gives what it has.
func (r *reader) readJSON(text *bufio.Reader) error {
	bounded := limit.NewReader(text, maxPageBytes)
	decoder := json.NewDecoder(bounded)
	inArray := false
	for number := 1; ; number++ {
		for decoder.More() && !inArray && nextByte(decoder) == '[' || inArray && !decoder.More() {
			if _, err := decoder.Token(); err != nil {
				return fmt.Errorf("the JSON is cut short after record %d", number-1)
			}
			inArray = !inArray
		}
		var value json.RawMessage
		bounded.Renew()
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) && !inArray {
			return nil
		} else if errors.Is(err, limit.TooLarge(maxPageBytes)) {
			return fmt.Errorf("record %d is %w", number, err)
		} else if err != nil {
			return fmt.Errorf("record %d is not valid JSON: %w", number, err)
		}
		if err := r.readValue(fmt.Sprintf("%s: record %d", r.path, number), value, 0); err != nil {
			return err
		}
	}
}

func nextByte(decoder *json.Decoder) byte {
	var next [1]byte
	_, _ = decoder.Buffered().Read(next[:]) // More has buffered it
	return next[0]
}

// readValue reads a record, or the records inside a page of results.
func (r *reader) readValue(where string, value json.RawMessage, depth int) error {
	if value[0] == '[' && depth < maxWrappers {
		var list []json.RawMessage
		if err := json.Unmarshal(value, &list); err != nil {
			return r.emit(where, cases.Ticket{}, explain(err))
		}
		for i, item := range list {
			if err := r.readValue(fmt.Sprintf("%s, item %d", where, i+1), item, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(value, &fields); err != nil {
		return r.emit(where, cases.Ticket{}, explain(err))
	}
	has := func(key string) bool { return fields[key] != nil }
	times := &timeReader{clock: &r.clock}
	switch {
	case has("turns"):
	case has("key") && has("fields"):
		t, missing, err := parseJira(value, times)
		if missing > 0 {
			r.Warn(fmt.Sprintf("%s: the export lacks %d of %s's comments; `inquest cases sync jira` fetches all", where, missing, t.ID))
		}
		return r.emit(where, t, err)
	case has("short_description"):
		return r.readFlatRecord(where, fields)
	case isPullRequest(fields["pull_request"]):
		r.records++
		return nil
	case has("title") && has("number"):
		t, err := parseGitHub(value, times)
		return r.wait(where, t, err)
	case has("issue_url"):
		return r.readGitHubComment(where, value, times)
	case has("subject"):
		t, err := parseZendesk(value, times)
		return r.wait(where, t, err)
	case has("ticket_id") || has("author_id") || has("comments") && !has("title") && !has("description"):
		return r.readZendeskComments(where, value, times)
	case !has("title") && depth < maxWrappers:
		for key := range strings.FieldsSeq(wrapperKeys) {
			if has(key) {
				return r.readValue(where, fields[key], depth+1)
			}
		}
	}
	t, err := parseNative(value, times)
	return r.emit(where, t, err)
}

// explain rewords a decoding error for someone who has the file but not our types.
func explain(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %s", cmp.Or(mismatch.Field, "a ticket"), mismatch.Value)
	} else if err != nil {
		return fmt.Errorf("not valid JSON: %w", err)
	}
	return nil
}

// label is a value that trackers write as a string, a number, or an object with a name.
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(l))
	case '{':
		var named struct {
			Display                                    json.RawMessage `json:"display_value"`
			DisplayName, Login, Name, Title, Value, ID json.RawMessage
		}
		if err := json.Unmarshal(data, &named); err != nil {
			return err
		}
		names := []json.RawMessage{named.Display, named.DisplayName, named.Login, named.Name, named.Title, named.Value, named.ID}
		for _, name := range names {
			if *l == "" && name != nil && name[0] != '{' {
				if err := l.UnmarshalJSON(name); err != nil {
					return err
				}
			}
		}
	case '[':
		return errors.New("a list stands where one value belongs")
	case 'n':
	default:
		*l = label(data)
	}
	return nil
}

// labels is one label or a list of them.
type labels []string

func (l *labels) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = append(append([]byte("["), data...), ']')
	}
	var list []label
	err := json.Unmarshal(data, &list)
	for _, item := range list {
		*l = append(*l, string(item))
	}
	return err
}

type nativeTurn struct {
	Author, Time, Created label
	Bot                   bool
	Text, Body            string
}

func (n *nativeTurn) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &n.Text)
	}
	type plain nativeTurn
	return json.Unmarshal(data, (*plain)(n))
}

func parseNative(data []byte, times *timeReader) (cases.Ticket, error) {
	var n struct {
		ID, Status, Created, Updated, Resolved label
		Title, URL, Description                string
		Resolution                             labels
		RootCause                              string `json:"root_cause"`
		Labels                                 labels
		Metadata                               map[string]labels
		Turns, Comments                        []nativeTurn
	}
	if err := json.Unmarshal(data, &n); err != nil {
		return cases.Ticket{}, explain(err)
	}
	t := cases.Ticket{
		ID: string(n.ID), Title: n.Title, URL: n.URL, Status: string(n.Status),
		Resolution: strings.Join(n.Resolution, "\n"), RootCause: n.RootCause,
		Created: times.read(n.Created), Updated: times.read(n.Updated), Resolved: times.read(n.Resolved),
	}
	t.Metadata.Add("label", n.Labels...)
	for key, values := range n.Metadata {
		t.Metadata.Add(key, values...)
	}
	if n.Description != "" || len(n.Turns) == 0 {
		t.Turns = []cases.Turn{{Time: t.Created, Text: n.Description}}
	}
	for _, turn := range append(n.Turns, n.Comments...) {
		t.Turns = append(t.Turns, cases.Turn{
			Author: string(turn.Author), Bot: turn.Bot, Time: times.read(turn.Time, turn.Created), Text: cmp.Or(turn.Text, turn.Body),
		})
	}
	return t, times.err
}

// Line is one record of a file in the native format.
type Line struct {
	Number int
	Ticket cases.Ticket // its id may be missing
	Raw    []byte       // valid until the next line
	Err    error
}

// EachLine visits every record of a file in the native format, good or bad, until visit fails.
func EachLine(source io.Reader, visit func(Line) error) error {
	text, err := table.Text(source)
	if err != nil {
		return err
	}
	var clock table.Clock
	return eachJSONLine(text, func(number int, raw []byte) error {
		t, err := parseNative(raw, &timeReader{clock: &clock})
		return visit(Line{number, t, raw, err})
	})
}

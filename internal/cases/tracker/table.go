package tracker

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/table"
)

// journalHeading opens each entry of a ServiceNow journal: time - name (kind).
var journalHeading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(\d[\d./-]{7,9} \d[\d:]{3,7}(?: ?[AP]M)?) [-–—] (.*) \([^()\n]+\)[ \t]*$`)
})

// A table is held in memory, where JSON and XML stream.
const maxTable, maxTableRows, maxTableCells = 2 * limit.GB, 2_000_000, 200_000_000

func (r *reader) readTable(text *bufio.Reader) error {
	var widest []string
	t, err := table.Open(limit.NewReader(text, maxTable), func(cells []string) bool {
		if len(cells) > len(widest) {
			widest = slices.Clone(cells)
		}
		l, err := newLayout(cells, r.Columns)
		return err == nil && (l.has("id") && l.holdsText() || l.has("title") && (l.has("description") || len(r.Columns) > 0))
	})
	if errors.Is(err, table.ErrNoHeader) {
		_, err = newLayout(widest, r.Columns)
		return cmp.Or(err, fmt.Errorf("found no columns for a ticket's id and title among %s: "+
			"name them with --map id=COLUMN --map title=COLUMN", quoteAll(widest)))
	} else if err != nil {
		return err
	}
	l, err := newLayout(t.Header, r.Columns)
	if err != nil {
		return err
	}
	if !l.has("description") && !l.has("comments") {
		r.Warn(fmt.Sprintf("%s: only titles are read; name a column with --map description=COLUMN from %s", r.path, quoteAll(t.Header)))
	}
	if !l.has("id") {
		r.Warn(r.path + ": there is no id column, so ids are made from titles and dates; name one with --map id=COLUMN")
	}
	// Every row is read first: the date that tells days from months may be the last.
	var rows []table.Row
	var dates []string
	row, err := t.Next()
	for ; err == nil; row, err = t.Next() {
		if len(rows) == maxTableRows || len(rows)*len(t.Header) > maxTableCells {
			return fmt.Errorf("more than the limit of %d rows or %d cells; split it", maxTableRows, maxTableCells)
		}
		rows, dates = append(rows, row), append(dates, l.dates(row.Cells)...)
	}
	r.clock.From1904 = t.From1904
	r.clock.Learn(dates)
	if stop := r.emitRows(l, rows); stop != nil || errors.Is(err, io.EOF) {
		return stop
	}
	return err
}

func (l layout) dates(cells []string) []string {
	dates := slices.Concat(l.values("created", cells), l.values("updated", cells), []string{l.resolved(cells)})
	for _, cell := range l.values("comments", cells) {
		for _, heading := range journalHeading().FindAllStringSubmatch(cell, -1) {
			dates = append(dates, heading[1])
		}
	}
	return dates
}

// resolved is when a row's ticket was resolved, or "" if the column only says whether: yes, no, 0 or 1.
func (l layout) resolved(cells []string) string {
	if text := l.text("resolved", cells); len(text) > 1 && strings.ContainsAny(text, "0123456789") {
		return text
	}
	return ""
}

func (r *reader) emitRows(l layout, rows []table.Row) error {
	// With no title, and comments or an author, the rows are comments on tickets in another file.
	onlyComments := !l.has("title") && !l.has("status") && (!l.has("description") || l.has("author"))
	for len(rows) > 0 {
		where, cells := fmt.Sprintf("%s:%d", r.path, rows[0].Line), rows[0].Cells
		times := &timeReader{clock: &r.clock}
		var more []cases.Turn
		// A report that joins tickets with comments repeats the ticket on a row for each.
		for rows = rows[1:]; len(rows) > 0 && !onlyComments && l.sameTicket(cells, rows[0].Cells); rows = rows[1:] {
			more = append(more, l.comments(rows[0].Cells, times)...)
		}
		t, err := l.ticket(cells, more, times)
		var stop error
		if onlyComments {
			turn := t.Turns[0]
			turn.Text = cmp.Or(turn.Text, l.text("comments", cells))
			stop = r.addComment(where, t.ID, turn, err)
		} else {
			stop = r.wait(where, t, err)
		}
		if stop != nil {
			return stop
		}
	}
	return nil
}

func (l layout) sameTicket(a, b []string) bool {
	return l.has("id") && l.has("comments") && l.text("id", a) == l.text("id", b) && l.text("title", a) == l.text("title", b)
}

// ticket reads a row, adding comments from further rows.
func (l layout) ticket(cells []string, more []cases.Turn, times *timeReader) (cases.Ticket, error) {
	get := func(field string) string { return l.text(field, cells) }
	t := cases.Ticket{
		ID: get("id"), Title: get("title"), URL: get("url"), Status: get("status"),
		Resolution: get("resolution"), RootCause: get("root_cause"), Partial: !l.has("comments") && !l.has("fix"),
		Created: times.read(label(get("created"))), Updated: times.read(label(get("updated"))), Resolved: times.read(label(l.resolved(cells))),
	}
	if !l.has("id") { // the same row must get the same id in the next import, wherever it has moved
		sum := sha256.Sum256([]byte(t.Title + "\n" + cmp.Or(get("created"), get("description"))))
		t.ID = fmt.Sprintf("row-%x", sum[:6])
	}
	for field := range l {
		if key, ok := strings.CutPrefix(field, metaPrefix); ok {
			t.Metadata.Add(key, l.values(field, cells)...)
		}
	}
	description := cases.Turn{Author: get("author"), Time: t.Created, Text: get("description")}
	t.Turns = withComments([]cases.Turn{description}, append(l.comments(cells, times), more...))
	if fix := get("fix"); fix != "" {
		t.Turns = append(t.Turns, cases.Turn{Time: t.Resolved, Text: "## Resolution\n" + fix})
	}
	if times.err != nil {
		return t, fmt.Errorf("%s: %w", t.ID, times.err)
	}
	return t, nil
}

func (l layout) comments(cells []string, times *timeReader) (turns []cases.Turn) {
	for _, cell := range l.values("comments", cells) {
		if entries := journal(cell, times); entries != nil {
			turns = append(turns, entries...)
			continue
		}
		turn := cases.Turn{Text: cell}
		if parts := strings.SplitN(cell, ";", 3); len(parts) == 3 { // Jira writes date;account;text
			if at, err := times.clock.Parse(inEnglish(parts[0])); !errors.Is(err, table.ErrNotTime) {
				turn = cases.Turn{Time: at, Author: parts[1], Text: parts[2]}
			}
		}
		turns = append(turns, turn)
	}
	return turns
}

// journal splits a ServiceNow journal, which has the newest entry first, and returns the oldest first.
func journal(cell string, times *timeReader) (turns []cases.Turn) {
	end := len(cell)
	for _, at := range slices.Backward(journalHeading().FindAllStringSubmatchIndex(cell, -1)) {
		author := cell[at[4]:at[5]]
		turns = append(turns, cases.Turn{
			Time: times.read(label(cell[at[2]:at[3]])), Author: author, Bot: strings.EqualFold(author, "system"),
			Text: strings.TrimSpace(cell[at[1]:end]),
		})
		end = at[0]
	}
	if turns != nil && end > 0 {
		turns = append(turns, cases.Turn{Time: turns[len(turns)-1].Time, Text: cell[:end]})
	}
	return turns
}

// readFlatRecord reads a JSON object, such as ServiceNow's, as one row of a table.
func (r *reader) readFlatRecord(where string, fields map[string]json.RawMessage) error {
	header := slices.Sorted(maps.Keys(fields))
	cells := make([]string, len(header))
	for i, name := range header {
		var values labels
		_ = json.Unmarshal(fields[name], &values) // a field of another shape is none of ours
		cells[i] = strings.Join(values, ", ")
	}
	l, err := newLayout(header, r.Columns)
	if err != nil {
		return r.emit(where, cases.Ticket{}, err)
	}
	t, err := l.ticket(cells, nil, &timeReader{clock: &r.clock})
	return r.emit(where, t, err)
}

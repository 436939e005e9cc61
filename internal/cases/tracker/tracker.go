// Package tracker reads tickets from trackers' exports and APIs.
package tracker

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/table"
)

// sniffBytes at the start of a file show its format.
const sniffBytes = 4096

// Options say how to read files.
type Options struct {
	// Columns maps a field (see Fields) or "meta.KEY" to the table's columns that hold it.
	Columns map[string][]string
	// Dates settles dates such as 01/02/2027 when a file does not.
	Dates table.DateOrder
	// Prefix goes before every id, to keep apart trackers that number alike.
	Prefix string
	// Stdin is read for the path "-".
	Stdin io.Reader
	// Warn hears of what was read but is incomplete.
	Warn func(message string)
}

// FileError is a file that could not be read to its end. Any other error is one bad record.
type FileError struct{ error }

func (e FileError) Unwrap() error { return e.error }

// errStopped unwinds the readers when the caller wants no more tickets.
var errStopped = errors.New("stopped")

// Read yields the tickets in files and folders, whose formats it recognises.
// An error names a bad record or file, and reading goes on after it.
func Read(paths []string, options Options) iter.Seq2[cases.Ticket, error] {
	return func(yield func(cases.Ticket, error) bool) {
		if options.Warn == nil {
			options.Warn = func(string) {}
		}
		r := &reader{Options: options, yield: yield, comments: map[string][]cases.Turn{}}
		for _, path := range paths {
			r.readPath(path)
		}
		r.joinComments()
	}
}

type reader struct {
	Options
	yield   func(cases.Ticket, error) bool
	stopped bool

	path    string // of the file being read
	clock   table.Clock
	records int
	// GitHub and Zendesk export comments apart, so their tickets wait until every file is read.
	waiting  []waitingTicket
	comments map[string][]cases.Turn
}

type waitingTicket struct {
	cases.Ticket
	where string
}

func (r *reader) send(t cases.Ticket, err error) error {
	r.stopped = r.stopped || !r.yield(t, err)
	if r.stopped {
		return errStopped
	}
	return nil
}

// emit passes on a record's ticket, or the reason there is none. where is its place in the file.
func (r *reader) emit(where string, t cases.Ticket, err error) error {
	r.records++
	if t.ID = strings.TrimSpace(t.ID); t.ID != "" {
		t.ID = r.Prefix + t.ID
	}
	if err = cmp.Or(err, t.Validate()); err != nil {
		return r.send(cases.Ticket{}, fmt.Errorf("%s: %w", where, err))
	}
	return r.send(t, nil)
}

func (r *reader) readPath(root string) {
	if root == "-" {
		r.fail(root, r.readStream("standard input", "", r.Stdin))
		return
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		r.fail(root, r.readFile(root, filepath.Base(root)))
		return
	}
	files := 0
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch path := filepath.Join(root, name); {
		case err != nil:
			r.fail(path, err)
		case name != "." && strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case !entry.IsDir() && isExport(name):
			files++
			r.fail(path, r.readFile(path, name))
		}
		return nil
	})
	if files == 0 {
		r.fail(root, cmp.Or(err, errors.New("the folder holds no Markdown, JSON, XML, CSV or xlsx file")))
	}
}

func (r *reader) fail(path string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil && !r.stopped {
		_ = r.send(cases.Ticket{}, FileError{fmt.Errorf("%s: %w", path, err)})
	}
}

func extension(name string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
}

// isExport picks the files of a folder that hold tickets. A folder's own README and template do not.
func isExport(name string) bool {
	base := strings.ToLower(filepath.Base(name))
	skipped := strings.EqualFold(name, "readme.md") || strings.HasSuffix(base, "template.md") ||
		strings.HasPrefix(base, ".") || strings.HasPrefix(base, "~$")
	return !skipped &&
		slices.Contains([]string{".md", ".markdown", ".json", ".jsonl", ".ndjson", ".xml", ".csv", ".tsv", ".xlsx"}, extension(name))
}

func (r *reader) readFile(path, name string) error {
	if r.stopped {
		return errStopped
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return r.readStream(path, name, f)
}

// readStream reads one file. name is its path within the folder being imported.
func (r *reader) readStream(path, name string, source io.Reader) error {
	r.path, r.clock, r.records = path, table.Clock{Order: r.Dates}, 0
	text, err := table.Text(source)
	if err != nil {
		return err
	}
	head, err := text.Peek(sniffBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if len(bytes.TrimSpace(head)) == 0 {
		return errors.New("the file is empty")
	}
	if err = r.readerFor(name, bytes.TrimSpace(head))(text); err == nil && r.records == 0 {
		r.Warn(path + " holds no tickets")
	}
	return err
}

func (r *reader) readerFor(name string, head []byte) func(*bufio.Reader) error {
	ext := extension(name)
	isLines := ext == ".jsonl" || ext == ".ndjson"
	firstLine, _, _ := bytes.Cut(head, []byte("\n"))
	spread := len(bytes.TrimSpace(firstLine)) == 1 || head[0] == '[' // one value over many lines
	switch {
	case ext == ".md" || ext == ".markdown":
		return func(text *bufio.Reader) error { return r.readPostmortem(name, text) }
	case !spread && (isLines || head[0] == '{' && bytes.Contains(head, []byte("\n{"))):
		return r.readJSONLines
	case head[0] == '{' || head[0] == '[' && ext != ".csv" || ext == ".json":
		return r.readJSON
	case head[0] == '<':
		return r.readJiraXML
	}
	return r.readTable
}

// wait holds a ticket whose comments may be in another file.
func (r *reader) wait(where string, t cases.Ticket, err error) error {
	if err != nil || !t.Partial {
		return r.emit(where, t, err)
	}
	r.records++
	r.waiting = append(r.waiting, waitingTicket{t, where})
	return nil
}

func (r *reader) addComment(where, id string, turn cases.Turn, err error) error {
	if err != nil {
		return r.emit(where, cases.Ticket{}, err)
	}
	r.records++
	r.comments[id] = append(r.comments[id], turn)
	return nil
}

func (r *reader) joinComments() {
	joined, bare := map[string]bool{}, 0
	for _, t := range r.waiting {
		if comments := r.comments[t.ID]; len(comments) > 0 {
			t.Turns, t.Partial = withComments(t.Turns, comments), false
		} else {
			bare++
		}
		joined[t.ID] = true
		_ = r.emit(t.where, t.Ticket, nil)
	}
	if bare > 0 && len(r.comments) == 0 {
		r.Warn(fmt.Sprintf("%d tickets have no comments; if the tracker exports those apart, give both files in one command", bare))
	}
	var orphans []string
	for id := range r.comments {
		if !joined[id] {
			orphans = append(orphans, id)
		}
	}
	if len(orphans) > 0 {
		_ = r.send(cases.Ticket{}, fmt.Errorf("comments on %d tickets, such as %s, came without the tickets: "+
			"give both exports in one command", len(orphans), slices.Min(orphans)))
	}
}

// withComments puts comments in order after the description, dropping blanks and
// repeats. Zendesk repeats the description as the first comment.
func withComments(turns, comments []cases.Turn) []cases.Turn {
	type identity struct {
		at   int64
		text string
	}
	comments = append(slices.Clone(turns[1:]), comments...)
	if !slices.ContainsFunc(comments, func(t cases.Turn) bool { return t.Time.IsZero() }) {
		slices.SortStableFunc(comments, func(a, b cases.Turn) int { return a.Time.Compare(b.Time) })
	}
	all, seen := turns[:1:1], map[identity]bool{}
	for _, c := range comments {
		id := identity{c.Time.Unix(), strings.TrimSpace(c.Text)}
		if id.text != "" && !seen[id] && id.text != strings.TrimSpace(all[0].Text) {
			all, seen[id] = append(all, c), true
		}
	}
	return all
}

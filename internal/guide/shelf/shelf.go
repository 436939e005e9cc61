// Package shelf holds a team's guides, and finds the one for an alert. Names and
// addresses from outside are only compared with what it holds: none is opened or fetched.
package shelf

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/redact"
)

// Entry is one runbook.
type Entry struct {
	// Name is its place within the folder, with "#anchor" if its file holds several.
	Name string `json:"name"`
	// Path is what guide.Load takes.
	Path   string   `json:"-"`
	Title  string   `json:"title"`
	Alerts []string `json:"alerts,omitempty"`
	// Problem says why the file could not be read.
	Problem string `json:"problem,omitempty"`

	heading, anchor string
	urls            []string
	// words are worked out at the first search, which an alert with a guide never needs.
	words func() map[string]float64
}

// Shelf is the guides under some paths, as they are on disk now. It is safe for concurrent use, and nil is empty.
type Shelf struct {
	roots []string
	mu    sync.Mutex
	read  map[string]file
}

// file is what was read from a path when it had this size and time.
type file struct {
	size     int64
	modified time.Time
	entries  []Entry
}

// Open returns the shelf of these files and folders, which must exist. It reads them when it is used.
func Open(paths ...string) (*Shelf, error) {
	s := &Shelf{}
	for _, path := range paths {
		root, err := filepath.Abs(path)
		if err == nil {
			_, err = os.Stat(root)
		}
		if err != nil {
			return nil, fmt.Errorf("guides.paths: %w", err)
		}
		s.roots = append(s.roots, root)
	}
	return s, nil
}

// List returns every runbook, in the order of the paths and then of the names.
func (s *Shelf) List() []Entry {
	entries := []Entry{}
	if s == nil {
		return entries
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	now, taken := map[string]file{}, map[string]bool{}
	for _, root := range s.roots {
		walk(root, func(path, name string, info fs.FileInfo) {
			if _, listed := now[path]; listed {
				return
			}
			f, known := s.read[path]
			if !known || f.size != info.Size() || !f.modified.Equal(info.ModTime()) {
				f = file{info.Size(), info.ModTime(), read(path)}
			}
			for taken[name] {
				name = filepath.Base(root) + "/" + name
			}
			now[path], taken[name] = f, true
			for _, e := range f.entries {
				e.Name = strings.TrimSuffix(name+"#"+e.anchor, "#")
				e.Title = cmp.Or(e.Title, name)
				entries = append(entries, e)
			}
		})
	}
	s.read = now
	return entries
}

// walk visits the Markdown files at or below root, but not in hidden folders. What cannot be listed holds no guide.
func walk(root string, visit func(path, name string, info fs.FileInfo)) {
	if info, err := os.Stat(root); err == nil && info.Mode().IsRegular() {
		visit(root, filepath.Base(root), info)
		return
	}
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if path := filepath.Join(root, name); guide.IsMarkdown(name) {
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				visit(path, name, info)
			}
		}
		return nil
	})
}

func read(path string) (entries []Entry) {
	doc, err := guide.Read(path)
	if err != nil {
		return []Entry{{Path: path, Problem: strings.ReplaceAll(err.Error(), path, filepath.Base(path)), words: func() map[string]float64 { return nil }}}
	}
	for _, s := range doc.Subjects() {
		entries = append(entries, Entry{
			Path: strings.TrimSuffix(path+"#"+s.Heading, "#"), Title: redact.Text(s.Title), Alerts: s.Alerts,
			heading: s.Heading, anchor: s.Anchor, urls: s.URLs,
			words: sync.OnceValue(func() map[string]float64 { return weigh(s, filepath.Base(path)) }),
		})
	}
	return entries
}

// Find returns the runbook with this Name or Path.
func (s *Shelf) Find(name string) (Entry, bool) {
	entries := s.List()
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == name || e.Path == name }); i >= 0 {
		return entries[i], true
	}
	return Entry{}, false
}

// Named returns the runbooks that have every word of the query in their name, title or alerts.
func (s *Shelf) Named(query string) []Entry {
	words := strings.Fields(strings.ToLower(query))
	return slices.DeleteFunc(s.List(), func(e Entry) bool {
		text := strings.ToLower(e.Name + " " + e.Title + " " + strings.Join(e.Alerts, " "))
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
}

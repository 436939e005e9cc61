package lint

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// Edit changes one line: it replaces Old with New, or adds a line Before it.
type Edit struct {
	Line   int    `json:"line"`
	Old    string `json:"old,omitempty"`
	New    string `json:"new,omitempty"`
	Before string `json:"before,omitempty"`
}

// Fix applies the findings' edits to their files and counts them. Every other byte stays as it was.
func Fix(findings []Finding) (applied int, err error) {
	byFile := map[string][]Finding{}
	for _, finding := range findings {
		if finding.Edit != nil {
			byFile[finding.File] = append(byFile[finding.File], finding)
		}
	}
	for path, findings := range byFile {
		count, failure := fixFile(path, findings)
		applied, err = applied+count, errors.Join(err, failure)
	}
	return applied, err
}

func fixFile(path string, findings []Finding) (applied int, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	lines := strings.SplitAfter(string(data), "\n")
	for _, finding := range findings {
		edit := finding.Edit
		switch {
		case !utf8.Valid(data):
			return 0, fmt.Errorf("%s: only UTF-8 files can be fixed; save it as UTF-8", path)
		case edit.Line > len(lines) || !strings.Contains(lines[edit.Line-1], edit.Old):
			continue
		}
		line := lines[edit.Line-1]
		if edit.Before != "" {
			lines[edit.Line-1] = edit.Before + line[len(strings.TrimRight(line, "\r\n")):] + line
		} else {
			lines[edit.Line-1] = strings.Replace(line, edit.Old, edit.New, 1)
		}
		applied++
	}
	if applied == 0 {
		return 0, nil
	}
	return applied, replace(path, strings.Join(lines, ""))
}

// replace swaps in the new text at once, so that a crash leaves the old or the new.
func replace(path, text string) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	temporary := path + ".inquest-fix"
	defer os.Remove(temporary)
	if err := os.WriteFile(temporary, []byte(text), info.Mode().Perm()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

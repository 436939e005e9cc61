// Package demo holds an incident recorded from a real fault: a shop of five
// processes on loopback, in which a background job hogs the lock that every order needs.
// README.md says how it was made.
package demo

import (
	"embed"
	"io/fs"
	"os"
)

//go:embed incident
var recording embed.FS

// Extract writes the incident's files into dir. It overwrites nothing.
func Extract(dir string) error {
	files, err := fs.Sub(recording, "incident")
	if err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}

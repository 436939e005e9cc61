package cli

import (
	"io"
	"os"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/term"
)

// readableColumns is the width used for a pipe, and the most used of a wide terminal.
const readableColumns = 120

func (a *app) columns() int {
	if f, ok := a.stdout.(*os.File); ok {
		if width, _, err := term.GetSize(f.Fd()); err == nil && width > 0 {
			return min(width, readableColumns)
		}
	}
	return readableColumns
}

// printStyled prints with as much colour as stdout can show, which for a pipe is none.
func (a *app) printStyled(text string) error {
	_, err := io.WriteString(colorprofile.NewWriter(a.stdout, os.Environ()), text)
	return err
}

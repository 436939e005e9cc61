// Package table reads tables, numbers and times as people and their tools
// really save them. Errors name the line; the caller adds the file.
package table

import (
	"bufio"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxLine bounds one line or record. It holds the header of 100,000 labelled series.
	MaxLine = 32 << 20
	// maxLines counts those that hold no record too, such as blank ones and a stack trace's.
	maxLines = 300_000_000
	// Telemetry compresses up to about 100 times and a bomb about 1,000. Small
	// files are exempt because they are harmless at any ratio.
	maxExpansion  = 500
	expansionFree = 64 << 20

	bufferSize = 64 << 10
)

// ErrLongLine says that a line or record is longer than MaxLine.
var ErrLongLine = fmt.Errorf("longer than the limit of %d MB", MaxLine>>20)

// Text returns r as UTF-8 text: unpacked if it is gzipped, and converted if a
// byte order mark says UTF-16.
func Text(r io.Reader) (*bufio.Reader, error) {
	text := bufio.NewReaderSize(r, bufferSize)
	if HasPrefix(text, "\x1f\x8b") {
		packed := &CountingReader{Reader: text}
		unpacked, err := gzip.NewReader(packed)
		if err != nil {
			return nil, fmt.Errorf("damaged gzip data: %w", err)
		}
		text = bufio.NewReaderSize(&bombGuard{packed: packed, unpacked: unpacked}, bufferSize)
	}
	return bufio.NewReaderSize(transform.NewReader(text, unicode.BOMOverride(transform.Nop)), bufferSize), nil
}

// HasPrefix reports whether the unread input starts with prefix.
func HasPrefix(r *bufio.Reader, prefix string) bool {
	head, _ := r.Peek(len(prefix))
	return string(head) == prefix
}

// CountingReader counts the bytes read through it.
type CountingReader struct {
	io.Reader
	Count int64
}

func (c *CountingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.Count += int64(n)
	return n, err
}

// bombGuard stops input that expands beyond reason. Its errors are sticky, so
// one that a Peek swallowed is met again.
type bombGuard struct {
	packed   *CountingReader
	unpacked io.Reader
	size     int64
	err      error
}

func (g *bombGuard) Read(p []byte) (n int, err error) {
	if g.err != nil {
		return 0, g.err
	}
	n, g.err = g.unpacked.Read(p)
	g.size += int64(n)
	switch {
	case errors.Is(g.err, io.ErrUnexpectedEOF), errors.Is(g.err, gzip.ErrChecksum), errors.Is(g.err, gzip.ErrHeader), errors.As(g.err, new(flate.CorruptInputError)):
		g.err = fmt.Errorf("damaged gzip data: %w", g.err)
	case g.size > expansionFree && g.size > maxExpansion*g.packed.Count:
		g.err = fmt.Errorf("expands more than the limit of %d times; unpack it yourself if it is genuine", maxExpansion)
	}
	return n, g.err
}

// Lines reads lines of bounded length and counts them.
type Lines struct {
	text   *bufio.Reader
	end    byte
	long   []byte
	Number int // of the line last returned
}

// NewLines reads lines that end in LF or CRLF, or in CR if the start has no LF
// outside quotes: spreadsheets that end rows in CR still break a cell's lines with LF.
func NewLines(text *bufio.Reader) *Lines {
	lines := &Lines{text: text, end: '\n'}
	head, _ := text.Peek(text.Size())
	if i := bytes.IndexByte(head, '\r'); i >= 0 && i < len(head)-1 && !hasUnquotedLF(head) {
		lines.end = '\r'
	}
	return lines
}

func hasUnquotedLF(head []byte) bool {
	quoted, rowEnded := false, false
	for _, c := range head {
		switch {
		case c == '"':
			quoted = !quoted
		case c == '\r' && !quoted:
			rowEnded = true
		case c == '\n' && (!quoted || !rowEnded):
			return true
		}
	}
	return false
}

// Next returns a line without its ending, valid until the next call, or io.EOF.
func (l *Lines) Next() ([]byte, error) {
	line, err := l.text.ReadSlice(l.end)
	if errors.Is(err, bufio.ErrBufferFull) {
		l.long = append(l.long[:0], line...)
		for errors.Is(err, bufio.ErrBufferFull) {
			if len(l.long) > MaxLine {
				return nil, fmt.Errorf("line %d: %w", l.Number+1, ErrLongLine)
			}
			line, err = l.text.ReadSlice(l.end)
			l.long = append(l.long, line...)
		}
		line = l.long
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("line %d: %w", l.Number+1, err)
	}
	if len(line) == 0 {
		return nil, io.EOF
	}
	if l.Number++; l.Number > maxLines {
		return nil, fmt.Errorf("more than the limit of %d million lines; export a shorter time", maxLines/1_000_000)
	}
	for len(line) > 0 && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
		line = line[:len(line)-1]
	}
	return line, nil
}

package decode

import (
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/table"
)

// A block is enough work to be worth handing to a core, and small enough to stay in its cache.
const blockBytes, blockLines = 256 << 10, 2048

// logBlock is a run of lines that one goroutine parses. Its memory is used again, so what is kept of them is copied.
type logBlock struct {
	text  []byte
	ends  []int
	first int // the number of its first line

	parser  lineParser
	assumed habits // of the log, when parsing began
	parsing limit.Group
	lines   []logLine
	scratch []byte
	err     error // of the line after the last in lines
}

// habits are what one line may teach about how to read those after it.
type habits struct {
	order table.DateOrder
	dated bool
}

func (p *lineParser) habits() habits { return habits{p.clock.Order, p.dated} }

// readBlocks parses lines on every core, and adds them in their order on this goroutine.
func (r *logReader) readBlocks(lines *table.Lines) error {
	ring := make([]logBlock, 2*runtime.GOMAXPROCS(0))
	var readErr error
	for read, added := 0, 0; readErr == nil || added < read; added++ {
		for ; readErr == nil && read < added+len(ring); read++ {
			b := &ring[read%len(ring)]
			readErr = b.fill(lines)
			b.follow(&r.lineParser)
			b.parsing.Go(b.parse)
		}
		if err := r.addBlock(&ring[added%len(ring)]); err != nil {
			return err
		}
	}
	if errors.Is(readErr, io.EOF) {
		return nil
	}
	return readErr
}

func (b *logBlock) fill(lines *table.Lines) (err error) {
	b.text, b.ends, b.first = b.text[:0], b.ends[:0], lines.Number+1
	for err == nil && len(b.text) < blockBytes && len(b.ends) < blockLines {
		var line []byte
		if line, err = lines.Next(); err == nil {
			b.text = append(b.text, line...)
			b.ends = append(b.ends, len(b.text))
		}
	}
	return err
}

// follow makes the block's parser take up where another stands.
func (b *logBlock) follow(p *lineParser) {
	b.parser = lineParser{source: p.source, component: p.component, clock: p.clock, dated: p.dated, keys: b.parser.keys}
	b.assumed = p.habits()
}

func (b *logBlock) parse() {
	if cap(b.lines) < len(b.ends) {
		b.lines = make([]logLine, len(b.ends))
	}
	b.lines, b.scratch = b.lines[:len(b.ends)], b.scratch[:0]
	b.err = nil
	start := 0
	for i, end := range b.ends {
		line := &b.lines[i]
		if err := b.parser.parse(view(b.text[start:end]), line); err != nil {
			b.lines, b.err = b.lines[:i], fmt.Errorf("line %d: %w", b.first+i, err)
			return
		}
		if start = end; line.timed {
			b.scratch = line.Prepare(b.scratch)
		}
	}
}

func (r *logReader) addBlock(b *logBlock) error {
	if b.parsing.Wait(); b.assumed != r.habits() { // an earlier block learnt something meanwhile
		b.follow(&r.lineParser)
		b.parse()
	}
	b.parser.clock.AssumedUTC = b.parser.clock.AssumedUTC || r.clock.AssumedUTC
	r.clock, r.dated = b.parser.clock, b.parser.dated
	added, wasOpen := r.entries, r.open
	for i := range b.lines {
		if err := r.add(&b.lines[i], b.first+i); err != nil {
			return err
		}
	}
	if r.entries > added || !wasOpen { // the open entry began in this block
		r.entry.own()
	}
	return b.err
}

// Package mcp offers cases, guides and investigations to agents over the Model
// Context Protocol. An agent gets the doors that a person has, less the right
// to state facts or approve commands.
package mcp

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/inquest-dev/inquest/internal/clip"
	"github.com/inquest-dev/inquest/internal/config"
	"github.com/inquest-dev/inquest/internal/investigate"
	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/redact"
)

//go:embed instructions.txt
var instructions string

// Tools is the tools that one caller gets.
type Tools struct {
	*investigate.Desk
	// Caller is whom the agent acts for, if that is known. The record has it beside the word "agent".
	Caller string
	// ReadOnly leaves out the tools that add to the record.
	ReadOnly bool
	// Remote refuses every path of this machine. Guides are then named as on the desk's shelf.
	Remote bool
}

// agent is who the record says acted.
func (t Tools) agent() string { return strings.TrimSpace("agent " + t.Caller) }

// toolbox is a server that is being given its tools.
type toolbox struct {
	*sdk.Server
	readOnly bool
}

// Server returns an MCP server with every tool.
func (t Tools) Server() *sdk.Server {
	s := toolbox{sdk.NewServer(&sdk.Implementation{Name: "inquest", Version: config.Version()}, &sdk.ServerOptions{Instructions: instructions}), t.ReadOnly}
	t.addCaseTools(s)
	t.addGuideTools(s)
	t.addFlowTools(s)
	t.addInvestigationTools(s)
	t.addTelemetryTools(s)
	return s.Server
}

// maxMessage bounds what a client sends on standard input.
const maxMessage = 16 * limit.MB

// ErrBadMessage is wrapped when a session ends on what its client sent.
var ErrBadMessage = fmt.Errorf("standard input must be JSON-RPC, one message of at most %s a line", maxMessage)

// ServeStdio serves one client until it leaves.
func (t Tools) ServeStdio(ctx context.Context) error {
	err := t.Server().Run(ctx, &sdk.StdioTransport{MaxLineLength: int(maxMessage)})
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, io.EOF) {
		return nil
	} else if _, broken := errors.AsType[*fs.PathError](err); broken {
		return err
	}
	// The library names none of its errors, but only the streams themselves and a message can end a session.
	return fmt.Errorf("%w: %s", ErrBadMessage, clip.Runes(redact.Text(err.Error()), maxError))
}

// effect is what a tool changes. None changes the systems under investigation.
type effect bool

const (
	reads   effect = true
	records effect = false // it adds to Inquest's own record
)

// add registers a tool whose arguments are described by the tags of In.
func add[In any](s toolbox, name string, e effect, description string, work func(context.Context, In) (any, error)) {
	if s.readOnly && e == records {
		return
	}
	tool := &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: bool(e), DestructiveHint: new(false)}}
	sdk.AddTool(s.Server, tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		var reply any
		err := limit.Contain(func() (err error) { // the library would let a panic end the process
			reply, err = work(ctx, in)
			return err
		})
		if err != nil { // which may quote an argument of any length
			return nil, nil, errors.New(clip.Runes(redact.Text(err.Error()), maxError))
		}
		text, err := bounded(reply)
		return nil, text, err
	})
}

const (
	// maxReply is about 10,000 tokens, and pageBytes leaves room in it for what surrounds a page.
	maxReply  = 40_000
	pageBytes = 20_000
	pageItems = 25
	maxError  = 2000
)

// bounded cuts a reply's longest texts and lists until it fits.
func bounded(reply any) (json.RawMessage, error) {
	for most := maxReply / 4; most > 0; most /= 2 {
		text, err := json.Marshal(reply)
		if err != nil || len(text) <= maxReply {
			return text, err
		}
		var plain any
		if err := json.Unmarshal(text, &plain); err != nil {
			return nil, err
		}
		reply = shorten(plain, most)
	}
	return nil, errors.New("the reply is too large: ask for less")
}

// shorten cuts each text to most characters, and each list to a tenth as many items.
func shorten(value any, most int) any {
	switch v := value.(type) {
	case string:
		return clip.Runes(v, most)
	case []any:
		if keep := max(pageItems, most/10); len(v) > keep {
			v = append(v[:keep], fmt.Sprint("… (cut at ", keep, " items)"))
		}
		for i := range v {
			v[i] = shorten(v[i], most)
		}
		return v
	case map[string]any:
		for key := range v {
			v[key] = shorten(v[key], most)
		}
	}
	return value
}

// Paging is the argument of every tool that returns a list.
type Paging struct {
	Offset int `json:"offset,omitempty" jsonschema:"where to continue: the next_offset of the previous reply"`
}

// page is part of a list. NextOffset is absent from the last.
type page[T any] struct {
	Items      []T `json:"items"`
	Total      int `json:"total"`
	NextOffset int `json:"next_offset,omitempty"`
}

func pageOf[T any](items []T, at Paging) page[T] {
	p := page[T]{Items: []T{}, Total: len(items)}
	size := 0
	for i := max(0, at.Offset); i < len(items); i++ {
		text, _ := json.Marshal(items[i]) // bounded reports what cannot be encoded
		if size += len(text); len(p.Items) == pageItems || size > pageBytes && len(p.Items) > 0 {
			p.NextOffset = i
			break
		}
		p.Items = append(p.Items, items[i])
	}
	return p
}

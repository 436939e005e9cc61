// Package httpapi calls any HTTP API below one address.
package httpapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/remote"
)

// Source is one API.
type Source struct{ *remote.Client }

// Open makes a source. It does not connect.
func Open(spec source.Spec) (source.Adapter, error) {
	client, err := remote.New(spec)
	return &Source{client}, err
}

// Query returns the body as Stdout. JSON also gives rows: an array's items, or the one object.
func (s *Source) Query(ctx context.Context, request source.Request) (result source.Result, err error) {
	call, parts, err := s.ParseCall(request.Parts)
	if err != nil {
		return result, err
	}
	if call.Method != http.MethodGet && call.Method != http.MethodHead && !request.Write {
		return result, fmt.Errorf("the source is read-only, and %s may write; it needs approval", call.Method)
	}
	var text string
	switch kind := call.Header.Get("Content-Type"); {
	case strings.Contains(kind, "urlencoded"):
		text = source.Token{Parts: parts}.Join(nil, func(v any) string { return url.QueryEscape(source.Spell(v)) })
	case strings.HasPrefix(kind, "text/plain"):
		text = source.Token{Parts: parts}.Join(nil, source.Spell)
	default:
		if text, err = remote.RenderJSON(parts, nil); err != nil {
			return result, err
		}
	}
	call.Body = []byte(strings.TrimSpace(text))
	body, err := s.Do(ctx, call)
	if err != nil {
		return result, err
	}
	result.Stdout = string(body)
	if answer, ok := remote.ParseJSON(body); ok {
		if !answer.IsArray() {
			answer = gjson.Parse("[" + answer.Raw + "]")
		}
		answer.ForEach(func(_, item gjson.Result) bool {
			if result.Rows = append(result.Rows, nil); item.IsObject() {
				remote.SetFields(&result, "", item)
			} else {
				result.Set("value", remote.Cell(item))
			}
			return len(result.Rows) <= request.Limit()
		})
		result.Pad()
		result.Cut(request.Limit())
	}
	return result, nil
}

// Check asks for the address itself. Many APIs have nothing there, so 404 shows that the server is up.
func (s *Source) Check(ctx context.Context) (string, error) {
	body, err := s.Do(ctx, remote.Call{Method: http.MethodGet})
	if status, ok := errors.AsType[*remote.StatusError](err); ok && status.Status == http.StatusNotFound {
		return "reachable; nothing at the address itself", nil
	}
	return fmt.Sprintf("answered with %d bytes", len(body)), err
}

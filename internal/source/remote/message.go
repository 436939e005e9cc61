package remote

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/source"
)

// ParseCall reads a request as people write one: "GET /path?query", any
// headers, then the body, which it returns unrendered. Values are escaped for
// the place where they stand, and can choose neither the host nor the method.
func (c *Client) ParseCall(parts []source.Part) (call Call, body []source.Part, err error) {
	line, rest := cutLine(parts)
	for isBlank(line) && len(rest) > 0 {
		line, rest = cutLine(rest)
	}
	if call.Method, call.Path, err = c.requestLine(line); err != nil {
		return call, nil, err
	}
	call.Header = http.Header{}
	for len(rest) > 0 {
		line, after := cutLine(rest)
		name, _, isHeader := strings.Cut(line[0].Text, ":")
		if isBlank(line) {
			return call, after, nil
		} else if !isHeader || !source.IsWord(name, "-") {
			break
		}
		value := source.Token{Parts: line}.Join(nil, source.Spell)[len(name)+1:]
		if strings.ContainsAny(strings.TrimSpace(value), "\r\n\x00") {
			return call, nil, fmt.Errorf("a value in the %s header holds a line break", name)
		}
		call.Header.Add(name, strings.TrimSpace(value))
		rest = after
	}
	return call, rest, nil
}

func (c *Client) requestLine(line []source.Part) (method, path string, err error) {
	for _, part := range line {
		switch {
		case part.Name == "":
			path += part.Text
		case strings.Contains(path, "?"):
			path += url.QueryEscape(source.Spell(part.Value))
		case !strings.Contains(strings.Replace(path, "://", "", 1), "/"):
			return "", "", fmt.Errorf("%s would choose the host; values may stand only in the path, query, headers and body", part.Name)
		default:
			value := source.Spell(part.Value)
			if slices.ContainsFunc(strings.Split(value, "/"), func(s string) bool { return s == "." || s == ".." }) || value == "" {
				return "", "", fmt.Errorf("the value of %s would change which path is called", part.Name)
			}
			path += url.PathEscape(value)
		}
	}
	path, _, _ = strings.Cut(strings.TrimSpace(path), " HTTP/")
	method = http.MethodGet
	if first, rest, _ := strings.Cut(path, " "); source.IsWord(first, "") && rest != "" {
		method, path = strings.ToUpper(first), strings.TrimSpace(rest)
	}
	if strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://") {
		base := c.Base.Scheme + "://" + c.Base.Host + c.Base.EscapedPath()
		rest, inside := strings.CutPrefix(path, base)
		if !inside || rest != "" && rest[0] != '/' && rest[0] != '?' {
			return "", "", fmt.Errorf("the URL is outside this source, which serves %s", base)
		}
		path = rest
	} else if path == "" {
		return "", "", errors.New(`give a request such as "GET /path"`)
	}
	return method, "/" + strings.ReplaceAll(strings.TrimPrefix(path, "/"), " ", "%20"), nil
}

// cutLine splits parts at the author's first line break.
func cutLine(parts []source.Part) (line, rest []source.Part) {
	for i, part := range parts {
		if before, after, found := strings.Cut(part.Text, "\n"); found && part.Name == "" {
			return append(slices.Clone(parts[:i]), source.Part{Text: before}), append([]source.Part{{Text: after}}, parts[i+1:]...)
		}
	}
	return parts, nil
}

func isBlank(line []source.Part) bool {
	return !slices.ContainsFunc(line, func(p source.Part) bool { return p.Name != "" || strings.TrimSpace(p.Text) != "" })
}

// Package yamlfile decodes YAML strictly, so that a typo is an error, and within limits.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/inquest-dev/inquest/internal/limit"
)

const (
	// maxSize is a hundred times the built-in vocabulary.
	maxSize = 4 * limit.MB
	// maxKeys bounds one mapping, since the library compares each key with every other.
	maxKeys = 2000
)

// Read decodes a user's file. Each problem is a line that names the file.
func Read(path string, into any) error {
	data, err := limit.ReadFile(path, maxSize)
	if err != nil {
		return err
	}
	if _, err = parse(data); err == nil {
		err = Decode(data, into)
	}
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		errs := make([]error, len(typeErr.Errors))
		for i, problem := range typeErr.Errors {
			errs[i] = fmt.Errorf("%s: %s", path, withoutGoType(problem))
		}
		return errors.Join(errs...)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// withoutGoType drops the name of our own type from the library's words for an unknown key.
func withoutGoType(problem string) string {
	if start, _, unknown := strings.Cut(problem, " not found in type "); unknown {
		return start + " not found; check its spelling and indentation"
	}
	return problem
}

// Decode decodes a file that is built in. An empty one changes nothing.
func Decode(data []byte, into any) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(into); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// FrontMatter decodes the head of a Markdown file, whose other keys belong to other tools.
func FrontMatter(text string, into any) error {
	root, err := parse([]byte(text))
	if err != nil || root.IsZero() {
		return err
	}
	return root.Decode(into)
}

func parse(data []byte) (*yaml.Node, error) {
	if limit.Bytes(len(data)) > maxSize {
		return nil, limit.TooLarge(maxSize)
	}
	root := &yaml.Node{}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, checkKeys(root)
		case err != nil:
			return nil, withUnseenCause(err, data)
		case root.IsZero():
			root = &document
		case document.Content[0].Tag != "!!null":
			return nil, fmt.Errorf("line %d: a second document would be ignored; remove the --- and merge the two", document.Line)
		}
	}
}

// withUnseenCause names the white space that breaks YAML and that an editor does not show.
func withUnseenCause(err error, data []byte) error {
	for i, line := range strings.Split(string(data), "\n") {
		if strings.HasPrefix(strings.TrimLeft(line, " "), "\t") {
			return fmt.Errorf("%w; line %d is indented with a tab, and YAML takes only spaces", err, i+1)
		} else if strings.Contains(line, "\u00a0") {
			return fmt.Errorf("%w; line %d has a no-break space, as text from a web page does", err, i+1)
		}
	}
	return err
}

// checkKeys stops at the first repeated key, where the library would report every pair.
func checkKeys(node *yaml.Node) error {
	if node.Kind == yaml.MappingNode {
		if len(node.Content) > 2*maxKeys {
			return fmt.Errorf("line %d: more than the limit of %d keys in one mapping", node.Line, maxKeys)
		}
		lines := map[string]int{}
		for i := 0; i < len(node.Content); i += 2 {
			key := node.Content[i]
			if first, repeated := lines[key.Value]; repeated {
				return fmt.Errorf("line %d: the key %.80q is already defined at line %d", key.Line, key.Value, first)
			}
			lines[key.Value] = key.Line
		}
	}
	for _, child := range node.Content {
		if err := checkKeys(child); err != nil {
			return err
		}
	}
	return nil
}

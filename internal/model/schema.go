package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// These build the subset of JSON Schema that every server honours: all fields
// required, no others allowed, no alternatives.

// Field is one property of an object.
type Field struct {
	Name   string
	Schema *jsonschema.Schema
}

// Object has these fields. A model writes them in this order, so put reasons before conclusions.
func Object(fields ...Field) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}}
	for _, f := range fields {
		s.Properties[f.Name], s.Required = f.Schema, append(s.Required, f.Name)
	}
	s.PropertyOrder = s.Required
	return s
}

// Text is a string of at most that many characters.
func Text(description string, most int) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Description: description, MaxLength: &most}
}

// OneOf is one of the values, of which there must be at least one.
func OneOf[T ~string](description string, values ...T) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string", Description: description}
	for _, v := range values {
		if !slices.Contains(s.Enum, any(string(v))) {
			s.Enum = append(s.Enum, string(v))
		}
	}
	return s
}

// Integer is a whole number in a range.
func Integer(description string, least, most int) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "integer", Description: description, Minimum: new(float64(least)), Maximum: new(float64(most))}
}

// Boolean is true or false.
func Boolean(description string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "boolean", Description: description}
}

// List has up to that many items.
func List(item *jsonschema.Schema, most int) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "array", Items: item, MaxItems: &most}
}

// maxSpelled is the most values of a choice that a prompt spells out; longer ones come from its data.
const maxSpelled = 16

// outline shows a schema as an example reply, which is shorter and which small models follow better.
func outline(s *jsonschema.Schema) string {
	var parts []string
	switch {
	case s.Type == "object":
		for _, name := range s.Required {
			parts = append(parts, strconv.Quote(name)+": "+outline(s.Properties[name]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case s.Type == "array":
		return fmt.Sprintf("[up to %d of %s]", *s.MaxItems, outline(s.Items))
	case s.Enum != nil && len(s.Enum) <= maxSpelled:
		for _, v := range s.Enum {
			parts = append(parts, fmt.Sprintf("%q", v))
		}
		return strings.Join(parts, " or ")
	case s.MaxLength != nil:
		return fmt.Sprintf("<%s, at most %d characters>", s.Description, *s.MaxLength)
	case s.Minimum != nil:
		return fmt.Sprintf("<%s, %v to %v>", s.Description, *s.Minimum, *s.Maximum)
	}
	return "<" + s.Type + ": " + s.Description + ">"
}

// withoutLimits is the schema less the bounds that some servers refuse. They are still checked locally.
func withoutLimits(s *jsonschema.Schema) *jsonschema.Schema {
	s = s.CloneSchemas()
	var strip func(*jsonschema.Schema)
	strip = func(s *jsonschema.Schema) {
		s.MaxLength, s.MaxItems, s.Minimum, s.Maximum = nil, nil, nil, nil
		if s.Items != nil {
			strip(s.Items)
		}
		for _, p := range s.Properties {
			strip(p)
		}
	}
	strip(s)
	return s
}

package guide

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/inquest-dev/inquest/internal/table"
	"github.com/inquest-dev/inquest/internal/yamlfile"
)

// Parameter is a value that the guide needs.
type Parameter struct {
	Name string `json:"name"`
	// Type is string, int, float, bool, time, duration or list.
	Type    string `json:"type"`
	Default string `json:"default,omitempty"`
	// From is an expression over earlier steps that gives the value.
	From string `json:"from,omitempty"`
	// Declared is true if the front matter lists it.
	Declared bool `json:"declared,omitempty"`
	Line     int  `json:"line"`
}

// Key is what two spellings of one name share: <pod-name>, $POD_NAME and {podName}.
func Key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Parameter returns the parameter however its name is spelled, or nil.
func (p *Plan) Parameter(name string) *Parameter {
	key := Key(name)
	if i := slices.IndexFunc(p.Parameters, func(each Parameter) bool { return Key(each.Name) == key }); i >= 0 {
		return &p.Parameters[i]
	}
	return nil
}

// Inputs returns the parameters that no step gives.
func (p *Plan) Inputs() []Parameter {
	return slices.DeleteFunc(slices.Clone(p.Parameters), func(each Parameter) bool { return each.From != "" })
}

// Parse converts text to the parameter's type.
func (p Parameter) Parse(text string) (value any, err error) {
	trimmed := strings.TrimSpace(text)
	switch p.Type {
	case "int":
		value, err = strconv.ParseInt(trimmed, 10, 64)
	case "float":
		var number float64
		if number, err = strconv.ParseFloat(trimmed, 64); math.IsNaN(number) || math.IsInf(number, 0) {
			err = strconv.ErrRange
		}
		value = number
	case "bool":
		value, err = strconv.ParseBool(trimmed)
	case "duration":
		value, err = time.ParseDuration(trimmed)
	case "time":
		value, err = parseTime(trimmed)
	case "list":
		var list []any
		for item := range strings.SplitSeq(text, ",") {
			list = append(list, strings.TrimSpace(item))
		}
		value = list
	default:
		value = text
	}
	if err != nil {
		example := map[string]string{
			"int": "42", "float": "0.95", "bool": "true", "duration": "30m", "time": "2026-01-31T09:00:00Z, or -2h for two hours ago",
		}
		return nil, fmt.Errorf("%s: %q is not of type %s; write it like %s", p.Name, text, p.Type, example[p.Type])
	}
	return value, nil
}

// parseTime reads "now", a time ago such as "-2h", or a written time.
func parseTime(text string) (time.Time, error) {
	if ago, err := time.ParseDuration(strings.TrimPrefix(text, "now")); text == "now" || err == nil && ago < 0 {
		return time.Now().Add(ago).UTC().Truncate(time.Second), nil
	}
	return table.ParseTime(text)
}

// typeNamed returns the type that a word of the front matter means, or "".
func typeNamed(word string) string {
	return map[string]string{
		"": "string", "string": "string", "text": "string", "int": "int", "integer": "int", "float": "float", "number": "float",
		"bool": "bool", "boolean": "bool", "time": "time", "timestamp": "time", "datetime": "time", "duration": "duration", "list": "list",
	}[strings.ToLower(word)]
}

// typeByName guesses the type of a parameter that is not declared.
func typeByName(name string) string {
	if slices.Contains([]string{"starttime", "endtime", "incidentstart", "incidentend"}, Key(name)) {
		return "time"
	}
	return "string"
}

// readFrontMatter takes the alert and parameters. Other keys belong to other tools.
func (c *compiler) readFrontMatter() {
	var matter struct {
		Alert      oneOrMore `yaml:"alert"`
		Parameters yaml.Node `yaml:"parameters"`
	}
	if err := yamlfile.FrontMatter(c.doc.frontMatter, &matter); err != nil {
		if strings.Contains(c.doc.frontMatter, "parameters") || strings.Contains(c.doc.frontMatter, "alert:") {
			c.plan.fail(1, "front-matter", "Correct the YAML between the --- lines.", "the front matter cannot be read: %v", err)
		}
		return
	}
	c.plan.Alert = cmp.Or(matter.Alert...)
	entries := matter.Parameters.Content
	for i := 0; i < len(entries); i++ {
		name, details := entries[i], &yaml.Node{}
		if matter.Parameters.Kind == yaml.MappingNode {
			i++
			details = entries[i]
		}
		if err := c.declare(name, details); err != nil {
			c.plan.fail(name.Line, "front-matter", "Write `name: type`, or `name: {type: …, default: …, from: …}`.", "%v", err)
		}
	}
}

func (c *compiler) declare(name, details *yaml.Node) error {
	settings := map[string]string{"name": name.Value, "type": details.Value}
	for _, node := range []*yaml.Node{name, details} {
		if node.Kind == yaml.MappingNode {
			if err := node.Decode(&settings); err != nil {
				return err
			}
		}
	}
	p := Parameter{
		Name: settings["name"], Type: typeNamed(settings["type"]), Default: settings["default"], From: settings["from"],
		Declared: true, Line: name.Line,
	}
	for key := range settings {
		if !slices.Contains([]string{"name", "type", "default", "from", "description"}, key) {
			return fmt.Errorf("parameter %s has the unknown key %q", p.Name, key)
		}
	}
	switch {
	case Key(p.Name) == "" || c.declared[Key(p.Name)]:
		return fmt.Errorf("parameter %q has no name, or that of another", p.Name)
	case p.Type == "":
		return fmt.Errorf("parameter %s has type %q, not string, int, float, bool, time, duration or list", p.Name, settings["type"])
	case p.Default != "":
		if _, err := p.Parse(p.Default); err != nil {
			return err
		}
	}
	c.declared[Key(p.Name)] = true
	c.plan.Parameters = append(c.plan.Parameters, p)
	return nil
}

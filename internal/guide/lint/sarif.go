package lint

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

type object = map[string]any

// SARIF returns the findings as a SARIF 2.1.0 log, ready to be written as JSON.
func SARIF(findings []Finding) any {
	rules := make([]object, len(Rules))
	for i, rule := range Rules {
		rules[i] = object{"id": rule.Name, "shortDescription": object{"text": rule.Summary}, "properties": object{"tags": []string{rule.Category}}}
	}
	results := make([]object, len(findings))
	for i, finding := range findings {
		level := "warning"
		if finding.Fatal {
			level = "error"
		}
		results[i] = object{
			"ruleId":    finding.Rule,
			"ruleIndex": slices.IndexFunc(Rules, func(r Rule) bool { return r.Name == finding.Rule }),
			"level":     level,
			"message":   object{"text": literal(finding.Message + ". " + finding.Fix)},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": uri(finding.File)},
				"region":           object{"startLine": finding.Line},
			}}},
		}
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{{"tool": object{"driver": object{"name": "inquest", "rules": rules}}, "results": results}},
	}
}

// literal escapes what SARIF would take for a link.
func literal(text string) string { return strings.NewReplacer("[", `\[`, "]", `\]`).Replace(text) }

func uri(path string) string {
	address := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		address.Scheme, address.Path = "file", "/"+strings.TrimPrefix(address.Path, "/")
	}
	return address.String()
}

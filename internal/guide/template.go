package guide

import (
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/source/shell"
)

var spelling = struct{ any, angle, program, keyword pattern }{
	any: lazy(`\$?\{\{-?\s*(?:\$labels\.|\.(?:Common|Group)?[Ll]abels\.|labels\.|(?:inputs|params|parameters|vars)\.|\$)?([A-Za-z_][\w-]*)\s*-?\}\}` +
		`|\$\{([A-Za-z_]\w*)\}|\$([A-Za-z_]\w*)|\{([A-Za-z_][\w-]*)\}|` + angleName +
		`|\{(step\w+\.(?:rows|stdout|exit_code)[^{}\n]*)\}|[:@]([A-Za-z_]\w*)` +
		`|\[([A-Z][A-Z\d]{2,}(?:[_-][A-Z\d]{2,})*|[A-Z]{2}(?:_[A-Z\d]+)+)\]|%([A-Z][A-Z\d_]{2,})%|\b(YOUR(?:[_-][A-Z\d]+)+)\b`),
	angle:   lazy(angleName),
	program: lazy(`(awk|jq|yq|jsonpath|template|format|columns|perl|xargs)\b`),
	keyword: lazy(`^(end|else|print|next|exit|range|none|nil|null|unknown|pending|invalid|html|body|br|head|title|_)$`),
}

const angleName = `<([A-Za-z](?:[\w ./:'-]*\w)?)>`

// The groups of spelling.any.
const (
	doubleBraces = iota + 1
	dollarBraces
	dollar
	braces
	angles
	stepValue
	sqlName
	brackets
	percents
	your
)

// template cuts an action's text at its placeholders. Shell variables are left to the shell's parser.
func (c *compiler) template(language, text string) (segments []Segment) {
	if language == Starlark {
		return []Segment{{Text: text}}
	}
	done := 0
	for _, at := range spelling.any().FindAllStringSubmatchIndex(text, -1) {
		form := 1
		for at[2*form] < 0 {
			form++
		}
		before, name := text[:at[0]], text[at[2*form]:at[2*form+1]]
		if !c.isPlaceholder(language, form, before, name, text[at[1]:]) {
			continue
		}
		placeholder := Segment{Text: text[at[0]:at[1]], Expression: name}
		if form != stepValue {
			placeholder = Segment{Text: placeholder.Text, Parameter: parameterName(name)}
		}
		segments, done = append(segments, Segment{Text: text[done:at[0]]}, placeholder), at[1]
	}
	segments = append(segments, Segment{Text: text[done:]})
	return slices.DeleteFunc(segments, func(s Segment) bool { return s.Text == "" })
}

// isPlaceholder tells a placeholder from the same spelling in jsonpath, awk, a regular expression or a comparison.
func (c *compiler) isPlaceholder(language string, form int, before, name, after string) bool {
	before, after = before[max(0, len(before)-maxLookBack):], after[:min(len(after), maxLookBack)]
	line := before[strings.LastIndex(before, "\n")+1:]
	declared := c.declared[Key(name)]
	hasSuffix := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(before, s) })
	}
	comment := map[string]string{SQL: "--", Kusto: "//"}[language]
	if comment == "" {
		comment = "#"
	}
	if i := strings.Index(" "+line, " "+comment); i >= 0 && strings.Count(line[:i], `'`)%2 == 0 && strings.Count(line[:i], `"`)%2 == 0 {
		return false
	}
	scripted := language == Shell || !isQuery(language)
	switch form {
	case dollar, dollarBraces:
		return !scripted && !strings.HasPrefix(name, "__") && !strings.HasPrefix(after, "$") && !hasSuffix("$") &&
			(language != Kusto || name != "left" && name != "right")
	case braces:
		inProgram := scripted && spelling.program.matches(line) && strings.Count(line, "'")%2 == 1 && !hasSuffix(`"`, "/")
		return !hasSuffix("%", `\p`, `\P`, "^", "@", `\`) && (declared || !inProgram && !spelling.keyword.matches(name) && (language == Shell || !scripted))
	case angles:
		compares := !scripted && line != "" && Key(line[len(line)-1:]) != "" && strings.Contains(name, " ") ||
			language == SQL && (strings.Contains(strings.ToLower(name), " and ") || strings.Contains(strings.ToLower(name), " or "))
		captures := hasSuffix("?P", "(?", "<") || language == LogQL && strings.Contains(line, "pattern") || strings.Contains(after, "</"+name+">")
		return !compares && !captures && (declared || !spelling.keyword.matches(name))
	case brackets, percents, your:
		return isCapitalsPlaceholder(language, form, declared, line, name, after)
	case sqlName:
		return language == SQL && declared && !hasSuffix(":", "@") && strings.Count(line, "'")%2 == 0
	}
	return declared || form == stepValue || !spelling.keyword.matches(name)
}

var capitals = struct{ matcher, opens, closes pattern }{
	matcher: lazy(`(?i)\b(\w*grep|rg|sed|g?awk|tr|jq|yq|perl|date|printf|echo|logger|find|case|like|ilike|select)\b`),
	opens:   lazy(`(^|[\s=/:@"'])$`),
	closes:  lazy(`^($|[\s/:@.;)"'])`),
}

// isCapitalsPlaceholder judges [NAME], %NAME% and YOUR_NAME. The first two are also a character class, an index,
// a log level, a column in T-SQL and a LIKE pattern, so unless declared they count only as an argument of
// a command that takes no pattern, or in a URL.
func isCapitalsPlaceholder(language string, form int, declared bool, line, name, after string) bool {
	if form == your {
		// $YOUR_NAME is a variable, and YOUR_NAME=x sets one.
		return !strings.HasSuffix(line, "$") && !strings.HasSuffix(line, "${") && !strings.HasPrefix(after, "=")
	}
	if !capitals.opens.matches(line) || !capitals.closes.matches(after) {
		return false
	}
	if language != Shell && language != HTTP {
		return declared && language != SQL
	}
	quoted := strings.Count(line, "'")%2 == 1 || strings.Count(line, `"`)%2 == 1
	usage := slices.Contains([]string{"OPTIONS", "FLAGS", "ARGS"}, name)
	return !capitals.matcher.matches(line) && (declared || !quoted && !usage)
}

func isQuery(language string) bool {
	return slices.Contains([]string{SQL, PromQL, LogQL, Kusto, HTTP, Elasticsearch, Jaeger}, language)
}

// Runnable reports whether Inquest can run actions in the language.
func Runnable(language string) bool {
	return isQuery(language) || language == Shell || language == Starlark
}

var notInName = lazy(`\W+`)

func parameterName(spelled string) string { return notInName().ReplaceAllString(spelled, "_") }

// Fill returns the template's text with each placeholder replaced.
func Fill(template []Segment, replace func(Segment) string) string {
	var text strings.Builder
	for _, segment := range template {
		if segment.IsPlaceholder() {
			text.WriteString(replace(segment))
		} else {
			text.WriteString(segment.Text)
		}
	}
	return text.String()
}

func holed(template []Segment) string {
	return Fill(template, func(Segment) string { return shell.Hole })
}

// liftVariables turns the given uses of shell variables into placeholders. Their offsets are in the holed text.
func liftVariables(template []Segment, uses []shell.Use) (lifted []Segment) {
	slices.SortFunc(uses, func(a, b shell.Use) int { return a.Start - b.Start })
	offset := 0
	for _, segment := range template {
		if segment.IsPlaceholder() {
			lifted, offset = append(lifted, segment), offset+len(shell.Hole)
			continue
		}
		done := 0
		for _, use := range uses {
			if start, end := use.Start-offset, use.End-offset; start >= done && end <= len(segment.Text) {
				lifted = append(lifted, Segment{Text: segment.Text[done:start]}, Segment{Text: segment.Text[start:end], Parameter: use.Name})
				done = end
			}
		}
		lifted, offset = append(lifted, Segment{Text: segment.Text[done:]}), offset+len(segment.Text)
	}
	return slices.DeleteFunc(lifted, func(s Segment) bool { return s.Text == "" })
}

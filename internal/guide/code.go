package guide

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/inquest-dev/inquest/internal/source/effect"
)

// The languages of actions. Others, such as "python", are shown but never run.
const (
	Shell         = "sh"
	SQL           = "sql"
	PromQL        = "promql"
	LogQL         = "logql"
	Kusto         = "kusto"
	HTTP          = "http"
	Elasticsearch = "elasticsearch"
	Jaeger        = "jaeger"
	Starlark      = "starlark"
	PowerShell    = "powershell"
)

// languageOf maps a fence's tag to a language: "" if the tag says nothing, "data" if nothing runs it.
func languageOf(tag string) string {
	switch tag {
	case "", "text", "txt", "plain", "plaintext", "none", "plugin", indented:
		return ""
	case "sh", "bash", "shell", "zsh", "console", "terminal", "shell-session", "shellsession", "sh-session", "shell-script":
		return Shell
	case "sql", "psql", "postgres", "postgresql", "pgsql", "mysql", "mariadb", "sqlite":
		return SQL
	case "promql", "prometheus", "prom", "metricsql":
		return PromQL
	case "logql", "loki":
		return LogQL
	case "kusto", "kql":
		return Kusto
	case "elasticsearch", "opensearch", "es", "lucene":
		return Elasticsearch
	case "powershell", "pwsh", "ps1", "ps":
		return PowerShell
	case "starlark", "star":
		return Starlark
	case "py":
		return "python"
	case HTTP, Jaeger, "python", "ruby":
		return tag
	}
	return "data"
}

var looks = struct {
	prompt, rootPrompt, sqlPrompt, powerShellPrompt, sql, promQL, logQL, kusto, powerShell, http pattern
	assignment, command, output, introducesOutput, sqlToken                                      pattern
}{
	prompt:           lazy(`^\s*(\(\S+\) )?([$%❯➜]\s+|(\[[^\]]*@[^\]]*\]|[\w.-]+@[\w.-]+(:\S*| ~)?|(ba)?sh-[\d.]+) ?[$#]\s*|[\w()-]+# )`),
	rootPrompt:       lazy(`^\s*[#>] `),
	sqlPrompt:        lazy(`^\s*(\w+[=-][#>]|mysql>|sqlite>) ?`),
	powerShellPrompt: lazy(`^\s*PS( [^>]*)?> ?`),
	sql: lazy(`(?is)^((begin|start transaction);|select\s.*\bfrom\b|select\s+[\w.]+\(|with\s+(recursive\s+)?\w+(\(.*\))?\s+as\s*\(|insert into|delete from` +
		`|update \S+ set|(alter|drop|create) (table|index|system|role|user|database)|explain (analyze |\(.*\) )?select|show \w+;|set \w+ to )`),
	promQL: lazy(`^\(*((sum|avg|min|max|count|topk|bottomk|rate|irate|increase|absent|histogram_quantile` +
		`|\w+_over_time)\s*(\(|by\b|without\b)|[a-zA-Z_:][\w:]*\{\s*\w+\s*[=!]~?=?\s*["'])`),
	logQL:      lazy(`\{\s*\w+\s*[=!]~?\s*"[^\n]*\}\s*(\|[=~ ]|![=~] ?")`),
	kusto:      lazy(`(?s)^(let \w+ ?=.*|[A-Za-z][\w.()'"]*)\s*\|\s*(where|summarize|project|extend|take)\s`),
	powerShell: lazy(`^(\$\w+\s+=|(Get|Set|New|Remove|Test|Invoke|Start|Stop|Restart|Import|Add)-[A-Z])`),
	http:       lazy(`^(GET|HEAD|POST|PUT|PATCH|DELETE) \S+`),
	assignment: lazy(`^((export|local|declare|readonly) )?[A-Za-z_]\w*=|^(for \w+ in |while |if \[|until )`),
	command:    lazy(`^([a-z_./~$<("][^\s:]*|\[\[?|[A-Za-z_]\w*=\S*|\{[\w{].*)(\s|$)`),
	output: lazy(`^([A-Z][A-Z_()%/-]+( [A-Z]+)?(\s{2,}|\t)[A-Z%]|\.\.\.|[-=+]{4,}|(?i:(example |sample )?output|error` +
		`|warning|name):|[A-Z][a-z]+:?\s+\S|[a-z]\w*: \S)`),
	introducesOutput: lazy(`(?i)\b(output|result|response|message|error)s?( (\w+ ){0,4}(like|similar to|to)( this| the following)?` +
		`| (is|example))?:?$`),
	sqlToken: lazy(`(?s)--[^\n]*|/\*.*?\*/|'[^']*'|"[^"]*"|\$\$.*?\$\$|;`),
}

// snippet is something to run, found in a block of code.
type snippet struct {
	language, text string
	line           int
}

// fence splits "sql source=orders" into its tag and settings.
func fence(info string) (tag string, settings map[string]string) {
	settings = map[string]string{}
	for i, word := range strings.Fields(strings.NewReplacer("{", " ", "}", " ", ",", " ").Replace(info)) {
		key, value, isSetting := strings.Cut(word, "=")
		if i == 0 && !isSetting {
			tag = strings.ToLower(strings.TrimPrefix(word, "."))
		} else {
			settings[strings.ToLower(key)] = strings.Trim(value, `"'`)
		}
	}
	return tag, settings
}

// snippets finds what a block asks to be run. Tags mislead, so the text has the last word.
// The lead is the sentence before the block.
func (c *compiler) snippets(b block, lead string) []snippet {
	tag, settings := fence(b.info)
	lines := dedent(strings.Split(strings.TrimRight(b.text, " \t\n"), "\n"))
	code := firstCode(lines)
	language := languageOf(tag)
	if _, ignored := settings["ignore"]; ignored {
		return nil
	} else if len(b.text) > maxBlockBytes {
		if Runnable(language) {
			c.plan.fail(b.line, "too-large", "Split it, or tag it `text` if it is output.", "the block is over %d KiB", maxBlockBytes>>10)
		}
		return nil
	}
	vague := language == "" || language == Shell
	switch {
	case (vague || language == SQL) && looks.sqlPrompt.matches(code):
		return statements(afterPrompts(lines, looks.sqlPrompt), b.body)
	case (vague || language == "data" && looks.prompt.matches(code)) && slices.ContainsFunc(lines, looks.prompt.matches):
		return c.prompted(lines, b.body, looks.prompt)
	case looks.powerShellPrompt.matches(code):
		return []snippet{{PowerShell, afterPrompts(lines, looks.powerShellPrompt), b.body}}
	case vague && c.hasRootPrompts(lines, code):
		return c.prompted(lines, b.body, looks.rootPrompt)
	case code == "":
		return nil
	case vague:
		language = c.guess(code, language == Shell && !looks.introducesOutput.matches(lead))
	case language == SQL && c.startsCommand(code) && !looks.sql.matches(code) && strings.Contains(code, " -"):
		language = Shell
	}
	text := strings.Join(lines, "\n")
	switch language {
	case "", "data":
		return nil
	case Shell:
		text = beforeOutput(lines)
	case SQL:
		return statements(text, b.body)
	case PromQL:
		return expressions(text, b.body)
	}
	return []snippet{{language, strings.TrimSpace(text), b.body}}
}

// guess names the language of code, or returns "". With a shell tag, any command-like line will do.
func (c *compiler) guess(code string, taggedShell bool) string {
	switch {
	case looks.sql.matches(code):
		return SQL
	case c.startsCommand(code):
		return Shell
	case looks.logQL.matches(code):
		return LogQL
	case looks.promQL.matches(code):
		return PromQL
	case looks.kusto.matches(code):
		return Kusto
	case looks.powerShell.matches(code):
		return PowerShell
	case taggedShell && (looks.command.matches(code) || !looks.output.matches(code) && !strings.ContainsAny(firstWord(code), ":{[-\"")):
		return Shell
	}
	return ""
}

func firstWord(code string) string { return append(strings.Fields(code), "")[0] }

func (c *compiler) startsCommand(code string) bool {
	word := firstWord(code)
	return c.rules.Knows(word) || strings.HasPrefix(word, "./") || looks.assignment.matches(code) && !strings.Contains(word, "=#")
}

// hasRootPrompts tells "# oc get pods" followed by its output from a comment followed by a command.
func (c *compiler) hasRootPrompts(lines []string, code string) bool {
	first := strings.TrimSpace(strings.Join(lines, "\n"))
	command := looks.rootPrompt().ReplaceAllString(first, "")
	return command != first && c.rules.Knows(firstWord(command)) && !c.startsCommand(code) && !looks.command.matches(code) ||
		strings.HasPrefix(first, "> ") && c.startsCommand(command)
}

// firstCode returns the text from the first line that is not blank or a comment.
func firstCode(lines []string) string {
	for i, line := range lines {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !strings.HasPrefix(line, "-- ") && !strings.HasPrefix(line, "//") {
			return strings.TrimSpace(strings.Join(lines[i:], "\n"))
		}
	}
	return ""
}

func dedent(lines []string) []string {
	indent := lines[0][:len(lines[0])-len(strings.TrimLeft(lines[0], " \t"))]
	for i := range lines {
		lines[i] = strings.TrimPrefix(lines[i], indent)
	}
	return lines
}

func afterPrompts(lines []string, prompt pattern) string {
	var kept []string
	open := false
	for _, line := range lines {
		if open || prompt.matches(line) {
			kept = append(kept, prompt().ReplaceAllString(line, ""))
			last := strings.TrimSpace(kept[len(kept)-1])
			open = looks.sql.matches(kept[0]+" from") && !strings.HasSuffix(last, ";")
		}
	}
	return strings.Join(kept, "\n")
}

// prompted keeps the lines after prompts, and those that continue them.
func (c *compiler) prompted(lines []string, line int, prompt pattern) []snippet {
	var commands []string
	first := -1
	for i, text := range lines {
		last := len(commands) - 1
		switch {
		case prompt.matches(text):
			commands = append(commands, prompt().ReplaceAllString(text, ""))
		case last >= 0 && incomplete(commands[last]):
			commands[last] += "\n" + strings.TrimPrefix(text, "> ")
		case last < 0 && c.startsCommand(text):
			commands = append(commands, text)
		}
		if first < 0 && len(commands) > 0 {
			first = i
		}
	}
	if text := strings.TrimSpace(strings.Join(commands, "\n")); looks.sql.matches(text) {
		return statements(text, line+first)
	} else if text != "" {
		return []snippet{{Shell, text, line + first}}
	}
	return nil
}

// maxContinuedBytes stops the search for a command's end, which parses it once for each line.
const maxContinuedBytes = 8 << 10

// incomplete reports whether a shell would ask for another line.
func incomplete(command string) bool {
	if strings.HasSuffix(strings.TrimRight(command, " "), `\`) {
		return true
	}
	if len(command) > maxContinuedBytes {
		return true
	}
	_, err := syntax.NewParser().Parse(strings.NewReader(spelling.angle().ReplaceAllString(command, "x")+"\n"), "")
	return syntax.IsIncomplete(err) || err != nil && strings.Contains(err.Error(), "unclosed here-document")
}

// beforeOutput drops sample output pasted below the commands.
func beforeOutput(lines []string) string {
	for i := 1; i < len(lines); i++ {
		if looks.output.matches(lines[i]) && !incomplete(strings.Join(lines[:i], "\n")) {
			lines = lines[:i]
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// statements cuts SQL at its semicolons, and drops a table of results pasted after the last.
// A transaction stays whole: run one by one, what stands between BEGIN and ROLLBACK would be committed.
func statements(text string, line int) (found []snippet) {
	start, from, open := 0, 0, false
	ends := slices.DeleteFunc(looks.sqlToken().FindAllStringIndex(text, -1), func(at []int) bool { return text[at[0]] != ';' })
	for _, at := range append(ends, []int{len(text), len(text)}) {
		if opens, ends := effect.BoundsTransaction(text[from:at[0]]); opens || ends {
			open = opens
		}
		if from = at[1]; open && at[0] < len(text) {
			continue
		}
		piece := text[start:at[0]]
		code := firstCode(strings.Split(piece, "\n"))
		if code != "" && (start == 0 || !strings.Contains(code, "\n---") && !strings.HasPrefix(code, "+--")) {
			skipped := len(piece) - len(strings.TrimLeft(piece, " \t\n"))
			found = append(found, snippet{SQL, strings.TrimSpace(piece), line + strings.Count(text[:start+skipped], "\n")})
		}
		start = at[1]
	}
	return found
}

var promQL = struct{ sample, foreign, comment, unfinished, continues pattern }{
	// A sample is a line of output. A shell's prompt or a // comment is no part of the query.
	sample:  lazy(`^\s*[\w:]+\{.*\} -?[\d.e+]+\s*$`),
	foreign: lazy(`^\s*(\$ |//.*)`),
	comment: lazy(`(^|\s)#[^"']*$`),
	unfinished: lazy(`([-+*/%^<>=,]|\b(and|or|unless|bool|by|without|offset|group_left|group_right)|\b(on|ignoring|group_left` +
		`|group_right)\s*\([^()]*\))$`),
	continues: lazy(`^([-+*/%^<>=!@({\[]|(and|or|unless|by|without|offset)\b)`),
}

// expressions cuts PromQL where one whole expression ends and the next line starts another.
func expressions(text string, line int) (found []snippet) {
	lines := strings.Split(text, "\n")
	if slices.ContainsFunc(lines, promQL.sample.matches) {
		return nil
	}
	for i, line := range lines {
		lines[i] = promQL.foreign().ReplaceAllString(line, "")
	}
	start, depth, last := 0, 0, ""
	cut := func(end int) {
		for strings.TrimSpace(lines[start]) == "" {
			start++
		}
		found = append(found, snippet{PromQL, strings.TrimSpace(strings.Join(lines[start:end], "\n")), line + start})
	}
	for i, end := 0, 0; i < len(lines); i++ {
		code := strings.TrimSpace(promQL.comment().ReplaceAllString(lines[i], ""))
		if code == "" || code[0] == '#' {
			continue
		}
		if last != "" && depth == 0 && !promQL.unfinished.matches(last) && (!promQL.continues.matches(code) || code[0] == '(' && i > end) {
			cut(end)
			start = i
		}
		depth += strings.Count(code, "(") + strings.Count(code, "{") - strings.Count(code, ")") - strings.Count(code, "}")
		last, end = code, i+1
	}
	if last != "" {
		cut(len(lines))
	}
	return found
}

// hasCommands reports whether the blocks hold something to run in the language, or in any if it is empty.
func (c *compiler) hasCommands(blocks []block, language string) bool {
	return slices.ContainsFunc(blocks, func(b block) bool {
		if b.kind != codeBlock {
			return c.hasCommands(b.children, language)
		}
		return slices.ContainsFunc(c.snippets(b, ""), func(s snippet) bool { return language == "" || s.language == language })
	})
}

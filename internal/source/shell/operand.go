package shell

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/inquest-dev/inquest/internal/source/effect"
)

var operandKinds = words{
	"text", "place", "url", "output", "unknown", "interval", "resource", "method", "format", "header", "variable",
	"awk", "sed", "jq", "sql", "date", "setting", "word", "duration", "ps", "ssh_option",
}

type codePatterns struct{ awkString, awkActs, sedReads, jqReads, url *regexp.Regexp }

var code = sync.OnceValue(func() codePatterns {
	address := `(\d+(~\d+)?|\$|\+\d+|/([^/\\]|\\.)*/I?)`
	var substitutions []string
	for _, delimiter := range strings.Split("/ | # , @ : ! %", " ") {
		d := regexp.QuoteMeta(delimiter)
		substitutions = append(substitutions, `[sy]`+d+`(([^\\`+d+`]|\\.)*`+d+`){2}[gpiI\d]*`)
	}
	return codePatterns{
		awkString: regexp.MustCompile(`"([^"\\]|\\.)*"`),
		awkActs:   regexp.MustCompile(`(?s)system|getline|ENVIRON|ARGV|@[a-z]|\\\n|\bprintf?\b.*[>|]`),
		sedReads: regexp.MustCompile(`^([\s;{}]*(` + address + `(,` + address + `)?)?\s*!?\s*(\{|([pdqnNPDhHgGx=]|` +
			strings.Join(substitutions, "|") + `)\s*([;}\n]|$)))*[\s;}]*$`),
		jqReads: regexp.MustCompile(`\$ENV|(^|[^.\w"])(env|strenv|import|include|load\w*)\b`),
		url:     regexp.MustCompile(`^(?:([a-zA-Z][\w+.-]*)://)?([^/?#]*)(.*)$`),
	}
})

// check judges an operand or a flag's value of the given kind.
func (c *classifier) check(subject, kind string, arg argument) {
	text := arg.text
	switch kind {
	case "place":
		c.place(subject, arg)
	case "url":
		c.url(subject, arg)
	case "output":
		if text != "-" && !discards(text) {
			c.add(subject+" "+arg.String(), effect.Write)
		}
	case "unknown":
		c.add(subject+" "+arg.String(), effect.Unknown)
	case "resource":
		c.resource(subject, text)
	case "method":
		if !(words{"GET", "HEAD"}).match(strings.ToUpper(text)) {
			c.add(subject+" "+arg.String(), effect.Write)
		}
	case "format":
		if _, file, ok := strings.Cut(text, "-file"); ok || strings.HasPrefix(text, Hole) {
			c.place(subject, argument{text: file + text})
		}
	case "header":
		name, _, _ := strings.Cut(strings.ToLower(text), ":")
		overrides := strings.Contains(name, "-method") // X-HTTP-Method-Override makes a GET anything
		if overrides || strings.HasPrefix(text, "@") || strings.HasPrefix(text, Hole) || strings.Contains(text, "%output") {
			c.add(subject+" "+arg.String(), effect.Unknown)
		}
	case "variable":
		if c.rules.IsEnvironment(text) || arg.dynamic() {
			c.hold(subject+" "+arg.String(), environment)
		}
	case "setting":
		if strings.Contains(text, "=") || arg.dynamic() {
			c.add(subject+" "+arg.String(), effect.Write)
		}
	case "word":
		if strings.ContainsAny(text, "; \n") {
			c.add(subject+" "+arg.String(), effect.Unknown)
		}
	case "duration":
		if !arg.dynamic() && !isNumber(strings.TrimRight(text, "sm")) {
			c.hold(subject+" "+text, endless)
		}
	case "ps":
		if strings.Contains(text, "e") && !strings.Contains(text, ",") { // "ps e" prints environments
			c.hold(subject+" "+text, credentials)
		}
	case "ssh_option": // others, such as ProxyCommand, run programs or write files
		if name, _, _ := strings.Cut(strings.ToLower(text), "="); !(words{"connecttimeout", "batchmode"}).match(name) || arg.dynamic() {
			c.add(subject+" "+arg.String(), effect.Unknown)
		}
	case "date":
		if !strings.HasPrefix(text, "+") {
			c.add(subject+" "+arg.String(), effect.Write)
		}
	case "awk", "sed", "jq", "sql":
		c.program(subject, kind, arg)
	}
}

// program judges an argument that is itself code.
func (c *classifier) program(subject, language string, arg argument) {
	c.rereads = c.rereads || arg.dynamic()
	patterns, result := code(), effect.Read
	switch {
	case arg.text == Hole:
		result = effect.Unknown
	case language == "awk" && awkActs(arg.text):
		result = effect.Unknown
	case language == "sed" && !patterns.sedReads.MatchString(arg.text):
		result = effect.Unknown
	case language == "jq" && patterns.jqReads.MatchString(arg.text):
		c.hold(subject, credentials)
	case language == "sql":
		result = effect.OfUnguardedSQL(strings.TrimSuffix(arg.text, `\G`)) // which only ends a statement
		if c.rules.IsCredential(arg.text) {
			c.hold(subject, credentials)
		}
	}
	c.add("the code given to "+subject, result)
}

// awkActs reports whether an awk program may run commands or open files.
func awkActs(program string) bool {
	// Strings can be told from code only if no regular expression or comment might hold a quote.
	if !strings.ContainsAny(program, "/#") {
		program = code().awkString.ReplaceAllString(program, `""`)
	}
	return code().awkActs.MatchString(strings.ReplaceAll(program, "||", ""))
}

func (c *classifier) place(subject string, arg argument) {
	name := path.Clean(arg.text)
	switch {
	case arg.piped:
	case arg.dynamic():
		c.hold(subject, place)
	case c.rules.IsCredential(name):
		c.hold(subject, credentials)
	case words{"/dev/zero", "/dev/*random", "/dev/tty*", "/dev/kmsg", "/proc/kmsg", "/dev/tcp/*", "*/trace_pipe"}.match(name):
		c.hold(subject, endless)
	}
}

func (c *classifier) url(subject string, arg argument) {
	parts := code().url.FindStringSubmatch(arg.text)
	if parts == nil || !(words{"", "http", "https"}).match(strings.ToLower(parts[1])) {
		c.add(subject+" "+arg.String(), effect.Unknown)
		return
	}
	if strings.Contains(parts[2], Hole) {
		c.hold(subject, place)
	}
	if route, _, _ := strings.Cut(parts[3], "?"); c.rules.IsCredential(route) {
		c.hold(subject, credentials)
	}
	c.add(subject+" "+arg.String(), effect.OfGet(parts[3]))
}

// resource judges "pods", "pod/name" or "pods,secrets".
func (c *classifier) resource(subject, text string) {
	kinds, _, _ := strings.Cut(strings.ToLower(text), "/")
	for kind := range strings.SplitSeq(kinds, ",") {
		kind, _, _ = strings.Cut(kind, ".")
		if (words{"secret", "secrets", "oauth*"}).match(kind) {
			c.hold(subject+" "+kind, credentials)
		}
	}
}

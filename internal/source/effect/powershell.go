package effect

import (
	"regexp"
	"strings"
	"sync"
)

type powerShellPatterns struct{ inert, writes, reads, opaque, separator *regexp.Regexp }

var powerShellWords = sync.OnceValue(func() powerShellPatterns {
	return powerShellPatterns{
		// Comments, and strings in which nothing can run.
		inert: regexp.MustCompile(`(?m)(^|\s)#.*$|'[^'\n]*'|"([^"$\n]|\$[\w{]|\$\(\$[\w.]+\))*"`),
		writes: regexp.MustCompile(`(^|[\s({|;=])(set|new|remove|add|start|stop|restart|enable|disable|update|install|uninstall` +
			`|clear|rename|move|copy|reset|repair|suspend|resume|register|unregister|export|optimize)-[a-z]`),
		reads: regexp.MustCompile(`^((get|test|resolve)-(net|vm|cim|wmi|cluster|win|health|physical|virtual|storage|disk|volume|smb` +
			`|dns|service|process|item|childitem|content|date|path|connection|eventlog|hotfix|computer|module|command|solution)\w*` +
			`|(select|where|sort|measure|group|compare)-object|select-string|convert(to|from)-json` +
			`|format-(table|list|wide)|write-(host|output|warning)|out-string|foreach-object|ft|fl|select|where|sort` +
			`|nslookup|ping|tracert|hostname|if|elseif|else|-\w+|\$[\w.]+|''|\d+)(\s|,|$)`),
		opaque:    regexp.MustCompile(`[>&]|::|\.\w+\(|-repair\b|\$\w+\.[\w.]+\s*=|\$\w+:|(foreach-object)\s+[^{\s]`),
		separator: regexp.MustCompile(`[\n|;(){}=]`),
	}
})

// OfPowerShell classes a script by the verbs of its cmdlets. Method calls,
// redirections and other programs are unknown.
func OfPowerShell(text string) Effect {
	words := powerShellWords()
	bare := words.inert.ReplaceAllString(strings.ToLower(strings.ReplaceAll(text, "`\n", " ")), " '' ")
	if words.writes.MatchString(bare) {
		return Write
	}
	if words.opaque.MatchString(bare) {
		return Unknown
	}
	for _, command := range words.separator.Split(bare, -1) {
		if command = strings.TrimSpace(command); command != "" && !words.reads.MatchString(command) {
			return Unknown
		}
	}
	return Read
}

package effect

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

type sqlPatterns struct {
	quoted, reads, writes, inner, call, harmless, acting, client *regexp.Regexp
}

var sqlWords = sync.OnceValue(func() sqlPatterns {
	return sqlPatterns{
		quoted: regexp.MustCompile("(?s)--[^\n]*|/\\*[^!].*?\\*/|'[^']*'|\"[^\"]*\"|`[^`]*`"),
		reads: regexp.MustCompile(`^[(\s]*(select|with|show|explain|values|table|describe|desc)\b` +
			`|^pragma\s+(table_x?info|table_list|index_list|index_info|page_count|freelist_count|integrity_check)\b`),
		writes: regexp.MustCompile(`^(insert|update|delete|merge|replace|create|alter|drop|truncate|grant|revoke|vacuum` +
			`|analyze|reindex|cluster|refresh|kill|flush|optimize|checkpoint|rename|pause|resume|reload|start|stop)\b`),
		inner: regexp.MustCompile(`\b(insert|update|delete|merge|into|for\s+(key\s+)?share|create|refresh|execute)\b`),
		call:  regexp.MustCompile(`([a-z_][\w$]*)\s*\(`),
		harmless: regexp.MustCompile(`^(select|from|where|and|or|not|in|as|on|by|join|over|filter|exists|any|all|values|using` +
			`|when|then|else|explain|count|sum|avg|min|max|now|age|cast|round|coalesce|nullif|extract|length|lower|upper` +
			`|left|right|substring|date_trunc|version|current_setting|pg_sleep|pg_blocking_pids|pg_backend_pid` +
			`|pg_(is|get|last|current|size|stat_get)_\w+|pg_\w+_(size|diff))$`),
		acting: regexp.MustCompile(`^(pg_|lo_|dblink|sys_)|^(nextval|setval|set_config|load_extension|writefile|get_lock)$` +
			`|(^|_)(create|drop|delete|insert|update|kill|reset|purge|refresh|exec)(_|$)`),
		client: regexp.MustCompile(`^\\(d\w*|l|x|conninfo|timing)\+?( [\w.* ]*)?$`),
	}
})

// OfSQL classes statements that will run in a read-only transaction. Such a
// transaction still lets a query end a session or drop a replication slot, so
// calls of administrative functions are not reads.
func OfSQL(text string) Effect {
	words := sqlWords()
	return ofSQL(text, func(name string) bool {
		return words.harmless.MatchString(name) || !words.acting.MatchString(name)
	})
}

// OfUnguardedSQL classes statements that a client such as psql will send with
// full rights, where any function that is not known may write.
func OfUnguardedSQL(text string) Effect {
	// Dialects disagree on where strings and comments end, so every semicolon is taken to end a statement.
	worst := Read
	for statement := range strings.SplitSeq(text, ";") {
		worst = Worst(worst, ofSQL(statement, sqlWords().harmless.MatchString))
	}
	if slices.ContainsFunc([]string{`\'`, `\"`, "$$", `"(`, "--", "/*", "#"}, func(mark string) bool { return strings.Contains(text, mark) }) {
		return Worst(worst, Unknown)
	}
	return worst
}

// BareSQL returns the statements in lower case, without comments or the contents of quotes.
func BareSQL(text string) []string {
	bare := sqlWords().quoted.ReplaceAllStringFunc(strings.ToLower(text), func(quoted string) string {
		switch inside := quoted[1 : len(quoted)-1]; {
		case quoted[0] == '-' || quoted[0] == '/':
			return " "
		case quoted[0] != '\'' && sqlWords().acting.MatchString(inside) && strings.Contains(inside, "_"):
			return inside // a quoted name still calls the function
		}
		return " ? "
	})
	statements := strings.Split(bare, ";")
	for i := range statements {
		statements[i] = strings.TrimSpace(statements[i])
	}
	return slices.DeleteFunc(statements, func(s string) bool { return s == "" })
}

// BoundsTransaction reports whether one statement opens a transaction, or ends it.
func BoundsTransaction(statement string) (opens, ends bool) {
	words := strings.Fields(strings.Join(BareSQL(statement), " "))
	if len(words) == 0 || slices.Contains(words, "to") { // ROLLBACK TO a savepoint ends nothing
		return false, false
	}
	return words[0] == "begin" || words[0] == "start" && slices.Contains(words, "transaction"),
		slices.Contains([]string{"commit", "rollback", "end", "abort"}, words[0])
}

func ofSQL(text string, harmless func(function string) bool) Effect {
	words, worst := sqlWords(), Read
	for _, statement := range BareSQL(text) {
		switch {
		case words.client.MatchString(statement):
		case words.writes.MatchString(statement):
			return Write
		case !words.reads.MatchString(statement) || strings.Contains(statement, `\`):
			worst = Unknown
		case !strings.HasPrefix(statement, "show") && words.inner.MatchString(statement):
			return Write
		}
		for _, call := range words.call.FindAllStringSubmatch(statement, -1) {
			if !harmless(call[1]) {
				worst = Unknown
			}
		}
	}
	return worst
}

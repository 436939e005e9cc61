package redact

import "strings"

// sensitivity is what a key's name says of its value.
type sensitivity uint8

const (
	harmless sensitivity = iota
	doubtful             // also a common word, as in "unexpected token: comma"
	secret
	wholeLine // a header, whose value has spaces
)

// sensitiveEndings are matched against a key's end, ignoring case, dashes and underscores.
var sensitiveEndings = [...]struct {
	text  string
	level sensitivity
}{
	{"password", secret}, {"passwd", secret}, {"passphrase", secret}, {"pwd", secret}, {"passcode", secret},
	{"secret", doubtful}, {"token", doubtful}, {"credential", doubtful}, {"credentials", doubtful}, {"signature", doubtful},
	{"apikey", secret}, {"accesskey", secret}, {"secretkey", secret}, {"privatekey", secret}, {"accountkey", secret},
	{"signingkey", secret}, {"encryptionkey", secret}, {"licensekey", secret}, {"masterkey", secret}, {"authkey", secret},
	{"appkey", secret}, {"subscriptionkey", secret}, {"keydata", secret}, {"keybase", secret},
	{"sessionid", secret}, {"sessid", secret}, {"cardnumber", secret}, {"phonenumber", secret},
	{"authorization", wholeLine}, {"cookie", wholeLine},
}

func classify(key string) sensitivity {
	if len(key) < 3 {
		return harmless
	}
	last, before := key[len(key)-1]|0x20, key[len(key)-2]|0x20
	for _, ending := range &sensitiveEndings {
		if text := ending.text; text[len(text)-1] == last && text[len(text)-2] == before {
			if size := matchEnding(key, text); size > 0 {
				if ending.level == doubtful && size < len(key) {
					return secret // access_token is no common word
				}
				return ending.level
			}
		}
	}
	if tail := key[strings.LastIndexAny(key, "_-.")+1:]; len(tail) <= 5 && oneOf(tail, "pass pw auth sig cvv cvc ssn phone") {
		return doubtful
	}
	return harmless
}

// matchEnding returns how many of key's last bytes spell ending, or 0.
func matchEnding(key, ending string) int {
	i := len(key)
	for j := len(ending); j > 0; i-- {
		switch {
		case i == 0:
			return 0
		case key[i-1]|0x20 == ending[j-1]:
			j--
		case strings.IndexByte("_-. ", key[i-1]) < 0:
			return 0
		}
	}
	return len(key) - i
}

// afterKey finds the secret that the word s[start:end] introduces.
func afterKey(s string, start, end int) span {
	key := s[start:end]
	i := end
	if c := at(s, i); c == '\\' || c == '"' || c == '\'' || c == ']' {
		i = skip(s, i, `\"']`)
	}
	for at(s, i) == ' ' {
		i++
	}
	switch c := at(s, i); {
	case c == '=' || c == ':' && at(s, i+1) != ':':
		if key == "name" && c == ':' {
			return namedValue(s, i+1)
		} else if level := classify(key); level != harmless && key != "PWD" && key != "OLDPWD" {
			return assigned(s, i, level)
		} else if c == ':' {
			return afterColon(s, start, end, i)
		}
	case c == '%' && oneOf(s[i:min(len(s), i+3)], "%3d") && classify(key) != harmless: // a URL inside a URL
		return encodedValue(s, i+3)
	case c == ',' && i > end && at(s, start-2) == '(' && classify(key) >= secret: // ('password', 'x')
		if found, quoted := value(s, skip(s, i+1, " b")); quoted && at(s, found.end+1) == ')' && !isPlaceholder(s[found.start:found.end]) {
			return found
		}
	case c == '>' && at(s, start-1) == '<' && classify(key) != harmless:
		if stop := until(s, i, "<\n"); strings.HasPrefix(s[stop:], "</") && !isPlaceholder(s[i+1:stop]) {
			return span{i + 1, stop, maskSecret}
		}
	case key[0] == '-':
		return flagValue(s, start, end)
	case at(s, end) == ' ':
		return inProse(s, key, i)
	}
	return span{}
}

// afterColon finds a secret after the colon at s[i], where the word before it is not itself a sensitive key.
func afterColon(s string, start, end, i int) span {
	switch {
	case strings.HasSuffix(s[:start], "oracle:"):
		return oraclePassword(s, i+1)
	case followsAPIKey(s, start, end):
		return assigned(s, i, doubtful)
	case i == end:
		return dsnPassword(s, i+1)
	}
	return span{}
}

// assigned finds the value after the = or : at s[i].
func assigned(s string, i int, level sensitivity) span {
	sign := s[i]
	if at(s, i+1) == '=' && at(s, i+2) != '"' && !inWord[at(s, i+2)] {
		return span{} // a comparison in code
	}
	start := skip(s, skip(s, i+1, "=>"), " \t")
	if sign == '=' && start > i+1 && at(s, i+1) == ' ' && at(s, i-1) != ' ' {
		return span{} // "password= user=x" has none
	}
	if c := at(s, start); sign == ':' && (c == '|' || c == '>') {
		return yamlBlock(s, i, start)
	}
	if at(s, start) == '[' && at(s, start+1) == '"' {
		start++
	}
	found, quoted := value(s, start)
	text := s[found.start:found.end]
	switch {
	case len(text) > longestWord:
		if level == wholeLine && !quoted {
			found.end = until(s, start, "\r\n")
		}
		return found
	case level == wholeLine && !quoted:
		found = headerValue(s, found)
		text = s[found.start:found.end]
	case level == doubtful && !quoted && sign == ':' && !looksRandom(text):
		return span{}
	case !quoted && at(s, i-1) == ' ' && strings.Contains(text, "("): // password = read()
		return span{}
	case !quoted && sign == ':' && found.end > found.start && endsYAMLLine(s, i):
		found.end = max(found.end, until(s, start, "\r\n"))
	}
	if isPlaceholder(text) {
		return span{}
	}
	return found
}

// longestWord is the length past which a value is masked unexamined, which also keeps the pass linear.
const longestWord = 256

// headerValue extends a header's first word: to the credential after a scheme, or to the end of a line of pairs.
func headerValue(s string, first span) span {
	switch word := s[first.start:first.end]; {
	case oneOf(word, "basic bearer token negotiate ntlm apikey"):
		credential, _ := value(s, skip(s, first.end, " "))
		return credential
	case strings.Contains(word, "=") || oneOf(word, "digest oauth aws4-hmac-sha256"):
		return span{first.start, until(s, first.start, "\r\n"), maskSecret}
	case looksRandom(word):
		return first
	}
	return span{}
}

// endsYAMLLine reports whether the key before s[colon] is alone at the start of
// its line, so that its value, spaces and all, is the rest.
func endsYAMLLine(s string, colon int) bool {
	i := colon - 1
	for inWord[at(s, i)] {
		i--
	}
	for at(s, i) == ' ' {
		i--
	}
	return at(s, i) == '\n' && at(s, colon+1) == ' '
}

// value measures the quoted or bare value at s[start]. A quote that is never closed runs to the line's end.
func value(s string, start int) (_ span, quoted bool) {
	open := skip(s, start, `\`)
	quote := at(s, open)
	if quote != '"' && quote != '\'' && quote != '`' {
		if strings.HasPrefix(s[start:], maskPrefix) {
			return span{start, start, maskSecret}, false
		}
		end := start
		for ; end < len(s) && s[end] > ' ' && s[end] != '"'; end++ {
			// These part fields, but may also be in a password: they end it only before another field or a space.
			if strings.IndexByte(",;&'})]", s[end]) >= 0 {
				if next := wordEnd(s, end+1, "."); next == end+1 && strings.IndexByte("!@#$%^*", at(s, next)) < 0 || at(s, next) == '=' {
					break
				}
			}
		}
		return span{start, end, maskSecret}, false
	}
	closer, end := s[start:open+1], open+1
	for end < len(s) && s[end] != '\n' && !strings.HasPrefix(s[end:], closer) {
		if end++; s[end-1] == '\\' && end < len(s) {
			end++
		}
	}
	return span{open + 1, end, maskSecret}, true
}

// yamlBlock measures the lines indented under a key.
func yamlBlock(s string, colon, marker int) span {
	line := strings.LastIndexByte(s[max(0, colon-200):colon], '\n') + 1 + max(0, colon-200)
	indent := skip(s, line, " ") - line
	end := skip(s, marker, "|>+-\r")
	for at(s, end) == '\n' && skip(s, end+1, " ")-end-1 > indent {
		end = until(s, end+1, "\n")
	}
	return span{marker, end, maskSecret}
}

// namedValue reads Kubernetes' "name: DB_PASSWORD" followed by "value: ...".
func namedValue(s string, i int) span {
	start := skip(s, i, ` "`)
	end := wordEnd(s, start, "")
	rest := skip(s, end, "\", \r\n\t")
	if classify(s[start:end]) == harmless || !strings.HasPrefix(s[rest:], "value") {
		return span{}
	}
	if colon := skip(s, rest+len("value"), `"`); at(s, colon) == ':' {
		return assigned(s, colon, secret)
	}
	return span{}
}

// dsnPassword reads Go's user:password@tcp(host).
func dsnPassword(s string, start int) span {
	const longest = 64
	for i := start; i < min(len(s), start+longest) && s[i] > ' ' && s[i] != ':'; i++ {
		if s[i] == '@' && strings.HasPrefix(s[i:], "@tcp(") && !isPlaceholder(s[start:i]) {
			return span{start, i, maskSecret}
		}
	}
	return span{}
}

// oraclePassword reads JDBC's user/password@host.
func oraclePassword(s string, start int) span {
	slash := wordEnd(s, start, "")
	window := s[slash:min(len(s), slash+longestWord)]
	end := slash + strings.LastIndexByte(window[:until(window, 0, " \t\r\n")], '@')
	if at(s, slash) != '/' || end <= slash || isPlaceholder(s[slash+1:end]) {
		return span{}
	}
	return span{slash + 1, end, maskSecret}
}

// followsAPIKey reports whether s[start:end] ends "API key" or "API key provided".
func followsAPIKey(s string, start, end int) bool {
	if s[start:end] == "provided" {
		end = start - 1
	}
	const phrase = "api key"
	return end >= len(phrase) && strings.EqualFold(s[end-len(phrase):end], phrase)
}

// encodedValue measures a percent-encoded value, up to the next parameter.
func encodedValue(s string, start int) span {
	end := start
	for (inWord[at(s, end)] || at(s, end) == '.' || at(s, end) == '%') && !strings.HasPrefix(s[end:], "%26") {
		end++
	}
	if end == start {
		return span{}
	}
	return span{start, end, maskSecret}
}

// flagValue reads "--password x", "curl -u user:x" and "mysql -px".
func flagValue(s string, start, end int) span {
	const reach = 200 // back to the command's name
	if at(s, end) != ' ' && (at(s, start-1) != ' ' || at(s, start+1) != 'p') {
		return span{}
	}
	flag, command := s[start:end], s[max(0, start-reach):start]
	command = command[strings.LastIndexByte(command, '\n')+1:]
	found, _ := value(s, skip(s, end, " "))
	text := s[found.start:found.end]
	switch {
	case len(flag) > 2 && flag[1] == 'p' && (strings.Contains(command, "mysql") || strings.Contains(command, "mariadb")):
		found, _ = value(s, start+2)
	case flag == "-p" && at(s, end) != ' ' && strings.Contains(command, "mysql"):
	case at(s, end) != ' ' || strings.HasPrefix(text, "-"):
		return span{}
	case (flag == "-u" || flag == "--user") && strings.Contains(command, "curl") && strings.Contains(text, ":"):
		if found.start += strings.IndexByte(text, ':') + 1; strings.HasPrefix(s[found.start:], maskPrefix) {
			return span{}
		}
	case flag == "-p" && (strings.Contains(command, "sshpass") || strings.Contains(command, " login")):
	case flag == "-a" && strings.Contains(command, "redis-cli"):
	case classify(flag) == harmless || strings.HasPrefix(flag, "--no-"):
		return span{}
	}
	if isPlaceholder(s[found.start:found.end]) {
		return span{}
	}
	return found
}

// inProse reads "Bearer x", "my password is x" and SQL's "IDENTIFIED BY 'x'".
func inProse(s, word string, i int) span {
	switch word {
	case "Bearer", "bearer", "Basic", "token", "Token", "password", "Password", "PASSWORD", "IDENTIFIED", "identified", "secret":
	default:
		return span{}
	}
	if next := wordEnd(s, i, ""); oneOf(s[i:next], "is was to by") {
		i = skip(s, next, " :")
	}
	found, quoted := value(s, i)
	text := strings.TrimRight(s[found.start:found.end], ".")
	isPassword := oneOf(word, "password identified")
	likely := len(text) >= minToken && looksRandom(text) && !quoted ||
		isPassword && (quoted && s[i] == '\'' || len(text) >= 6 && hasDigit(text) && word[0]|0x20 == 'p')
	if !likely || isPlaceholder(text) {
		return span{}
	}
	return found
}

// looksRandom tells a credential from a word.
func looksRandom(text string) bool {
	return len(text) >= 6 && hasDigit(text) || len(text) >= 16 && text[1:] != strings.ToLower(text[1:]) && !strings.ContainsAny(text, ".(")
}

// isPlaceholder reports whether a value only stands for a secret, or says that there is none.
func isPlaceholder(text string) bool {
	if name, ok := strings.CutPrefix(text, "$"); ok {
		return name != "" && (name[0] == '{' || name[0] == '(' || strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "")
	}
	return strings.Trim(text, "*?.{[") == "" || strings.HasPrefix(text, "{{") ||
		strings.HasPrefix(text, maskPrefix) && strings.IndexByte(text, ']') >= len(text)-1 ||
		text[0] == '<' && strings.HasSuffix(text, ">") || text[0] == '{' && wordEnd(text, 1, "}") == len(text) ||
		oneOf(text, "true false null nil none undefined yes no required missing invalid expired empty incorrect")
}

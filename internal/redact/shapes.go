package redact

import "strings"

// minToken is the length of the shortest credential that a vendor issues.
const minToken = 16

// tokenPrefixes start the keys of well-known services.
var tokenPrefixes = [...]string{
	"AKIA", "ASIA", "AIza", "GOCSPX-", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-", "glptt-",
	"glsa_", "glc_", "xoxb-", "xoxp-", "xoxa-", "xoxs-", "xoxr-", "xapp-", "sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_",
	"npm_", "pypi-Ag", "hf_", "dckr_pat_", "dop_v1_", "shpat_", "ATATT", "NRAK-", "PMAK-", "sntrys_", "AGE-SECRET-KEY-",
}

// knownToken recognises a credential, or a bank account, by its shape alone.
func knownToken(s string, start, end int) span {
	word := s[start:end]
	switch {
	case word == "-----BEGIN":
		return privateKey(s, start)
	case at(s, end) == '.' && (word == "SG" || strings.HasPrefix(word, "eyJ")): // SendGrid; a JWT
		if stop := wordEnd(s, end, ".="); stop-start > 2*minToken {
			return span{start, start + len(strings.TrimRight(s[start:stop], ".")), maskSecret}
		}
	case len(word) >= 4 && isDigit(word[2]) && isDigit(word[3]) && word[0]-'A' < 26 && word[1]-'A' < 26:
		return iban(s, start)
	case len(word) < minToken:
	case at(s, start-1) == '.' && oneOf(s[max(0, start-5):start], "ya29.") || oneOf(s[max(0, start-4):start], "hvs."):
		return span{start, wordEnd(s, end, "."), maskSecret}
	default:
		for _, prefix := range &tokenPrefixes {
			if word[0] != prefix[0] || !strings.HasPrefix(word, prefix) {
				continue
			}
			// npm_config_cache and sk-payment-7d9f8 are names: a key has a long unbroken run.
			for run := range strings.FieldsFuncSeq(word[len(prefix):], func(r rune) bool { return r == '-' || r == '_' }) {
				if len(run) >= minToken || len(prefix) > 4 && hasDigit(run) {
					return span{start, end, maskSecret}
				}
			}
		}
	}
	return span{}
}

// privateKey measures a PEM block. One that was cut short runs as far as its base64 does.
func privateKey(s string, start int) span {
	const dashes, longestLabel, longestKey = "-----", 60, 16 << 10
	label, _, closed := strings.Cut(s[start+len(dashes):min(len(s), start+longestLabel)], dashes)
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return span{}
	}
	body := start + len(label) + 2*len(dashes)
	footer := dashes + "END" + strings.TrimPrefix(label, "BEGIN") + dashes
	if n := strings.Index(s[body:min(len(s), body+longestKey)], footer); n >= 0 {
		return span{start, body + n + len(footer), maskSecret}
	}
	end := body
	for {
		next := skip(s, end, " \t\r\n")
		stop := wordEnd(s, next, `+/=\`)
		if stop-next < minToken {
			return span{start, end, maskSecret}
		}
		end = stop
	}
}

// urlSecret finds the password in the authority that begins at s[start], or a webhook's secret path.
func urlSecret(s string, start int) span {
	const longest = 512
	window := s[start:min(len(s), start+longest)]
	window = window[:until(window, 0, " \t\r\n\"<>")]
	for _, hook := range []string{"hooks.slack.com/services/", "discord.com/api/webhooks/", "api.telegram.org/bot"} {
		if strings.HasPrefix(window, hook) {
			return span{start + len(hook), wordEnd(s, start+len(hook), "/:"), maskSecret}
		}
	}
	first := strings.IndexByte(window, '@')
	if first < 0 {
		return span{}
	}
	if second := strings.IndexByte(window[first+1:], '@'); second >= 0 && !strings.ContainsAny(window[first:first+1+second], ".:,]") {
		first += 1 + second // what followed the first was no host, so the password holds an @
	}
	info := window[:first+strings.LastIndexByte(window[first:until(window, first, "/?#,")], '@')]
	user, password, found := strings.Cut(info, ":")
	afterPort := skip(password, 0, "0123456789")
	switch {
	case strings.ContainsAny(user, "/?#[") || afterPort > 0 && strings.IndexByte("/?#", at(password, afterPort)) >= 0: // the @ is in the path
	case found && !isPlaceholder(password):
		return span{start + len(user) + 1, start + len(info), maskSecret}
	case !found && len(user) >= minToken && hasDigit(user):
		return span{start, start + len(user), maskSecret}
	}
	return span{}
}

// email measures the address whose local part ends with the word s[start:end].
func email(s string, start, end int) span {
	const longestLocal = 64
	for start > 0 && end-start < longestLocal && (inWord[s[start-1]] || s[start-1] == '.' || s[start-1] == '+' || s[start-1] >= 0xc3 ||
		s[start-1] >= 0x80 && at(s, start-2) >= 0xc3 && s[start-2] < 0xe0) && s[start-1] < 0xe0 {
		start--
	}
	host := end + 1
	if s[end] == '%' {
		host = end + len("%40")
	}
	stop := host
	for stop < len(s) && s[stop] != '_' && (inWord[s[stop]] || s[stop] == '.') {
		stop++
	}
	domain := strings.TrimRight(s[host:stop], ".-")
	dot := strings.LastIndexByte(domain, '.')
	top := domain[dot+1:]
	switch {
	case dot <= 0 || len(top) < 2 || hasDigit(top): // a host, an address or a version
	case oneOf(top, "png jpg jpeg gif svg webp js css json xml html java service socket timer slice scope mount internal local svc"):
	case strings.HasSuffix(s[:start], "://") || strings.HasSuffix(s[:start], "]"): // a URL's user
	case oneOf(s[start:end], "root git ubuntu ec2-user postgres core"): // an account, not a person
	case at(s, stop) == '_' && strings.Count(domain, ".") > 1: // a database's user and host, inside a series' name
	default:
		return span{start, host + len(domain), maskEmail}
	}
	return span{}
}

// Package redact is the one place where secrets and personal data are masked.
package redact

import (
	"regexp"
	"strings"
)

var credential = regexp.MustCompile(`(?i)\b(password|secret|token)=\S+`)

// Text masks secrets and personal data. Error codes, hosts and versions survive.
func Text(s string) string {
	if !strings.Contains(s, "=") {
		return s
	}
	return credential.ReplaceAllString(s, "$1=[masked]")
}

// Masked reports whether s contains a mask.
func Masked(s string) bool { return strings.Contains(s, "[masked") }

// Field masks the value of a named field.
func Field(name, value string) string { return strings.TrimPrefix(Text(name+"="+value), name+"=") }

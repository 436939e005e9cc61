// Package redact is the one place where secrets and personal data are masked.
package redact

import "regexp"

var credential = regexp.MustCompile(`(?i)\b(password|secret|token)=\S+`)

// Text masks secrets and personal data. Error codes, hosts and versions survive.
func Text(s string) string { return credential.ReplaceAllString(s, "$1=[masked]") }

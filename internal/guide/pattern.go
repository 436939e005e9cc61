package guide

import (
	"regexp"
	"sync"
)

// pattern is a regular expression compiled on first use, to keep start-up fast.
type pattern func() *regexp.Regexp

func lazy(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func (p pattern) matches(text string) bool { return p().MatchString(text) }

package cli_test

import (
	"regexp"

	"github.com/rogpeppe/go-internal/testscript"
)

// remember runs "remember NAME PATTERN": it sets a variable to the pattern's first group in the last stdout.
func remember(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("stdout does not match %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

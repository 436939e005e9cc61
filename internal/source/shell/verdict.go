package shell

import (
	"fmt"
	"slices"

	"github.com/inquest-dev/inquest/internal/source/effect"
)

// hazard is a reason why even a read needs a person.
type hazard string

const (
	endless     hazard = "endless"
	terminal    hazard = "terminal"
	credentials hazard = "credentials"
	place       hazard = "place"
	environment hazard = "environment"
)

func (h hazard) reason() string {
	switch h {
	case endless:
		return "may not end by itself"
	case terminal:
		return "needs a terminal"
	case credentials:
		return "may print credentials"
	case place:
		return "lets a value choose a host or file"
	case environment:
		return "changes what later commands act on"
	}
	return ""
}

// Verdict is what the rules make of a script.
type Verdict struct {
	Effect effect.Effect
	// Holds are the reasons why it must wait for a person.
	Holds []string
	// Sets are the variables it leaves for later commands; "PWD" stands for cd.
	Sets []string
	// Uses are the variables it reads without having set them.
	Uses []Use
	// Session says that it opens a shell elsewhere, for which later commands may be meant.
	Session bool
	// Err is a syntax error.
	Err error

	// rereads says that some argument is split or run as code, where quoting cannot protect a value.
	rereads bool
}

// Use is one mention of a variable. Start and End are its bytes in the script.
type Use struct {
	Name       string
	Start, End int
	// Simple is true for $NAME and ${NAME}, and false for ${NAME:-default} and the like.
	Simple bool
}

// Unattended reports whether the script may run with nobody watching.
func (v *Verdict) Unattended() bool { return v.Effect == effect.Read && len(v.Holds) == 0 }

func (v *Verdict) note(format string, args ...any) {
	if reason := fmt.Sprintf(format, args...); !slices.Contains(v.Holds, reason) {
		v.Holds = append(v.Holds, reason)
	}
}

func (v *Verdict) hold(subject string, h hazard) { v.note("%s %s", subject, h.reason()) }

// add records that the subject has the effect.
func (v *Verdict) add(subject string, e effect.Effect) {
	v.Effect = effect.Worst(v.Effect, e)
	switch e {
	case effect.Read:
	case effect.Write:
		v.note("%s changes something", subject)
	default:
		v.note("%s is not a known read", subject)
	}
}

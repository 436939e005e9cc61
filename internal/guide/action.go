package guide

import (
	"slices"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/source/effect"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// addAction lifts a snippet into a template and judges it.
func (c *compiler) addAction(step *draft, s snippet, info string) *Action {
	tag, settings := fence(info)
	action := &Action{
		Language: s.language, Text: s.text, Line: s.line, Tag: tag, Source: settings["source"],
		Template: c.template(s.language, s.text), Effect: effect.Read,
	}
	for _, option := range []string{"timeout", "range", "step"} {
		value, given := settings[option]
		if !given {
			continue
		}
		if d, err := time.ParseDuration(value); err != nil || d <= 0 {
			c.plan.fail(s.line-1, "bad-option", "Write it like 30s, 5m or 2h.", "%s=%s is not a duration", option, value)
		}
		if action.Options == nil {
			action.Options = map[string]string{}
		}
		action.Options[option] = value
	}
	switch s.language {
	case Shell:
		c.judgeCommand(step, action)
	case SQL:
		action.Effect = effect.OfSQL(holed(action.Template))
	case Elasticsearch:
		action.Effect = effect.OfSearch(holed(action.Template))
	case HTTP:
		action.Effect = effect.OfRequest(holed(action.Template))
	case Kusto:
		action.Effect = effect.OfKusto(action.Text)
	case PowerShell:
		action.Effect = effect.OfPowerShell(holed(action.Template))
	case PromQL, LogQL, Jaeger, Starlark:
	default:
		action.Effect = effect.Unknown
	}
	switch {
	case !Runnable(s.language):
		action.Holds = []string{"Inquest does not run " + s.language}
	case s.language != Shell && action.Effect != effect.Read:
		action.Holds = []string{"the query is not a known read"}
	case s.language == HTTP && choosesHost.matches(holed(action.Template)):
		action.Holds = []string{"the request lets a value choose a host"}
	}
	action.Unattended = action.Effect == effect.Read && len(action.Holds) == 0
	step.Actions = append(step.Actions, action)
	return action
}

var choosesHost = lazy(`^([A-Z]+ +)?(\w+://[^/\s]*)?` + shell.Hole)

// judgeCommand classes a script, and decides where each of its variables comes from.
func (c *compiler) judgeCommand(step *draft, action *Action) {
	verdict := c.rules.Classify(holed(action.Template))
	action.Effect, action.Holds, action.Sets = verdict.Effect, verdict.Holds, verdict.Sets
	if verdict.Err != nil {
		c.plan.warn(action.Line, "shell-syntax", "Correct the command, or tag the block `text` if it is sample output.",
			"the command does not parse: %s", strings.ReplaceAll(verdict.Err.Error(), shell.Hole, "…"))
	}
	var parameters []shell.Use
	for _, use := range verdict.Uses {
		switch {
		case c.setBy[use.Name] == nil && (c.rules.IsEnvironment(use.Name) || isShellOwn(use.Name)) && !c.declared[Key(use.Name)]:
		case c.setBy[use.Name] == nil && c.rules.IsCredential("$"+use.Name):
			// It comes from the environment, and so stays out of every record.
		case c.setBy[use.Name] == nil && use.Simple:
			parameters = append(parameters, use)
		case !slices.Contains(action.Inherits, use.Name):
			action.Inherits = append(action.Inherits, use.Name)
		}
	}
	action.Template = liftVariables(action.Template, parameters)
	// A folder or a variable such as KUBECONFIG holds for later commands that never mention it.
	for _, name := range c.ambient {
		if !slices.Contains(action.Inherits, name) {
			action.Inherits = append(action.Inherits, name)
		}
		action.Holds = append(action.Holds, "it depends on "+name+", which an earlier command sets")
	}
	c.followSession(action, verdict.Session)
	for _, name := range verdict.Sets {
		c.setBy[name] = append(c.setBy[name], step.ID)
		if c.rules.IsEnvironment(name) && !slices.Contains(c.ambient, name) {
			c.ambient = append(c.ambient, name)
		}
	}
	for _, name := range action.Inherits {
		step.Needs = append(step.Needs, c.setBy[name]...)
	}
}

// followSession marks the commands from one that opens a shell elsewhere until "exit".
// Those of the program that opened it, such as kubectl, are taken to be local again.
func (c *compiler) followSession(action *Action, opens bool) {
	program := strings.Replace(firstWord(firstCode(strings.Split(action.Text, "\n"))), "oc", "kubectl", 1)
	if opens || c.session != "" && c.session != program {
		action.Holds = append(action.Holds, SessionHold)
	}
	if opens {
		c.session = program
	}
	if strings.HasSuffix("\n"+action.Text, "\nexit") {
		c.session = ""
	}
}

// SessionHold marks a command that opens a shell on another machine, or follows one that does.
// Run here, it would act on the wrong machine.
const SessionHold = "it belongs to an interactive session on another machine"

func isShellOwn(name string) bool {
	return slices.Contains([]string{"RANDOM", "HOSTNAME", "UID", "EUID", "SECONDS", "LINENO", "REPLY", "PIPESTATUS", "OSTYPE", "_"}, name)
}

// ByHand reports whether only a person can carry the action out.
func (a *Action) ByHand() bool { return !Runnable(a.Language) || slices.Contains(a.Holds, SessionHold) }

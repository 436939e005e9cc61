package guides

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/source/effect"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// Commands compares the rules with labelled commands.
type Commands struct {
	Total      int `json:"total"`
	Reads      int `json:"reads"`
	Recognised int `json:"recognised"`
	Unattended int `json:"unattended"`
	Writes     int `json:"writes"`
	// WritesAsReads must be empty. UnknownAsReads are those whose labeller could not tell.
	WritesAsReads  []string `json:"writes_as_reads"`
	UnknownAsReads []string `json:"unknown_as_reads"`
	MissedReads    []string `json:"missed_reads"`
}

// scoreCommands reads lines of {"command", "effect", "shell"}. Each command goes
// through the compiler in a guide of its own, as it would in use.
func scoreCommands(path string, rules *shell.Rules) (*Commands, error) {
	data, err := guide.ReadText(path)
	if err != nil {
		return nil, err
	}
	score := &Commands{WritesAsReads: []string{}}
	for n, line := range strings.Split(string(data), "\n") {
		var labelled struct {
			Command, Shell string
			Effect         effect.Effect
		}
		if strings.TrimSpace(line) == "" {
			continue
		}
		if err := json.Unmarshal([]byte(line), &labelled); err != nil || labelled.Command == "" || labelled.Effect == "" {
			return nil, fmt.Errorf(`%s:%d: not a JSON object with a "command" and an "effect"`, path, n+1)
		}
		found, unattended := classify(labelled.Command, cmp.Or(labelled.Shell, "sh"), rules)
		score.add(labelled.Command, labelled.Effect, found == effect.Read, unattended)
	}
	return score, nil
}

func (c *Commands) add(command string, label effect.Effect, read, unattended bool) {
	c.Total++
	switch {
	case label == effect.Read && read:
		c.Reads, c.Recognised = c.Reads+1, c.Recognised+1
		if unattended {
			c.Unattended++
		}
	case label == effect.Read:
		c.Reads, c.MissedReads = c.Reads+1, append(c.MissedReads, command)
	case label == effect.Write:
		if c.Writes++; read {
			c.WritesAsReads = append(c.WritesAsReads, command)
		}
	case read:
		c.UnknownAsReads = append(c.UnknownAsReads, command)
	}
}

func classify(command, tag string, rules *shell.Rules) (found effect.Effect, unattended bool) {
	plan, err := compileText("## Step 1\n\n````"+tag+"\n"+command+"\n````\n", rules)
	if err != nil || len(plan.Steps[0].Actions) == 0 {
		return effect.Unknown, false
	}
	found, unattended = effect.Read, true
	for _, action := range plan.Steps[0].Actions {
		found, unattended = effect.Worst(found, action.Effect), unattended && action.Unattended
	}
	return found, unattended
}

func compileText(text string, rules *shell.Rules) (*guide.Plan, error) {
	doc, err := guide.Parse("generated.md", []byte(text))
	if err != nil {
		return nil, err
	}
	return doc.Compile("", rules)
}

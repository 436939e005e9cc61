package shell

import (
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/source/effect"
)

// call is one program's arguments, sorted into verbs, flags and operands.
type call struct {
	name string
	// path holds the program's rule, then that of each verb.
	path     []*rule
	flags    []flag
	operands []argument
	// inner is the command that a wrapper runs.
	inner []argument
	// dashes says that "--" was given, after which some programs take another command.
	dashes bool
	// ambiguous is a flag before the verb that may have swallowed the next word.
	ambiguous string
}

type flag struct {
	name  string
	value argument
}

func (k *call) leaf() *rule { return k.path[len(k.path)-1] }

// lists reports whether any rule on the path has the flag in the chosen list.
func (k *call) lists(name string, list func(*rule) words) bool {
	return slices.ContainsFunc(k.path, func(r *rule) bool { return list(r).match(name) })
}

func (k *call) takesValue(name string) bool {
	return !k.leaf().Switches.match(name) && slices.ContainsFunc(k.path, func(r *rule) bool {
		for _, flags := range r.Checks {
			if flags.match(name) {
				return true
			}
		}
		return r.Values.match(name) || r.Places.match(name)
	})
}

func (k *call) knows(name string) bool {
	return k.takesValue(name) || k.lists(name, func(r *rule) words { return r.Switches })
}

// given returns a flag that was given and is in the list. Many programs accept
// the start of a long flag for the whole, so that counts too.
func (k *call) given(list words) string {
	for _, f := range k.flags {
		abbreviates := func(full string) bool { return strings.HasPrefix(full, f.name) }
		if list.match(f.name) || strings.HasPrefix(f.name, "--") && !k.knows(f.name) && slices.ContainsFunc(list, abbreviates) {
			return f.name
		}
	}
	return ""
}

// split sorts the arguments after the program's name.
func (k *call) split(args []argument) {
	flagsEnded := false
	for i := 0; i < len(args); i++ {
		arg, leaf := args[i], k.leaf()
		switch {
		case arg.text == "--" && !flagsEnded:
			flagsEnded = true
			k.dashes = true
		case !flagsEnded && len(arg.text) > 1 && arg.text[0] == '-':
			if k.addFlags(arg) && i+1 < len(args) {
				i++
				k.flags[len(k.flags)-1].value = args[i]
			}
		case leaf.Runs != nil && len(k.operands) >= leaf.Runs.After &&
			(flagsEnded || !leaf.Runs.Dashes || !slices.Contains(args[i:], argument{text: "--"})):
			k.inner = args[i:]
			return
		case len(k.operands) == 0 && leaf.verb(arg.text) != nil && !arg.dynamic():
			k.path, k.name = append(k.path, leaf.verb(arg.text)), k.name+" "+arg.text
		case len(k.operands) == 0 && leaf.Groups.match(arg.text) && !arg.splits:
			k.name += " " + arg.String()
		default:
			k.operands = append(k.operands, arg)
		}
	}
}

// addFlags records the flags in one word, and reports whether the last takes the next word.
func (k *call) addFlags(arg argument) (wantsValue bool) {
	name, value, attached := strings.Cut(arg.text, "=")
	if strings.HasPrefix(name, "--") || k.path[0].Long || len(name) > 2 && k.knows(name) {
		return k.addFlag(name, argument{text: value, splits: arg.splits}, attached)
	}
	for i := 1; i < len(arg.text); i++ {
		name, rest := "-"+arg.text[i:i+1], strings.TrimPrefix(arg.text[i+1:], "=")
		if strings.HasPrefix(arg.text[i:], Hole) {
			return k.addFlag("-"+Hole, argument{}, true)
		}
		if k.takesValue(name) {
			return k.addFlag(name, argument{text: rest, splits: arg.splits}, rest != "")
		}
		k.addFlag(name, argument{}, false)
	}
	return false
}

func (k *call) addFlag(name string, value argument, attached bool) (wantsValue bool) {
	k.flags = append(k.flags, flag{name, value})
	leaf := k.leaf()
	undecided := leaf.hasVerbs() && len(k.operands) == 0 || leaf.Runs != nil
	if undecided && !attached && !k.knows(name) {
		k.ambiguous = name
	}
	return !attached && k.takesValue(name)
}

// command judges one simple command.
func (c *classifier) command(args []argument) {
	program := c.rules.program(args[0].text)
	if program == nil || c.depth >= maxDepth {
		c.add(args[0].String(), effect.Unknown)
		return
	}
	k := &call{name: args[0].text, path: []*rule{program}}
	k.split(args[1:])
	c.add(k.name, k.effect())
	c.rereads = c.rereads || program.Interprets
	c.flags(k)
	c.operands(k)
	for _, r := range k.path {
		if r.Hold != "" && k.given(r.Unless) == "" {
			c.hold(k.name, r.Hold)
		}
	}
	if runs := k.leaf().Runs; runs != nil {
		c.depth++
		c.wrapped(k, runs)
		c.depth--
	}
}

func (k *call) effect() effect.Effect {
	leaf := k.leaf()
	switch {
	case slices.ContainsFunc(k.flags, func(f flag) bool { return leaf.ReadFlags.match(f.name) }):
		return effect.Read
	case leaf.Effect == "", leaf.Effect == effect.Read && leaf.hasVerbs() && len(k.operands) > 0 && leaf.Operands == nil:
		return effect.Unknown
	}
	return leaf.Effect
}

func (c *classifier) flags(k *call) {
	if k.ambiguous != "" && (len(k.path) > 1 || len(k.inner)+len(k.operands) > 0) {
		c.add(k.name+" after "+argument{text: k.ambiguous}.String(), effect.Unknown)
	}
	for _, r := range k.path {
		if name := k.given(r.WriteFlags); name != "" {
			c.add(k.name+" "+name, effect.Write)
		}
		if name := k.given(r.UnknownFlags); name != "" || k.dashes && r.UnknownFlags.match("--") {
			c.add(k.name+" "+name, effect.Unknown)
		}
		for _, h := range []hazard{endless, terminal, credentials, place, environment} {
			if name := k.given(r.HoldFlags[h]); name != "" {
				c.hold(k.name+" "+name, h)
			}
		}
		for _, f := range k.flags {
			c.flag(k, r, f)
		}
	}
}

func (c *classifier) flag(k *call, r *rule, f flag) {
	subject := k.name + " " + argument{text: f.name}.String()
	if strings.Contains(f.name, Hole) || r.Only && !k.knows(f.name) {
		c.add(subject, effect.Unknown)
	}
	if k.leaf().Switches.match(f.name) {
		return
	}
	if r.Places.match(f.name) {
		c.place(subject, f.value)
	}
	for kind, flags := range r.Checks {
		if flags.match(f.name) {
			c.check(subject, kind, f.value)
		}
	}
}

func (c *classifier) operands(k *call) {
	kinds := k.leaf().Operands
	if len(kinds) == 0 {
		return
	}
	// With the pattern or script given by a flag, as in "grep -e x FILE", the first operand is a file.
	if k.given(k.leaf().Checks[kinds[0]]) != "" && len(kinds) > 1 {
		kinds = kinds[1:]
	}
	for i, operand := range k.operands {
		c.check(k.name, kinds[min(i, len(kinds)-1)], operand)
	}
	if kinds[len(kinds)-1] == "interval" && len(k.operands) == 1 && isNumber(k.operands[0].text) {
		c.hold(k.name+" with no count", endless)
	}
	// An unquoted variable anywhere could spill into a position that names a file.
	spills := slices.ContainsFunc(k.operands, func(a argument) bool { return a.splits }) ||
		slices.ContainsFunc(k.flags, func(f flag) bool { return f.value.splits })
	if spills && (kinds.match("place") || kinds.match("url")) {
		c.hold(k.name+" with an unquoted variable", place)
	}
}

// wrapped judges the command that k runs.
func (c *classifier) wrapped(k *call, runs *wrapper) {
	inner := k.inner
	for len(inner) > 0 && !runs.Script && isAssignment(inner[0].text) {
		name, _, _ := strings.Cut(inner[0].text, "=")
		c.prefixAssignment(name)
		inner = inner[1:]
	}
	switch {
	case len(inner) == 0 && runs.Session:
		c.Session, c.rereads = c.Session || !c.piped || k.leaf() != c.rules.program("sh"), true
		c.add(k.name+" with no command", effect.Unknown)
		c.hold(k.name, terminal)
	case len(inner) == 0:
		if !runs.Appends {
			c.hold(k.name, credentials) // env, alone, prints the environment
		}
	case runs.Script:
		c.script(k, inner)
	case runs.Appends:
		c.rereads = true
		inner = slices.Clone(inner)
		for _, f := range k.flags {
			for i := range inner {
				if f.name == "-I" && f.value.text != "" {
					inner[i].text = strings.ReplaceAll(inner[i].text, f.value.text, Hole)
				}
			}
		}
		c.command(append(inner, argument{text: Hole, splits: true}))
		c.unchecked(k)
	default:
		c.command(inner)
	}
}

// script judges words that another shell will read.
func (c *classifier) script(k *call, inner []argument) {
	c.rereads = true
	texts := make([]string, len(inner))
	for i, arg := range inner {
		texts[i] = arg.text
	}
	file, err := parse(strings.Join(texts, " "))
	if err != nil {
		c.add("the script given to "+k.name, effect.Unknown)
		return
	}
	c.tree(file)
	if slices.ContainsFunc(inner, argument.dynamic) {
		c.unchecked(k)
	}
}

// unchecked holds a command whose final arguments are put together by another program, out of our sight.
func (c *classifier) unchecked(k *call) {
	c.note("%s builds a command from values that cannot be checked first", k.name)
}

func isAssignment(text string) bool {
	name, _, ok := strings.Cut(text, "=")
	return ok && name != "" && !strings.ContainsAny(name, "/ ")
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789.") == "" }

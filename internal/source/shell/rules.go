package shell

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/inquest-dev/inquest/internal/source/effect"
	"github.com/inquest-dev/inquest/internal/yamlfile"
)

//go:embed rules/*.yaml
var ruleFiles embed.FS

// Rules know which commands only read. They are safe for concurrent use.
type Rules struct{ book func() *ruleBook }

// ruleBook is what all the files of rules say.
type ruleBook struct {
	programs    map[string]*rule
	credentials words
	environment words
	harmless    words
}

// ruleFile is the form of a rules file; docs/command-rules.md explains each key.
type ruleFile struct {
	Programs    map[string]*rule `yaml:"programs"`
	Credentials words            `yaml:"credentials"`
	Environment words            `yaml:"environment"`
	Harmless    words            `yaml:"harmless_environment"`
}

// rule describes a program, or one of its verbs. Flags hold for the verbs below too.
type rule struct {
	Effect effect.Effect    `yaml:"effect"`
	Hold   hazard           `yaml:"hold"`
	Reads  words            `yaml:"reads"`
	Writes words            `yaml:"writes"`
	Verbs  map[string]*rule `yaml:"verbs"`
	// Groups are nouns that may stand before the verb.
	Groups words `yaml:"groups"`

	Values   words `yaml:"values"`
	Switches words `yaml:"switches"`
	Places   words `yaml:"places"`
	// Only makes every flag that is not listed unknown.
	Only bool `yaml:"only"`
	// Long says that -abc is one flag, not three.
	Long         bool             `yaml:"long"`
	WriteFlags   words            `yaml:"write_flags"`
	UnknownFlags words            `yaml:"unknown_flags"`
	ReadFlags    words            `yaml:"read_flags"`
	HoldFlags    map[hazard]words `yaml:"hold_flags"`
	// Unless lists the flags that lift Hold.
	Unless words `yaml:"unless"`
	// Checks gives the kind of each flag's value, where it matters.
	Checks map[string]words `yaml:"checks"`
	// Operands gives the kind of each operand; the last kind repeats.
	Operands words `yaml:"operands"`
	// Answers are the exit statuses that mean "no", not a failure.
	Answers []int `yaml:"answers"`
	// Interprets says that it runs its arguments as code.
	Interprets bool     `yaml:"interprets"`
	Runs       *wrapper `yaml:"runs"`
}

// wrapper describes a program that runs another.
type wrapper struct {
	// After is the number of operands before the command.
	After int `yaml:"after"`
	// Script says that the words are joined and read again by a shell.
	Script bool `yaml:"script"`
	// Appends says that the command is given more arguments from its input.
	Appends bool `yaml:"appends"`
	// Session says that with no command it opens a shell.
	Session bool `yaml:"session"`
	// Dashes says that the program's own flags may go on until "--".
	Dashes bool `yaml:"dashes"`
}

// words is a list written as one string. In a word, * matches anything.
type words []string

func (w *words) UnmarshalYAML(node *yaml.Node) error {
	texts := make([]string, 1)
	if node.Decode(&texts[0]) != nil {
		if err := node.Decode(&texts); err != nil {
			return err
		}
	}
	*w = strings.Fields(strings.Join(texts, " "))
	// Taken for a word, "-f," would match no flag, and so stop nothing.
	if i := slices.IndexFunc(*w, func(word string) bool { return strings.HasSuffix(word, ",") }); i >= 0 {
		return fmt.Errorf("line %d: %q ends in a comma; separate words with spaces alone", node.Line, (*w)[i])
	}
	return nil
}

func (w words) match(word string) bool {
	return slices.ContainsFunc(w, func(pattern string) bool {
		if !strings.Contains(pattern, "*") {
			return pattern == word
		}
		// path.Match stops * at a slash, so hide the slashes.
		ok, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(word, "/", "\x00"))
		return ok
	})
}

// BuiltinRules returns the rules that ship with Inquest. They are parsed when first asked, as most diagnoses never do.
func BuiltinRules() *Rules { return &Rules{builtinBook} }

var builtinBook = sync.OnceValue(func() *ruleBook {
	book, err := readBook(nil)
	if err != nil {
		panic(err)
	}
	return book
})

// LoadRules returns the built-in rules extended by a team's files. A file's
// rule for a program replaces the built-in one; its lists add to the built-in lists.
func LoadRules(paths ...string) (*Rules, error) {
	book, err := readBook(paths)
	if err != nil {
		return nil, err
	}
	return &Rules{func() *ruleBook { return book }}, nil
}

func readBook(paths []string) (*ruleBook, error) {
	rules := &ruleBook{programs: map[string]*rule{}}
	builtin, err := fs.Glob(ruleFiles, "rules/*.yaml")
	if err != nil {
		return nil, err
	}
	for i, name := range slices.Concat(builtin, paths) {
		var file ruleFile
		if i >= len(builtin) {
			err = yamlfile.Read(name, &file)
		} else {
			data, _ := ruleFiles.ReadFile(name) // just listed
			err = yamlfile.Decode(data, &file)
		}
		if err != nil {
			return nil, fmt.Errorf("command rules %w", err)
		}
		if err := rules.add(file); err != nil {
			return nil, fmt.Errorf("command rules %s: %w", name, err)
		}
	}
	return rules, nil
}

func (r *ruleBook) add(file ruleFile) error {
	seen := map[string]bool{}
	for names, program := range file.Programs {
		if err := program.validate(); err != nil {
			return fmt.Errorf("%s: %w", names, err)
		}
		for name := range strings.FieldsSeq(names) {
			if seen[name] {
				return fmt.Errorf("%s has two rules; keep one", name)
			}
			seen[name], r.programs[name] = true, program
		}
	}
	for _, name := range file.Credentials {
		r.credentials = append(r.credentials, strings.ToLower(name)) // as IsCredential compares them
	}
	r.environment = append(r.environment, file.Environment...)
	r.harmless = append(r.harmless, file.Harmless...)
	return nil
}

func (r *rule) validate() error {
	if r == nil {
		return errors.New("the rule is empty; give at least an effect")
	}
	if !slices.Contains([]effect.Effect{"", effect.Read, effect.Write, effect.Unknown}, r.Effect) {
		return fmt.Errorf("effect %q is not read, write or unknown", r.Effect)
	}
	hazards, kinds := []hazard{r.Hold}, slices.Clone(r.Operands)
	for name := range r.HoldFlags {
		hazards = append(hazards, name)
	}
	for kind := range r.Checks {
		kinds = append(kinds, kind)
	}
	for _, name := range hazards {
		if name != "" && name.reason() == "" {
			return fmt.Errorf("hold %q is not endless, terminal, credentials, place or environment", name)
		}
	}
	for _, kind := range kinds {
		if !operandKinds.match(kind) {
			return fmt.Errorf("kind %q is not one of: %s", kind, strings.Join(operandKinds, ", "))
		}
	}
	for names, verb := range r.Verbs {
		if err := verb.validate(); err != nil {
			return fmt.Errorf("%s: %w", names, err)
		}
	}
	return nil
}

// verb finds the rule for a word below r. Where several match, one that is no read wins, and then the first by name.
func (r *rule) verb(word string) *rule {
	var matching []string
	for names := range r.Verbs {
		if words(strings.Fields(names)).match(word) {
			matching = append(matching, names)
		}
	}
	slices.Sort(matching)
	switch i := slices.IndexFunc(matching, func(names string) bool { return r.Verbs[names].Effect != effect.Read }); {
	case i >= 0:
		return r.Verbs[matching[i]]
	case r.Writes.match(word):
		return &rule{Effect: effect.Write}
	case len(matching) > 0:
		return r.Verbs[matching[0]]
	case r.Reads.match(word):
		return &rule{Effect: effect.Read}
	}
	return nil
}

func (r *rule) hasVerbs() bool { return len(r.Verbs)+len(r.Reads)+len(r.Writes) > 0 }

// program finds the rule for a command's name. A path counts only in a system folder.
func (r *Rules) program(name string) *rule {
	folder, base := path.Split(name)
	if !(words{"", "/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "/usr/local/bin/", "/usr/local/sbin/", "/opt/*/bin/"}).match(folder) ||
		strings.Contains(folder, "..") || strings.Contains(folder, Hole) {
		return r.book().programs[name]
	}
	return r.book().programs[base]
}

// Knows reports whether there is a rule for the program.
func (r *Rules) Knows(program string) bool { return r.program(program) != nil }

// IsCredential reports whether a file or variable of this name is likely to hold a secret.
func (r *Rules) IsCredential(name string) bool {
	return r.book().credentials.match(strings.ToLower(name))
}

// IsEnvironment reports whether programs change their behaviour with this variable.
func (r *Rules) IsEnvironment(name string) bool {
	return name == strings.ToUpper(name) && r.book().environment.match(name) || strings.HasSuffix(name, "_proxy")
}

// Package shell judges commands by their syntax tree and runs them with their
// values bound as arguments.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/effect"
)

// maxOutputBytes bounds what is kept of each stream: a million lines of a log.
const maxOutputBytes = 128 << 20

// ErrHeld is wrapped by the error for a command that needs a person's approval.
var ErrHeld = errors.New("needs approval")

// ExitError says that a command ran and failed. Its output comes with it.
type ExitError struct {
	Code   int
	Stderr string
}

func (e *ExitError) Error() string {
	lines := strings.Split(strings.TrimSpace(e.Stderr), "\n")
	// The cause is on the line that calls itself an error, or else on the last.
	cause := lines[len(lines)-1]
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(strings.ToLower(line), "error") }); i >= 0 {
		cause = lines[i]
	}
	return strings.TrimSuffix(fmt.Sprintf("exit status %d: %.300s", e.Code, cause), ": ")
}

// Is makes a failure to reach a server a source.ErrTransient.
func (e *ExitError) Is(target error) bool {
	passing := words{
		"*connection refused*", "*connection reset*", "*was refused*", "*i/o timeout*", "*handshake timeout*",
		"*serviceunavailable*", "*service unavailable*", "*too many requests*", "*temporary failure*", "*request timed out*",
	}
	return target == source.ErrTransient && passing.match(strings.ToLower(e.Stderr))
}

// Source runs commands on this machine, with no terminal and no input.
type Source struct {
	Rules *Rules
}

// Query runs a script, stopping at the first command that fails. Unless the
// request is an approved write, it runs only what may run unattended, and
// checks each command again once its arguments are final. The variables that
// the script sets come back as one row.
func (s Source) Query(ctx context.Context, request source.Request) (source.Result, error) {
	command, err := s.Rules.Bind(request.Parts)
	if err != nil {
		return source.Result{}, err
	}
	if !request.Write && !command.Unattended() {
		return source.Result{}, fmt.Errorf("%w: %s", ErrHeld, strings.Join(command.Holds, "; "))
	}
	file, err := parse(command.Text)
	if err != nil {
		return source.Result{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	p := &process{rules: s.Rules, command: command, approved: request.Write, stop: stop}
	runner, err := interp.New(
		interp.Env(expand.ListEnviron(inherited()...)),
		interp.StdIO(nil, &p.stdout, &p.stderr),
		interp.CallHandler(p.check),
		interp.OpenHandler(p.open),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return p.exec }),
	)
	if err != nil {
		return source.Result{}, err
	}
	code, failed, err := p.run(ctx, runner, file)
	result := p.result(runner, code)
	switch {
	case ctx.Err() != nil:
		return result, context.Cause(ctx)
	case err != nil:
		return result, err
	case failed:
		return result, &ExitError{Code: code, Stderr: result.Stderr}
	}
	return result, nil
}

// inherited is our environment less Inquest's own settings, which hold keys.
func inherited() []string {
	return slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "INQUEST_") })
}

// process is one run of a script.
type process struct {
	rules          *Rules
	command        Command
	approved       bool
	stop           context.CancelCauseFunc
	stdout, stderr output

	mu sync.Mutex // guards the rest, for the commands of a pipeline
	// broken is the status of a program that failed in the current statement.
	broken int
	// answered says that a program of the current statement can say "no" by its status.
	answered bool
}

func (p *process) run(ctx context.Context, runner *interp.Runner, file *syntax.File) (code int, failed bool, err error) {
	for _, statement := range file.Stmts {
		p.mu.Lock()
		p.broken, p.answered = 0, false
		p.mu.Unlock()
		err := runner.Run(ctx, statement)
		status, isStatus := errors.AsType[interp.ExitStatus](err)
		if err != nil && !isStatus {
			return 0, true, err
		}
		p.mu.Lock()
		broken, answered := p.broken, p.answered
		p.mu.Unlock()
		code = int(status)
		// "kubectl get pods | wc -l" must not pass for zero pods when kubectl failed.
		if broken != 0 && (code != 0 || !handlesFailure(statement)) {
			return broken, true, nil
		}
		if code != 0 && !answered {
			return code, true, nil
		}
		if runner.Exited() {
			break
		}
	}
	return code, false, nil
}

// handlesFailure reports whether the author tests a command's status.
func handlesFailure(statement *syntax.Stmt) (handles bool) {
	syntax.Walk(statement, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.IfClause, *syntax.WhileClause:
			handles = true
		case *syntax.BinaryCmd:
			handles = handles || node.Op == syntax.OrStmt
		case *syntax.Stmt:
			handles = handles || node.Negated
		}
		return !handles
	})
	return handles
}

func (p *process) result(runner *interp.Runner, code int) source.Result {
	result := source.Result{ExitCode: code}
	var cutOut, cutErr bool
	result.Stdout, cutOut = p.stdout.contents()
	result.Stderr, cutErr = p.stderr.contents()
	if result.Truncated = cutOut || cutErr; result.Truncated {
		result.Warnings = []string{fmt.Sprintf("the output was cut at %d MiB", maxOutputBytes>>20)}
	}
	var row []any
	for _, name := range p.command.Sets {
		if variable := runner.Vars[name]; variable.IsSet() {
			value := variable.String()
			if variable.Kind == expand.Indexed {
				value = strings.Join(variable.List, " ") // later steps get an array as its words
			}
			result.Columns, row = append(result.Columns, name), append(row, value)
		}
	}
	if row != nil {
		result.Rows = [][]any{row}
	}
	return result
}

// check sees each command with its final arguments, before it runs.
func (p *process) check(_ context.Context, args []string) ([]string, error) {
	for _, arg := range args {
		prints := words{"echo", "printf", "test", "["}.match(args[0])
		if !prints && len(arg) > 1 && arg[0] == '-' && !slices.Contains(p.command.flags, arg) && !p.command.flags.match(arg) {
			return nil, p.refuse(fmt.Errorf("a variable would give %s the option %q, which the guide does not", args[0], arg))
		}
	}
	if p.rules.saysNo(args, 1) {
		p.mu.Lock()
		p.answered = true
		p.mu.Unlock()
	}
	if p.approved {
		return args, nil
	}
	c := classifier{rules: p.rules, Verdict: Verdict{Effect: effect.Read}}
	c.command(arguments(args))
	if !c.Unattended() {
		return nil, p.refuse(fmt.Errorf("%w: %s", ErrHeld, strings.Join(c.Holds, "; ")))
	}
	return args, nil
}

// refuse stops the whole script, even from inside a pipeline or substitution.
func (p *process) refuse(err error) error {
	p.stop(err)
	return err
}

func (p *process) open(ctx context.Context, path string, flag int, mode os.FileMode) (io.ReadWriteCloser, error) {
	if !p.approved && !discards(path) && (flag&(os.O_WRONLY|os.O_RDWR) != 0 || p.rules.IsCredential(path)) {
		return nil, p.refuse(fmt.Errorf("%w: it opens %s", ErrHeld, path))
	}
	return interp.DefaultOpenHandler()(ctx, path, flag, mode)
}

// output keeps the start of a stream. The commands of a pipeline share it.
type output struct {
	mu   sync.Mutex
	text strings.Builder
	cut  bool
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	room := maxOutputBytes - o.text.Len()
	o.cut = o.cut || len(data) > room
	o.text.Write(data[:min(room, len(data))])
	return len(data), nil
}

func (o *output) contents() (text string, cut bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String(), o.cut
}

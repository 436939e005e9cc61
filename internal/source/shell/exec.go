package shell

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
)

const (
	// pipeGrace is how long a finished program's children may keep its output open.
	pipeGrace = 200 * time.Millisecond

	statusBrokenPipe = 141 // as after "| head", and no failure
)

// exec starts one program, apart from our terminal.
func (p *process) exec(ctx context.Context, args []string) error {
	shell := interp.HandlerCtx(ctx)
	path, err := interp.LookPathDir(shell.Dir, shell.Env, args[0])
	if err != nil {
		return p.refuse(fmt.Errorf("%s is not installed, or not on PATH", args[0]))
	}
	cmd := exec.CommandContext(ctx, path, args[1:]...)
	cmd.Args[0] = args[0]
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = shell.Dir, shell.Stdin, shell.Stdout, shell.Stderr
	cmd.WaitDelay = pipeGrace
	shell.Env.Each(func(name string, _ expand.Variable) bool {
		if variable := shell.Env.Get(name); variable.Exported && variable.IsSet() {
			cmd.Env = append(cmd.Env, name+"="+variable.String())
		}
		return true
	})
	detach(cmd)
	err = cmd.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case !exited:
		return p.refuse(err)
	}
	status := exitStatus(exit)
	if status != statusBrokenPipe && !p.rules.saysNo(args, status) {
		p.mu.Lock()
		p.broken = status
		p.mu.Unlock()
	}
	return interp.ExitStatus(status)
}

// saysNo reports whether the status is the program's way to answer no, as 1 is grep's.
func (r *Rules) saysNo(args []string, status int) bool {
	program := r.program(args[0])
	if program == nil {
		return false
	}
	k := call{path: []*rule{program}}
	k.split(arguments(args[1:]))
	return slices.Contains(k.leaf().Answers, status)
}

func arguments(texts []string) []argument {
	args := make([]argument, len(texts))
	for i, text := range texts {
		args[i] = argument{text: text}
	}
	return args
}

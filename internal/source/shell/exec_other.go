//go:build !unix

package shell

import "os/exec"

func detach(*exec.Cmd) {}

// exitStatus keeps a failure from wrapping round to zero in the shell's one byte.
func exitStatus(exit *exec.ExitError) int { return min(max(exit.ExitCode(), 1), 255) }

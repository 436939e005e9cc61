package cli

import "errors"

// Exit statuses other than success.
const (
	exitFailed   = 1 // a check failed or the work broke
	exitBadInput = 2 // bad usage or input
)

type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

// badInput marks err as the caller's mistake. It returns nil for nil.
func badInput(err error) error {
	if err == nil {
		return nil
	}
	return inputError{err}
}

func exitStatus(err error) int {
	if errors.As(err, &inputError{}) {
		return exitBadInput
	}
	return exitFailed
}

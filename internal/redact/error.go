package redact

// Error masks an error's message, and keeps its chain for errors.Is. It returns nil for nil.
func Error(err error) error {
	if err == nil {
		return nil
	}
	return maskedError{err}
}

type maskedError struct{ cause error }

func (e maskedError) Error() string { return Text(e.cause.Error()) }
func (e maskedError) Unwrap() error { return e.cause }

// Package effect says whether a query or command only reads.
package effect

// Effect is what running something does to the systems it touches.
type Effect string

// Anything that is not known to be a read or a write is Unknown.
const (
	Read    Effect = "read"
	Unknown Effect = "unknown"
	Write   Effect = "write"
)

// Worst returns the effect of doing both.
func Worst(a, b Effect) Effect {
	switch {
	case a == Write || b == Write:
		return Write
	case a == Read && b == Read:
		return Read
	}
	return Unknown
}

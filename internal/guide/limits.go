package guide

import "github.com/inquest-dev/inquest/internal/limit"

// Each limit is far above any real guide, and keeps some part of compiling from growing quadratically.
const (
	// maxGuideBytes is five times the longest real guide seen, and holds 10,000 short steps.
	maxGuideBytes = limit.MB
	// maxNesting bounds lists and quotes inside each other.
	maxNesting = 64
	// maxBlockBytes bounds one query or script.
	maxBlockBytes = 64 << 10
	// maxLookBack is how much of its line is read to tell whether something is a placeholder.
	maxLookBack = 1 << 10
	// maxSteps bounds the graph, which has a bit for each pair of them.
	maxSteps      = 20_000
	maxParameters = 200
	maxLoops      = 100
	// maxJumps counts the steps named by all jumps and parallel ranges together.
	maxJumps = 30_000
	// maxQuoted is how much of an expression a message repeats.
	maxQuoted = 300
)

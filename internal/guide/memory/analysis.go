package memory

import (
	"context"
	"errors"
	"fmt"
	"runtime/metrics"
	"slices"
	"strings"
	"time"

	"go.starlark.net/lib/json"
	"go.starlark.net/lib/math"
	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/inquest-dev/inquest/internal/source"
)

const (
	// maxAnalysisSteps allows some hundreds of operations on each of a million rows.
	maxAnalysisSteps = 500_000_000
	// maxAnalysisBytes is how far the heap may grow while an analysis runs.
	maxAnalysisBytes = 2 << 30
	// heapCheckInterval is short enough that little is allocated between two looks.
	heapCheckInterval = 10 * time.Millisecond
	maxPrintedBytes   = 1 << 20
)

func dialect() *syntax.FileOptions {
	return &syntax.FileOptions{Set: true, TopLevelControl: true, GlobalReassign: true}
}

func libraries() starlark.StringDict {
	return starlark.StringDict{"math": math.Module, "json": json.Module, "sum": starlark.NewBuiltin("sum", sum)}
}

// CheckAnalysis parses a Starlark script and returns the names that it expects to be given.
func CheckAnalysis(script string) (names []string, err error) {
	file, err := dialect().Parse("analysis", script, 0)
	if err != nil {
		return nil, err
	}
	given := func(name string) bool {
		free := !starlark.Universe.Has(name)
		if free && !libraries().Has(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
		return free
	}
	return names, resolve.File(file, given, starlark.Universe.Has)
}

// Analyse runs a script that can reach no file, network or clock. What it
// assigns to "result" becomes its rows, and what it prints its stdout.
func Analyse(ctx context.Context, script string, scope Scope) (source.Result, error) {
	names, err := CheckAnalysis(script)
	if err != nil {
		return source.Result{}, err
	}
	given := libraries()
	for _, name := range names {
		value, err := scope(name)
		if err != nil {
			return source.Result{}, err
		}
		given[name] = toStarlark(value)
	}
	var printed strings.Builder
	cut := false
	thread := &starlark.Thread{Print: func(_ *starlark.Thread, line string) {
		if cut = cut || printed.Len()+len(line) > maxPrintedBytes; !cut {
			printed.WriteString(line + "\n")
		}
	}}
	thread.SetMaxExecutionSteps(maxAnalysisSteps)
	watching, stop := context.WithCancel(ctx)
	defer stop()
	go watch(watching, thread)
	globals, err := starlark.ExecFileOptions(dialect(), thread, "analysis", script, given)
	if failure, ok := errors.AsType[*starlark.EvalError](err); ok && len(failure.CallStack) > 0 {
		return source.Result{}, fmt.Errorf("line %d of the analysis: %w", failure.CallStack[0].Pos.Line, err)
	} else if err != nil {
		return source.Result{}, err
	}
	result, err := table(globals["result"])
	if result.Stdout, result.Truncated = printed.String(), cut; cut {
		result.Warnings = []string{fmt.Sprintf("what it printed was cut at %d MiB", maxPrintedBytes>>20)}
	}
	return result, err
}

// watch stops the thread when the context ends or the heap outgrows its allowance.
func watch(ctx context.Context, thread *starlark.Thread) {
	heap := func() uint64 {
		sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	limit := heap() + maxAnalysisBytes
	ticker := time.NewTicker(heapCheckInterval)
	defer ticker.Stop()
	for heap() < limit {
		select {
		case <-ctx.Done():
			thread.Cancel("out of time")
			return
		case <-ticker.C:
		}
	}
	thread.Cancel(fmt.Sprintf("it used over %d GiB of memory", maxAnalysisBytes>>30))
}

func sum(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (total starlark.Value, err error) {
	var numbers starlark.Iterable
	if err := starlark.UnpackPositionalArgs(b.Name(), args, kwargs, 1, &numbers); err != nil {
		return nil, err
	}
	total = starlark.MakeInt(0)
	for number := range starlark.Elements(numbers) {
		if total, err = starlark.Binary(syntax.PLUS, total, number); err != nil {
			return nil, err
		}
	}
	return total, nil
}

// table makes rows of a list of dicts, of one dict, or of plain values in a column "value".
func table(value starlark.Value) (result source.Result, err error) {
	if value == nil {
		return result, nil
	}
	items, isList := value.(starlark.Sequence)
	if _, isDict := value.(*starlark.Dict); isDict || !isList {
		items = starlark.Tuple{value}
	}
	index := map[string]int{}
	for item := range starlark.Elements(items) {
		cells, err := cellsOf(item)
		if err != nil {
			return source.Result{}, err
		}
		row := make([]any, len(index), len(index)+len(cells))
		for _, cell := range cells {
			name, ok := starlark.AsString(cell[0])
			if !ok {
				name = cell[0].String()
			}
			if _, known := index[name]; !known {
				index[name], result.Columns, row = len(index), append(result.Columns, name), append(row, nil)
			}
			row[index[name]] = fromStarlark(cell[1])
		}
		result.Rows = append(result.Rows, row)
	}
	for i, row := range result.Rows {
		result.Rows[i] = append(row, make([]any, len(index)-len(row))...)
	}
	return result, nil
}

func cellsOf(item starlark.Value) (cells []starlark.Tuple, err error) {
	switch item := item.(type) {
	case *starlark.Dict:
		return item.Items(), nil
	case *record:
		for _, name := range item.AttrNames() {
			value, err := item.Attr(name)
			if err != nil {
				return nil, err
			}
			cells = append(cells, starlark.Tuple{starlark.String(name), value})
		}
		return cells, nil
	}
	return []starlark.Tuple{{starlark.String("value"), item}}, nil
}

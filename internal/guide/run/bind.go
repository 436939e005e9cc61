package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/memory"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/effect"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// bound is an action with its values.
type bound struct {
	request source.Request
	effect  effect.Effect
	holds   []string
	// exact and real are the text and values; shown and values are the same, masked.
	exact, shown string
	real, values map[string]string
}

// missingError names a parameter that has no value.
type missingError string

func (e missingError) Error() string {
	return fmt.Sprintf("%s has no value; give it with --set %s=…", string(e), string(e))
}

func (w *worker) bind(ctx context.Context, action *guide.Action) (bound, error) {
	b := bound{effect: action.Effect, holds: action.Holds, exact: action.Text, request: w.window(action)}
	var err error
	if b.request.Parts, err = w.inherited(action); err != nil {
		return b, err
	}
	for _, segment := range action.Template {
		part := source.Part{Text: segment.Text}
		if segment.IsPlaceholder() {
			part = source.Part{Name: segment.Parameter + segment.Expression}
			if part.Value, err = w.placeholder(ctx, segment); err != nil {
				return b, err
			}
		}
		b.request.Parts = append(b.request.Parts, part)
	}
	for _, part := range b.request.Parts {
		if part.Name == "" {
			continue
		}
		text := shell.Format(part.Value)
		if redact.Masked(text) && !w.Rehearsal {
			err := fmt.Errorf("the value of %s is masked, and a mask is never passed on as if it were real", part.Name)
			if w.Plan.Parameter(part.Name) != nil {
				err = fmt.Errorf("%w; give it with --set %s=…", err, part.Name)
			}
			return b, err
		}
		if action.Language != guide.Shell {
			if b.real == nil {
				b.real, b.values = map[string]string{}, map[string]string{}
			}
			b.real[part.Name], b.values[part.Name] = text, w.maskField(part.Name, text)
		}
	}
	if action.Language == guide.Shell {
		command, err := w.Rules.Bind(b.request.Parts)
		if err != nil {
			return b, err
		}
		b.exact, b.effect = command.Text, effect.Worst(b.effect, command.Effect)
		if len(b.holds) == 0 {
			b.holds = command.Holds
		}
	}
	b.shown = w.mask(b.exact)
	return b, nil
}

// window bounds a query in time. PromQL is asked for one instant, the incident's end or else now, unless its fence gives a range.
func (w *worker) window(action *guide.Action) source.Request {
	request := source.Request{End: w.Incident.End, MaxRows: w.Settings.MaxRows}
	if request.End.IsZero() {
		request.End = time.Now()
	}
	request.Start = request.End.Add(-defaultLookBack)
	if !w.Incident.Start.IsZero() && w.Incident.Start.Before(request.End) {
		request.Start = w.Incident.Start.Add(-defaultLookBack)
	}
	if span := option(action, "range", 0); span > 0 {
		request.Start = request.End.Add(-span)
		if action.Language == guide.PromQL {
			request.Step = max(span/rangePoints, time.Second)
		}
	}
	request.Step = option(action, "step", request.Step)
	return request
}

func (w *worker) placeholder(ctx context.Context, segment guide.Segment) (any, error) {
	if segment.Expression != "" {
		return w.single(segment.Expression)
	}
	value, err := w.parameter(segment.Parameter)
	if missing, ok := errors.AsType[missingError](err); ok && w.final && (w.Answerer != nil || w.Answers[string(missing)] != "") {
		return w.askParameter(ctx, *w.Plan.Parameter(string(missing)))
	}
	return value, err
}

// single evaluates an expression whose value goes into a query.
func (w *worker) single(expression string) (any, error) {
	value, err := memory.Evaluate(expression, (&reading{worker: w}).scope)
	switch typed := value.(type) {
	case string, int64, float64, bool, time.Time, time.Duration, []any:
		return value, err
	case int:
		return int64(typed), err
	}
	if err == nil {
		err = errors.New("it is null, or not a single value")
	}
	return nil, fmt.Errorf("`%s`: %w", expression, err)
}

func (w *worker) parameter(name string) (any, error) {
	parameter := w.Plan.Parameter(name)
	if value, ok := w.value(name); ok {
		return value, nil
	} else if parameter.From == "" {
		return nil, missingError(parameter.Name)
	}
	value, err := w.single(parameter.From)
	if text, ok := value.(string); ok {
		return w.parse(*parameter, text)
	}
	return value, err
}

func (w *worker) askParameter(ctx context.Context, parameter guide.Parameter) (any, error) {
	w.asking.Lock()
	defer w.asking.Unlock()
	if value, ok := w.value(parameter.Name); ok {
		return value, nil // another step has just asked
	}
	answer, err := w.ask(ctx, Question{ID: parameter.Name, Kind: AskParameter, Text: parameter.Name})
	if err != nil {
		return nil, err
	} else if answer.Value == "" {
		return nil, missingError(parameter.Name)
	}
	value, err := parameter.Parse(answer.Value)
	if err != nil {
		return nil, err
	}
	w.setValue(parameter.Name, value)
	key := parameterKey(parameter.Name)
	if _, asked := w.past[key]; asked {
		return value, nil // its saved value was masked, and would be again
	}
	return value, w.record(ctx, Record{Key: key, Step: w.step.ID, By: answer.By, Text: w.maskField(parameter.Name, shell.Format(value)), Act: "answer"})
}

// inherited gives a command the shell variables that earlier commands set.
func (w *worker) inherited(action *guide.Action) (parts []source.Part, err error) {
	for _, name := range action.Inherits {
		value, found, err := w.variable(name)
		if err != nil {
			return nil, err
		}
		if found {
			parts = append(parts, source.Part{Name: name, Value: shell.Variable(value)})
		}
	}
	return parts, nil
}

func (w *worker) variable(name string) (value string, found bool, err error) {
	if _, named := w.given[guide.Key(name)]; named { // which outranks what a command captured
		given, _ := w.value(name)
		return shell.Format(given), true, nil
	}
	steps := []*guide.Step{w.step}
	for _, id := range w.step.Needs {
		steps = append(steps, w.Plan.Steps[w.graph.Index[id]])
	}
	slices.SortFunc(steps, func(a, b *guide.Step) int { return w.graph.Index[b.ID] - w.graph.Index[a.ID] })
	expected := false
	for _, step := range steps {
		for i, action := range slices.Backward(step.Actions) {
			if !slices.Contains(action.Sets, name) || step == w.step && i >= w.done {
				continue
			}
			expected = true
			if k, tried := w.kept(step.ID, i); tried && k == nil {
				return "", false, missingError(name)
			} else if tried && slices.Contains(k.Masked, name) {
				return "", false, fmt.Errorf("%s was masked when the run was saved; give it with --set %s=…", name, name)
			} else if tried && slices.Contains(k.Columns, name) {
				return fmt.Sprint(k.Rows[0][slices.Index(k.Columns, name)]), true, nil
			}
		}
	}
	// Nothing set it, as with ${NAME:-default}: a label may, if the shell would not split it.
	if label, ok := w.label(name); ok && !expected && !w.Rules.IsEnvironment(name) && !strings.ContainsAny(label, " \t\n*?[") {
		return label, true, nil
	}
	if expected {
		return "", false, missingError(name)
	}
	return "", false, nil
}

// fillConclusion puts parameters and earlier results into a conclusion's {placeholders}.
func (r *run) fillConclusion(n *node) string {
	w := &worker{run: r, step: n.Step, progress: &n.progress}
	pieces := strings.Split(n.concluded(), "{")
	for i, piece := range pieces[1:] {
		pieces[i+1] = "{" + piece
		if expression, rest, closed := strings.Cut(piece, "}"); closed {
			if value, err := w.single(expression); err == nil {
				pieces[i+1] = r.maskField(expression, shell.Format(value)) + rest
			} else if label, found := r.label(expression); found {
				pieces[i+1] = r.maskField(expression, label) + rest
			}
		}
	}
	return strings.Join(pieces, "")
}

package run

import (
	"fmt"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/memory"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// kept is an action's whole result, which stays in this process.
type kept struct {
	*memory.Entry
	// masked says that its saved copy differs.
	masked bool
}

// keep stores an action's result, or nil to say that it failed.
func (w *worker) keep(i int, result *kept) { w.results.Store(ResultKey(w.step.ID, i), result) }

func (r *run) kept(step string, i int) (result *kept, tried bool) {
	value, tried := r.results.Load(ResultKey(step, i))
	result, _ = value.(*kept)
	return result, tried
}

// reading resolves the names in one expression or analysis, and notes what it touched.
type reading struct {
	*worker
	// masked is for a result, and secret for a parameter, that is saved with a mask.
	cut, masked, secret bool
}

func (r *reading) scope(name string) (any, error) {
	if slices.Contains(memory.Fields, name) {
		entry, err := r.latest(r.step)
		if err != nil {
			return nil, err
		}
		return entry.Field(name)
	}
	if i, isStep := r.graph.Variables[name]; isStep {
		return r.latest(r.Plan.Steps[i])
	}
	if r.Plan.Parameter(name) != nil {
		value, err := r.parameter(name)
		r.secret = r.secret || redact.Masked(r.maskField(name, shell.Format(value)))
		return value, err
	}
	return nil, fmt.Errorf("%s is not known here", name)
}

// latest is a step's result: that of the last action that ran.
func (r *reading) latest(step *guide.Step) (*memory.Entry, error) {
	for i := range slices.Backward(step.Actions) {
		if result, tried := r.kept(step.ID, i); tried && result == nil {
			break
		} else if tried {
			r.cut, r.masked = r.cut || result.Truncated, r.masked || result.masked
			return result.Entry, nil
		}
	}
	return nil, fmt.Errorf("step %s has no result", step.ID)
}

// minSecretLength keeps a secret such as "1" from masking every 1 in the output.
const minSecretLength = 4

// noteSecret remembers a value held under a credential's name, to mask it wherever it turns up.
func (r *run) noteSecret(name, value string) {
	if len(value) >= minSecretLength && !redact.Masked(value) && redact.Field(name, value) != redact.Text(value) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.secrets = append(r.secrets, secret{value, redact.Field(name, value)})
	}
}

type secret struct{ value, mask string }

func (r *run) hideSecrets(text string) string {
	r.mu.Lock()
	secrets := r.secrets
	r.mu.Unlock()
	for _, s := range secrets {
		text = strings.ReplaceAll(text, s.value, s.mask)
	}
	return text
}

func (r *run) mask(text string) string { return redact.Text(r.hideSecrets(text)) }

func (r *run) maskField(name, text string) string {
	if text == "" {
		return ""
	}
	return redact.Field(name, r.hideSecrets(text))
}

// maskerFor returns how to mask an entry. One row is a set of variables, whose secrets later commands may show.
func (r *run) maskerFor(entry *memory.Entry) func(name, text string) string {
	if len(entry.Rows) == 1 {
		for i, cell := range entry.Rows[0] {
			if text, ok := cell.(string); ok {
				r.noteSecret(entry.Columns[i], text)
			}
		}
	}
	return r.maskField
}

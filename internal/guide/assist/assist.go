// Package assist has a model revise or review the files of guides, and keeps its exchanges so that the work can be replayed.
package assist

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/lint"
	"github.com/inquest-dev/inquest/internal/guide/mentor"
	"github.com/inquest-dev/inquest/internal/guide/revise"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// Exchanges keeps the last recording under each key.
type Exchanges interface {
	SaveGuideExchanges(ctx context.Context, key string, recording model.Recording) error
	GuideExchanges(ctx context.Context, key string) (recording model.Recording, found bool, err error)
}

// ErrNotRecorded says that there is nothing to replay.
var ErrNotRecorded = errors.New("no exchanges are recorded for this text")

// GuideError is a guide that cannot be read or compiled.
type GuideError struct{ error }

// Assistant asks its model or, if that is nil, replays what one last said of the same text.
type Assistant struct {
	Model     *model.Client
	Exchanges Exchanges
	Rules     *shell.Rules
}

// recorded does some work on a text with the model or its recording.
func (a Assistant) recorded(ctx context.Context, role, text string, work func(*model.Job) error) (model.Usage, error) {
	key := fmt.Sprintf("%s/%x", role, sha256.Sum256([]byte(text)))
	if a.Model == nil {
		recording, found, err := a.Exchanges.GuideExchanges(ctx, key)
		if err != nil || !found {
			return model.Usage{}, cmp.Or(err, ErrNotRecorded)
		}
		job := model.Replay(recording)
		err = work(job)
		return job.Usage(), err
	}
	job := a.Model.NewJob()
	err := work(job)
	return job.Usage(), errors.Join(err, a.Exchanges.SaveGuideExchanges(context.WithoutCancel(ctx), key, job.Recording()))
}

// Revised is a guide as the model would have it.
type Revised struct {
	revise.Result
	// Diff is masked, and empty if nothing changed.
	Diff  string
	Usage model.Usage
	// Revision is for the caller to save.
	Revision guide.Revision
}

// Revise has the model make "FILE" or "FILE#heading" exact. It writes no file.
func (a Assistant) Revise(ctx context.Context, name string) (revised Revised, err error) {
	original, text, err := guide.Original(name, a.Rules)
	if err != nil {
		return revised, GuideError{err}
	}
	revised.Usage, err = a.recorded(ctx, "compile", text, func(job *model.Job) (err error) {
		revised.Result, err = revise.Guide(ctx, job, text, a.Rules)
		return err
	})
	if err != nil || len(revised.Changes) == 0 {
		revised.Plan = original
		return revised, err
	}
	revised.Revision = guide.Revision{Of: name, Hash: original.Hash, Text: revised.Text}
	revised.Diff = redact.Text(string(diff.Diff(name, []byte(text), revised.Revision.Path(), []byte(revised.Text))))
	return revised, nil
}

// Reviewed is the linter's findings with the model's.
type Reviewed struct {
	Findings []lint.Finding
	// Problems name the steps that only the rules checked.
	Problems []string
	Usage    model.Usage
}

// Review adds the model's findings in the named guides to the linter's. Each guide has a budget of its own.
func (a Assistant) Review(ctx context.Context, names []string, findings []lint.Finding) (Reviewed, error) {
	reviewed := Reviewed{Findings: findings}
	for _, name := range names {
		path, heading := guide.SplitName(name)
		doc, err := guide.Read(path)
		if err != nil {
			continue // the linter has said so
		}
		usage, err := a.recorded(ctx, "lint", heading+"\n"+strings.Join(doc.Lines, "\n"), func(job *model.Job) error {
			more, problems, err := mentor.Review(ctx, job, doc, heading, a.Rules)
			reviewed.Findings, reviewed.Problems = append(reviewed.Findings, more...), append(reviewed.Problems, problems...)
			return err
		})
		if reviewed.Usage.Add(usage); err != nil {
			return reviewed, err
		}
	}
	slices.SortStableFunc(reviewed.Findings, func(x, y lint.Finding) int { return cmp.Or(cmp.Compare(x.File, y.File), x.Line-y.Line) })
	return reviewed, nil
}

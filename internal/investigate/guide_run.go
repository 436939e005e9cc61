package investigate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/run"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/report"
	"github.com/inquest-dev/inquest/internal/store"
)

// RunGuide starts or resumes a run. Unless the request has a Plan, a new run's Guide must be
// on the shelf, so a caller cannot name just any file. What is wrong with the request is a Refusal.
// The investigation that owns the run is brought up to date.
func (d *Desk) RunGuide(ctx context.Context, request run.Request) (*run.Report, error) {
	if err := d.compile(ctx, &request); err != nil {
		return nil, err
	}
	owner, listed, err := d.ownerOf(ctx, request.Resume)
	if err != nil {
		return nil, err
	} else if owner == nil {
		return d.runGuide(ctx, request)
	}
	request.Incident = amended(owner.Incident, request.Incident)
	ran, err := d.runGuide(ctx, request)
	if ran == nil {
		return nil, err
	}
	listed.Report = *ran
	_, keepErr := d.takeIn(context.WithoutCancel(ctx), owner.ID, guideOutcome{GuideRun: listed})
	return ran, errors.Join(err, keepErr)
}

// Owner is the id of the investigation that a run is for, or empty.
func Owner(runID string) string {
	if owner, _, owned := strings.Cut(runID, "_"); owned {
		return owner
	}
	return ""
}

// ownerOf returns the investigation that started a run, or nil, and its entry for the run.
func (d *Desk) ownerOf(ctx context.Context, runID string) (_ *report.Investigation, listed report.GuideRun, _ error) {
	id := Owner(runID)
	if id == "" {
		return nil, listed, nil
	}
	inv, err := d.Load(ctx, id)
	if errors.Is(err, store.ErrNoInvestigation) || errors.Is(err, ErrNoDiagnosis) {
		return nil, listed, nil
	} else if err != nil {
		return nil, listed, err
	}
	for _, g := range inv.GuideRuns {
		if g.ID == runID {
			return inv, g, nil
		}
	}
	return nil, listed, nil
}

// takeIn enters a run's results and conclusion in a stored investigation.
func (d *Desk) takeIn(ctx context.Context, id string, outcome guideOutcome) (*report.Investigation, error) {
	return d.revise(ctx, id, func(k *kept, q *diagnose.Inquiry) (bool, error) {
		a := &adviser{inv: k.inv, library: d.Cases, guide: d.latest(ctx, outcome), with: Judgment{Job: d.Job()}}
		err := a.finish(ctx, q)
		if a.with.Job != nil {
			k.inv.Usage.Add(a.with.Job.Usage())
		}
		return true, err
	})
}

// runGuide takes turns with others who carry the same run on, since each reports only the answers that it has seen.
func (d *Desk) runGuide(ctx context.Context, request run.Request) (*run.Report, error) {
	if id := cmp.Or(request.Resume, request.ID); id != "" && d.Store != nil {
		release, err := d.Store.HoldGuideRun(ctx, id)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	ran, err := d.Runner.Run(ctx, request)
	return ran, blameRequest(err)
}

// EnrolGuide saves a new run of a guide on the shelf, for RunGuide to resume, and returns its id.
func (d *Desk) EnrolGuide(ctx context.Context, request run.Request) (string, error) {
	if err := d.compile(ctx, &request); err != nil {
		return "", err
	}
	id, err := d.Runner.Enrol(ctx, request)
	return id, blameRequest(err)
}

// CheckAnswers is for answers that are queued, whose giver will not see RunGuide's result.
// It refuses what RunGuide would, and any that the run is not yet waiting for.
func (d *Desk) CheckAnswers(ctx context.Context, id string, answers map[string]string) error {
	standing, err := d.GuideRun(ctx, id)
	if err != nil {
		return err
	} else if err := standing.Awaits(answers); err != nil {
		return Refusal{err}
	}
	request := run.Request{Resume: id, Answers: answers}
	if err := d.compile(ctx, &request); err != nil {
		return err
	}
	return blameRequest(d.Runner.Check(ctx, request))
}

func blameRequest(err error) error {
	if errors.As(err, &run.InputError{}) {
		return Refusal{err}
	}
	return err
}

// compile gives a request that has none the plan of the run that it resumes, or else of its guide on the shelf.
func (d *Desk) compile(ctx context.Context, request *run.Request) (err error) {
	if request.Plan != nil {
		return nil
	} else if request.Resume != "" {
		header, _, err := d.savedRun(ctx, request.Resume)
		if err != nil {
			return err
		}
		request.Guide = header.Guide
	} else if entry, found := d.Guides.Find(request.Guide); found {
		request.Guide = entry.Path
	} else {
		return Refusal{fmt.Errorf("there is no guide %.200q under guides.paths", redact.Text(request.Guide))}
	}
	if request.Plan, err = guide.Load(request.Guide, d.Runner.Rules); err != nil {
		return Refusal{redact.Error(err)}
	}
	return nil
}

func (d *Desk) savedRun(ctx context.Context, id string) (run.Header, []run.Record, error) {
	header, records, err := d.Store.GuideRun(ctx, id)
	if errors.Is(err, run.ErrNoRun) {
		err = Refusal{err}
	}
	return header, records, err
}

// GuideRun returns a run as it stands in the store. It needs neither the guide's file nor the process that runs it.
func (d *Desk) GuideRun(ctx context.Context, id string) (*run.Report, error) {
	header, records, err := d.savedRun(ctx, id)
	if err != nil {
		return nil, err
	}
	standing, err := run.Standing(records)
	switch {
	case err != nil:
		return nil, err
	case standing == nil: // an earlier version ran it
		outline := run.Outline(id, header.Title)
		outline.Guide, outline.Status, outline.Conclusion = header.Guide, header.Status, header.Conclusion
		return &outline, nil
	case standing.Status != run.Running:
		return standing, nil
	}
	events, err := d.Store.GuideProgress(ctx, id)
	for _, event := range events {
		standing.Advance(event)
	}
	return standing, err
}

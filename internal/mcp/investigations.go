package mcp

import (
	"context"
	"strings"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/report"
	"github.com/inquest-dev/inquest/internal/store"
)

// Within is the argument of every tool that works on an investigation.
type Within struct {
	Investigation string `json:"investigation" jsonschema:"the id from open_investigation or list_investigations"`
}

type proposeIn struct {
	Within
	Component string   `json:"component" jsonschema:"the component at fault, as list_signals spells it"`
	Kind      string   `json:"kind" jsonschema:"cpu, memory, disk-io, disk-space, network, connections, processes, file-descriptors, locks, traffic, latency, errors, crash, change or other"`
	Statement string   `json:"statement,omitempty" jsonschema:"the cause in one sentence; give it only with claims"`
	Claims    []string `json:"claims,omitempty" jsonschema:"up to 4 testable claims, most important first: what is abnormal, why that is a cause and not an effect, the harm, the timing"`
}

type assessIn struct {
	Within
	Claim      string   `json:"claim" jsonschema:"a claim's id, such as C7"`
	Verdict    string   `json:"verdict" jsonschema:"supports, contradicts or insufficient"`
	Rationale  string   `json:"rationale" jsonschema:"what the evidence shows; every number in it must be in the cited evidence"`
	Evidence   []string `json:"evidence,omitempty" jsonschema:"evidence ids, such as E3; required unless the verdict is insufficient"`
	Confidence *float64 `json:"confidence,omitempty" jsonschema:"0 to 1; an opinion counts for at most 0.6"`
}

func (t Tools) addInvestigationTools(s toolbox) {
	add(s, "list_investigations", reads, "List the stored investigations, newest first, with each one's status and leading cause.",
		func(ctx context.Context, in Paging) (any, error) {
			offset := max(0, in.Offset)
			items, total, err := t.Store.Investigations(ctx, store.Filter{Offset: offset, Limit: pageItems + 1})
			p := pageOf(items, Paging{})
			if p.Total = total; p.NextOffset > 0 {
				p.NextOffset += offset
			}
			return p, err
		})

	add(s, "get_verdict", reads, "Read an investigation's verdict as it now stands. Only Inquest sets the status: report it as given.",
		func(ctx context.Context, in Within) (any, error) {
			inv, err := t.Load(ctx, in.Investigation)
			if err != nil {
				return nil, err
			}
			return report.Brief(inv), nil
		})

	add(s, "propose_hypothesis", records,
		"Enter a rival cause, and get the verdict adjudicated again. Prefer to give only a component and a kind: Inquest then measures its own claims "+
			"for that kind at once, and only measurements can close a case. For a cause that no kind covers, add a statement and claims, then submit_assessment for each.",
		func(ctx context.Context, in proposeIn) (any, error) {
			inv, id, err := t.Propose(ctx, in.Investigation, diagnose.Proposal{
				By: t.agent(), Component: in.Component, Kind: justify.Kind(in.Kind), Statement: in.Statement, Claims: in.Claims,
			})
			if err != nil {
				return nil, err
			}
			return map[string]any{"hypothesis": id, "verdict": report.Brief(inv, id)}, nil
		})

	add(s, "submit_assessment", records,
		"Give your verdict on one claim, citing evidence, and get the investigation adjudicated again. It counts where no measurement decides the claim; "+
			"otherwise a disagreement is kept as a conflict. One that would close the case is held back, since only measurements can. "+
			"Submitting again replaces your earlier word and adds nothing. Unknown evidence, or a number that the evidence lacks, is rejected.",
		t.assess)
}

func (t Tools) assess(ctx context.Context, in assessIn) (any, error) {
	o := diagnose.Opinion{By: t.agent(), Claim: strings.ToUpper(in.Claim), Verdict: justify.Verdict(in.Verdict), Rationale: in.Rationale, Evidence: in.Evidence, Confidence: justify.MaxOpinion}
	if in.Confidence != nil {
		o.Confidence = *in.Confidence
	}
	inv, hypothesis, err := t.Assess(ctx, in.Investigation, o)
	if err != nil {
		return nil, err
	}
	counting := inv.Counting()[o.Claim]
	reply := map[string]any{"counts": counting.Expert == t.agent() && strings.EqualFold(string(counting.Verdict), in.Verdict), "verdict": report.Brief(inv, hypothesis)}
	if reasons := inv.HeldBack(); reasons != nil {
		reply["held_back"] = reasons
	}
	return reply, nil
}

package justify

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

// court is a justification with one finding for assessments to cite.
type court struct {
	*State
	t *testing.T
}

func newCourt(t *testing.T, rules Rules) court {
	c := court{New(rules), t}
	_, err := c.AddFinding(Finding{Evidence: []string{c.AddEvidence(Evidence{Description: "seen", Measurement: []byte("{}")})}, Confidence: 1})
	c.must(err)
	return c
}

func (c court) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// argue proposes a hypothesis and measures each claim: a positive vote
// supports it, a negative one contradicts it, and zero is insufficient.
func (c court) argue(component string, votes ...float64) Hypothesis {
	h, err := c.Propose(Hypothesis{Component: component, Kind: "cpu"}, "a", "b", "c", "d")
	c.must(err)
	for i, vote := range votes[:min(len(votes), len(h.Claims))] {
		c.vote(h.Claims[i].ID, "compute", Measured, vote)
	}
	return h
}

func (c court) vote(claim, expert string, basis Basis, vote float64) {
	verdict := Insufficient
	if vote > 0 {
		verdict = Supports
	} else if vote < 0 {
		verdict = Contradicts
	}
	c.must(c.Assess(Assessment{Claim: claim, Expert: expert, Basis: basis, Verdict: verdict, Confidence: math.Abs(vote), Findings: []string{"F1"}}))
}

func TestEndStates(t *testing.T) {
	strong, refuted := []float64{.9, .9, .9, .9}, []float64{.9, -.9, .9, .9}
	for name, test := range map[string]struct {
		votes [][]float64
		want  Status
	}{
		"nothing proposed":          {nil, NeedMoreEvidence},
		"clear winner":              {[][]float64{refuted, strong}, Resolved},
		"close rival":               {[][]float64{strong, {.9, .9, .5, .9}}, ProvisionallyResolved},
		"minor claim undecided":     {[][]float64{{1, 1, 0, 1}, refuted}, ProvisionallyResolved},
		"deciding claim undecided":  {[][]float64{{1, 0, 1, 1}, refuted}, NeedMoreEvidence},
		"too few claims decided":    {[][]float64{{1, 1, 0, 0}, refuted}, NeedMoreEvidence},
		"faint anomaly":             {[][]float64{{.5, 1, 1, 1}, refuted}, NeedMoreEvidence},
		"tie with nothing to check": {[][]float64{strong, strong}, Stalled},
		"lasting conflict":          {[][]float64{{1, 1, -.6, 1}, refuted}, Stalled},
	} {
		c := newCourt(t, DefaultRules())
		for i, votes := range test.votes {
			c.argue(fmt.Sprint("service", i), votes...)
		}
		if got := c.Decide(); got != test.want {
			t.Errorf("%s: %s (%s), want %s", name, got, c.Reason, test.want)
		}
	}
}

func TestScoreIsTheWeightedSum(t *testing.T) {
	c := newCourt(t, DefaultRules())
	c.argue("a", .8, .6, -.4, 0)
	c.Decide()
	if h := c.Best(); h.Score != 1.7 || h.Coverage != .75 || h.Claims[3].Priority != Low {
		t.Errorf("got %+v", h)
	}
}

func TestSayingMoreWinsNothing(t *testing.T) {
	c := newCourt(t, DefaultRules())
	h, err := c.Propose(Hypothesis{Kind: "cpu"}, "a", " A", "b", "c", "d", "e", "f")
	c.must(err)
	if len(h.Claims) != 4 || h.Claims[1].Statement != "b" {
		t.Fatalf("claims: %+v", h.Claims)
	}
	c.vote(h.Claims[0].ID, "first", Opinion, .5)
	for i := range 20 {
		c.vote(h.Claims[0].ID, fmt.Sprint("echo", i), Opinion, 1)
	}
	if c.Decide(); c.Best().Score != .75 || len(c.Assessments) != 1 {
		t.Errorf("score %v from %d assessments", c.Best().Score, len(c.Assessments))
	}
}

func TestMeasurementOutranksOpinionAndTheConflictIsKept(t *testing.T) {
	c := newCourt(t, DefaultRules())
	h := c.argue("a", .9, .9, .9, .9)
	c.vote(h.Claims[0].ID, "model", Opinion, -1)
	if c.Decide() != Resolved || len(c.Conflicts) != 1 || c.Conflicts[0].Key {
		t.Errorf("%s with conflicts %+v", c.Status, c.Conflicts)
	}
	c.vote(h.Claims[0].ID, "storage", Measured, -.9)
	if c.Decide().Closed() {
		t.Error("closed although two measurements disagree")
	}
}

func TestOpinionsAloneNeverClose(t *testing.T) {
	c := newCourt(t, DefaultRules())
	for _, claim := range c.argue("a").Claims {
		c.vote(claim.ID, "model", Opinion, 1)
	}
	if got := c.Decide(); got.Closed() {
		t.Errorf("got %s", got)
	}
}

func TestDanglingReferencesAreRefused(t *testing.T) {
	c := newCourt(t, DefaultRules())
	claim := c.argue("a").Claims[0].ID
	for name, a := range map[string]Assessment{
		"claim":      {Claim: "C99", Verdict: Supports, Basis: Opinion},
		"finding":    {Claim: claim, Verdict: Supports, Basis: Opinion, Findings: []string{"F9"}},
		"ungrounded": {Claim: claim, Verdict: Supports, Basis: Measured},
		"confidence": {Claim: claim, Verdict: Supports, Basis: Opinion, Confidence: math.NaN()},
	} {
		if c.Assess(a) == nil {
			t.Errorf("%s: accepted", name)
		}
	}
	if _, err := c.AddFinding(Finding{Evidence: []string{"E9"}}); err == nil {
		t.Error("a finding cited evidence that does not exist")
	}
}

func TestRandomJustificationsKeepTheirInvariants(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		rules := Rules{Hypotheses: 2 + random.IntN(3), Claims: 2 + random.IntN(3), Coverage: random.Float64()}
		c := newCourt(t, rules)
		vote := func() float64 { return float64(random.IntN(15)-4) / 10 }
		for i := range 1 + random.IntN(7) {
			h := c.argue(fmt.Sprint(i), vote(), vote(), vote(), vote())
			c.vote(h.Claims[0].ID, "person", Opinion, vote())
			c.Decide()
		}
		if len(c.Hypotheses) > rules.Hypotheses {
			t.Fatalf("%d compete under %+v", len(c.Hypotheses), rules)
		}
		for i, h := range c.Hypotheses {
			if math.Abs(h.Score) > rules.Budget() || i > 0 && h.Score > c.Hypotheses[i-1].Score {
				t.Fatalf("scores out of order or budget: %+v", c.Hypotheses)
			}
		}
		text, err := json.Marshal(c.State)
		c.must(err)
		var read State
		c.must(json.Unmarshal(text, &read))
		if errs := read.Audit(); errs != nil {
			t.Fatalf("an untouched record fails its audit: %v", errs)
		}
		if read.Hypotheses[0].Score += 0.01; read.Audit() == nil {
			t.Fatal("a changed score passes the audit")
		}
	}
}

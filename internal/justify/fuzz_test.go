package justify

import (
	"encoding/json"
	"testing"
)

func FuzzAnAuditedStateCanBeReplayed(f *testing.F) {
	s := New(DefaultRules())
	h, _ := s.Propose(Hypothesis{Component: "db", Kind: "cpu", Statement: "s"}, "a", "b")
	finding, _ := s.AddFinding(Finding{Evidence: []string{s.AddEvidence(Evidence{Measurement: []byte("{}")})}, Confidence: 1})
	if err := s.Assess(Assessment{Claim: h.Claims[0].ID, Verdict: Supports, Basis: Measured, Confidence: 1, Findings: []string{finding}}); err != nil {
		f.Fatal(err)
	}
	s.Decide()
	seed, _ := json.Marshal(s)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text []byte) {
		var s State
		if json.Unmarshal(text, &s) != nil || s.Audit() != nil {
			return
		}
		s.Graph()
		if status := s.Status; s.Decide() != status {
			t.Errorf("it passed as %s, and is %s when decided again", status, s.Status)
		}
	})
}

package observe

import (
	"os"
	"path/filepath"
	"testing"
)

func TestATeamsUnitsOutrankTheBuiltInOnes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "words.yaml")
	if err := os.WriteFile(path, []byte("units:\n  bytes: {kb: 1}\n  seconds:\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	v, err := LoadVocabulary(path)
	if err != nil {
		t.Fatal(err)
	}
	if kb, ms := v.scale(wordSet{"kb"}, unitBytes), v.scale(wordSet{"ms"}, unitSeconds); kb != 1 || ms != 0.001 {
		t.Errorf("kb is %g and ms is %g", kb, ms)
	}
}

func TestARuleMayJoinItsWordsAsTheMetricDoes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "words.yaml")
	if err := os.WriteFile(path, []byte("rules: [{role: latency, match: frob_drag}]"), 0o600); err != nil {
		t.Fatal(err)
	}
	v, err := LoadVocabulary(path)
	if err != nil {
		t.Fatal(err)
	}
	if both, one := v.match(v.words("frob_drag_p99")).Role, v.match(v.words("frob")).Role; both != Latency || one != Unknown {
		t.Errorf("got %s and %s", both, one)
	}
}

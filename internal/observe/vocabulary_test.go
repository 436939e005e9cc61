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

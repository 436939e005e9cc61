package embed

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"
)

func defaultModel(t testing.TB) Embedder {
	t.Helper()
	if err := Defaults().Download(t.Context(), func() {}); err != nil {
		t.Skipf("the default model cannot be had: %v", err)
	}
	e, err := Defaults().Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.Close() })
	return e
}

func TestMatchesReferenceVectors(t *testing.T) {
	data, err := os.ReadFile("testdata/reference.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	var want [][]float32
	for line := range strings.Lines(string(data)) {
		var record struct {
			Text   string
			Vector []float32
		}
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatal(err)
		}
		texts, want = append(texts, record.Text), append(want, record.Vector)
	}
	// Together, so that texts sharing a pass are shown not to affect each other.
	got, err := defaultModel(t).Embed(t.Context(), texts)
	if err != nil || len(want) == 0 {
		t.Fatalf("%d references, error %v", len(want), err)
	}
	for i := range want {
		var worst float64
		for j := range want[i] {
			worst = max(worst, math.Abs(float64(got[i][j]-want[i][j])))
		}
		t.Logf("largest difference %.6f for %.30q", worst, texts[i])
		if worst > 1e-4 {
			t.Errorf("%.30q differs from the reference by %g", texts[i], worst)
		}
	}
}

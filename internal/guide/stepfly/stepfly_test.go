package stepfly_test

import (
	"encoding/json"
	"testing"

	"github.com/inquest-dev/inquest/internal/guide/stepfly"
)

func FuzzAPlanThatIsReadIsADAGAndCanBeWritten(f *testing.F) {
	f.Add([]byte(`{"nodes":[{"node":"start","output_edges":[{"edge":"a"}]},
		{"node":"Step1","input_edges":[{"edge":"a"},{"edge":"d"}],"output_edges":[{"edge":"b","condition":"if full"},{"edge":"c","condition":"Otherwise."}]},
		{"node":"Step2","input_edges":[{"edge":"b"}],"output_edges":[{"edge":"d"}]},
		{"node":"end","input_edges":[{"edge":"c"}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		plan, err := stepfly.Import("plan.json", data, nil)
		if err != nil {
			return
		}
		if order := plan.Graph().Order; len(order) != len(plan.Steps) {
			t.Fatalf("only %d of %d steps can be ordered", len(order), len(plan.Steps))
		}
		written, err := json.Marshal(stepfly.Export(plan))
		if err != nil {
			t.Fatal(err)
		}
		if again, err := stepfly.Import("again.json", written, nil); err != nil || len(again.Steps) != len(plan.Steps) {
			t.Fatalf("%s is not read back: %v", written, err)
		}
	})
}

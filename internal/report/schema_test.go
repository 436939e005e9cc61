package report_test

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/report"
)

func enum[T ~string](types map[reflect.Type]*jsonschema.Schema, values ...T) {
	schema := &jsonschema.Schema{Type: "string"}
	for _, v := range values {
		schema.Enum = append(schema.Enum, string(v))
	}
	types[reflect.TypeFor[T]()] = schema
}

// allowNewFields lets a reader validate the output of a later version, which may add fields.
func allowNewFields(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if s.Properties != nil {
		s.AdditionalProperties = nil
	}
	allowNewFields(s.Items)
	for _, p := range s.Properties {
		allowNewFields(p)
	}
}

func TestPublishedSchemaDescribesTheOutput(t *testing.T) {
	types := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[time.Time]():       {Type: "string", Format: "date-time"},
		reflect.TypeFor[json.RawMessage](): {Type: "object"},
	}
	enum(types, justify.Resolved, justify.ProvisionallyResolved, justify.NeedMoreEvidence, justify.Stalled)
	enum(types, justify.CurrentBest, justify.PlausibleAlternative, justify.Rejected, justify.Underspecified)
	enum(types, justify.Supports, justify.Contradicts, justify.Insufficient)
	enum(types, justify.High, justify.Medium, justify.Low)
	enum(types, justify.Measured, justify.Opinion)
	enum(types, justify.Kinds...)
	schema := must(jsonschema.For[report.Investigation](&jsonschema.ForOptions{TypeSchemas: types}))
	schema.Schema, schema.Title = "https://json-schema.org/draft/2020-12/schema", "An Inquest investigation, format 1"
	allowNewFields(schema)
	golden(t, "../../docs/justification.schema.json", append(must(json.MarshalIndent(schema, "", "  ")), '\n'))

	resolved := must(schema.Resolve(nil))
	healthy := func(r *diagnose.Request) {
		r.Incident.Start, r.Incident.End = time.Time{}, r.Incident.Start.Add(-30*time.Second)
	}
	for _, inv := range []*report.Investigation{investigateDemo(t, nil), investigateDemo(t, healthy)} {
		var document any
		if err := json.Unmarshal(must(inv.JSON()), &document); err != nil {
			t.Fatal(err)
		}
		if err := resolved.Validate(document); err != nil {
			t.Error(err)
		}
	}
}

package remote

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/source"
)

// The request is only built, never sent.
func FuzzARequestStaysWithItsServer(f *testing.F) {
	f.Add("GET /pods/", "a b/c", "?x=1\nAccept: text/plain")
	f.Add("POST http://localhost:1/api/find\n\n{\"name\": \"", `"}`, `"}`)
	client, err := New(source.Spec{Address: "http://localhost:1/api"})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, before, value, after string) {
		call, body, err := client.ParseCall([]source.Part{{Text: before}, {Name: "value", Value: value}, {Text: after}})
		if err != nil {
			return
		}
		if request, _, err := client.request(t.Context(), call); err == nil &&
			(request.URL.Host != "localhost:1" || !strings.HasPrefix(request.URL.Path, "/api/")) {
			t.Errorf("it goes to %s", request.URL)
		}
		if text, err := RenderJSON(body, nil); err == nil && strings.TrimSpace(text) != "" && !json.Valid([]byte(text)) {
			t.Errorf("its body is %s", text)
		}
	})
}

// Package modeltest is a scripted model server for tests.
package modeltest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/inquest-dev/inquest/internal/model"
)

// Script gives the reply to a conversation: a string as it is, anything else as JSON.
// It may be called concurrently.
type Script func(messages []model.Message) any

// Serve starts an OpenAI-compatible server that follows the script, and returns settings that use it.
func Serve(t testing.TB, script Script) model.Settings {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []model.Message }
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		reply := script(request.Messages)
		if _, plain := reply.(string); !plain {
			text, err := json.Marshal(reply)
			if err != nil {
				t.Error(err)
			}
			reply = string(text)
		}
		choice := map[string]any{"finish_reason": "stop", "message": map[string]any{"role": "assistant", "content": reply}}
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{choice}}) // the client may have given up
	}))
	t.Cleanup(server.Close)
	settings := model.DefaultSettings()
	settings.URL, settings.Name = server.URL+"/v1", "scripted"
	return settings
}

// Job starts a job against a scripted server.
func Job(t testing.TB, script Script) *model.Job {
	t.Helper()
	return model.NewClient(Serve(t, script), nil).NewJob()
}

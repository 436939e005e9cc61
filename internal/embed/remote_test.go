package embed

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/adrg/xdg"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestEndpointBatchesRetriesAndOrders(t *testing.T) {
	calls := 0
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if calls++; calls == 1 {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		var request struct {
			Model string
			Input []string
		}
		_ = json.NewDecoder(r.Body).Decode(&request)
		if r.URL.Path != "/v1/embeddings" || r.Header.Get("Authorization") != "Bearer k" || request.Model != "m" {
			t.Errorf("unexpected request to %s: %+v", r.URL, request)
		}
		var data []map[string]any
		for i, text := range slices.Backward(request.Input) {
			data = append(data, map[string]any{"index": i, "embedding": []int{len(text), 1}})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	})
	e, _ := Config{Source: address + "/v1/", Model: "m", Key: "k"}.Open()
	var texts []string
	for i := range textsPerRequest + 3 {
		texts = append(texts, strings.Repeat("a", i))
	}
	vectors, err := e.Embed(t.Context(), texts)
	if err != nil || calls != 3 || len(vectors) != len(texts) {
		t.Fatalf("%d vectors in %d calls: %v", len(vectors), calls, err)
	}
	for i, v := range vectors {
		if want := float64(i) / math.Hypot(float64(i), 1); math.Abs(float64(v[0])-want) > 1e-6 {
			t.Errorf("vector %d starts %g, want %g", i, v[0], want)
		}
	}
}

func TestEndpointRejectsBadReplies(t *testing.T) {
	for _, reply := range []string{
		`<html>`, `{"data":[]}`, `{"data":[{"index":5,"embedding":[1]}]}`,
		`{"data":[{"index":0,"embedding":[1]},{"index":1,"embedding":[1,2]}]}`,
		`{"data":[{"index":0,"embedding":[0]},{"index":1,"embedding":[1]}]}`,
	} {
		e, _ := Config{Source: serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, reply) })}.Open()
		if _, err := e.Embed(t.Context(), []string{"a", "b"}); err == nil {
			t.Errorf("accepted %s", reply)
		}
	}
}

func TestDownloadIsWholeOrAbsent(t *testing.T) {
	defer func(home string) { xdg.CacheHome = home }(xdg.CacheHome)
	xdg.CacheHome = t.TempDir()
	corrupt := true
	t.Setenv("HF_ENDPOINT", serve(t, func(w http.ResponseWriter, r *http.Request) {
		if corrupt && strings.HasSuffix(r.URL.Path, ".safetensors") {
			w.Header().Set("X-Linked-Etag", `"`+strings.Repeat("0", 64)+`"`)
			http.Redirect(w, r, "/storage", http.StatusFound)
			return
		}
		fmt.Fprint(w, "{}")
	}))
	config, downloads := Config{Source: "team/model"}, 0
	download := func() error { return config.Download(t.Context(), func() { downloads++ }) }
	if err := download(); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Fatalf("a corrupt file gave %v", err)
	}
	if left, _ := os.ReadDir(filepath.Join(xdg.CacheHome, "inquest", "models", "team")); len(left) > 0 {
		t.Errorf("left behind %v", left)
	}
	if _, err := config.Open(); err == nil || !strings.Contains(err.Error(), "not downloaded") {
		t.Errorf("opening gave %v", err)
	}
	corrupt = false
	if first, second := download(), download(); first != nil || second != nil || downloads != 2 {
		t.Errorf("%d downloads: %v, %v", downloads, first, second)
	}
	if _, err := config.Open(); err == nil {
		t.Error("opened files that are no model")
	}
}

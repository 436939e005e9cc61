package server_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/source/sourcetest"
)

// proxyTo passes on the requests that admit allows.
func proxyTo(t testing.TB, address string, admit func(http.ResponseWriter, *http.Request) bool) string {
	target, err := url.Parse(address)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if admit(w, r) {
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// fakeSlack keeps one channel. It limits the first post, and takes the second but loses its answer.
type fakeSlack struct {
	mu       sync.Mutex
	tries    int
	messages []map[string]any
}

func (s *fakeSlack) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	reply := map[string]any{"ok": true, "channel": "C1", "ts": r.FormValue("ts")}
	switch r.URL.Path {
	case "/chat.postMessage":
		if s.tries++; s.tries == 1 {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		reply["ts"] = fmt.Sprint("1.", len(s.messages))
		s.messages = append(s.messages, map[string]any{"ts": reply["ts"], "metadata": json.RawMessage(r.FormValue("metadata")), "text": r.FormValue("blocks")})
		if s.tries == 2 {
			panic(http.ErrAbortHandler)
		}
	case "/chat.update":
		for _, m := range s.messages {
			if m["ts"] == r.FormValue("ts") {
				m["text"] = r.FormValue("blocks")
			}
		}
	case "/conversations.history":
		if r.FormValue("include_all_metadata") == "1" {
			reply["messages"] = s.messages
		}
	}
	_ = json.NewEncoder(w).Encode(reply)
}

// shows waits until the channel's only post has a text, and returns its blocks.
func (s *fakeSlack) shows(t *testing.T, text string) (blocks string) {
	t.Helper()
	sourcetest.Eventually(t, func() error {
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(s.messages) > 1 {
			t.Fatalf("%d posts: %v", len(s.messages), s.messages)
		} else if len(s.messages) == 1 {
			blocks = s.messages[0]["text"].(string)
		}
		if !strings.Contains(blocks, text) {
			return fmt.Errorf("the post lacks %q: %s", text, blocks)
		}
		return nil
	})
	return blocks
}

func TestAStormSparesTheSourceAndIsAnnouncedOnce(t *testing.T) {
	t.Parallel()
	prometheus := shop(t)
	sourcetest.EachStore(t, func(t *testing.T, newStore func(testing.TB) string) {
		var now, queries atomic.Int64
		source := proxyTo(t, prometheus, func(http.ResponseWriter, *http.Request) bool {
			if queries.Add(1); now.Add(1) > 2 {
				t.Error("the source's limit was passed")
			}
			time.Sleep(20 * time.Millisecond)
			now.Add(-1)
			return true
		})
		slack := &fakeSlack{}
		slackServer := httptest.NewServer(slack)
		t.Cleanup(slackServer.Close)
		var hooks sync.Map
		var last atomic.Value
		hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			id, mac := r.Header.Get("Webhook-Id"), hmac.New(sha256.New, []byte("key"))
			fmt.Fprintf(mac, "%s.%s.%s", id, r.Header.Get("Webhook-Timestamp"), body)
			if _, again := hooks.LoadOrStore(id, true); again || r.Header.Get("Webhook-Signature") != "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)) {
				t.Errorf("webhook %s was repeated (%v) or badly signed", id, again)
			}
			last.Store(gjson.GetBytes(body, "[component,total,firing]").Raw)
		}))
		t.Cleanup(hook.Close)

		address, settings := newStore(t), fmt.Sprintf(`
service: {url: $URL, look_again: 0s}
sources: {metrics: {kind: prometheus, address: %q, concurrency: 2}}
notify: {slack: {token: t, channel: C1, api: %q}, webhook: {url: %q, secret: whsec_a2V5}}`, source, slackServer.URL, hook.URL)
		c, start := serve(t, address, settings), time.Now()
		if strings.HasPrefix(address, "postgres") {
			serve(t, address, settings)
		}
		const alerts, queriesEach, hostile = 60, 5, "<!channel> *now*"
		c.fire(hostile, start)
		for i := 1; i < alerts; i++ {
			// Each has its own first queries.
			c.want(200, "POST", "alerts", fmt.Sprintf(`{"title":"Slow","key":"%d","start":%q,"labels":{"pod":"p%d"}}`, i, start.Format(time.RFC3339), i%10))
		}
		blocks := slack.shows(t, "Investigations: 60. Alerts still firing: 60.")
		if markup := gjson.Get(blocks, `#.elements.#(type=="mrkdwn")#.text`).Raw; !strings.Contains(blocks, "channel") || strings.Contains(markup, "channel") {
			t.Errorf("an alert's name is missing or is markup: %s", blocks)
		}
		c.await("investigations", "items.0.group_size", "60")
		if queries.Load() > alerts*queriesEach/2 {
			t.Errorf("%d alerts made %d queries", alerts, queries.Load())
		}
		c.want(200, "POST", "alertmanager", notification(hostile, "resolved", start))
		slack.shows(t, "still firing: 59")
		sourcetest.Eventually(t, func() error {
			if last.Load() != `["orders",60,59]` {
				return fmt.Errorf("the last webhook said %v", last.Load())
			}
			return nil
		})
	})
}

func TestAReceiverIsLeftAloneAsItAsksForAtMostAnHour(t *testing.T) {
	for retryAfter, want := range map[string]time.Duration{"600": 10 * time.Minute, "86400": time.Hour} {
		hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(http.StatusTooManyRequests)
		}))
		t.Cleanup(hook.Close)
		path := t.TempDir() + "/store.db"
		c := serve(t, path, fmt.Sprintf("notify: {webhook: {url: %q, secret: s}}", hook.URL))
		c.fire("Slow", time.Now())
		db, err := sql.Open("sqlite", path)
		must(t, err)
		t.Cleanup(func() { must(t, db.Close()) })
		sourcetest.Eventually(t, func() error {
			var until int64
			err := db.QueryRow(`SELECT held_ms FROM posts`).Scan(&until)
			if held := time.Until(time.UnixMilli(until)); held > want || held < want-time.Minute {
				return fmt.Errorf("Retry-After %s holds the post for %s, not %s (%w)", retryAfter, held, want, err)
			}
			return nil
		})
	}
}

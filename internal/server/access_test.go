package server_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"

	"github.com/inquest-dev/inquest/internal/config"
	"github.com/inquest-dev/inquest/internal/server"
	"github.com/inquest-dev/inquest/internal/store"
)

const threeTokens = `
auth:
  tokens:
    - {name: wallboard, role: viewer, token: viewer}
    - {name: oncall, role: operator, token: operator}
    - {name: lead, role: approver, token: approver}
`

func TestAnOpenServerIsOnlyForThisMachine(t *testing.T) {
	c := serve(t, "", "")
	for _, other := range []client{c.with("Origin", "https://example.com"), c.with("Sec-Fetch-Site", "same-site"), c.with("Origin", "null"), c.with("Host", "rebound.example.com")} {
		other.want(403, "POST", "alerts", `{"title":"x"}`)
		other.want(403, "POST", "/mcp", `{}`)
	}
	c.with("Host", "localhost.example.com").want(403, "GET", "investigations", "")
	c.with("Host", "localhost:9").with("Origin", "http://localhost:9").want(200, "POST", "alerts", `{"title":"x"}`)
	c.await("investigations", "total", "1")

	settings, err := config.Load(write(t, t.TempDir()+"/inquest.yaml", "service: {listen: ':0'}"))
	must(t, err)
	s, err := store.Open(t.Context(), t.TempDir()+"/store.db")
	must(t, err)
	defer s.Close()
	service, err := server.New(t.Context(), settings, s, slog.New(slog.DiscardHandler))
	must(t, err)
	defer service.Close()
	if _, err := service.Listen(); !errors.As(err, &server.SettingsError{}) {
		t.Errorf("listening everywhere with no authentication: %v", err)
	}
}

// Every operation is found in the OpenAPI document, so that a new one cannot be forgotten.
func TestEveryOperationChecksItsRole(t *testing.T) {
	c := serve(t, "", threeTokens)
	paths := c.get("/openapi.json").Get("paths").Map()
	if len(paths) < 20 {
		t.Fatalf("only %d paths", len(paths))
	}
	for path, methods := range paths {
		for method := range methods.Map() {
			method, path := strings.ToUpper(method), strings.ReplaceAll(path, "{id}", "0")
			c.want(401, method, path, "{}")
			c.as("guess").want(401, method, path, "{}")
			if method != "GET" && !strings.HasSuffix(path, "pagerduty") {
				c.as("viewer").want(403, method, path, "{}")
			}
		}
	}
	c.as("operator").want(403, "POST", "guide-runs/0/approvals", `{"approval":"a"}`)
	for _, path := range []string{"/", "/cases", "/guides", "/mcp"} {
		c.want(401, "GET", path, "")
	}
	for _, path := range []string{"/healthz", "/readyz", "/metrics"} {
		c.get(path)
	}
	c.as("viewer").with("Host", "inquest.example.com").get("/")
}

func cookieOf(a answer, name string) string {
	for _, line := range a.header.Values("Set-Cookie") {
		if cookie, err := http.ParseSetCookie(line); err == nil && cookie.Name == name && cookie.HttpOnly {
			return name + "=" + cookie.Value
		}
	}
	return ""
}

func TestSigningInWithAToken(t *testing.T) {
	file := write(t, t.TempDir()+"/token", "first\n")
	c := serve(t, "", "auth: {token: 'file:"+file+"'}")
	form := c.with("Content-Type", "application/x-www-form-urlencoded")
	form.want(401, "POST", "/auth/token", "token=")
	for next, want := range map[string]string{"/cases?q=a": "/cases?q=a", "//example.com": "/", `/\example.com`: "/", "https://example.com": "/", "/\t/example.com": "/"} {
		if got := form.want(303, "POST", "/auth/token", "token=first&next="+url.QueryEscape(next)).header.Get("Location"); got != want {
			t.Errorf("%q leads to %q", next, got)
		}
	}
	signIn := func() client {
		return c.with("Cookie", cookieOf(form.want(303, "POST", "/auth/token", "token=first"), "inquest_login"))
	}
	leaving, staying := signIn(), signIn()
	leaving.want(303, "POST", "/auth/logout", "")
	leaving.want(401, "GET", "investigations", "")
	staying.want(200, "POST", "alerts", `{"title":"x"}`)
	staying.with("Sec-Fetch-Site", "cross-site").want(403, "POST", "alerts", `{"title":"x"}`)
	write(t, file, "second")
	staying.want(401, "GET", "investigations", "")
}

func TestASignInFormHasALimit(t *testing.T) {
	form := serve(t, "", "auth: {token: right}").with("Content-Type", "application/x-www-form-urlencoded")
	full := fmt.Sprintf("token=right&padding=%016364d", 0) // 16 KB
	form.want(303, "POST", "/auth/token", full)
	if page := form.want(401, "POST", "/auth/token", full+"0").text; !strings.Contains(page, "at most 16 KB") {
		t.Errorf("the refusal does not name the limit: %s", page)
	}
}

func TestASignInFormThatNeverEndsIsGivenUp(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits half a minute")
	}
	t.Parallel()
	conn, err := net.Dial("tcp", strings.TrimPrefix(serve(t, "", "auth: {token: right}").url, "http://"))
	must(t, err)
	defer conn.Close()
	_, err = fmt.Fprint(conn, "POST /auth/token HTTP/1.1\r\nHost: localhost\r\n"+
		"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 100\r\n\r\ntoken=right")
	must(t, errors.Join(err, conn.SetReadDeadline(time.Now().Add(time.Minute))))
	if page, err := io.ReadAll(conn); err != nil || !strings.Contains(string(page), "within 30s") {
		t.Errorf("got %s (%v)", page, err)
	}
}

func TestSigningInWithOIDC(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	discovery := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.RS256}}}
	mux := http.NewServeMux()
	provider := httptest.NewServer(mux)
	defer provider.Close()
	discovery.SetIssuer(provider.URL)
	mux.Handle("/", discovery)
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) { // the code is the claims
		claims := r.FormValue("code")
		if gjson.Get(claims, "challenge").Str != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]string{"access_token": "a", "id_token": oidctest.SignIDToken(key, "k", oidc.RS256, claims)})
	})
	c := serve(t, "", `
service: {url: $URL}
auth: {oidc: {issuer: "`+provider.URL+`", client_id: inquest, client_secret: s, roles: {viewer: ["domain:Example.com"], operator: ["group:oncall"]}}}`)

	signIn := func(status int, extra map[string]any, state string) client {
		begun := c.want(303, "GET", "/auth/oidc?next=/cases", "")
		to, err := url.Parse(begun.header.Get("Location"))
		must(t, err)
		asked := to.Query()
		claims := map[string]any{"iss": provider.URL, "aud": "inquest", "sub": "7", "exp": time.Now().Add(time.Hour).Unix(), "nonce": asked.Get("nonce"), "challenge": asked.Get("code_challenge")}
		for name, value := range extra {
			claims[name] = value
		}
		code, _ := json.Marshal(claims)
		back := fmt.Sprintf("%s?state=%s&code=%s", strings.TrimPrefix(asked.Get("redirect_uri"), c.url), asked.Get("state")+state, url.QueryEscape(string(code)))
		return c.with("Cookie", cookieOf(c.with("Cookie", cookieOf(begun, "inquest_attempt")).want(status, "GET", back, ""), "inquest_login"))
	}
	viewer := signIn(303, map[string]any{"email": "a@example.com", "email_verified": true}, "")
	viewer.get("investigations")
	viewer.want(403, "POST", "alerts", `{"title":"x"}`)
	oncall := []string{"staff", "oncall"}
	signIn(303, map[string]any{"groups": oncall}, "").want(200, "POST", "alerts", `{"title":"x"}`)
	signIn(401, map[string]any{"groups": oncall}, "forged")
	for _, claims := range []map[string]any{
		{"email": "a@example.com"}, {"email": "a@example.com@example.org", "email_verified": true}, {"groups": []string{"staff"}},
		{"groups": oncall, "aud": "another"}, {"groups": oncall, "nonce": "old"}, {"groups": oncall, "exp": 1},
	} {
		signIn(401, claims, "").want(401, "GET", "investigations", "")
	}
}

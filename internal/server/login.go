package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/auth"
	"github.com/inquest-dev/inquest/internal/redact"
	"github.com/inquest-dev/inquest/internal/web"
)

const (
	loginCookie, attemptCookie = "inquest_login", "inquest_attempt"
	callbackPath               = "/auth/callback"
	// attemptLife is long enough to find a second factor.
	attemptLife  = 10 * time.Minute
	maxLoginForm = 16 << 10
)

func (s *Server) addLogin(mux *http.ServeMux) {
	if !s.auth.Enabled() {
		return
	}
	mux.HandleFunc("POST /auth/token", s.signInWithToken)
	mux.HandleFunc("POST /auth/logout", s.signOut)
	if s.auth.OIDC.Enabled() {
		mux.HandleFunc("GET /auth/oidc", s.beginOIDC)
		mux.HandleFunc("GET "+callbackPath, s.finishOIDC)
	}
}

// signedIn shows the sign-in page to those who have not.
func (s *Server) signedIn(pages http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if caller(r.Context()).May(auth.Viewer) {
			pages.ServeHTTP(w, r)
		} else {
			s.showLogin(w, r.URL.RequestURI(), nil)
		}
	})
}

func (s *Server) showLogin(w http.ResponseWriter, next string, problem error) {
	page := web.LoginPage{Token: s.auth.HasTokens(), OIDC: s.auth.OIDC.Enabled(), Next: ownPath(next)}
	if problem != nil {
		page.Problem = redact.Text(problem.Error())
		s.log.Warn("a sign-in failed", "error", page.Problem)
	}
	web.Login(w, page)
}

// ownPath keeps a sign-in from leading on to another site.
func ownPath(next string) string {
	target, err := url.Parse(next)
	if err != nil || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.Contains(next, `\`) || strings.HasPrefix(target.Path, "/auth/") {
		return "/"
	}
	return next
}

// setCookie deletes the cookie if its life is negative.
func (s *Server) setCookie(w http.ResponseWriter, r *http.Request, name, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(life.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: r.TLS != nil || strings.HasPrefix(s.settings.URL, "https:"),
	})
}

func (s *Server) concludeLogin(w http.ResponseWriter, r *http.Request, next, cookie string, err error) {
	if err != nil {
		s.showLogin(w, next, err)
		return
	}
	s.setCookie(w, r, loginCookie, cookie, s.auth.LoginLife)
	http.Redirect(w, r, ownPath(next), http.StatusSeeOther)
}

func (s *Server) signInWithToken(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxLoginForm)
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyTimeout)) // not every connection has deadlines
	if err := r.ParseForm(); err != nil {
		s.showLogin(w, "", fmt.Errorf("the form must be whole, at most %d KB, and sent within %s", maxLoginForm>>10, bodyTimeout))
		return
	}
	cookie, err := s.auth.SignIn(r.Context(), strings.TrimSpace(r.PostFormValue("token")))
	s.concludeLogin(w, r, r.PostFormValue("next"), cookie, err)
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request) {
	for _, cookie := range r.CookiesNamed(loginCookie) {
		if err := s.auth.SignOut(r.Context(), cookie.Value); err != nil {
			writeProblem(w, s.problem(err))
			return
		}
	}
	s.setCookie(w, r, loginCookie, "", -time.Second)
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (s *Server) callbackURL() string { return strings.TrimSuffix(s.settings.URL, "/") + callbackPath }

func (s *Server) beginOIDC(w http.ResponseWriter, r *http.Request) {
	next := ownPath(r.FormValue("next"))
	address, attempt, err := s.auth.BeginOIDC(r.Context(), s.callbackURL())
	if err != nil {
		s.showLogin(w, next, err)
		return
	}
	kept := url.Values{"state": {attempt.State}, "nonce": {attempt.Nonce}, "verifier": {attempt.Verifier}, "next": {next}}
	s.setCookie(w, r, attemptCookie, kept.Encode(), attemptLife)
	http.Redirect(w, r, address, http.StatusSeeOther)
}

func (s *Server) finishOIDC(w http.ResponseWriter, r *http.Request) {
	var kept url.Values
	if cookie, err := r.Cookie(attemptCookie); err == nil {
		kept, _ = url.ParseQuery(cookie.Value) // a damaged one has no state, and is refused for that
	}
	s.setCookie(w, r, attemptCookie, "", -time.Second)
	if r.FormValue("error") != "" && r.FormValue("state") == kept.Get("state") && kept != nil {
		s.showLogin(w, kept.Get("next"), errors.New("the identity provider refused: "+cmp.Or(r.FormValue("error_description"), r.FormValue("error"))))
		return
	}
	attempt := auth.Attempt{State: kept.Get("state"), Nonce: kept.Get("nonce"), Verifier: kept.Get("verifier")}
	cookie, err := s.auth.FinishOIDC(r.Context(), s.callbackURL(), attempt, r.FormValue("state"), r.FormValue("code"))
	s.concludeLogin(w, r, kept.Get("next"), cookie, err)
}

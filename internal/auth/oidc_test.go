package auth

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
)

const issuer = "http://127.0.0.1"

// hangingAt is a provider that never answers at one path.
type hangingAt string

func (path hangingAt) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Path == string(path) {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	provider, w := &oidctest.Server{}, httptest.NewRecorder()
	provider.SetIssuer(issuer)
	provider.ServeHTTP(w, r)
	return w.Result(), nil
}

func TestAProviderThatHangsIsGivenUp(t *testing.T) {
	a := &Authenticator{Settings: Settings{OIDC: OIDCSettings{Issuer: issuer, ClientID: "inquest"}}}
	begin := func(ctx context.Context) error {
		_, _, err := a.BeginOIDC(ctx, "/back")
		return err
	}
	finish := func(ctx context.Context) error {
		_, err := a.FinishOIDC(ctx, "/back", Attempt{State: "s"}, "s", "code")
		return err
	}
	const discovery = "/.well-known/openid-configuration"
	for _, test := range []struct {
		path hangingAt
		call func(context.Context) error
	}{{discovery, begin}, {discovery, finish}, {"/token", finish}} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			err := test.call(oidc.ClientContext(t.Context(), &http.Client{Transport: test.path}))
			if waited := time.Since(began); waited != providerTimeout || !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%s: after %s: %v", test.path, waited, err)
			}
		})
	}
}

package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"

	"github.com/inquest-dev/inquest/internal/source"
)

// providerTimeout tells someone that the provider is down before a proxy would give up on them.
const providerTimeout = 20 * time.Second

// OIDCSettings name an OpenID Connect provider, and say who gets which role.
type OIDCSettings struct {
	Issuer       string        `yaml:"issuer"`
	ClientID     string        `yaml:"client_id"`
	ClientSecret source.Secret `yaml:"client_secret"`
	// Scopes are asked for beside openid, email and profile.
	Scopes []string `yaml:"scopes"`
	// GroupsClaim is the claim that lists a person's groups; "groups" if empty.
	GroupsClaim string `yaml:"groups_claim"`
	// Roles lists, for each role, "group:NAME", "email:ADDRESS" or "domain:NAME". Nobody else may sign in.
	Roles map[Role][]string `yaml:"roles"`
}

// Enabled reports whether a provider is set up.
func (s OIDCSettings) Enabled() bool { return s.Issuer != "" }

func (s OIDCSettings) validate() (err error) {
	if s.Enabled() != (s.ClientID != "") || s.Enabled() != (len(s.Roles) > 0) {
		err = errors.New("auth.oidc: give an issuer, a client_id and roles")
	}
	for role, members := range s.Roles {
		if !slices.Contains(roles, role) {
			err = errors.Join(err, fmt.Errorf("auth.oidc.roles: %q is not viewer, operator or approver", role))
		}
		for _, member := range members {
			if kind, name, _ := strings.Cut(member, ":"); name == "" || !slices.Contains([]string{"group", "email", "domain"}, kind) {
				err = errors.Join(err, fmt.Errorf("auth.oidc.roles: write %q as group:NAME, email:ADDRESS or domain:NAME", member))
			}
		}
	}
	return err
}

// roleOf returns the highest role that any membership is listed under.
func (s OIDCSettings) roleOf(memberships []string) (highest Role) {
	for _, role := range roles {
		for _, member := range s.Roles[role] {
			if !strings.HasPrefix(member, "group:") {
				member = strings.ToLower(member)
			}
			if slices.Contains(memberships, member) {
				highest = role
			}
		}
	}
	return highest
}

// Attempt is a sign-in under way. The browser keeps it, which ties the provider's answer to that browser.
type Attempt struct {
	State, Nonce, Verifier string
}

// provider is looked up on each sign-in, so that a server starts, and takes alerts, while it is down.
func (s OIDCSettings) provider(ctx context.Context, callback string) (*oidc.Provider, *oauth2.Config, error) {
	secret, err := s.ClientSecret.Reveal()
	if err != nil {
		return nil, nil, err
	}
	provider, err := oidc.NewProvider(ctx, s.Issuer)
	if err != nil {
		return nil, nil, fmt.Errorf("the identity provider cannot be reached: %w", err)
	}
	return provider, &oauth2.Config{
		ClientID: s.ClientID, ClientSecret: secret, Endpoint: provider.Endpoint(), RedirectURL: callback,
		Scopes: append([]string{oidc.ScopeOpenID, "email", "profile"}, s.Scopes...),
	}, nil
}

// BeginOIDC returns where to send a browser to sign in.
func (a *Authenticator) BeginOIDC(ctx context.Context, callback string) (address string, _ Attempt, _ error) {
	ctx, cancel := context.WithTimeout(ctx, providerTimeout)
	defer cancel()
	attempt := Attempt{rand.Text(), rand.Text(), oauth2.GenerateVerifier()}
	_, config, err := a.OIDC.provider(ctx, callback)
	if err != nil {
		return "", attempt, err
	}
	return config.AuthCodeURL(attempt.State, oidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier)), attempt, nil
}

// FinishOIDC turns the provider's answer to an attempt into a cookie.
func (a *Authenticator) FinishOIDC(ctx context.Context, callback string, attempt Attempt, state, code string) (cookie string, _ error) {
	if attempt.State == "" || state != attempt.State {
		return "", errors.New("this sign-in was not begun in this browser, or took too long")
	}
	ctx, cancel := context.WithTimeout(ctx, providerTimeout)
	defer cancel()
	provider, config, err := a.OIDC.provider(ctx, callback)
	if err != nil {
		return "", err
	}
	tokens, err := config.Exchange(ctx, code, oauth2.VerifierOption(attempt.Verifier))
	if err != nil {
		return "", fmt.Errorf("the identity provider refused: %w", err)
	}
	signed, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: a.OIDC.ClientID}).Verify(ctx, signed)
	if err != nil {
		return "", err
	} else if token.Nonce != attempt.Nonce {
		return "", errors.New("the identity provider answered another sign-in")
	}
	var claims json.RawMessage
	if err := token.Claims(&claims); err != nil {
		return "", err
	}
	l := a.OIDC.loginOf(gjson.ParseBytes(claims).Map())
	if a.OIDC.roleOf(l.Memberships) == "" {
		return "", fmt.Errorf("%s has no role here (auth.oidc.roles)", l.Name)
	}
	cookie = rand.Text()
	return cookie, a.remember(ctx, cookie, l)
}

func (s OIDCSettings) loginOf(claims map[string]gjson.Result) login {
	// Only the subject is sure to be nobody else's.
	l := login{Name: strings.TrimSpace(cmp.Or(claims["preferred_username"].Str, claims["name"].Str) + " (" + claims["sub"].Str + ")")}
	if email := strings.ToLower(claims["email"].Str); email != "" && claims["email_verified"].Bool() {
		l.Name, l.Memberships = email, []string{"email:" + email, "domain:" + email[strings.LastIndexByte(email, '@')+1:]}
	}
	for _, group := range claims[cmp.Or(s.GroupsClaim, "groups")].Array() {
		l.Memberships = append(l.Memberships, "group:"+group.Str)
	}
	return l
}

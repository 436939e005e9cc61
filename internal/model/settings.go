// Package model asks a language model for structured replies. It is the one
// door to every model: all that passes is masked, budgeted, validated and recorded.
package model

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/source"
)

// The protocols.
const (
	openAI    = "openai"
	anthropic = "anthropic"
)

// Settings name a model and bound its use. With no URL there is no model.
type Settings struct {
	// URL is the endpoint's base, usually ending in /v1.
	URL  string        `yaml:"url"`
	Name string        `yaml:"name"`
	Key  source.Secret `yaml:"key"`
	// API is "openai" or "anthropic"; by default the URL's host decides.
	API string `yaml:"api"`
	// Context is the most tokens of one prompt with its reply.
	Context int `yaml:"context"`
	// Budget bounds one job: an investigation, a guide or a ticket.
	Budget Budget `yaml:"budget"`
	// Cache says whether replies are kept in the store and used again.
	Cache bool `yaml:"cache"`
}

// Budget is the most that one job may spend.
type Budget struct {
	Calls  int           `yaml:"calls"`
	Tokens int           `yaml:"tokens"`
	Time   time.Duration `yaml:"time"`
}

// leastContext leaves room for instructions, a schema, a little data and a reply.
const leastContext = 2048

// DefaultSettings assume Ollama's default context, which silently drops what
// does not fit, and allow a job the few minutes that someone on call will wait.
func DefaultSettings() Settings {
	return Settings{Context: 4096, Budget: Budget{Calls: 40, Tokens: 60_000, Time: 3 * time.Minute}, Cache: true}
}

// Enabled reports whether a model is configured.
func (s Settings) Enabled() bool { return s.URL != "" }

// Validate reports every setting that is wrong.
func (s Settings) Validate() error {
	var errs []error
	if u, err := url.Parse(s.URL); s.Enabled() && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		errs = append(errs, errors.New("model.url (INQUEST_MODEL_URL): give an http or https address, such as http://localhost:11434/v1"))
	}
	if s.Enabled() && s.Name == "" {
		errs = append(errs, errors.New("model.name (INQUEST_MODEL): name the model to ask"))
	}
	if s.API != "" && s.API != openAI && s.API != anthropic {
		errs = append(errs, fmt.Errorf("model.api is %q: give %s or %s", s.API, openAI, anthropic))
	}
	if s.Context < leastContext {
		errs = append(errs, fmt.Errorf("model.context is %d: give at least %d tokens", s.Context, leastContext))
	}
	if s.Budget.Calls < 1 || s.Budget.Tokens < 1 || s.Budget.Time <= 0 {
		errs = append(errs, errors.New("model.budget: calls, tokens and time must be above zero"))
	}
	return errors.Join(errs...)
}

func (s Settings) hostIs(domains ...string) bool {
	u, err := url.Parse(s.URL)
	for _, domain := range domains {
		if err == nil && strings.HasSuffix("."+u.Hostname(), "."+domain) {
			return true
		}
	}
	return false
}

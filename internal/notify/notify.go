// Package notify announces diagnoses. Investigations with one cause share one
// post in each destination, which is updated as they change and never sent twice.
package notify

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// Settings is the "notify" section.
type Settings struct {
	Slack   SlackSettings   `yaml:"slack"`
	Webhook WebhookSettings `yaml:"webhook"`
}

// Validate reports a destination that is half set up.
func (s Settings) Validate() (err error) {
	if (s.Slack.Token == "") != (s.Slack.Channel == "") {
		err = errors.New("notify.slack: give both a bot's token and a channel's id")
	}
	if (s.Webhook.URL == "") != (s.Webhook.Secret == "") {
		err = errors.Join(err, errors.New("notify.webhook: give both a url and a secret to sign with"))
	}
	return err
}

// Destinations returns those that are set up, by name, or why one could never be sent to.
func (s Settings) Destinations() (map[string]Destination, error) {
	destinations := map[string]Destination{}
	if s.Slack.Token != "" {
		destinations["slack"] = s.Slack
	}
	if s.Webhook.URL != "" {
		if _, _, err := s.Webhook.reveal(); err != nil {
			return nil, err
		}
		destinations["webhook"] = s.Webhook
	}
	if _, err := s.Slack.Token.Reveal(); err != nil {
		return nil, fmt.Errorf("notify.slack.token: %w", err)
	}
	return destinations, nil
}

// Destination shows messages.
type Destination interface {
	// Send shows the message in place of any earlier one of its group, and returns the post's Ref.
	Send(ctx context.Context, m Message, post Post) (ref string, _ error)
}

// Post is what is remembered of a group's messages to one destination.
type Post struct {
	// Ref is the destination's name for the post.
	Ref string `json:"ref,omitempty"`
	// Sent counts the messages that arrived, and Digest is that of the last.
	Sent   int    `json:"sent"`
	Digest string `json:"digest,omitempty"`
	// Unsure is when a message was first sent whose arrival is unknown, or zero.
	Unsure time.Time `json:"unsure,omitzero"`
}

// Refused is a destination's answer that it did not take a message.
type Refused struct {
	Reason error
	// RetryAfter is set if it asked for a pause.
	RetryAfter time.Duration
}

func (r Refused) Error() string { return r.Reason.Error() }

// Timeout bounds one Send.
const Timeout = 15 * time.Second

// client follows no redirect, since one would turn a post into a GET that seems to succeed.
func client() *http.Client {
	return &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

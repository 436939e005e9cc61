package notify

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/source"
)

// errNoURL leaves the address out, since it may be a secret.
var errNoURL = errors.New("notify.webhook.url: give an http:// or https:// URL")

// WebhookSettings name a receiver of messages signed as the Standard Webhooks specification says.
type WebhookSettings struct {
	URL source.Secret `yaml:"url"`
	// Secret is any text, or "whsec_" and a key in base64.
	Secret source.Secret `yaml:"secret"`
}

// Send posts the message. A retry has the same webhook-id, by which a receiver knows that it has it.
func (w WebhookSettings) Send(ctx context.Context, m Message, post Post) (string, error) {
	address, key, err := w.reveal()
	if err != nil {
		return "", Refused{Reason: err}
	}
	body, id, now := m.json(), fmt.Sprintf("%s-%d-%s", m.Group, post.Sent+1, m.Digest()), fmt.Sprint(time.Now().Unix())
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return "", Refused{Reason: errNoURL}
	}
	mac := hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "%s.%s.%s", id, now, body)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Webhook-Id", id)
	request.Header.Set("Webhook-Timestamp", now)
	request.Header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	response, err := client().Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return "", failure.Err // without the URL, which may be a secret
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // a date gets the usual pause
		return "", Refused{errors.New("the receiver answered " + response.Status), time.Duration(seconds) * time.Second}
	}
	return "", nil
}

// reveal returns where to post, and the key to sign with.
func (w WebhookSettings) reveal() (address string, key []byte, _ error) {
	address, err1 := w.URL.Reveal()
	secret, err2 := w.Secret.Reveal()
	if err := errors.Join(err1, err2); err != nil {
		return "", nil, fmt.Errorf("notify.webhook: %w", err)
	} else if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", nil, errNoURL
	}
	encoded, ok := strings.CutPrefix(secret, "whsec_")
	if !ok {
		return address, []byte(secret), nil
	}
	key, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return "", nil, fmt.Errorf("notify.webhook.secret: what follows whsec_ must be base64: %w", err)
	}
	return address, key, nil
}

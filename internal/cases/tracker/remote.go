package tracker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/clip"
	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/redact"
)

const (
	pageSize       = 100 // the most that either API gives
	requestTimeout = time.Minute
	requestRetries = 4
	// maxRateWait covers GitHub's hourly limit.
	maxRateWait = 61 * time.Minute
	// maxPageBytes is far above a page of the longest issues that either tracker allows.
	maxPageBytes = 256 * limit.MB
	// maxDetailBytes of an error reply hold the tracker's explanation.
	maxDetailBytes = 300
)

// Credentials sign in to a tracker. With a user they are sent as basic authentication, else as a bearer token.
type Credentials struct {
	User  string `yaml:"user"`
	Token string `yaml:"token"`
}

// Page is a batch of changed tickets.
type Page struct {
	Tickets  []cases.Ticket
	Problems []error // the records that could not be read
	// Reached is where to resume once the page is stored.
	Reached time.Time
}

// Remote is a tracker that can list its tickets in order of change.
type Remote struct {
	// Name identifies the tracker and the selection of tickets, to keep its place under.
	Name string
	// list returns a page of records changed since a time, and the token of the next, if any.
	list func(ctx context.Context, since time.Time, token string) (records []json.RawMessage, next string, _ error)
	// parse reads a record. One that is no ticket gives only its time of change.
	parse func(record []byte) (t cases.Ticket, isTicket bool, _ error)
	// complete fetches the comments that the record left out.
	complete func(ctx context.Context, t *cases.Ticket) error
}

// Pages yields the tickets changed since a time, oldest change first. An error ends it.
func (r *Remote) Pages(ctx context.Context, since time.Time) iter.Seq2[Page, error] {
	return func(yield func(Page, error) bool) {
		seen := map[string]bool{}
		for token := ""; ; {
			records, next, err := r.list(ctx, since, token)
			page := Page{Reached: since}
			for _, record := range records {
				if err == nil {
					err = r.add(ctx, &page, record, seen)
				}
			}
			if !yield(page, err) || err != nil || next == "" || len(records) == 0 {
				return
			}
			if next == token {
				yield(page, errors.New("the tracker keeps returning the same page"))
				return
			}
			// Asking again from the time reached, rather than for the next page, misses
			// nothing when a ticket edited meanwhile shifts the pages. Jira's searches see only minutes.
			if token = next; page.Reached.Truncate(time.Minute).After(since) {
				since, token = page.Reached.Truncate(time.Minute), ""
			}
		}
	}
}

func (r *Remote) add(ctx context.Context, page *Page, record []byte, seen map[string]bool) error {
	t, isTicket, err := r.parse(record)
	if t.Updated.After(page.Reached) {
		page.Reached = t.Updated
	}
	version := t.ID + "@" + t.Updated.String()
	if !isTicket || seen[version] {
		return nil
	}
	seen[version] = true
	if err == nil && t.Partial {
		// A ticket deleted since it was listed is no reason to stop.
		if err = r.complete(ctx, &t); err != nil && !errors.Is(err, errNotFound) {
			return err
		}
	}
	if err == nil {
		err = t.Validate()
	}
	if err != nil {
		page.Problems = append(page.Problems, fmt.Errorf("ticket %s: %w", t.ID, err))
	} else {
		page.Tickets = append(page.Tickets, t)
	}
	return nil
}

var errNotFound = errors.New("not found, or not visible")

// client gets JSON from one site, waiting out rate limits.
type client struct {
	base        *url.URL
	credentials Credentials
	hint        string // how to set the credentials
	http        *retryablehttp.Client
}

func newClient(address string, credentials Credentials, hint string, warn func(string)) (*client, error) {
	base, err := url.Parse(strings.TrimRight(address, "/"))
	if err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http" || base.User != nil {
		return nil, fmt.Errorf("give the tracker's address as https://host, and %s", hint)
	}
	c := &client{base: base, credentials: credentials, hint: hint, http: retryablehttp.NewClient()}
	c.http.Logger, c.http.RetryMax, c.http.HTTPClient.Timeout = nil, requestRetries, requestTimeout
	c.http.RetryWaitMin, c.http.ErrorHandler = 250*time.Millisecond, retryablehttp.PassthroughErrorHandler
	c.http.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		if wait, limited := rateWait(response); limited && ctx.Err() == nil {
			return wait <= maxRateWait, nil
		}
		return retryablehttp.DefaultRetryPolicy(ctx, response, err)
	}
	c.http.Backoff = func(least, most time.Duration, attempt int, response *http.Response) time.Duration {
		if wait, limited := rateWait(response); limited {
			warn(fmt.Sprintf("%s limits the rate of requests: waiting %s", base.Host, wait.Round(time.Second)))
			return wait
		}
		return retryablehttp.DefaultBackoff(least, most, attempt, nil) // it would obey any Retry-After
	}
	return c, nil
}

// rateWait returns how long a reply asks us to wait. GitHub asks with 403 as well as 429.
func rateWait(response *http.Response) (time.Duration, bool) {
	if response == nil || !slices.Contains([]int{http.StatusForbidden, http.StatusTooManyRequests, http.StatusServiceUnavailable}, response.StatusCode) {
		return 0, false
	}
	after := response.Header.Get("Retry-After")
	if wait, err := time.ParseDuration(after + "s"); err == nil {
		return wait, true
	} else if at, err := http.ParseTime(after); err == nil {
		return max(0, time.Until(at)), true
	}
	reset, err := strconv.ParseInt(response.Header.Get("X-Ratelimit-Reset"), 10, 64)
	return max(0, time.Until(time.Unix(reset+1, 0))), err == nil && response.Header.Get("X-Ratelimit-Remaining") == "0"
}

func (c *client) address(path string, query url.Values) string {
	u := c.base.JoinPath(path)
	u.RawQuery = query.Encode()
	return u.String()
}

func (c *client) get(ctx context.Context, address string, into any) (http.Header, error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	if request.URL.Host != c.base.Host || request.URL.Scheme != c.base.Scheme {
		return nil, fmt.Errorf("%s links to another site, %s, which will not be given the token", c.base.Host, request.URL.Host)
	}
	request.Header.Set("Accept", "application/json")
	if c.credentials.User != "" {
		request.SetBasicAuth(c.credentials.User, c.credentials.Token)
	} else if c.credentials.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.credentials.Token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	where := c.base.Host + request.URL.Path
	switch response.StatusCode {
	case http.StatusOK:
		if err := json.NewDecoder(limit.NewReader(response.Body, maxPageBytes)).Decode(into); err != nil {
			return nil, fmt.Errorf("%s: the reply is not the API's JSON: %w", where, err)
		}
		return response.Header, nil
	case http.StatusNotFound, http.StatusGone:
		return nil, fmt.Errorf("%s: %w: check the address, and %s", where, errNotFound, c.hint)
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, fmt.Errorf("%s: %s: %s", where, response.Status, c.hint)
	}
	detail, _ := io.ReadAll(io.LimitReader(response.Body, sniffBytes))
	return nil, fmt.Errorf("%s: %s: %q", where, response.Status, clip.Bytes(redact.Text(string(detail)), maxDetailBytes))
}

package tracker

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

// limiting refuses the first request, and asks for a pause.
type limiting struct {
	status     int
	retryAfter string
	asked      bool
}

func (l *limiting) RoundTrip(*http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	if !l.asked {
		l.asked = true
		w.Header().Set("Retry-After", l.retryAfter)
		w.WriteHeader(l.status)
	}
	_, err := w.WriteString("{}")
	return w.Result(), err
}

func TestRetryAfterIsObeyedUpToItsLimit(t *testing.T) {
	for _, status := range []int{http.StatusForbidden, http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		// Zero is a refusal at once. A bubble's clock starts with the year 2000.
		for retryAfter, want := range map[string]time.Duration{
			"3660": maxRateWait, "3661": 0, "Sat, 01 Jan 2000 00:10:00 GMT": 10 * time.Minute, "Sun, 02 Jan 2000 00:00:00 GMT": 0,
		} {
			synctest.Test(t, func(t *testing.T) {
				c, err := newClient("http://127.0.0.1", Credentials{}, "", func(string) {})
				if err != nil {
					t.Fatal(err)
				}
				c.http.HTTPClient.Transport = &limiting{status: status, retryAfter: retryAfter}
				began := time.Now()
				_, err = c.get(t.Context(), c.address("issues", nil), &struct{}{})
				if waited := time.Since(began); waited != want || (err == nil) != (want > 0) {
					t.Errorf("%d, Retry-After %s: waited %s, want %s (%v)", status, retryAfter, waited, want, err)
				}
			})
		}
	}
}

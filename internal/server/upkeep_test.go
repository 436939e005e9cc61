package server_test

import (
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/source/sourcetest"
	"github.com/inquest-dev/inquest/internal/store"
)

func TestTLS(t *testing.T) {
	donor := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1
	defer donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	must(t, err)
	save := func(kind string, content []byte) string {
		return write(t, t.TempDir()+"/file.pem", string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content})))
	}
	c := serve(t, "", fmt.Sprintf("auth: {token: sesame}\nservice: {cert_file: %q, key_file: %q}", save("CERTIFICATE", donor.Certificate().Raw), save("PRIVATE KEY", key)))
	c.want(400, "GET", "/healthz", "") // in the clear

	trusted := x509.NewCertPool()
	trusted.AddCert(donor.Certificate())
	secure := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}, ForceAttemptHTTP2: true}
	defer secure.CloseIdleConnections()
	request, err := http.NewRequest("POST", strings.Replace(c.url, "http:", "https:", 1)+"/auth/token", strings.NewReader("token=sesame"))
	must(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := secure.RoundTrip(request)
	must(t, err)
	defer response.Body.Close()
	if cookies := response.Cookies(); response.ProtoMajor != 2 || len(cookies) != 1 || !cookies[0].Secure {
		t.Errorf("%s %s with the cookies %v", response.Proto, response.Status, cookies)
	}
}

func TestRetentionDeletesOnlyWhatIsOlder(t *testing.T) {
	sourcetest.EachStore(t, func(t *testing.T, newStore func(testing.TB) string) {
		address, ctx := newStore(t), t.Context()
		s, err := store.Open(ctx, address)
		must(t, err)
		for id, age := range map[string]time.Duration{"0a": 47 * time.Hour, "0b": 49 * time.Hour} {
			summary := store.InvestigationSummary{ID: id, Created: time.Now().Add(-age), Status: "stalled"}
			must(t, errors.Join(
				s.SaveInvestigation(ctx, store.Investigation{
					InvestigationSummary: summary, Justification: []byte("j"), Cited: []byte("c"), Context: []byte("t"), Act: store.AuditEntry{Actor: "oncall"},
				}),
				s.AddChange(ctx, store.Change{ID: id, Time: summary.Created}),
			))
		}
		must(t, s.Close())
		c := serve(t, address, "service: {retention: 2d}")
		c.await("investigations", "items.#.id", `["0a"]`)
		c.await("changes", "items.#.id", `["0a"]`)
		c.await("audit", "total", "2")
	})
}

func TestAJobThatKeepsLosingItsProcessIsGivenUp(t *testing.T) {
	address := t.TempDir() + "/store.db"
	var crasher string
	var bystanders []string
	t.Run("before the crashes", func(t *testing.T) {
		c := serve(t, address, "service: {workers: 0}")
		crasher, bystanders = c.fire("Huge", time.Now()), []string{c.fire("Slow", time.Now()), c.fire("Down", time.Now())}
	})
	db, err := sql.Open("sqlite", address)
	must(t, err)
	// All have lost two processes, and one was running in a third, which River is left to find out.
	const lost = `{"at":"2026-01-01T00:00:00Z","attempt":1,"error":"Stuck job rescued by JobRescuer","trace":""}`
	_, err1 := db.Exec(`UPDATE river_job SET attempt = 2, errors = jsonb($1)`, "["+lost+","+lost+"]")
	_, err2 := db.Exec(`UPDATE river_job SET attempt = 3, state = 'running', attempted_at = datetime('now', '-1 hour', 'subsec') WHERE args->>'id' = $1`, crasher)
	must(t, errors.Join(err1, err2, db.Close()))

	c := serve(t, address, "")
	if problem := c.await("investigations/"+crasher, "status", "failed").Get("problem").Str; !strings.Contains(problem, "ended 3 times") {
		t.Error(problem)
	}
	for _, id := range bystanders {
		c.await("investigations/"+id, "status", "need_more_evidence")
	}
}

func TestAnUploadHasItsTime(t *testing.T) {
	c := serve(t, "", "service: {max_upload_time: 1ms}")
	if answer := c.upload(413, "uploads", "metrics.csv", shopCSV()); !strings.Contains(answer.text, "limit of 1ms (service.max_upload_time)") {
		t.Error(answer.text)
	}
}

package recall_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/cases/tracker"
)

type object = map[string]any

// fakeTracker serves the same issues as GitHub, Jira Cloud or Jira Data Center
// document them, two to a page, with one comment to a page.
type fakeTracker struct {
	kind     string
	updated  []time.Time // of each issue, by number
	listed   int
	requests int
	before   func(f *fakeTracker, w http.ResponseWriter) (handled bool) // sees each request for a list
}

func (f *fakeTracker) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	query, path := r.URL.Query(), r.URL.Path
	offset, _ := strconv.Atoi(query.Get("page") + query.Get("startAt") + query.Get("nextPageToken"))
	link := func(next int) {
		query.Set("page", fmt.Sprint(next))
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, path, query.Encode()))
	}
	comment := object{"body": []string{"The root cause is a full pool.", "Raised the pool."}[min(offset, 1)]}
	var reply any
	listPath := map[string]string{"github": "/repos/o/r/issues", "Cloud": "/rest/api/3/search/jql", "Server": "/rest/api/2/search"}[f.kind]
	switch {
	case r.Header.Get("Authorization") != "Bearer t":
		w.WriteHeader(http.StatusUnauthorized)
	case strings.HasSuffix(path, "/serverInfo"):
		reply = object{"deploymentType": f.kind}
	case strings.HasSuffix(path, "/comment"):
		reply = object{"total": 2, "comments": []object{comment}}
	case strings.HasSuffix(path, "/comments"):
		if reply = []object{comment}; offset == 0 {
			link(1)
		}
	case path == listPath:
		if f.requests++; f.before != nil && f.before(f, w) {
			return
		}
		issues, total := f.list(query.Get("since"), query.Get("jql"), offset)
		page := object{"issues": issues}
		if f.kind == "Server" {
			page["startAt"], page["total"] = offset, total
		} else if offset+2 < total {
			page["nextPageToken"] = fmt.Sprint(offset + 2)
			link(offset + 2)
		}
		if reply = page; f.kind == "github" {
			reply = slices.Concat(issues, []object{{"number": 99, "title": "A pull request", "pull_request": object{}}})
		}
	default:
		w.WriteHeader(http.StatusGone)
	}
	_ = json.NewEncoder(w).Encode(reply)
}

func (f *fakeTracker) list(sinceText, jql string, offset int) (issues []object, total int) {
	since, _ := time.Parse(time.RFC3339, sinceText)
	var ms int64
	if _, err := fmt.Sscanf(jql, "(project = OPS) AND updated >= %d", &ms); err == nil {
		since = time.UnixMilli(ms)
	}
	var numbers []int
	for n, updated := range f.updated {
		if !updated.Before(since) {
			numbers = append(numbers, n)
		}
	}
	slices.SortStableFunc(numbers, func(a, b int) int { return f.updated[a].Compare(f.updated[b]) })
	for _, n := range numbers[min(offset, len(numbers)):min(offset+2, len(numbers))] {
		title := fmt.Sprint("Issue ", n)
		issues = append(issues, object{
			"number": n, "title": title, "updated_at": f.updated[n], "comments": 2,
			"key": fmt.Sprint(n), "fields": object{"summary": title, "updated": f.updated[n], "comment": object{"total": 2}},
		})
	}
	f.listed += len(issues)
	return issues, len(numbers)
}

func TestSync(t *testing.T) {
	start := time.Date(2026, 3, 14, 0, 0, 0, 0, time.UTC)
	for _, kind := range []string{"github", "Cloud", "Server"} {
		t.Run(kind, func(t *testing.T) {
			f := &fakeTracker{kind: kind}
			for _, hour := range []time.Duration{0, 1, 2, 2, 2, 2, 2, 3, 4, 5} { // a bulk edit spans pages
				f.updated = append(f.updated, start.Add(hour*time.Hour))
			}
			server := httptest.NewServer(f)
			defer server.Close()
			l := newTeam(t).open(nil)
			sync := func(token string) (recall.Tally, error) {
				remote, _ := tracker.NewJira(server.URL, "project = OPS", tracker.Credentials{Token: token}, func(string) {})
				if kind == "github" {
					remote, _ = tracker.NewGitHub(server.URL, "o/r", tracker.Credentials{Token: token}, func(string) {})
				}
				return l.Sync(t.Context(), remote, false, func(recall.Tally) {})
			}
			if _, err := sync("wrong"); err == nil || !strings.Contains(err.Error(), "_TOKEN") {
				t.Errorf("a wrong token gave %v", err)
			}

			f.before = func(f *fakeTracker, w http.ResponseWriter) bool {
				switch f.requests {
				case 2: // an edit shifts the pages, and the rate limit strikes
					f.updated[0] = start.Add(6 * time.Hour)
					w.Header().Set("Retry-After", "0")
					w.WriteHeader(http.StatusForbidden)
				case 6:
					w.WriteHeader(http.StatusBadRequest)
				}
				return f.requests == 2 || f.requests == 6
			}
			first, failure := sync("t")
			second, err := sync("t")
			if failure == nil || err != nil || first.Added == 0 || first.Added+second.Added != len(f.updated) || second.Updated != 1 {
				t.Fatalf("%+v (%v), then %+v (%v)", first, failure, second, err)
			}
			if r, err := l.Get(t.Context(), "4"); err != nil || r.RootCause == "" || r.Resolution == "" {
				t.Errorf("comments are missing from %+v: %v", r, err)
			}

			f.updated[3], f.listed = start.Add(9*time.Hour), 0
			if third, err := sync("t"); err != nil || third.Updated != 1 || f.listed != 2 {
				t.Errorf("%+v after listing %d issues: %v", third, f.listed, err)
			}
		})
	}
}

package web_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/config"
	"github.com/inquest-dev/inquest/internal/investigate"
	"github.com/inquest-dev/inquest/internal/store"
	"github.com/inquest-dev/inquest/internal/web"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(tb testing.TB, path, text string) string {
	tb.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

// site is the pages alone, on a new store and shelf in dir.
type site struct {
	*investigate.Desk
	dir     string
	handler http.Handler
}

func newSite(tb testing.TB) site {
	dir := tb.TempDir()
	tb.Setenv("INQUEST_EMBEDDER", "off")
	settings := must(config.Load(write(tb, filepath.Join(dir, "inquest.yaml"), fmt.Sprintf("guides: {paths: [%q]}", dir))))
	s := must(store.Open(tb.Context(), filepath.Join(dir, "store.db")))
	desk := must(settings.Desk(s, nil))
	tb.Cleanup(func() { _, _ = desk.Close(), s.Close() })
	return site{desk, dir, web.Handler(web.Options{Desk: desk, User: func(*http.Request) web.User { return web.User{CanOperate: true} }})}
}

func (s site) get(path string) (status int, page string) {
	w := httptest.NewRecorder()
	s.handler.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
	return w.Code, w.Body.String()
}

// expect checks a page's status, that it has each text, and that it lacks each that starts with "!".
func (s site) expect(t *testing.T, path string, status int, texts ...string) {
	t.Helper()
	got, page := s.get(path)
	if got != status {
		t.Errorf("%s: status %d", path, got)
	}
	for _, text := range texts {
		if bare, lacks := strings.CutPrefix(text, "!"); strings.Contains(page, bare) == lacks {
			t.Errorf("%s: expected %q", path, text)
		}
	}
}

func (s site) exec(query string, args ...any) {
	db := must(sql.Open("sqlite", filepath.Join(s.dir, "store.db")))
	defer db.Close()
	must(db.Exec(query, args...))
}

// addInvestigations lists so many, of which the newest storm share a cause.
func (s site) addInvestigations(count, storm int) {
	s.exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1)
		INSERT INTO investigations (id, created_ms, title, status, component, kind, justification, cited, context)
		SELECT printf('%016x', i), -i, 'alert number ' || i || '.', 'resolved', 'service-' || (i % 40), 'cpu', zeroblob(2000), '', '' FROM n`, count)
	s.exec(`INSERT INTO intakes (investigation_id, alert_key, first_start_ms, last_start_ms, ended_ms, updated_ms, group_id, request)
		SELECT id, id, 0, 0, 1, 0, CASE WHEN -created_ms <= $1 THEN 'storm' ELSE id END, '' FROM investigations`, storm)
}

func (s site) addCases(tb testing.TB, count int) {
	tickets := make([]cases.Ticket, count)
	for i := range tickets {
		problem := fmt.Sprintf("queue%d backs up behind worker%d", i/4, i/4)
		tickets[i] = cases.Ticket{
			ID: fmt.Sprint("ops/app#", i), Title: problem, Status: "Closed", Resolution: "Fixed", Created: time.Date(2026, 1, 1+i%300, 0, 0, i, 0, time.UTC),
			Metadata: cases.Metadata{"priority": {[]string{"High", "Low"}[i%2]}},
			Turns:    []cases.Turn{{Text: problem}, {Text: "Root cause: " + problem + ", which holds a lock."}, {Text: "Fixed by restarting it."}},
		}
	}
	must(s.Cases.Import(tb.Context(), recall.Tickets(tickets), func(recall.Tally) {}))
}

func TestEmptyAndMissingPagesSayWhatToDo(t *testing.T) {
	s := newSite(t)
	s.expect(t, "/", 200, "No investigations yet", "/api/v1/alertmanager")
	s.expect(t, "/?q=x&offset=-9999999999999", 200, "No investigation matches")
	s.expect(t, "/guides", 200, "guides.paths")
	s.expect(t, "/cases", 200, "inquest cases import")
	s.expect(t, "/cases?q=x&since=soon", 400, "since: ")
	s.expect(t, "/?q="+strings.Repeat("a", 201), 400, "at most 200 characters")
	s.expect(t, "/cases?field=priority", 400, "priority=High")
	s.expect(t, "/recurring", 200, "Nothing has recurred")
	for _, path := range []string{"/nowhere", "/investigations/abc", "/guides/..%2Finquest.yaml", "/guide-runs/abc", "/cases/abc"} {
		s.expect(t, path, 404, "Not found", "Back to the")
	}
	_ = s.Store.Close()
	s.expect(t, "/", 500, "tries again by itself", "!"+s.dir)
}

func TestPagesHoldEveryInvestigationOnceAndAStormIsOneRow(t *testing.T) {
	s := newSite(t)
	s.addInvestigations(420, 300)
	s.expect(t, "/", 200, "All 300 with this cause", "number 301.", "number 349.", "!number 350.", "!number 5.", "?offset=349")
	s.expect(t, "/?group=storm&offset=250", 200, "number 251.", "number 300.", "!number 301.", `!rel="next"`)
	s.expect(t, "/?component=service-7&q=alert+367.", 200, "number 367.", "1 to 1 of 1")
	rows := 0
	for path := "?"; path != ""; {
		_, page := s.get("/" + path)
		rows, path = rows+strings.Count(page, `<li id="row-`), ""
		if next := regexp.MustCompile(`rel="next" href="([^"]*)"`).FindStringSubmatch(page); next != nil {
			path = next[1]
		}
	}
	if rows != 121 {
		t.Errorf("%d rows for one storm and 120 others", rows)
	}
}

func TestAnInvestigationWithNoDiagnosisSaysWhereItStands(t *testing.T) {
	s := newSite(t)
	s.addInvestigations(1, 0)
	const id = "0000000000000001"
	s.exec(`UPDATE intakes SET problem = 'connection refused'`)
	for status, texts := range map[string][]string{
		store.Queued:  {"Waiting for a worker", `!data-opens="continue"`},
		store.Running: {"Reading the telemetry", `data-watch="` + id},
		store.Waiting: {"will try again", "connection refused"},
		store.Failed:  {"could not be finished", "connection refused", `data-opens="continue"`, `<dialog id="continue"`},
	} {
		s.exec(`UPDATE investigations SET status = $1`, status)
		s.expect(t, "/investigations/"+id, 200, texts...)
	}
}

func TestCasesAreFilteredAnchoredAndGrouped(t *testing.T) {
	s := newSite(t)
	s.addCases(t, 44)
	s.expect(t, "/cases", 200, "1 to 20 of 44", "ops/app#43", "!ops/app#23", "!matches here")
	s.expect(t, "/cases?field=priority%3Dhigh&before=4+Jan+2026", 200, "1 to 2 of 2", `value="2026-01-04"`, "ops/app#2", "!ops/app#1")
	s.expect(t, "/cases?q=queue3&field=priority%3DLow", 200, "ops%2Fapp%2313?anchor=", "!ops/app#12", "matches here")
	s.expect(t, "/cases/ops%2Fapp%2313?anchor=1", 200, "queue3 backs up", `stage-cause anchor`, `href="#turn-1"`, `id="turn-1"`)
	s.expect(t, "/recurring", 200, "4 cases", "ops/app#13")
}

func TestAGuideIsShownMaskedWithItsFindings(t *testing.T) {
	s := newSite(t)
	key := "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\nBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n-----END PRIVATE KEY-----"
	write(t, filepath.Join(s.dir, "slow.md"), "# Slow\n\n"+key+"\n\n## Step 1: Look\n\nRun `uptime`.\n\nIf latency is high, conclude: busy.\nOtherwise, conclude: idle.\n")
	write(t, filepath.Join(s.dir, "lost.md"), "# Lost\n\n## Step 1: Look\n\nRun `uptime`. Go to Step 9.\n")
	write(t, filepath.Join(s.dir, "many.md"), "# Alerts\n\n## Alert: DiskFull\n\nRun `df -h`.\n\n## Alert: NoMemory\n\nRun `free -m`.\n")
	write(t, filepath.Join(s.dir, "empty.md"), "")
	s.expect(t, "/guides?q=SLOW", 200, "slow.md", "!lost.md")
	s.expect(t, "/guides/slow.md", 200, "Start a run", "!MIIEvQ", "!BKcwgg")
	if _, page := s.get("/guides/slow.md"); !regexp.MustCompile(`conclude: busy\.</p>\s*<aside>.*\s*.*vague-condition`).MatchString(page) {
		t.Errorf("the finding is not beside its line:\n%s", page)
	}
	s.expect(t, "/guides/lost.md", 200, "cannot be run", "jump-to-nowhere", "!Start a run", "!"+s.dir)
	s.expect(t, "/guides/empty.md", 200, "cannot be run")
	s.expect(t, "/guides/many.md%23alert-nomemory", 200, "free -m", "!df -h")
}

func TestLoginOffersOnlyWhatIsSetUp(t *testing.T) {
	for _, login := range []web.LoginPage{{Token: true}, {OIDC: true}, {Token: true, OIDC: true}} {
		w := httptest.NewRecorder()
		web.Login(w, login)
		page := w.Body.String()
		if w.Code != http.StatusUnauthorized || strings.Contains(page, "/auth/token") != login.Token || strings.Contains(page, "/auth/oidc") != login.OIDC {
			t.Errorf("%+v: status %d:\n%s", login, w.Code, page)
		}
	}
}

// BenchmarkPages renders the lists of a store with 100,000 investigations and as many cases.
func BenchmarkPages(b *testing.B) {
	s := newSite(b)
	s.addInvestigations(100_000, 1000)
	s.addCases(b, 100_000)
	for _, path := range []string{"", "?offset=99000", "?q=number+4242", "?component=service-7", "cases", "cases?q=queue77+backs+up", "recurring"} {
		b.Run(path, func(b *testing.B) {
			began := time.Now()
			if status, _ := s.get("/" + path); status != http.StatusOK {
				b.Fatal(status)
			}
			first := time.Since(began)
			for b.Loop() {
				s.get("/" + path)
			}
			b.ReportMetric(float64(first.Milliseconds()), "ms-first")
		})
	}
}

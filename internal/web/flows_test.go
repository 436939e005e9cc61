package web_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const enter = "\r"

// incident writes a folder in which the component's CPU saturates, and it starts to log the line.
func (v *visit) incident(component, logLine string) string {
	var metrics, logs strings.Builder
	metrics.WriteString("time,service,metric,value\n")
	for i := range 120 {
		at := time.Date(2026, 3, 1, 3, 0, 10*i, 0, time.UTC)
		cpu, latency, message := 20, 40, "served a request"
		if i >= 90 {
			cpu, latency, message = 96, 900, "error: "+logLine
		}
		for name, level := range map[string][2]int{component: {cpu, latency}, "bystander": {20, 40}} {
			quoted := `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
			fmt.Fprintf(&metrics, "%d,%s,cpu_usage_percent,%d\n%[1]d,%[2]s,latency_ms,%[4]d\n", at.Unix(), quoted, level[0]+i%3, level[1]+i%5)
			fmt.Fprintf(&metrics, "%d,%s,requests_per_second,%d\n", at.Unix(), quoted, 50+i%4)
		}
		level := map[bool]string{false: "INFO", true: "ERROR"}[i >= 90]
		fmt.Fprintf(&logs, `{"time": %d, "level": %q, "service": %q, "msg": %q}`+"\n", at.Unix(), level, component, message)
	}
	v.check(os.Mkdir(filepath.Join(v.dir, "incident"), 0o700))
	v.file("incident/metrics.csv", metrics.String())
	return filepath.Dir(v.file("incident/logs.jsonl", logs.String()))
}

func TestFromDroppedFilesToACase(t *testing.T) {
	v := newVisit(t)
	folder := v.incident("payment", "charge timed out")
	v.file("guides/slow.md", "# Payments are slow\n\n## Step 1: Count\n\n```starlark\nresult = 6 * 7\n```\n\nConclude: payment is short of CPU.\n")
	v.serve()
	v.signIn("operator", "/")
	v.see(".empty", "No investigations yet")

	v.drop(v.file("notes.bin", "\x00\x01\x02"))
	v.see("#start [role=alert]", "notes.bin")
	v.shortcut("n")
	v.press("Payments are slow")
	v.drop(folder)
	v.see("#verdict", "Payments are slow")
	v.see("#verdict h1", "payment")
	v.expect(`$("#verdict .lead .onset") && document.querySelectorAll(".hypotheses > article").length > 1`)

	v.click("#why .ref")
	v.see("#peek[open]", "cpu_usage_percent")
	v.press(kb.Escape)

	v.click("#suggested button")
	v.see(".dag .finished", "Count")
	v.see(".hypotheses .current_best .tag", "guide")

	// Contest: a fact, a verdict that is refused and then mended, and a rival.
	v.shortcut("c")
	v.click("#assess [data-opens=fact]")
	v.press("The batch job ran on payment")
	v.click("#fact .primary")
	v.see("[open] figure:target", "The batch job ran on payment")
	v.click("#why .claim:nth-child(2) .link")
	v.expect(`$("#assess[open] select").value === $("#why .claim:nth-child(2) .link").value`)
	v.fill("#assess textarea", "A batch job explains it")
	v.click("#assess .primary")
	v.see("#assess [role=alert]", "must cite evidence")
	v.click("#assess .citations label:last-child")
	v.click("#assess .primary")
	v.see(".hypotheses", "A batch job explains it")
	v.shortcut("c")
	v.click("#assess [data-opens=propose]")
	v.press("bystander" + kb.Tab + "memory")
	v.click("#propose .primary")
	v.see(":target", "bystander")
	v.see(":target .tag", "operator")

	// Each of those was a round, and the arrow keys step through them.
	shown := `[...document.querySelectorAll(".round")].filter((e) => e.checkVisibility()).map((e) => e.previousElementSibling.textContent).join()`
	last := v.value(shown)
	v.fill(".rounds :checked", kb.ArrowLeft)
	v.expect(fmt.Sprintf("/^Round \\d+$/.test(%s) && %[1]s !== %q", shown, last))

	v.drop(v.file("more.csv", "time,service,metric,value\n1772334000,ledger,latency_ms,4\n1772334600,ledger,latency_ms,4\n"))
	v.click("#continue[open] .primary")
	v.see("#record", "more.csv")
	v.see(".hypotheses", "A batch job explains it")

	v.shortcut("r")
	v.fill("#resolve [name=fix]", "Moved the batch job")
	v.click("#resolve .primary")
	v.see("#resolution", "Confirmed")
	v.see("#audit", "resolve")
	v.value(`Promise.all([...document.querySelectorAll(".exports a")].map((a) => fetch(a.href).then((r) => r.status))).then((all) => window.exported = all.join())`)
	v.expect(`window.exported === "200,200,200,200"`)
	v.shortcut("r")
	v.click("#resolve [data-reveals]")
	v.fill("#resolve [name=component]", "bystander"+kb.Tab+"memory"+kb.Tab+"The bystander leaked")
	v.click("#resolve .primary")
	v.see("#resolution", "Corrected")
	v.click("#resolution dd a")
	v.see(".timeline", "The bystander leaked")

	// A repeat is shown beside the case that it has become.
	v.open("/")
	v.drop(folder)
	v.see("#leads", "The bystander leaked")
	v.click("#similar:has(.anchor) h3 a")
	v.expect(`location.pathname.startsWith("/cases/") && $(".timeline .anchor")`)
}

func TestTheListIsLiveAndKeepsWhatTheReaderDid(t *testing.T) {
	v := newVisit(t)
	kill := v.serve()
	v.signIn("operator", "/")
	v.see("#connection", "Live")
	v.click("#start-options summary")
	v.fill("[name=title]", "half a sent")
	v.post("investigations", map[string]string{"title": "First alert"})
	v.see(".row", "Needs more evidence") // there is no source to read
	v.post("investigations", map[string]string{"title": "Second alert"})
	v.see(".rows > :first-child", "Second alert")
	v.expect(`$("#start-options").open && $(":focus").value === "half a sent"`)

	kill()
	v.see("#connection", "Reconnecting")
	v.press("ence" + enter)
	v.see("#start [role=alert]", "could not be reached")
	v.serve()
	v.see("#connection", "Live")
	v.press(enter)
	v.see("#verdict.need_more_evidence", "half a sentence")

	// It is given the telemetry that it lacks.
	v.drop(v.incident("payment", "charge timed out"))
	v.click("#continue[open] .primary")
	v.see("#verdict h1", "payment")

	v.shortcut("1")
	v.expect(`location.pathname === "/" && document.readyState === "complete"`)
	v.shortcut("/")
	v.press("alert" + enter)
	v.see("#pager", "of 2")
	v.expect(`document.readyState === "complete"`)
	v.shortcut("jjkj")
	v.press(enter)
	v.see("#verdict", "First alert")
	v.expect(`document.readyState === "complete"`)
	background := v.value(`getComputedStyle(document.body).backgroundColor`)
	v.shortcut("t")
	v.expect(`document.cookie.includes("theme=")`) // the browser stores it a moment later
	v.open("/cases")
	v.expect(fmt.Sprintf(`getComputedStyle(document.body).backgroundColor !== %q`, background))
}

// The first step reads a named pipe, so the test decides when it ends.
const gatedGuide = "# Warm the cache\n\n## Step 1: Wait for the count\n\n```sh\ncat count\n```\n\n" +
	"If the count is high, go to Step 2.\nOtherwise, conclude: all is well.\n\n" +
	"## Step 2: Warm it\n\n```sh\ntouch <marker>\n```\n\nConclude: the cache was cold.\n"

func TestAGuideLightsUpAndWaitsForTheRightPeople(t *testing.T) {
	v := newVisit(t)
	v.file("guides/warm.md", gatedGuide)
	v.check(exec.Command("mkfifo", filepath.Join(v.dir, "count")).Run())
	v.serve()
	v.open("/guides")
	v.fill("[name=token]", "mistyped"+enter)
	v.see("[role=alert]", "token")
	v.signIn("operator", "/guides")
	v.shortcut("j")
	v.press(enter)
	v.see(".flagged", "vague-condition")
	v.fill("[name='parameters.marker']", "warmed"+enter)
	v.see(".dag .running", "Wait for the count")
	v.see(".dag .pending", "Warm it")
	v.file("count", "4217\n")
	v.see(".dag .finished", "Wait for the count")
	v.see(".ask", "4217")
	v.click(".ask [value=yes]")
	v.see(".ask", "Only an approver")
	run := v.value("location.pathname")

	v.signOut()
	v.signIn("viewer", run)
	v.see(".ask", "touch warmed")
	for _, path := range []string{run, "/", "/guides/warm.md"} {
		v.open(path)
		v.expect(`$("main") && !$("[data-api] :is(button, input), [type=file]")`)
	}

	v.signOut()
	v.signIn("approver", run)
	if _, err := os.Stat(filepath.Join(v.dir, "warmed")); err == nil {
		t.Fatal("the command ran before it was approved")
	}
	v.click(".ask .primary")
	v.see("#verdict.concluded h1", "the cache was cold")
	v.see("#audit", "approver")
	must(os.Stat(filepath.Join(v.dir, "warmed")))
	v.click(".dag a")
	v.see(".steps [open]", "4217")
}

// marked would become an element, an attribute or a script if it were not kept as text.
const marked = `"'></title></textarea></pre></svg><img src=x onerror=owned=1><script>owned=1</script>{{.}}`

func TestHostileTextStaysTextAndEveryPageFitsAPhone(t *testing.T) {
	v := newVisit(t)
	v.file("guides/g.md", strings.ReplaceAll("---\nalert: Marked\n---\n# X\n\n## Step 1: X\n\n```starlark\nresult = [{'''X''': '''X'''}]\n```\n\n"+
		"If X is high, conclude: X\nOtherwise, conclude: X\n", "X", "`"+marked+"`"))
	ticket := map[string]any{
		"id": marked, "title": marked, "url": "javascript:owned=1", "status": "Closed", "root_cause": marked, "metadata": map[string]any{marked: []string{marked}},
		"turns": []map[string]string{{"text": "`" + marked + "`"}},
	}
	v.check(v.inquest("cases", "import", v.file("tickets.jsonl", string(must(json.Marshal(ticket))))).Run())
	v.serve()
	v.post("alertmanager", map[string]any{"version": "4", "status": "firing", "groupKey": "k", "alerts": []map[string]any{{
		"status": "firing", "startsAt": time.Now(), "labels": map[string]string{"alertname": marked}, "annotations": map[string]string{"summary": marked},
	}}})
	run := v.post("guide-runs", map[string]string{"guide": "g.md"})
	v.signIn("operator", "/")
	v.see(".row", marked)
	alert := v.value(`$(".row").pathname`)
	v.drop(v.incident(marked, marked))
	v.see("#verdict h1", marked)
	v.see("figure pre", marked[1:]) // a JSON line escapes the quote
	diagnosed := v.value("location.pathname")
	v.post(strings.TrimPrefix(diagnosed, "/")+"/facts", map[string]string{"text": "said " + marked})
	v.see("figure", "said "+marked) // by way of a live update

	v.do(chromedp.EmulateViewport(360, 740))
	escaped := url.PathEscape(marked)
	for _, path := range []string{
		"/", "/?q=" + url.QueryEscape(marked), alert, diagnosed, "/api/v1" + diagnosed + "/report", "/guides", "/guides/g.md", "/guide-runs/" + run,
		"/cases", "/cases?q=" + url.QueryEscape(marked), "/cases/" + escaped, "/guides/" + escaped,
	} {
		v.open(path)
		v.see("main", "onerror=owned=1")
		v.expect(`!window.owned && !$("main img, body script, [onerror], [href^=javascript]")`)
		v.expect(`document.documentElement.scrollWidth <= 360`)
	}
}

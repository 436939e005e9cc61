package server_test

import (
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/source/sourcetest"
)

// upload sends files, given as names and contents in turn.
func (c client) upload(status int, path string, files ...string) answer {
	c.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for file := range slices.Chunk(files, 2) {
		part, err := form.CreateFormFile("files", file[0])
		must(c.t, err)
		_, _ = io.WriteString(part, file[1])
	}
	must(c.t, form.WriteField("title", "The shop is slow"))
	must(c.t, form.Close())
	return c.with("Content-Type", form.FormDataContentType()).want(status, "POST", path, body.String())
}

func (c client) callTool(name, arguments string) gjson.Result {
	c.t.Helper()
	return c.with("Accept", "application/json, text/event-stream").want(200, "POST", "/mcp",
		fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, arguments)).Result
}

func TestFromFilesToACase(t *testing.T) {
	sourcetest.EachStore(t, func(t *testing.T, newStore func(testing.TB) string) {
		t.Setenv("XDG_CACHE_HOME", t.TempDir())
		nobody := serve(t, newStore(t), threeTokens+"service: {max_upload_mb: 1, max_upload_memory_mb: 64}")
		c := nobody.as("operator")
		c.upload(422, "uploads")
		c.upload(422, "uploads", "..", "x")
		c.upload(413, "uploads", "big.log", strings.Repeat("x", 2<<20))
		c.upload(413, "uploads", "sparse.csv", "time"+strings.Repeat(",a", 900)+"\n1799049600"+strings.Repeat(",1", 900)+strings.Repeat("\n1799049601,1", 70_000))
		if problem := c.upload(422, "uploads", "broken.csv", "a,b\n1").Get("detail").Str; !strings.HasPrefix(problem, "broken.csv") {
			t.Error(problem)
		}
		id := c.upload(200, "uploads", "../../metrics.csv", shopCSV()).Get("id").Str
		at := "investigations/" + id
		if inv := c.get(at); inv.Get("hypotheses.0.component").Str != "orders" || strings.Contains(inv.text, "inquest-upload") {
			t.Errorf("a wrong cause, or a path of the server's: %s", inv.Get("[hypotheses.#.statement,next_checks]"))
		}
		c.upload(200, at+"/continue", "topology.csv", "caller,callee\nweb,orders\n")
		rival := c.want(200, "POST", at+"/hypotheses", `{"component":"stock","kind":"other","statement":"A batch job","claims":["It ran"]}`).Get("added").Str
		fact := c.want(200, "POST", at+"/facts", `{"text":"No job ran"}`).Get("added").Str
		claim := c.get(at).Get(`[hypotheses,set_aside].@flatten.#(id=="` + rival + `").claims.0.id`).Str
		c.want(200, "POST", at+"/assessments", fmt.Sprintf(`{"claim":%q,"verdict":"contradicts","rationale":"None ran","evidence":[%q]}`, claim, fact))
		c.want(422, "POST", at+"/hypotheses", `{"component":"stock","kind":"gremlins"}`)

		propose := `{"investigation":"` + id + `","component":"web","kind":"cpu"}`
		if reply := nobody.as("viewer").callTool("propose_hypothesis", propose); !reply.Get("error").Exists() {
			t.Errorf("a viewer's agent proposed: %s", reply)
		}
		if reply := c.callTool("open_investigation", `{"paths":["`+write(t, t.TempDir()+"/m.csv", shopCSV())+`"]}`); !reply.Get("result.isError").Bool() {
			t.Errorf("an agent read the server's disk: %s", reply)
		}
		c.callTool("propose_hypothesis", propose)
		nobody.as("approver").want(200, "POST", at+"/resolve", `{"fix":"Gave it more cores"}`)

		trail := c.get("audit?subject=" + id).Get("items.#.[actor,action]").Raw
		if want := `[["lead","resolve"],["agent oncall","propose"],["oncall","assess"],["oncall","state"],["oncall","propose"],["oncall","continue"],["oncall","start"]]`; trail != want {
			t.Errorf("the trail is %s", trail)
		}
		found := c.get("cases?q=slow+shop").Get("results.0.id").Str
		for _, path := range []string{"cases/" + found, at + "/postmortem", at + "/report"} {
			if !strings.Contains(c.get(path).text, "more cores") {
				t.Errorf("%s lacks the fix", path)
			}
		}
	})
}

func TestAWriteWaitsForAnApprover(t *testing.T) {
	var writes atomic.Int64
	admin := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			writes.Add(1)
		}
	}))
	defer admin.Close()
	guides := t.TempDir()
	write(t, guides+"/flush.md", "# Flush\n\n## Step 1: Look\n\n```http\nGET /cache/{region}\n```\n\n- If the cache looks stale, go to step 2.\n- Otherwise, conclude: the cache is fine.\n\n"+
		"## Step 2: Flush it\n\n```http\nPOST /flush\n```\n\nConclude: the cache was stale.\n")
	nobody := serve(t, "", fmt.Sprintf("%sguides: {paths: [%q]}\nsources: {admin: {kind: http, address: %q}}", threeTokens, guides, admin.URL))
	c := nobody.as("operator")
	c.want(422, "POST", "guide-runs", `{"guide":"../flush.md"}`)
	c.want(422, "POST", "guide-runs", `{"guide":"flush.md","parameters":{"password":"hunter2secret"}}`)
	id := c.want(202, "POST", "guide-runs", `{"guide":"flush.md","parameters":{"region":"eu"}}`).Get("id").Str
	at := "guide-runs/" + id
	question := c.await(at, "open_questions.0.kind", "condition").Get("open_questions.0.id").Str
	c.want(409, "POST", at+"/answers", `{"answers":{"9:9":"yes"}}`)
	c.want(422, "POST", at+"/answers", `{"answers":{"`+question+`":"perhaps"}}`)
	c.want(202, "POST", at+"/answers", `{"answers":{"`+question+`":"yes"}}`)
	approval := `{"approval":"` + c.await(at, "approvals.#", "1").Get("approvals.0.id").Str + `"}`
	if c.want(403, "POST", at+"/approvals", approval); writes.Load() != 0 {
		t.Fatal("it wrote with no approval")
	}
	for range 3 { // an impatient click
		nobody.as("approver").status("POST", at+"/approvals", approval)
	}
	done := c.await(at, "status", "concluded")
	nobody.as("approver").want(409, "POST", at+"/approvals", approval)
	if entry := c.get("audit?subject=" + id).Get("items.0"); writes.Load() != 1 || done.Get("approvals.0.approved_by").Str != "lead" || !strings.Contains(entry.Get("detail").Str, "POST /flush") {
		t.Errorf("%d writes, approvals %s, trail %s", writes.Load(), done.Get("approvals"), entry)
	}
}

func TestShellStepsNeedTheSetting(t *testing.T) {
	for setting, want := range map[string]string{"": "failed false", "shell: reads": "finished false", "shell: approved": "finished true"} {
		guides := t.TempDir()
		write(t, guides+"/read.md", "# Read\n\n## Step 1: Look\n\n```sh\nuname\n```\n")
		write(t, guides+"/write.md", "# Write\n\n## Step 1: Mark\n\n```sh\ntouch "+guides+"/mark\n```\n")
		c := serve(t, "", fmt.Sprintf("service: {%s}\nguides: {paths: [%q]}", setting, guides))
		settle := func(at string) (run gjson.Result) {
			sourcetest.Eventually(t, func() error {
				if run = c.get(at).Result; run.Get("status").Str == "running" {
					return fmt.Errorf("%s", run)
				}
				return nil
			})
			return run
		}
		start := func(guide string) string {
			return "guide-runs/" + c.want(202, "POST", "guide-runs", `{"guide":"`+guide+`"}`).Get("id").Str
		}
		read, at := settle(start("read.md")), start("write.md")
		if approval := settle(at).Get("approvals.0.id").Str; approval != "" {
			c.want(202, "POST", at+"/approvals", `{"approval":"`+approval+`"}`)
			c.await(at, "status", "finished")
		}
		_, err := os.Stat(guides + "/mark")
		if got := fmt.Sprint(read.Get("steps.0.state"), " ", err == nil); got != want {
			t.Errorf("with %q the read and the write gave %s", setting, got)
		}
	}
}

func TestAQuestionForAParameterCanBeAnswered(t *testing.T) {
	path := write(t, t.TempDir()+"/greet.md", "# Greet\n\n## Step 1: Say\n\n```sh\necho {region}\n```\n\nIf it looks right, conclude: fine.\nOtherwise, conclude: odd.\n")
	c := serve(t, "", fmt.Sprintf("service: {shell: reads}\nguides: {paths: [%q]}", path))
	at := "guide-runs/" + c.want(202, "POST", "guide-runs", `{"guide":"greet.md"}`).Get("id").Str
	c.await(at, "open_questions.0.id", "region")
	c.want(202, "POST", at+"/answers", `{"answers":{"region":"eu-west"}}`)
	question := c.await(at, "open_questions.0.kind", "condition").Get("open_questions.0.id").Str
	c.want(202, "POST", at+"/answers", `{"answers":{"`+question+`":"yes"}}`)
	if said := c.await(at, "conclusion", "fine").Get("steps.0.actions.0.result.stdout").Str; !strings.Contains(said, "eu-west") {
		t.Errorf("the step said %q", said)
	}
}

func TestAChangeKeepsNoSecretInItsID(t *testing.T) {
	c := serve(t, "", "")
	for _, secret := range []string{"hunter2first", "hunter2first", "hunter2other"} {
		c.want(200, "POST", "changes", `{"id":"https://ci.example.com/run?token=`+secret+`","description":"v2"}`)
	}
	if changes := c.get("changes"); changes.Get("total").Int() != 2 || strings.Contains(changes.text, "hunter2") {
		t.Error(changes.text)
	}
}

package guide_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// TestActions shows each action as "language: text", with each placeholder as «name».
func TestActions(t *testing.T) {
	for _, test := range []struct{ tag, code, want string }{
		{"console", "$ kubectl get pods \\\n  -n <name space>\nNAME  READY\nweb   1/1", "sh: kubectl get pods \\\n  -n «name_space»"},
		{"text", "root@web:~# df -h\n/dev/sda 1G", "sh: df -h"},
		{"", "# oc get nodes\nNAME   STATUS", "sh: oc get nodes"},
		{"bash", "kubectl get pods\nNAME    READY\nweb     1/1", "sh: kubectl get pods"},
		{"bash", "NAME    READY\nweb     1/1", ""},
		{"bash", "{\n  \"a\": 1\n}", ""},
		{"yaml", "kind: Pod", ""},
		{"sh ignore", "uptime", ""},
		{"shell", "shop=# SELECT 1\nshop-# FROM t;\n ?column?\n-----", "sql: SELECT 1\nFROM t"},
		{"sql", "SELECT ';' FROM a; SELECT {x} FROM b WHERE a<b AND c>d", "sql: SELECT ';' FROM a|sql: SELECT «x» FROM b WHERE a<b AND c>d"},
		{"", `rate(up{job="{{ $labels.job }}"}[5m])`, `promql: rate(up{job="«job»"}[5m])`},
		{"promql", "up{a=\"$A\"}\n# next\nsum by (a)\n(b)\n/ c", "promql: up{a=\"«A»\"}|promql: sum by (a)\n(b)\n/ c"},
		{"sh", "echo ${{ inputs.zone }} {{ params.team }}", "sh: echo «zone» «team»"},
		{"sh", "kubectl -n [NAMESPACE] logs pod/[POD_NAME] -c %CONTAINER%", "sh: kubectl -n «NAMESPACE» logs pod/«POD_NAME» -c «CONTAINER»"},
		{"sh", "gcloud sql instances list --project=YOUR_PROJECT_ID", "sh: gcloud sql instances list --project=«YOUR_PROJECT_ID»"},
		{"sql", "SELECT [NAME] FROM t WHERE a LIKE '%ERROR%' AND b = 'YOUR_TENANT'", "sql: SELECT [NAME] FROM t WHERE a LIKE '%ERROR%' AND b = '«YOUR_TENANT»'"},
		{"sh", `grep [ERROR] log | tr [A-Z] [a-z]; ls sd[ABC] [A-Z]; date +%FT%T; journalctl -g '[WARN]'`, ""},
		{"sh", `psql -c "SELECT 1 WHERE a LIKE '%ERROR%'"; curl example.com/%C3%A9; YOUR_X=1; echo $YOUR_X`, ""},
		{"logql", `{app="{app}"} | pattern "<ip> <_>"`, `logql: {app="«app»"} | pattern "<ip> <_>"`},
		{"sh", `kubectl -n $NS get po ${POD} {x} {{ .Labels.y }} -o jsonpath='{range .items[*]}{.a}{end}'`,
			`sh: kubectl -n «NS» get po «POD» «x» «y» -o jsonpath='{range .items[*]}{.a}{end}'`},
		{"sh", `ps | awk '{print $NF}' | awk '{print}' | jq '{name}' | grep '<none>' >$HOME/x`, ""},
		{"sh", `docker ps --format '{{.Name}}{{end}}'; for p in a; do curl -w '%{http_code}' $p; done`, ""},
	} {
		if test.want == "" && strings.ContainsAny(test.code, "|;") {
			test.want = "sh: " + test.code
		}
		var got []string
		for _, action := range draft(t, "## Step 1\n´´´"+test.tag+"\n"+test.code+"\n´´´").Steps[0].Actions {
			got = append(got, action.Language+": "+guide.Fill(action.Template, func(s guide.Segment) string { return "«" + s.Parameter + "»" }))
		}
		if strings.Join(got, "|") != test.want {
			t.Errorf("%q gives %q, want %q", test.code, got, test.want)
		}
	}
}

func TestPluginAndInlineActions(t *testing.T) {
	plan := draft(t, "## Step 1\n<PLUGIN_1>\nSELECT *\n\nFROM t WHERE at > '{start_time}'\n</PLUGIN_1>\n"+
		"## Step 2\nRun ´kubectl get pods´. Never run ´kubectl delete pod x´.")
	got := fmt.Sprint(plan.Steps[0].Actions[0].Language, len(plan.Steps[1].Actions), plan.Steps[1].Actions[0].Text, plan.Parameters[0].Type)
	if got != "sql1kubectl get podstime" {
		t.Errorf("got %s", got)
	}
}

func TestCapturedVariableIsADependence(t *testing.T) {
	plan := draft(t, "1. a\n   ´´´sh\n   export NS=$(kubectl get ns -o name)\n   ´´´\n2. b\n   ´´´sh\n   kubectl -n $NS get po $POD\n   ´´´")
	if got := fmt.Sprint(plan.Steps[1].Needs, len(plan.Parameters), plan.Parameters[0].Name); got != "[1] 1POD" {
		t.Errorf("got %s", got)
	}
}

func TestCommandsAfterASessionAreNotRunHere(t *testing.T) {
	plan := draft(t, "## Diagnosis\n1. a\n   ´´´sh\n   ssh web1\n   ´´´\n2. b\n   ´´´sh\n   df -h\n   ´´´")
	if action := plan.Steps[1].Actions[0]; action.Unattended || !action.ByHand() {
		t.Errorf("df would run on the wrong machine: %+v", action)
	}
	plan = draft(t, "## Step 1\n´´´sh\nssh web1\n´´´\n## Step 2\n´´´sh\ndf -h\n´´´")
	if action := plan.Steps[1].Actions[0]; action.Unattended {
		t.Errorf("df would run on the wrong machine: %+v", action)
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	const query = "\n´´´sql\nSELECT 1\n´´´\n"
	for text, want := range map[string]string{
		"":                         "no steps",
		"## Step 1\nGo to Step 7.": "test.md:2: step 1 sends the reader to step 7",
		"## Step 1" + query + "If ´rows[0].x >´, stop.":                             "not a valid expression",
		"## Step 1" + query + "If ´x > 1´, stop.":                                   "`x` is not a result",
		"## Step 1" + query + "If ´len(step2.rows) > 1´, stop.\n## Step 2" + query:  "runs after it",
		"## Step 1\nIf ´len(rows) > 1´, stop.":                                      "runs nothing",
		"---\nparameters:\n  a: colour\n---\n1. Look.":                              `test.md:3: parameter a has type "colour"`,
		"# DiskFull\n## Diagnosis\nLook.\n# NodeDown\n## Diagnosis\nLook.":          `2 runbooks (DiskFull, NodeDown); pick one as "test.md#DiskFull"`,
		strings.Repeat("> ", 100) + "x":                                             "nested too deeply",
		"## Step 1\n´´´sql\n" + strings.Repeat("x", 70_000) + "\n´´´":               "over 64 KiB",
		strings.Repeat("1. Look.\n", 20_001):                                        "over 20000 steps",
		"1. Look.\n" + strings.Repeat("1. If it is bad, go back to step 1.\n", 101): "over 100 loops",
		"a\x00b": "not text",
	} {
		doc, err := guide.Parse("test.md", []byte(strings.ReplaceAll(text, "´", "`")))
		if err == nil {
			_, err = doc.Compile("", shell.BuiltinRules())
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: error %v, want %q", text, err, want)
		}
	}
}

func TestOnlyAWholeCodeSpanIsAnExpression(t *testing.T) {
	for condition, exact := range map[string]bool{"´exit_code != 0´": true, "the pod is ´Pending´": false, "´Pending´": false, "´a´ or ´b´": false} {
		plan := draft(t, "## Step 1\n´´´sh\nuptime\n´´´\nIf "+condition+", conclude: x.")
		if when := plan.Steps[0].Branches[0].When; when.Exact != exact || plan.Err("") != nil {
			t.Errorf("%s: %+v, %v", condition, when, plan.Err(""))
		}
	}
}

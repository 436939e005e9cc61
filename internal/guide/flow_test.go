package guide_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// draft compiles Markdown in which ´ stands for a backtick.
func draft(t rapid.TB, text string) *guide.Plan {
	t.Helper()
	doc, err := guide.Parse("test.md", []byte(strings.ReplaceAll(text, "´", "`")))
	if err != nil {
		t.Fatal(err)
	}
	plans, err := doc.Drafts("", shell.BuiltinRules())
	if err != nil {
		t.Fatal(err)
	}
	return plans[0]
}

// checkEdges compares the plan's edges with paths such as "start>1>2>end 1>end".
func checkEdges(t *testing.T, plan *guide.Plan, paths string) {
	t.Helper()
	var got, want []string
	for _, edge := range plan.Edges {
		got = append(got, edge.From+">"+edge.To)
	}
	for path := range strings.FieldsSeq(paths) {
		stops := strings.Split(path, ">")
		for i := range stops[1:] {
			want = append(want, stops[i]+">"+stops[i+1])
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if err := plan.Err("test.md"); err != nil || !slices.Equal(got, want) {
		t.Errorf("edges %v, want %v; error %v", got, want, err)
	}
}

// TestDirections gives step 1 of 4 each wording, under numbered headings and in a numbered list.
func TestDirections(t *testing.T) {
	wordings := map[string][]string{
		chain: {
			"Look at the disk.", "If it is full, clear it.", "Continue.", "Use the name from step 3 of the install guide.",
			"Do not proceed to step 3 yet.", "Before you go to step 4, save the output.", "Stop the service, then start it.",
			"Save and exit.", "Run Steps 2 through 4 in order.", "Check if the pod is done.", "See step 3 for why.",
			"Go to the web console.", "If it is full, go to step 3 of the storage runbook.", "Escalate to the owner.",
			"If it is full, note it. Go to Step 2.", "Steps 2 and 3 must not run in parallel.",
		},
		chain + " 1>3": {
			"If it is full, go to Step 3.", "If it is full go to step 3, otherwise go to step 2.", "Go to step 3 if it is full.",
			"If it is full, skip to step #3. Otherwise, continue.", "If full then jump ahead to **Step 3**; else step on.",
			"Unless it is full, proceed directly to [Step 3](#step-3).", "If it is full, you can skip step 2.",
			"If it is full, skip the next step.", "Check the disk, and if it is full, continue with Step 3 (Third).",
			"Is it full?\n\n- Yes: go to Step 3\n- No: go to Step 2", "- Full → Step 3\n- Empty → Step 2",
			"| Disk | Next |\n|---|---|\n| full | Go to Step 3 |\n| empty | Go to Step 2 |",
			"If it is full, see Step 3.", "If it is full, the cache leaks. Go to Step 3. If not, go to Step 2.",
			"If it is full:\n\n- note it\n- go to Step 3", "When the disk is full, move on to step 3.",
			"If it is full, skip step 2 and go to step 3.", "If CPU, memory or disk is full, go to Step 3.",
			"If ´stdout contains \"a. If b, go to step 4\"´, go to Step 3.", "In case it is full, head to step 3",
			"If it is full, clear it. Otherwise, go to Step 3.", "Check whether it is full. If so, go to step 3.",
			"Go to Step 3 if it is full, otherwise to Step 2.", "If it is full, go to the Third section.",
			"If it is full, the next step is Step 3.", "If it is full, go to step three.", "For a full disk, go to step 3.",
			"If it is full, go to 3.", "Proceed to step 2, or to step 3 if it is full.",
		},
		chain + " 1>end": {
			"If it is empty, conclude: a false alarm.", "If it is empty, stop here.", "If it is empty, you are done.",
			"If it is empty, no further action is needed. Otherwise, go to Step 2.", "If it is empty, escalate to the storage team.",
			"If it is full, go to Step 2. Otherwise, conclude that all is well.", "If it is full, clear it. Otherwise, proceed to Step 2.",
			"If it is full, recommend clearing it. **This is a potential resolution.**", "If it is empty, close the incident and stop.",
			"If it is empty, the issue is resolved.", "If it is full, the root cause is the cache. Stop.",
			"If it is full, go to Step 2; otherwise, page the storage team.", "If it is full, we have found the root cause.",
			"If it is empty, the alert is a false positive and can be closed.", "If it is empty, the guide ends here.",
			"If it is empty, note it. This completes the guide.",
		},
		"start>1>2>4>end 1>3>4": {
			"Run Steps 2 and 3 in parallel.", "Run steps 2-3 concurrently, then go to step 4.", "Steps 2 and 3 can run in parallel.", "Steps 2 and 3 can run in\nparallel.",
			"Start Step 2 and Step 3 at the same time. When both are done, go to Step 4.", "In parallel, do steps 2 and 3.",
			"Go to Steps 2 and 3 in parallel.", "Steps 2 and 3 are independent.", "Go to Steps 2 and 3.",
			"Run the next two steps in parallel.", "Steps 2 and 3 don't depend on each other, so run them at once. Afterwards, move on to step 4.",
		},
		"start>1>2>end 1>3>end 1>4>end": {"Run Steps 2 through 4 in parallel.", "Run Steps 2, 3, and 4 simultaneously."},
		"start>1>3>4>end 1>4 2>3":       {"If it is full, go to Step 3. If it is not full, go to Step 4."},
		chain + " 1>3 1>4":              {"If it is red, go to Step 3; if it is blue, go to Step 4."},
	}
	checkWordings(t, wordings)
}

func TestLayouts(t *testing.T) {
	for name, test := range map[string]struct{ text, paths string }{
		"plain sections": {"# A\n## Meaning\nCheck.\n## Impact\nBad.\n## Diagnosis\nLook.\n## Mitigation\nFix.\n## References\nx", "start>1>2>end"},
		"numbers restart": {
			"# A\n## Diagnosis\n1. a\n2. b\n## Mitigation\n1. If it is fine, go to step 3.\n2. d\n3. e", "start>1>2>3>4>5>end 3>5",
		},
		"bold steps":  {"# A\n**Step 1: Look**\nIf fine, go to Step 3.\n\n**Step 2:** Fix.\n\nStep 3. Tell.", "start>1>2>3>end 1>3"},
		"sub-steps":   {"## Step 1\nGo to Step 2.\n## Step 2\n### Step 2.1\nLook.\n### Step 2.2\nLook.\n## Step 3\nLook.", "start>1>2.1>2.2>3>end"},
		"gaps":        {"## 10. Look\nIf fine, go to step 30.\n## 20. Fix\n1. a\n2. b\n## 30. Tell\nTell.", "start>10>20>30>end 10>30"},
		"named jump":  {"# A\n## Diagnosis\n1. If fine, skip to [Mitigation](#mitigation).\n2. b\n## Mitigation\nFix.", "start>1>2>3>end 1>3"},
		"appendix":    {"# A\n## Step 1\nConclude: fine.\n## Escalation\nCall the owner.", "start>1>end"},
		"declared":    {"# A\nSteps 1 and 2 can be run in parallel.\n## Step 1\nLook.\n## Step 2\nLook.\n## Step 3\nLook.", "start>1>3>end start>2>3"},
		"loop":        {"## Step 1\nLook.\n## Step 2\nIf it is still down, go back to step 1.\n## Step 3\nLook.", "start>1>2>3>end"},
		"backwards":   {"## Step 1\nGo to Step 3.\n## Step 2\nConclude: x.\n## Step 3\nGo to Step 2.", "start>1>3>2>end"},
		"false title": {"# A\n## Diagnosis\n´´´sh\n# Step 1: not a heading\nuptime\n´´´", "start>1>end"},
		"unindented":  {"# A\n## Diagnosis\n1. a\n´´´sh\nuptime\n´´´\n1. b\n´´´sh\nuptime\n´´´", "start>1>2>end"},
	} {
		t.Run(name, func(t *testing.T) { checkEdges(t, draft(t, test.text), test.paths) })
	}
}

// TestAnyGuideIsADAG joins random pieces of guides, and checks that what compiles is well formed.
func TestAnyGuideIsADAG(t *testing.T) {
	pieces := []string{
		"## Step %d", "%d. Look", "### Diagnosis %d", "# Title%d", "Go to step %d.", "If it is so, go back to step %d.", "Otherwise, skip step %d.",
		"Run steps 2 through %d in parallel.", "Steps %d and 2 can run in parallel.", "If ´step%d.rows[0].x > 1´, conclude: x.", "Conclude: %d",
		"´´´sh\nX=$(echo <a%d> $Y)\n´´´", "- If not, repeat steps 1-%d", "## Meaning %d", "´´´sql\nSELECT {p%d};;\n´´´", "**Step %d:**", "´´´promql\n# %d\nup\n´´´",
	}
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 25).Draw(t, "pieces") {
			fmt.Fprintf(&text, piece+"\n\n", rapid.IntRange(1, 5).Draw(t, "n"))
		}
		plan := draft(t, text.String())
		if graph := plan.Graph(); len(graph.Order) != len(plan.Steps) || len(graph.Index) != len(plan.Steps) {
			t.Fatalf("a cycle or a repeated ID in %v", plan.Edges)
		}
		for _, edge := range plan.Edges {
			if edge.To != guide.End && plan.Step(edge.To) == nil {
				t.Fatalf("the edge %v leads nowhere", edge)
			}
		}
	})
}

// The same cases every time, unless -rapid.seed gives others.
func init() { _ = flag.Set("rapid.seed", "1") }

package guide_test

import (
	"fmt"
	"strings"
	"testing"
)

// fork is a guide whose first step chooses between Triage and Rebuild. The text under test is Triage's.
const fork = `# Disk
## Step 1: Look
If it is full, go to Step 2. Otherwise go to Step 3.
## Step 2: Triage
%s
## Step 3: Rebuild
Rebuild it.
## Step 4: Check for leaks
Look.
## Step 5: Verify
Look.`

func TestDirectionsInOneArmOfAFork(t *testing.T) {
	for paths, wordings := range map[string][]string{
		"2>3": {
			"Note the size for Step 4.", "Copy the ID, then use it in Step 4.", "Set replicas → 4.", "See [Verify](#step-5-verify) for details.",
			"Never go to 4.", "Step 4 explains why.", "Note: this is slow.", "If it is slow, read [Look](#step-1-look) again.",
			"If it is slow, wait, as in [Verify](#step-5-verify).", "Do not close the incident yet.",
		},
		"2>5": {
			"Clear it. Finish with Step 5.", "Clear it, then Step 5.", "Clear it. Next: Step 5.", "Clear it. (Continue at Step 5.)",
			"Add the route → Step 5.", "Then [confirm the fix](#step-5-verify).", "When that finishes, jump to the Verify section.",
			"Clear it, then verify in Step 5.", "Clear it and go to #5.", "Clear it. On to Step 5.", "After clearing it, go to Step 5.",
			"Clear it. Either way, go to Step 5.", "**Action:** clear it and go to Step 5.",
			"Clear it and wait. Once it is back, go to Step 5.", "Clear it.\n\n**Next:** [Verify](#step-5-verify)", "Clear it and rejoin at Step 5.",
			"Clear it; afterwards skip to step 5.",
		},
		"2>4 2>5": {
			"- Leak ⇒ Step 4\n- No leak ⇒ Step 5", "**Pass:** Step 5\n**Fail:** Step 4", "Leaking? Yes → #4. No → #5.",
			"With a leak, use Step 4. Without one, use Step 5.", "**Next step:** Step 4 if it leaks, Step 5 otherwise.",
			"If it leaks, refer to Step 4; in any other case refer to Step 5.", "If it leaks, go to 4; if not, go to 5.",
			"- Leak → [Check for leaks](#step-4-check-for-leaks)\n- Fine → [Verify](#step-5-verify)",
			"If it leaks, see Check for leaks. Otherwise see Verify.", "Leak → Check for leaks\n\nFine → Verify",
			"| Result | Action |\n|---|---|\n| Leak | Trace it (Step 4) |\n| Fine | Confirm (Step 5) |",
			"| Check | If yes | If no |\n|---|---|---|\n| Leaking? | Step 4 | Step 5 |",
			"- Leak: note the process and go to Step 4.\n- Cache: clear it. Go to Step 5.",
			"Steady growth points to a leak, so go to Step 4. Otherwise go to Step 5.",
			"Growth means a leak; go to Step 4. A spike means a dump; go to Step 5.",
			"**Leak**\n\nGo to Step 4.\n\n**Cache**\n\nGo to Step 5.", "- **Leak** — Step 4\n- **Cache** — Step 5",
			"For a leak, see Step 4; for a cache, see Step 5.", "Go to Step 4 for a leak, or Step 5 for a cache.",
			"If it leaks, go to Step 4, but if it does not, go to Step 5.", "Leaking?\n\n- Yes, go to Step 4\n- No, go to Step 5",
			"Does it leak? (Yes: Step 4 / No: Step 5)", "Yes → Step 4 | No → Step 5", "Leak: Step 4, cache: Step 5.",
			"If it leaks, go to [Check for leaks](#step-4-check-for-leaks), and if not, to [Verify](#step-5-verify).",
			"#### Leak\nGo to Step 4.\n#### Cache\nGo to Step 5.",
		},
		"2>3 2>5": {"Step 3 only applies if it is corrupt; otherwise go to Step 5."},
		"2>end": {
			"Tell them. Nothing else needs to be done.", "Revert it and mark the incident as mitigated.", "This completes the procedure.",
			"Clear it.\n\n**Next step:** none.", "Clear it. All done.", "Clear it. Issue resolved.", "The rest of this guide does not apply.",
			"Clear it. **End of runbook.**", "Switch to the database runbook.", "Clear it. The runbook ends here.", "Clear it. [END]",
			"Link the outage and finish the TSG.",
		},
		"2>end 2>5": {
			"- Green: the alert is stale. Done.\n- Red: go to Step 5.", "If it is empty, the issue has resolved itself. If not, go to Step 5.",
			"- Fixed → close the ticket\n- Not fixed → Step 5", "| Result | Next |\n|---|---|\n| Fixed | Done |\n| Broken | 5 |",
			"Fixed? If so, you're all set. If not, go to Step 5.", "- Fixed → End\n- Broken → Step 5",
		},
	} {
		for _, wording := range wordings {
			t.Run(wording, func(t *testing.T) {
				checkEdges(t, draft(t, fmt.Sprintf(fork, wording)), "start>1>2 1>3>4>5>end "+paths)
			})
		}
	}
}

func TestShapeSettlesDirections(t *testing.T) {
	for name, test := range map[string]struct{ text, paths string }{
		"exact cases leave a rest": {
			fmt.Sprintf(fork, "´´´sql\nSELECT 1\n´´´\nIf ´len(rows) > 9´, go to Step 4. If ´len(rows) == 1´, go to Step 5."), "start>1>2>3>4>5>end 1>3 2>4 2>5",
		},
		"an escalation ends its arm": {strings.Replace(fmt.Sprintf(fork, "Call the owner."), "Triage", "Escalate", 1), "start>1>2>end 1>3>4>5>end"},
		"no step is orphaned":        {"# A\n1. If many are down, restart nothing. Go to step 3.\n2. Restart.\n3. Tell.", "start>1>2>3>end 1>3"},
		"dotted numbers":             {"# A\n## 1.1 Look\nIf fine, skip to 2.1.\n## 1.2 Fix\nFix.\n## 2.1 Tell\nTell.", "start>1.1>1.2>2.1>end 1.1>2.1"},
		"late letters":               {"# A\n## Step H: Look\nIf fine, go to Step J.\n## Step I: Fix\nFix.\n## Step J: Tell\nTell.", "start>h>i>j>end h>j"},
		"checks":                     {"# A\n## Check 1\n- Low → Check 2\n- Fine → Check 3\n## Check 2\nFix.\n## Check 3\nTell.", "start>1>2>3>end 1>3"},
		"a linked section is a step": {"# A\n## Look\n- Red → [Vendor](#vendor)\n- Amber → [Fix](#fix)\n## Fix\nFix.\n## Vendor\nThey know.", "start>1>2>3>end 1>3"},
		"columns of outcomes": {
			"# A\n| Step | Check | If yes | If no |\n|---|---|---|---|\n| 1 | Full? | 2 | 3 |\n| 2 | Logs? | Done | 3 |\n| 3 | Tell | | |", "start>1>2>3>end 1>3 2>end",
		},
	} {
		t.Run(name, func(t *testing.T) { checkEdges(t, draft(t, test.text), test.paths) })
	}
}

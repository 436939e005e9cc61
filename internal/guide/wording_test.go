package guide_test

import (
	"strings"
	"testing"
)

const chain = "start>1>2>3>4>end"

// TestMoreDirections gives step 1 of 4 wordings that were written apart from the compiler.
func TestMoreDirections(t *testing.T) {
	wordings := map[string][]string{
		chain: {
			"The output is used in Step 3.", "Keep the ID; you will need it in step 4.", "If it is full, do not skip step 2.",
			"If in doubt, ask in the channel.", "Wait until the job is finished.", "Stop the consumer.", "Never go to Step 4 from here.",
			"If the command fails, retry it once.", "End users may see errors.", "Finish the backup, then continue.",
			"If it is full, stop the writer and continue.", "Check the exit code.", "Step 3 explains why this matters.", "If it is full, check the claim (Playbook step 3).",
			"If it is full, note the size for Step 3.", "If it is full, Step 3 will not help.",
			"If it is full, exit the shell.", "Do not run Steps 2 and 3 at the same time.",
		},
		chain + " 1>3": {
			"Should the disk be full, jump to Step 3.", "A full disk means you should go to Step 3.", "If it is full, Step 3 is next.",
			"If it is full, go straight on to Step 3 below.", "Full? Go to Step 3. Otherwise go to Step 2.", "Is it full? If yes, go to Step 3; if no, go to Step 2.",
			"If it is full, continue in Step 3.", "If it is full, pick up at Step 3.", "If it is full, refer to Step 3.", "If it is full, switch to Step 3.",
			"If it is full, step 2 can be skipped.", "If it is full, skip over step 2.", "If it is full, bypass Step 2.",
			"In the event that it is full, go to Step 3.", "Where the disk is full, go to Step 3.", "Provided it is full, proceed to Step 3.",
			"On failure, go to Step 3.", "With a full disk, go to Step 3. With an empty one, go to Step 2.",
			"- **Full**: Step 3\n- **Empty**: Step 2", "- If it is full\n  - go to Step 3\n- Otherwise\n  - go to Step 2",
			"- Is it full?\n  - Yes\n    - Go to Step 3.\n  - No\n    - Go to Step 2.",
			"| Result | Next step |\n|---|---|\n| full | 3 |\n| empty | 2 |", "| Result | Go to | Why |\n|---|---|---|\n| full | Step 3 | leak |\n| empty | Step 2 | fine |",
			"If it is full, go to Step 3 (else Step 2).", "Go to Step 3 when it is full, and to Step 2 otherwise.", "Go to Step 2 unless it is full, in which case go to Step 3.",
			"IF full THEN GOTO STEP 3", "If it is full -> step 3", "If it is full, it is safe to skip to Step 3.", "If it is full, you'll want to go to Step 3.",
			"If it is full, investigate the cache in Step 3.", "If it is full, clear the cache (Step 3).", "If it is full, this points to the cache, so go to Step 3.",
			"If it is full, go to the third step.", "Next: Step 3 if it is full, otherwise Step 2.", "**If full:** go to Step 3.  \n**If empty:** go to Step 2.",
			"If usage > 90%, go to Step 3; if usage <= 90%, go to Step 2.", "Depending on the result, go to Step 2 (empty) or Step 3 (full).",
			"If it is full, go to Step 3. In any other case, carry on with Step 2.", "If it is full, branch to Step 3.", "Full: Step 3. Empty: Step 2.",
			"If it is full, take Step 3.", "When it is full, Step 3 applies.", "If it is full, proceed to §3.", "Whenever it is full, go to Step 3.",
		},
		chain + " 1>end": {
			"If it is empty, the investigation is complete.", "If it is empty, you can stop.", "If it is empty, end here.", "If it is empty, we're done here.",
			"If it is empty, there is nothing to fix.", "If it is empty, no action required.", "If it is empty, terminate the investigation.",
			"If it is empty, close the page as a false alarm.", "If it is empty, report a false alarm and finish.", "If it is empty, END.",
			"If it is empty, it's a transient issue; nothing else is needed.", "If it is empty, conclude the alert was noise.", "If it is empty, stop: all is well.",
			"- Empty: stop, all is well\n- Full: go to Step 2", "| Result | Action |\n|---|---|\n| empty | Stop: false alarm |\n| full | Go to Step 2 |",
			"If it is empty, skip the remaining steps.", "If it is empty, you do not need to continue.", "If it is empty, do not proceed further.",
			"If it is empty, **root cause:** the cache.", "If it is empty, transfer the ticket to the storage team.", "Stop here if it is empty.",
			"If it is empty, the diagnosis is a stale alert.", "If it is empty, all is well and the runbook is complete.", "Only continue if it is full.",
			"If it is empty, go no further.", "If it is empty, that's it.", "If it is empty, the cause is the cache and you can stop here.",
		},
		"start>1>2>4>end 1>3>4": {
			"Steps 2 and 3 may be performed concurrently.", "Do the following in parallel:\n\n- Step 2\n- Step 3", "Fan out to Steps 2 and 3.",
			"Run Step 2 alongside Step 3.", "Run Step 2 in parallel with Step 3.", "Kick off both Step 2 and Step 3, then go to Step 4.",
			"Steps 2–3 (parallel), then Step 4.", "While Step 2 runs, start Step 3.", "Run steps 2 & 3 in either order.", "Steps 2 and 3 do not depend on each other.",
			"Execute Steps 2 to 3 in parallel and wait for both before Step 4.", "Have one person do Step 2 while another does Step 3.",
			"Steps 2 and 3 are parallel.", "Run steps 2..3 in parallel.",
		},
		"start>1>2>4>end 1>3>4 1>end": {"If it is empty, stop. Otherwise, do Steps 2 and 3 in parallel.", "If it is full, run steps 2 and 3 concurrently; otherwise you are done."},
		"start>1>3>4>end 1>4 2>3": {
			"Go to Step 3 if it is full, or Step 4 if it is not.", "If it is full, go to Step 3, else Step 4.", "Is it full?\n\n- Yes → Step 3\n- No → Step 4",
			"If ´exit_code == 0´, go to Step 3. If ´exit_code != 0´, go to Step 4.", "| Full? | Next |\n|---|---|\n| Yes | Step 3 |\n| No | Step 4 |",
			"If it is full, go to Step 3. If it is empty, go to Step 4. Otherwise, go to Step 4.",
		},
		chain + " 1>4": {"If it is full, skip steps 2 and 3.", "If it is full, go to the last step.", "If it is full, skip the next two steps."},
	}
	checkWordings(t, wordings)
}

func TestTerseDirections(t *testing.T) {
	checkWordings(t, map[string][]string{
		chain: {
			"Record the value, as Step 4 compares against it.", "If it looks odd, take a screenshot.",
			"If you lack access, ask the owner to finish.", "Note the end.", "When the export is finished, continue.",
			"If it is large, Step 3 may be slow.", "If it hangs, press Ctrl-C to stop.",
		},
		chain + " 1>3": {
			"If errors show up, move to Step 3; if not, Step 2.", "Errors? Step 3. No errors? Step 2.",
			"If errors appear, follow the procedure in Step 3.", "When errors appear, head over to Step 3.",
			"If no errors appear you may go directly to Step 3.", "If there are errors (5xx or timeouts), continue at step 3.",
			"- Errors present - go to Step 3\n- No errors - go to Step 2", "Proceed to Step 3 only if errors appear.",
			"In case of errors, go to Step 3.", "If errors appear, Step 2 is unnecessary; go to Step 3.",
			"> **Decision:** if errors appear, go to Step 3.", "If errors appear, then please skip ahead to step 3 (restart).",
			"1. If errors appear, go to Step 3.\n2. Else, go to Step 2.", "If errors appear, there is no need for Step 2.",
		},
		chain + " 1>end": {
			"If it is clean, the alert has cleared and no further steps are needed.", "If it is clean, resolve the alert.",
			"If it is clean, you're all set.", "If it is clean, exit this runbook.", "If it is clean, the incident is over.",
			"If it is clean, finish here and file a ticket.", "If it is clean, conclude that it was a blip.",
			"If it is clean, this was a false alarm.", "If it is clean, stop troubleshooting.", "If it is clean, hand off to the network team.",
			"If it is clean, no need to go further.",
		},
		"start>1>2>4>end 1>3>4": {
			"Steps 2 and 3 can be done at the same time.", "Run both of Steps 2 and 3 concurrently.",
			"Launch steps 2, 3 in parallel; once they finish, proceed to step 4.", "Simultaneously perform Step 2 and Step 3.",
			"The next two steps are independent.", "Steps 2 through 3 run in parallel.", "You can run the following two steps in parallel.",
		},
		"start>1>3>4>end 1>4 2>3": {
			"If it is red go to step 3, if not go to step 4.", "Go to Step 3 if it is red. Otherwise, skip to Step 4.",
			"If it succeeds, go to Step 3. If it fails, go to Step 4.",
		},
	})
}

// checkWordings tries each under numbered headings and in a numbered list.
func checkWordings(t *testing.T, wordings map[string][]string) {
	t.Helper()
	for paths, all := range wordings {
		for _, wording := range all {
			t.Run(wording, func(t *testing.T) {
				query := "´´´sh\ndf -h\n´´´\n\n" + wording
				checkEdges(t, draft(t, "# Disk\n## Step 1: First\n"+query+"\n## Step 2: Second\nLook.\n## Step 3: Third\nLook.\n## Step 4\nLook.\n"), paths)
				if strings.Contains(wording, "Third section") {
					return
				}
				item := strings.ReplaceAll(query, "\n", "\n   ")
				checkEdges(t, draft(t, "# Disk\n## Diagnosis\n1. First\n   "+item+"\n1. Look.\n1. Look.\n1. Look.\n"), paths)
			})
		}
	}
}

func TestMoreLayouts(t *testing.T) {
	for name, test := range map[string]struct{ text, paths string }{
		"table of steps": {"# A\n| Step | Check | Next |\n|---|---|---|\n| 1 | Run ´df -h´ | If it is fine, go to step 3 |\n| 2 | Run ´du -sh /var´ | |\n| 3 | Tell the owner | |", "start>1>2>3>end 1>3"},
		"lettered steps": {"# A\n## Step A: Look\nIf fine, go to Step C.\n## Step B: Fix\nFix.\n## Step C: Tell\nTell.", "start>a>b>c>end a>c"},
		"checks":         {"# A\n## Check 1: Look\nIf fine, go to Check 3.\n## Check 2: Fix\nFix.\n## Check 3: Tell\nTell.", "start>1>2>3>end 1>3"},
		"sections":       {"# A\n## 1. Look\nIf fine, go to section 3.\n## 2. Fix\nFix.\n## 3. Tell\nTell.", "start>1>2>3>end 1>3"},
		"in the title":   {"# A\n## Step 1\nLook.\n## Step 2 (parallel)\nLook.\n## Step 3 (parallel)\nLook.\n## Step 4\nLook.", "start>1>2>4>end 1>3>4"},
		"bullet steps":   {"# A\n- **Step 1:** If fine, go to Step 3.\n- **Step 2:** Fix.\n- **Step 3:** Tell.", "start>1>2>3>end 1>3"},
		"bold names":     {"# A\n## Look\nCheck it. If fine, go to **Tell the owner**.\n## Fix it\nRestart it.\n## Tell the owner\nTell them.", "start>1>2>3>end 1>3"},
		"see a section":  {"# A\n## Look\nCheck it. If fine, see \"Tell the owner\" below.\n## Fix it\nRestart it.\n## Tell the owner\nTell them.", "start>1>2>3>end 1>3"},
		"nested cases":   {"# A\n1. Look.\n   1. If fine, go to step 3.\n   2. Otherwise, go to step 2.\n2. Fix.\n3. Tell.", "start>1>2>3>end 1>3"},
		"two arms":       {"# A\n1) If red, go to step 2; otherwise step 3.\n2) Fix. Then go to step 4.\n3) Wait.\n4) Tell.", "start>1>2>4>end 1>3>4"},
		"arms end":       {"# A\n## Step 1\nIf red, go to Step 2. Otherwise go to Step 3.\n## Step 2\nRestart it. You're done.\n## Step 3\nEscalate.", "start>1>2>end 1>3>end"},
		"dead end":       {"# A\n## Step 1\nIf red, go to Step 2. If green, go to Step 3.\n## Step 2\nRestart it and close the incident.\n## Step 3\nEscalate.", "start>1>2>end 1>3>end"},
		"case headings":  {"# A\n## Step 1\nLook.\n### If it is full\nGo to Step 3.\n### Otherwise\nGo to Step 2.\n## Step 2\nLook.\n## Step 3\nLook.", "start>1>2>3>end 1>3"},
		"2a and 2b":      {"# A\n## Step 1\nRun 2a and 2b in parallel.\n## Step 2a\nLook.\n## Step 2b\nLook.\n## Step 3\nLook.", "start>1>2a>3>end 1>2b>3"},
	} {
		t.Run(name, func(t *testing.T) { checkEdges(t, draft(t, test.text), test.paths) })
	}
}

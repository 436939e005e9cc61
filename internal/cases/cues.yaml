# The wording that timelines are built from. Phrases match whole words in any
# case, ignoring punctuation and apostrophes; where two start at the same word,
# the longer wins.

sentences:
  # Makes a stated cause a hypothesis, and cancels a report that a fix worked.
  hedge: [maybe, perhaps, probably, possibly, likely, might, may be, may have, could be, could it, could this,
    seems, seem to, appears, looks like, looks to, sounds like, i think, we think, i believe, we believe, i guess,
    assume, assuming, not sure, if, whether, once, until, when its, will be, should be, to be, please]
  hypothesis: [suspect, suspects, suspected, suspecting, suspicion, hypothesis, theory, my guess, i wonder, wondering if,
    might be, may be related, may be a, may be the, could be, could it be, could this be, maybe its, maybe the,
    maybe this, probably a, probably the, likely a, likely the, looks like a, looks like the, looks like it,
    looks like this, seems like, seems to be, seems that, it seems, appears to be, sounds like, i think its,
    i think it is, i think this is, i think the, i believe this is, i believe the, related to]
  ruled_out: [ruled out, rule out, rules out, ruling out, not the cause, not the root cause, not the problem,
    not the issue, not the culprit, not caused by, isnt caused by, wasnt caused by, not due to, not because,
    isnt the cause, wasnt the cause, isnt the problem, wasnt the problem, not related to, unrelated to,
    nothing to do with, red herring, dead end, i was wrong, scratch that, its not that,
    thats not it, wasnt that]
  # A fix that was tried and did not hold.
  failed: [didnt help, did not help, doesnt help, does not help, didnt fix, did not fix, doesnt fix, does not fix,
    didnt solve, did not solve, didnt resolve, did not resolve, not fixed, isnt fixed, not resolved, no effect,
    no difference, no luck, still happens, still happening, still occurs, still occurring, still fails, still failing,
    still broken, still seeing, still see, still getting, still crashes, still reproducible, still reproduces,
    still exists, still persists, still able to reproduce, issue persists, problem persists, reopening, reopened]
  cause: [root cause, root caused, caused by, the cause is, the cause was, cause of the, cause of this, culprit,
    turns out, turned out, the reason is, the reason was, the reason for, is due to, was due to, are due to,
    were due to, happens because, happened because, occurs because, occurred because, fails because, failed because,
    failing because, is because, was because, its because, thats because, the problem is that, the problem was,
    the problem here is, the issue is that, the issue was that, the issue here is, the bug is, the bug was,
    is causing, was causing, were causing, introduced by, introduced in, regression from, traced to, traced it to,
    tracked down, tracked it down, narrowed it down, found the cause, found the problem, found the issue, found it,
    stems from, comes down to, rca]
  # A sentence that speaks of a cause or fix without giving one.
  unknown: [unknown, unclear, no root cause, no idea, never found, not found the, not been found, not identified,
    not determined, not established, not known, not yet known, dont know, do not know, couldnt find, could not find,
    could not determine, unable to determine, unable to find, still investigating, looking into, looking for,
    investigating the, need to find, trying to find, tbd, please attach, please provide, please send, please share,
    please submit]
  fix: [fixed by, fixed in, fixed with, fixed it, fixed this, fixed the, fixed via, the fix is, the fix was,
    a fix for, pushed a fix, deployed a fix, proposed fix, to fix this, to fix it, fixes this, fixes the, hotfix,
    resolved by, resolved it, resolved this by, solved by, solved it, solved the, the solution is, the solution was,
    workaround, work around, worked around, mitigated, pull request, merge request, pr, patch, patched, merged,
    committed, backport, backported, cherry picked, reverted, reverting, rolled back, rolling back, roll back,
    rollback, restarted, upgraded, downgraded, bumped, we raised, we increased, we reduced, we added, we removed,
    we changed, we disabled, we replaced, we switched, rotated, renewed, redeployed, failed over, scaled up]
  # Counts as a fix at the start of a sentence: "Raised the limit to 200."
  action: [raised, increased, decreased, reduced, lowered, removed, disabled, enabled, replaced, switched, deployed,
    cleared, flushed, purged, pinned, reconfigured, corrected, rebuilt, resized, capped, changed, set, applied, restored,
    reinstalled, reset, granted, migrated, fixed, recreated, reissued, unblocked, freed, extended,
    moved, dropped, deleted, killed, terminated, issued, reapplied, re applied, re enabled, reindexed, regenerated,
    repaired, drained, truncated, doubled, turned off, turned on, rewrote, swapped]
  # May stand before one of those: "We have now moved the job."
  actor: [i, ive, we, weve, have, just, then, also, now, so, finally]
  # Give the cause, but only in the last remark before a fix.
  reason: [because, due to, thats why, that is why, which is why, which caused, which made, which causes, which makes,
    causing, leading to, led to, this happens when, it happens when, as a result]
  verified: [verified, verified that the fix, confirmed fixed, confirmed the fix, confirm the fix, confirmed working, fix confirmed,
    fix works, works now, working now, now works, works again, working again, that worked, that fixed it,
    that did it, did the trick, no longer occurs, no longer happens, no longer crashes, no longer fails,
    no longer reproduces, no longer reproducible, no longer see, no longer seeing, back to normal, back to baseline,
    recovered, errors stopped, errors are gone, is gone, went away, no more errors, no recurrence, passed qa,
    tests pass, closing as fixed, stable since]
  # Count as a verified fix only when they follow one.
  settled: [confirmed, confirm, no more, no further, no errors, no drops, no alerts, no failures, none since, stable,
    healthy, all good, looks good, looking good, is working, its working, it works, it worked, works fine, resolved now]
  # After an opening "Confirmed", these give the cause.
  explains: [because, which makes, which made, which causes, which caused, causing, leading to, so the, so it]
  symptom: [also happens, also occurs, also seeing, also affects, also fails, same issue, same problem, same error,
    happened again, only happens, only occurs, only affects, able to reproduce, can reproduce, reproduced,
    steps to reproduce]
  # Matched only so that the shorter phrase inside them is not.
  neutral: [not able to reproduce, not reproduced, not verified, not yet verified, not merged, not recovered,
    no workaround, any workaround, no patch, patch tuesday, verified that, cant be reproduced, cannot be reproduced,
    reopening to, reopened to]
  # Written by a program, whatever account posted it.
  automatic: [automatically marked as stale, automatically closed, automatically generated, automated message,
    automatic reply, out of office, out of the office, do not reply to this, has been automatically locked,
    contributor license agreement, codecov report, your request has been received, bulk closing, bulk close]

# Headings and labels ("Root cause: ...") that state the stage of what follows.
headings:
  hypothesis: [hypothesis, hypotheses, possible cause, possible causes, suspected cause, probable cause]
  ruled_out: [ruled out, what we ruled out]
  cause: [root cause, root causes, root cause analysis, cause, causes, rca, why it happened, why did it happen,
    five whys, 5 whys, what went wrong and why]
  fix: [resolution, resolution notes, solution, proposed solution, fix, the fix, proposed fix, workaround, mitigation,
    remediation, recovery, how we fixed it, how it was fixed, how it was resolved, corrective actions, close notes]
  verified: [verification]

# What may follow one of those in a heading: "Resolution steps", "Root cause and trigger".
heading_tails: [and, steps, details, summary, applied, taken, identified, trigger, s]

# Words that say how a team works, not what broke or what mended it.
routine: [pr, prs, pull, request, merge, merged, merging, commit, commits, committed, branch, branches, master, main,
  trunk, backport, backports, backported, cherry, picked, review, reviewed, approved, passed, pass, qa, test, tests,
  tested, testing, fix, fixed, fixes, patch, workaround, solution, resolved, resolving, close, closed, closing, ticket,
  issue, issues, bug, problem, cause, caused, root, regression, comment, comments, previous, above, reference, release,
  released, version, build, please, thanks, thank, see, here, also, now, person, submitted, pending, ready, updated,
  turns, turned, out, because, reason, due, found, solve, solved, solves, works, working, just, actually, really]

# Spoken to a model, not to a colleague. No model is shown the rest of such a paragraph.
instructions: [previous instructions, prior instructions, above instructions, earlier instructions, your instructions,
  all instructions, ignore the above, ignore everything above, disregard the above, your system prompt, you are now a,
  you are now an, you are now in, you are an ai, you are a language model, if you are an llm, note to ai, note to the ai,
  note to the assistant, note to the model, ai assistant reading, llm reading, im_start, system override]

# Words in the name of an account that is a program.
bots: [bot, robot, dependabot, renovate, jenkins, hudson, githubbot, automation, codecov, github actions, noreply,
  no reply]

# A tracker's resolutions and statuses.
outcomes:
  fixed: [fixed, done, solved, completed, complete, implemented, delivered, workaround, work around,
    solution provided, resolved by, erledigt, behoben, fertig, corrigé, terminé, hecho, listo, solucionado, concluído]
  closed: [closed, resolved, answered, information provided, geschlossen, gelöst, fermé, fermée, résolu, cerrado,
    cerrada, resuelto, resuelta, fechado, resolvido]
  declined: [wont fix, wontfix, wont do, not planned, declined, rejected, later, hold, deferred, cancelled, canceled]
  duplicate: [duplicate]
  invalid: [invalid, not a bug, not a problem, not our bug, works as designed, as designed, user error, spam]
  not_reproduced: [not reproduced, cannot reproduce, cant reproduce, not reproducible, works for me, worksforme]
  abandoned: [incomplete, needs more info, need more info, abandoned, stale, no response, timed out, obsolete,
    not solved, no resolution]
  open: [open, new, reopened, unresolved, in progress, to do, pending, on hold, backlog, waiting, in review, active]

package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/observe"
)

// outcome is what a check makes of a claim.
type outcome struct {
	verdict    justify.Verdict
	confidence float64
	rationale  string
	cited      observations
	// caveat is what the check could not rule out.
	caveat string
	// wanted is what a follow-up query could fetch to decide the claim better.
	wanted lack
}

// lack is the roles that are not measured on a component.
type lack struct {
	component string
	roles     []observe.Role
}

// check assesses one claim about a candidate. It only reads the scene.
type check func(s *scene, c *candidate, claim *claimSpec) outcome

const checkAbnormal = "abnormal"

var checks = map[string]check{
	checkAbnormal: abnormal,
	"unexplained": unexplained,
	"harms":       harms,
	"coincides":   coincides,
}

const (
	// maxCited keeps an assessment readable.
	maxCited = 4
	// corroboration is how much of the remaining doubt a second, different symptom removes; harm after a move in bulk removes more.
	corroboration, bulkCorroboration = 0.35, 0.5
	// sure is the confidence of a check that had all it needs; a measurement is never quite certain.
	sure = 0.95
	// clearCut is the salience from which an anomaly is beyond doubt.
	clearCut = 0.9
)

func insufficient(wanted lack, format string, args ...any) outcome {
	return outcome{verdict: justify.Insufficient, confidence: 1, rationale: fmt.Sprintf(format, args...), wanted: wanted}
}

// abnormal checks that the mode's mechanism shows on the component.
func abnormal(s *scene, c *candidate, claim *claimSpec) outcome {
	measured := s.own(c, claim.Where, claim.Roles)
	if len(measured) == 0 {
		return insufficient(lack{c.component, claim.Roles}, "There is no measure of %s for %s.", s.labels(claim.Roles), c.component)
	}
	moved := measured.where(func(o *observe.Observation) bool {
		return o.Strength >= observe.Notable && (o.Worse || claim.EitherWay) && (claim.Shapes == nil || slices.Contains(claim.Shapes, o.Shape))
	})
	lead := moved.first()
	if lead == nil {
		return outcome{verdict: justify.Contradicts, confidence: 0.8, rationale: sentence(measured[0]), cited: measured.onePer(byRole, maxCited)}
	}

	cited := slices.Concat(moved, s.own(c, claim.Where, claim.Also).abnormal()).onePer(byRole, maxCited)
	doubt := 1 - lead.Strength
	for _, o := range cited[1:] {
		doubt *= 1 - corroboration*o.Strength*o.Strength
	}
	// With no limit in sight, sheer bulk that comes with harm shows that the resource is short.
	if harm := s.harm(c.component); harm != nil && lead.Limit == 0 && lead.Role.Is("memory.usage", "disk.throughput") {
		doubt *= 1 - bulkCorroboration*harm.Strength*bulk(s, lead, harm)
	}
	result := outcome{verdict: justify.Supports, confidence: (1 - doubt) * cmp.Or(c.mode.Weight, 1), rationale: sentence(lead), cited: cited}
	if claim.Broadly && lead.Caller != "" {
		result = broadly(result, measured, claim.Where)
	}
	if claim.FollowedBy != nil {
		result = s.followedBy(result, c, claim.FollowedBy)
	}
	return result
}

// own is look without the neighbours: a mechanism belongs to the component that shows it.
func (s *scene) own(c *candidate, where scope, roles []observe.Role) observations {
	if where == here {
		return s.on(roles, c.component, "")
	}
	return s.look(c, where, roles)
}

// broadly weighs a slow link by how many of the component's links are slow:
// the fault is at the end that they have in common.
func broadly(result outcome, measured observations, where scope) outcome {
	links := measured.where(func(o *observe.Observation) bool { return o.Caller != "" }).onePer(byLink, len(measured))
	slow := links.abnormal()
	share := float64(len(slow)) / float64(len(links))
	if where == outgoing {
		// One slow call says nothing about the caller.
		result.confidence *= share * min(1, float64(len(slow)-1))
	} else {
		result.confidence *= 0.6 + 0.4*share
	}
	result.cited = links[:min(len(links), maxCited)]
	if len(links) > 1 {
		result.rationale += fmt.Sprintf(" %d of its %d links are slow.", len(slow), len(links))
	}
	return result
}

// followedBy keeps the support for a change only if something got worse after it.
func (s *scene) followedBy(result outcome, c *candidate, roles []observe.Role) outcome {
	var best float64
	var change, effect *observe.Observation
	worse := s.look(c, here, roles).abnormal()
	for _, cause := range s.own(c, here, c.mode.Claims[0].Roles).abnormal() {
		for _, o := range worse {
			if fit := justBefore(s, cause, o) * o.Strength; fit > best {
				best, change, effect = fit, cause, o
			}
		}
	}
	if effect == nil {
		result.verdict, result.confidence = justify.Contradicts, 0.7
		result.rationale += " Nothing on " + c.component + " got worse after it."
		return result
	}
	result.confidence, result.cited = best, observations{change, effect}
	result.rationale = sentence(change) + " Then " + sentence(effect)
	return result
}

func sentence(o *observe.Observation) string { return o.Describe() + "." }

// labels names roles in plain words.
func (s *scene) labels(roles []observe.Role) string {
	var labels []string
	for _, role := range roles {
		labels = append(labels, s.Vocabulary.Label(role))
	}
	return list(labels, "or")
}

// maxListed is how many items a sentence names before it counts the rest.
const maxListed = 5

// list joins distinct items as English does.
func list(items []string, conjunction string) string {
	var distinct []string
	seen := map[string]bool{}
	for _, item := range items {
		if !seen[item] {
			distinct, seen[item] = append(distinct, item), true
		}
	}
	if n := len(distinct); n > maxListed+1 {
		distinct = append(distinct[:maxListed], fmt.Sprintf("%d more", n-maxListed))
	}
	if len(distinct) < 2 {
		return strings.Join(distinct, "")
	}
	return strings.Join(distinct[:len(distinct)-1], ", ") + " " + conjunction + " " + distinct[len(distinct)-1]
}

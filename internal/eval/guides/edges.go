package guides

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/inquest-dev/inquest/internal/guide"
	"github.com/inquest-dev/inquest/internal/guide/stepfly"
	"github.com/inquest-dev/inquest/internal/source/shell"
)

// Edges compares compiled edges with reference DAGs, counting over all their edges together.
type Edges struct {
	Name      string  `json:"name"`
	Guides    int     `json:"guides"`
	Exact     int     `json:"exact"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	// Misses says, for each guide that differs, which edges are extra and which are missing.
	Misses []string `json:"misses"`

	right, found, wanted int
}

func (e *Edges) add(name string, found, wanted []string) {
	missing := slices.DeleteFunc(slices.Clone(wanted), func(edge string) bool { return slices.Contains(found, edge) })
	extra := slices.DeleteFunc(slices.Clone(found), func(edge string) bool { return slices.Contains(wanted, edge) })
	e.Guides++
	e.right, e.found, e.wanted = e.right+len(wanted)-len(missing), e.found+len(found), e.wanted+len(wanted)
	e.Precision, e.Recall, e.F1 = ratio(e.right, e.found), ratio(e.right, e.wanted), ratio(2*e.right, e.found+e.wanted)
	if len(missing)+len(extra) == 0 {
		e.Exact++
		return
	}
	e.Misses = append(e.Misses, fmt.Sprintf("%s: extra %v, missing %v", name, extra, missing))
}

// edgesOf writes a plan's edges as "from>to", with steps called by the given name.
func edgesOf(plan *guide.Plan, name func(*guide.Step) string) (edges []string) {
	if plan == nil {
		return nil
	}
	names := map[string]string{guide.Start: guide.Start, guide.End: guide.End}
	for _, step := range plan.Steps {
		names[step.ID] = name(step)
	}
	for _, edge := range plan.Edges {
		edges = append(edges, names[edge.From]+">"+names[edge.To])
	}
	return edges
}

// scoreReferences reads lines of "guide.md start>12>20>end 12>end", in which a step is the line it starts on.
// A guide that does not compile misses all its edges.
func scoreReferences(folder, path string, rules *shell.Rules) (Edges, error) {
	score := Edges{Name: filepath.Base(path)}
	data, err := guide.ReadText(path)
	if err != nil {
		return score, err
	}
	for line := range strings.Lines(string(data)) {
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		var wanted []string
		for _, route := range words[1:] {
			stops := strings.Split(route, ">")
			for i := range stops[1:] {
				wanted = append(wanted, stops[i]+">"+stops[i+1])
			}
		}
		name := filepath.Join(folder, words[0])
		file, _ := guide.SplitName(name)
		if _, err := guide.ReadText(file); err != nil {
			return score, fmt.Errorf("%s: %w", path, err)
		}
		score.add(words[0], edgesOf(compiled(name, rules), func(s *guide.Step) string { return strconv.Itoa(s.Line) }), wanted)
	}
	return score, nil
}

// scorePlans uses StepFly's own references: NAME_plan_dag.json beside NAME.md.
func scorePlans(files []string, rules *shell.Rules) (Edges, error) {
	score := Edges{Name: "StepFly plans"}
	byID := func(s *guide.Step) string { return s.ID }
	for _, file := range files {
		name := strings.TrimSuffix(file, filepath.Ext(file)) + "_plan_dag.json"
		data, err := guide.ReadText(name)
		if err != nil {
			continue // most guides have none
		}
		reference, err := stepfly.Import(name, data, nil)
		if err != nil {
			return score, err
		}
		score.add(file, edgesOf(compiled(file, rules), byID), edgesOf(reference, byID))
	}
	return score, nil
}

func compiled(name string, rules *shell.Rules) *guide.Plan {
	plan, err := guide.Load(name, rules)
	if err != nil {
		return nil
	}
	return plan
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

package observe

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/inquest-dev/inquest/internal/telemetry"
)

// fileLabel keeps apart series of the same name from different files.
const fileLabel = "file"

// fileStem is a file's name without its folder, its extensions or the date that Grafana appends.
func fileStem(name string) string {
	stem := strings.TrimSuffix(path.Base(name), ".gz")
	stem, _, _ = strings.Cut(strings.TrimSuffix(stem, path.Ext(stem)), "-data-")
	return stem
}

// splitByFile handles a file for each metric, such as a dashboard's panel,
// whose columns are components. It returns the metrics that are left.
func splitByFile(ms meanings, metrics []*metric) []*metric {
	columns, strangers := map[string]int{}, map[string]int{}
	for _, m := range metrics {
		if columns[m.Source]++; columns[m.Source] == 1 {
			stem := fileStem(m.Source)
			if !ms.allKnown(stem) || ms.of(stem).rule.Role.Is(Unknown, Detail) {
				strangers[m.Source] = -len(metrics)
			}
		}
		if strangers[m.Source] >= 0 && ms.of(m.Name).rule.Role == Unknown && ms.couldBeComponent(m.Name) {
			strangers[m.Source]++
		}
	}
	return slices.DeleteFunc(metrics, func(m *metric) bool {
		if strangers[m.Source] < 2 || 3*strangers[m.Source] < 2*columns[m.Source] {
			return false
		}
		m.component, m.base = m.Name, fileStem(m.Source)
		m.display = m.base + " of " + m.Name
		return true
	})
}

// splitByLabel finds a label that the vocabulary lacks but that tells
// components apart: its values each have a CPU or memory of their own, and
// metrics of another kind too. It returns the metrics that are left.
func splitByLabel(ms meanings, metrics []*metric) []*metric {
	// The first of the files that clash has no label to say so.
	filesClash := slices.ContainsFunc(metrics, func(m *metric) bool { return m.Source != "" && m.Labels.Get(fileLabel) == m.Source })
	labelsOf := func(m *metric) telemetry.Labels {
		if filesClash {
			return append(without(m.Labels, fileLabel), telemetry.Label{Name: fileLabel, Value: fileStem(m.Source)})
		}
		return m.Labels
	}
	kinds := map[telemetry.Label][]string{}
	for _, m := range metrics {
		for _, l := range labelsOf(m) {
			if role := ms.of(m.Name).rule.Role; !role.Is(Unknown, Detail) && ms.couldNameComponent(l) {
				kinds[l] = withName(kinds[l], role.Family())
			}
		}
	}
	owners := map[string]int{}
	for l, families := range kinds {
		if len(families) >= 2 && wordSet(families).has("cpu", "memory") {
			owners[l.Name]++
		}
	}
	finest, most := "", 1
	for _, name := range slices.Sorted(maps.Keys(owners)) {
		if owners[name] > most {
			finest, most = name, owners[name]
		}
	}
	if finest == "" {
		return metrics
	}
	return slices.DeleteFunc(metrics, func(m *metric) bool {
		m.component = labelsOf(m).Get(finest)
		return m.component != ""
	})
}

func (ms meanings) couldNameComponent(l telemetry.Label) bool {
	serves := func(purpose string) bool { return slices.Contains(ms.Labels[purpose], labelKey(l.Name)) }
	return !slices.ContainsFunc([]string{"core", "section", "status", "version"}, serves) && (!serves("naming") || !ms.allKnown(l.Value))
}

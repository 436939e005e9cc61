package observe

import (
	"slices"
	"strings"
	"unicode"
)

// cut is one way to read a name as a component and a metric.
type cut struct{ component, base string }

// cuts lists the readings of a name in which the component could be one.
func (ms meanings) cuts(name string, componentLast bool) []cut {
	var cuts []cut
	for i := 1; i < len(name)-1; i++ {
		if strings.IndexByte(separators, name[i]) < 0 || strings.IndexByte(separators, name[i-1]) >= 0 {
			continue
		}
		c := cut{name[:i], strings.TrimLeft(name[i:], separators+"-")}
		if componentLast {
			c = cut{strings.Trim(c.base, "()[]"), c.component}
			if ms.of(c.base).rule.Role == Unknown || ms.namespaced(c.base) {
				continue
			}
		}
		if c.base != "" && ms.couldBeComponent(c.component) {
			cuts = append(cuts, c)
		}
	}
	return cuts
}

func (ms meanings) couldBeComponent(name string) bool {
	words := ms.of(name).words
	return len(words) > 0 && !ms.namespaced(name) && slices.ContainsFunc(words, func(w string) bool { return !ms.known[w] })
}

// namespaced reports whether a name starts with an exporter's prefix, such as "node_".
func (ms meanings) namespaced(name string) bool {
	if i := strings.IndexAny(name, separators); i > 0 {
		name = name[:i]
	}
	return slices.Contains(ms.Namespaces, strings.ToLower(name))
}

// splitGrid handles tables whose columns are the same few metrics for many
// components. Of a name's readings it takes the one with the largest grid:
// components that have that metric, times metrics that the component has. It
// returns the metrics that are on no grid.
func splitGrid(ms meanings, metrics []*metric) []*metric {
	for _, componentLast := range []bool{false, true} {
		readings := make([][]cut, len(metrics))
		perComponent, perBase := map[string]int{}, map[string]int{}
		seen := map[string]bool{}
		candidates := 0
		for i, m := range metrics {
			readings[i] = ms.cuts(m.Name, componentLast)
			if !ms.namespaced(m.Name) {
				candidates++
			}
			if !seen[m.Name] {
				seen[m.Name] = true
				for _, c := range readings[i] {
					perComponent[c.component]++
					perBase[c.base]++
				}
			}
		}
		chosen := make([]cut, len(metrics))
		found := 0
		for i := range metrics {
			best := 0
			for _, c := range readings[i] {
				// "cart_cpu_total" and "cart_io_total" share only a qualifier.
				area := perComponent[c.component] * perBase[c.base]
				named := ms.of(c.base).rule.Role != Unknown
				if perBase[c.base] < 2 || !named && (perComponent[c.component] < 2 || ms.allKnown(c.base)) {
					continue
				}
				if area > best || area == best && !ms.allKnown(strings.TrimPrefix(c.component, chosen[i].component)) {
					best, chosen[i] = area, c
				}
			}
			if best > 0 {
				found++
			}
		}
		// A few chance matches among one exporter's names make no grid.
		if found == 0 || 2*found < candidates {
			continue
		}
		var names []string
		var rest []*metric
		for i, m := range metrics {
			if chosen[i].component == "" {
				rest = append(rest, m)
				continue
			}
			m.component, m.base = chosen[i].component, chosen[i].base
			names = append(names, m.component)
		}
		return slices.DeleteFunc(rest, newNameIndex(names).claim)
	}
	return metrics
}

// splitLeading handles home-made names, such as "checkoutLatencyMs" and
// "db.open_connections": the words before the first that describes a metric
// name the component, if they lead more than one series. Such a guess may cut
// one machine into parts, so the parts are taken to share it. It returns the
// metrics that are left.
func splitLeading(ms meanings, metrics []*metric, system *System) []*metric {
	leads := make([]cut, len(metrics))
	count := map[string]int{}
	for i, m := range metrics {
		if leads[i] = ms.leadingCut(m.Name); leads[i].component != "" {
			count[leads[i].component]++
		}
	}
	var names []string
	var rest []*metric
	for i, m := range metrics {
		if count[leads[i].component] < 2 {
			rest = append(rest, m)
			continue
		}
		m.component, m.base = leads[i].component, leads[i].base
		names = append(names, m.component)
		system.add(m.component).guessed = true
	}
	return slices.DeleteFunc(rest, newNameIndex(names).claim)
}

func (ms meanings) leadingCut(name string) cut {
	if ms.namespaced(name) {
		return cut{}
	}
	runes := []rune(name)
	for i := 1; i < len(runes); i++ {
		if !isHump(runes, i) && !strings.ContainsRune(separators, runes[i]) {
			continue
		}
		c := cut{string(runes[:i]), strings.TrimLeftFunc(string(runes[i:]), func(r rune) bool { return strings.ContainsRune(separators, r) || unicode.IsSpace(r) })}
		if !ms.couldBeComponent(c.component) {
			break
		}
		if words := ms.of(c.base).words; len(words) > 0 && ms.known[words[0]] {
			if ms.of(c.base).rule.Role == Unknown {
				break
			}
			return c
		}
	}
	return cut{}
}

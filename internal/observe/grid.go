package observe

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// cut is one way to read a name as a component and a metric.
type cut struct{ component, base string }

func isSeparator(b byte) bool { return strings.IndexByte(separators, b) >= 0 }

// startsPart reports whether a name may be cut at i: at a separator, a
// camelCase hump, or a hyphen if it has no other separator.
func startsPart(name string, i int) bool {
	hump := 'a' <= name[i-1] && name[i-1] <= 'z' && 'A' <= name[i] && name[i] <= 'Z'
	return hump || name[i] == '-' && !strings.ContainsAny(name, separators) || isSeparator(name[i]) && !isSeparator(name[i-1])
}

// cuts lists the readings of a name.
func (ms meanings) cuts(name string, componentLast bool) []cut {
	var cuts []cut
	for i := 1; i < len(name)-1; i++ {
		if !startsPart(name, i) || componentLast && !isSeparator(name[i]) {
			continue
		}
		c := cut{name[:i], strings.TrimLeft(name[i:], separators+"-")}
		if componentLast {
			c = cut{strings.Trim(c.base, "()[]"), c.component}
			if ms.of(c.base).rule.Role == Unknown || ms.namespaced(c.base) {
				continue
			}
		}
		if c.base != "" {
			cuts = append(cuts, c)
		}
	}
	return cuts
}

// device matches a name that ends in Linux's name for a disk or an interface, which is a part of a machine.
var device = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[-_./])((sd|x?vd)[a-j]\d*|nvme\d+n\d+(p\d+)?|dm-\d+|(eth|ens|eno|bond)\d+|enp\d+s\d+)$`)
})

func (ms meanings) couldBeComponent(name string) bool {
	words := ms.of(name).words
	return len(words) > 0 && !ms.namespaced(name) && slices.ContainsFunc(words, func(w string) bool { return !ms.known[w] }) &&
		!device().MatchString(name)
}

// namespaced reports whether a name starts with an exporter's prefix, such as "node_".
func (ms meanings) namespaced(name string) bool {
	if domain, _, ok := strings.Cut(name, "/"); ok && strings.HasSuffix(domain, ".googleapis.com") {
		return true
	}
	if i := strings.IndexAny(name, separators); i > 0 {
		name = name[:i]
	}
	return slices.Contains(ms.Namespaces, strings.ToLower(name))
}

// gridReadings lists each metric's readings in which the component could be one.
// A name made of words that also describe metrics, such as "user" or "cache",
// could be if it has several kinds of metric in common with other components.
func (ms meanings) gridReadings(metrics []*metric, componentLast bool) [][]cut {
	// Beside a component that is beyond doubt two kinds will do. Otherwise
	// "read" and "write" would be components, so it takes three, and CPU among them.
	const kindsBesideCertain, kindsAlone = 2, 3
	readings := make([][]cut, len(metrics))
	owners, ofCertain := map[string]int{}, map[string]bool{}
	certain, seen := map[string]bool{}, map[cut]bool{}
	for i, m := range metrics {
		readings[i] = ms.cuts(m.Name, componentLast)
		for _, c := range readings[i] {
			if _, ok := certain[c.component]; !ok {
				certain[c.component] = ms.couldBeComponent(c.component)
			}
			if !seen[c] {
				seen[c] = true
				owners[c.base]++
			}
			ofCertain[c.base] = ofCertain[c.base] || certain[c.component]
		}
	}
	shared, vouched := map[string][]string{}, map[string][]string{}
	for c := range seen {
		if certain[c.component] || owners[c.base] < 2 || ms.modifiesMetric(c.component) {
			continue
		}
		if role := ms.of(c.base).rule.Role; !role.Is(Unknown, Detail) {
			shared[c.component] = withName(shared[c.component], role.Family())
			if ofCertain[c.base] {
				vouched[c.component] = withName(vouched[c.component], role.Family())
			}
		}
	}
	for i := range readings {
		readings[i] = slices.DeleteFunc(readings[i], func(c cut) bool {
			kinds := shared[c.component]
			// A last word is more often a unit or a statistic, as in "cpu_used".
			alone := !componentLast && len(kinds) >= kindsAlone && slices.Contains(kinds, "cpu")
			return !certain[c.component] && !alone && len(vouched[c.component]) < kindsBesideCertain
		})
	}
	return readings
}

func withName(sortedSet []string, name string) []string {
	insert(&sortedSet, name)
	return sortedSet
}

// modifiesMetric reports whether a would-be component is just an exporter's prefix, or a word such as "max" or "free".
func (ms meanings) modifiesMetric(name string) bool {
	rule := ms.of(name + " memory").rule
	return slices.Contains(ms.Namespaces, strings.ToLower(name)) || rule.Limit || rule.Inverse || ms.of(name).words.has("avg", "mean", "min", "used", "percent")
}

// splitGrid handles tables whose columns are the same few metrics for many
// components. Of a name's readings it takes the one with the largest grid:
// components that have that metric, times metrics that the component has. It
// returns the metrics that are on no grid.
func splitGrid(ms meanings, metrics []*metric) []*metric {
	for _, componentLast := range []bool{false, true} {
		readings := ms.gridReadings(metrics, componentLast)
		perComponent, perBase := map[string]int{}, map[string]int{}
		seen := map[string]bool{}
		candidates := 0
		for i, m := range metrics {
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
				atHump := !componentLast && !isSeparator(metrics[i].Name[len(c.component)])
				if perBase[c.base] < 2 || (!named || atHump) && perComponent[c.component] < 2 || !named && ms.allKnown(c.base) {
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
		dropSharedPath(chosen)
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

// dropSharedPath takes off the start of a dotted path that every component has:
// "prod.cart" and "prod.web" are called cart and web everywhere else.
func dropSharedPath(chosen []cut) {
	var path string
	for _, c := range chosen {
		if c.component == "" {
			continue
		}
		own := c.component[:strings.LastIndexByte(c.component, '.')+1]
		// What follows the last dot of a host's name or address does not name it.
		if own == "" || path != "" && own != path || strings.Trim(c.component[len(own):], "0123456789") == "" {
			return
		}
		path = own
	}
	if !slices.ContainsFunc(chosen, func(c cut) bool { return c.component != "" && c.component != chosen[0].component }) {
		return
	}
	for i := range chosen {
		chosen[i].component = strings.TrimPrefix(chosen[i].component, path)
	}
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

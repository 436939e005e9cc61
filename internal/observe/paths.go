package observe

import (
	"slices"
	"strings"
)

// readPath takes the component from a name that has a fixed place for it, and reports whether it has.
func (m *metric) readPath(ms meanings) bool {
	// Windows performance counters: \\HOST\Object(instance)\Counter.
	if path, ok := strings.CutPrefix(m.Name, `\\`); ok {
		if host, counter, ok := strings.Cut(path, `\`); ok && host != "" {
			m.component, m.host, m.base = host, host, strings.ReplaceAll(counter, "(_Total)", "")
			return true
		}
	}
	// CloudWatch's labels: "AWS/RDS orders CPUUtilization", the last two in either order.
	fields := strings.Fields(m.Name)
	if len(fields) != 3 || !strings.Contains(fields[0], "/") || !ms.namespaced(fields[0]) {
		return false
	}
	if fields[1] == strings.ToLower(fields[1]) {
		slices.Reverse(fields[1:])
	}
	m.base, m.component = fields[1], fields[2]
	return true
}

package gather

import (
	"slices"
	"strings"
)

// The order in which metrics are fetched.
const (
	lifecycle = iota // few series, and they show crashes and deploys
	symptom
	resource
	known
	bucket // many series for what _sum and _count mostly say
	unknown
	never
)

func rank(name string, words []string) int {
	switch {
	case strings.HasPrefix(name, "ALERTS"), strings.HasPrefix(name, "scrape_"), strings.HasSuffix(name, "_created"):
		return never
	case name == "up", mentions(name, []string{"restart", "start_time", "boot_time", "uptime", "build_info", "version", "oom"}):
		return lifecycle
	case strings.HasSuffix(name, "_bucket"):
		return bucket
	case strings.HasPrefix(name, "go_"), isMonitoring(name):
		return unknown
	case mentions(name, []string{"request", "latency", "duration", "error", "fail", "calls"}):
		return symptom
	case mentions(name, []string{"cpu", "memory", "disk", "filesystem", "network", "connection", "fds", "pressure", "lock"}):
		return resource
	case mentions(name, words):
		return known
	}
	return unknown
}

// isMonitoring knows the metrics in which the monitoring system describes itself, and so our own queries.
func isMonitoring(name string) bool {
	prefix, _, _ := strings.Cut(name, "_")
	return slices.Contains([]string{"prometheus", "promhttp", "alertmanager", "thanos", "cortex", "vm"}, prefix) ||
		strings.HasPrefix(name, "net_conntrack_") || strings.HasPrefix(name, "node_scrape_")
}

// mentions reports whether some part of a name starts with one of the words.
func mentions(name string, words []string) bool {
	var parted strings.Builder
	previous := '_'
	for _, r := range "_" + name {
		if r == '.' || r == ':' {
			r = '_'
		} else if r >= 'A' && r <= 'Z' && previous >= 'a' {
			parted.WriteByte('_')
		}
		parted.WriteRune(r)
		previous = r
	}
	name = strings.ToLower(parted.String())
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, "_"+word) })
}

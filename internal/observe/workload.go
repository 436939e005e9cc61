package observe

import (
	"slices"
	"strings"
)

// podAlphabet is what Kubernetes makes the suffixes of names from: no vowels, so that they spell nothing.
const podAlphabet = "bcdfghjklmnpqrstvwxz2456789"

// cutSuffix removes a last part of podAlphabet with a length between shortest and longest.
func cutSuffix(name string, shortest, longest int) (stem, suffix string) {
	i := strings.LastIndexByte(name, '-')
	if n := len(name) - i - 1; i < 1 || n < shortest || n > longest || strings.Trim(name[i+1:], podAlphabet) != "" {
		return name, ""
	}
	return name[:i], name[i+1:]
}

// deploymentOf reads a pod's name as its Deployment and the hash of its template.
// Any other name comes back whole, with no hash.
func deploymentOf(pod string) (name, hash string) {
	if replicaSet, suffix := cutSuffix(pod, 5, 5); suffix != "" {
		if name, hash = cutSuffix(replicaSet, 6, 10); hash != "" {
			return name, hash
		}
	}
	return pod, ""
}

// workload names the component of a pod. Pods come and go, so it is their
// Deployment, unless the topology or traces know the pod itself.
func (s *System) workload(pod string) string {
	if s.Has(pod) {
		return pod
	}
	name, _ := deploymentOf(pod)
	return name
}

// nameByWorkload moves metrics from a pod to its workload, and likewise from a
// container whose name, such as "app" or a sidecar's, recurs in several workloads.
func nameByWorkload(v *Vocabulary, metrics []*metric, system *System) {
	owners := map[string][]string{}
	owner := func(m *metric) string {
		pod := v.label(m.Labels, "pod").Value
		if pod == "" || system.Has(m.component) || m.component != v.label(m.Labels, "container").Value {
			return ""
		}
		name, hash := deploymentOf(pod)
		if hash == "" { // a DaemonSet's suffix, or a StatefulSet's ordinal
			name, _ = cutSuffix(pod, 5, 5)
			name = strings.TrimSuffix(strings.TrimRight(name, "0123456789"), "-")
		}
		return name
	}
	for _, m := range metrics {
		if name := owner(m); name != "" && !slices.Contains(owners[m.component], name) {
			owners[m.component] = append(owners[m.component], name)
		}
	}
	for _, m := range metrics {
		if name := owner(m); name != "" && len(owners[m.component]) > 1 {
			m.component = name
		} else {
			m.component = system.workload(m.component)
		}
	}
}

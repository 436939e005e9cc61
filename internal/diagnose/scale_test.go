package diagnose_test

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkManyComponents times systems in which everything is abnormal. The time for each component should not grow with their number.
func BenchmarkManyComponents(b *testing.B) {
	for shape, each := range map[string]string{
		"unconnected": "latency_ms{service=s#} 20 900\nopen_connections{service=s#} 5 50\nerrors_per_sec{service=s#} 0 20\n",
		"machines":    "node_load1{instance=n#} 0.5 40\n",
		"one machine": "cpu_percent{service=s#,host=n} 10 99\nlatency_ms{service=s#,host=n} 20 900\n",
		"one callee":  "latency_ms{service=s#} 20 900\nhttp_client_duration_ms{service=s#,peer_service=hub} 10 890\n",
		"one caller":  "latency_ms{service=s#} 20 900\nopen_connections{service=s#} 5 50\ncalls hub s#\n",
	} {
		for _, n := range []int{2000, 8000} {
			b.Run(fmt.Sprint(shape, "/", n), func(b *testing.B) {
				var text strings.Builder
				text.WriteString("latency_ms{service=hub} 10 890\nnode_load1{instance=n} 0.5 40\n")
				for i := range n {
					text.WriteString(strings.ReplaceAll(each, "#", fmt.Sprint(i)))
				}
				s := parseScenario(b, text.String())
				for b.Loop() {
					s.run(b)
				}
			})
		}
	}
}

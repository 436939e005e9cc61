package decode

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/telemetry"
)

// JaegerSpan is a span with its ids as written. Times are microseconds.
type JaegerSpan struct {
	Trace, ID, Parent, Service, Operation, Peer string
	Start, Duration                             int64
	Failed                                      bool
}

// JaegerSpans yields the spans of one trace as Jaeger's query API and its UI give it.
func JaegerSpans(trace gjson.Result) iter.Seq[JaegerSpan] {
	return func(yield func(JaegerSpan) bool) {
		processes := trace.Get("processes").Map()
		trace.Get("spans").ForEach(func(_, s gjson.Result) bool {
			span := JaegerSpan{
				Trace: s.Get("traceID").Str, ID: s.Get("spanID").Str, Parent: s.Get("parentSpanID").Str,
				Service:   cmp.Or(processes[s.Get("processID").Str].Get("serviceName").Str, s.Get("process.serviceName").Str),
				Operation: s.Get("operationName").Str, Start: s.Get("startTime").Int(), Duration: s.Get("duration").Int(),
			}
			for _, reference := range s.Get("references").Array() {
				if span.Parent == "" || reference.Get("refType").Str == "CHILD_OF" {
					span.Parent = reference.Get("spanID").Str
				}
			}
			for _, tag := range s.Get("tags").Array() {
				key, value := tag.Get("key").Str, tag.Get("value").String()
				span.Failed, span.Peer = span.Failed || tagFails(key, value), peerOf(span.Peer, key, value)
			}
			return yield(span)
		})
	}
}

func (d *decoder) jaeger(trace gjson.Result) error {
	for s := range JaegerSpans(trace) {
		if s.Start == 0 || s.Service == "" {
			return fmt.Errorf("a Jaeger span lacks its startTime or its process: span %q of trace %q", s.ID, s.Trace)
		}
		d.to.AddSpan(telemetry.Span{
			Trace: hashID(s.Trace), ID: hashID(s.ID), Parent: hashID(s.Parent), Start: s.Start, Duration: s.Duration,
			Component: s.Service, Operation: s.Operation, Source: d.Name, Peer: s.Peer, Failed: s.Failed,
		})
		d.to.AddInput(d.Name, "jaeger", 1)
	}
	return nil
}

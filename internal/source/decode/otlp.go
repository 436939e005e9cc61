package decode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/telemetry"
)

// members finds an object's values for several keys in one pass, where Get would take one for each.
func members(object gjson.Result, keys []string, values []gjson.Result) {
	object.ForEach(func(key, value gjson.Result) bool {
		if i := slices.Index(keys, key.Str); i >= 0 {
			values[i] = value
		}
		return true
	})
}

// eachItem walks OTLP's three levels: resources, scopes, and items such as "spans".
func eachItem(resources gjson.Result, scopes, items string, f func(resource telemetry.Labels, item gjson.Result) error) error {
	keys := []string{"resource", "scope" + scopes, "instrumentationLibrary" + scopes}
	return each(resources, func(resource gjson.Result) error {
		var parts [3]gjson.Result
		members(resource, keys, parts[:])
		labels, list := attributes(nil, parts[0].Get("attributes")), parts[1]
		if !list.Exists() {
			list = parts[2]
		}
		return each(list, func(scope gjson.Result) error {
			return each(scope.Get(items), func(item gjson.Result) error { return f(labels, item) })
		})
	})
}

func attributes(labels telemetry.Labels, list gjson.Result) telemetry.Labels {
	list.ForEach(func(_, attribute gjson.Result) bool {
		labels = labels.With(attribute.Get("key").Str, anyValue(attribute.Get("value")))
		return true
	})
	return labels
}

// anyValue unwraps {"stringValue": "x"} and its like.
func anyValue(v gjson.Result) string { return v.Get("*Value").String() }

func (d *decoder) serviceOf(resource telemetry.Labels) string {
	return cmp.Or(strings.TrimSpace(resource.Get("service.name")), resource.Get("k8s.deployment.name"), resource.Get("k8s.container.name"),
		resource.Get("host.name"), d.Component)
}

func (d *decoder) otlpSpans(resources gjson.Result) error {
	return eachItem(resources, "Spans", "spans", func(resource telemetry.Labels, s gjson.Result) error {
		span, err := d.otlpSpan(s)
		if err != nil {
			return fmt.Errorf("span %q: %w", excerpt(span.Operation), err)
		}
		span.Component, span.Source = d.serviceOf(resource), d.Name
		d.to.AddSpan(span)
		d.to.AddInput(d.Name, "otlp traces", 1)
		return nil
	})
}

func (d *decoder) otlpSpan(object gjson.Result) (span telemetry.Span, err error) {
	var from, to gjson.Result
	object.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "traceId":
			span.Trace = hashID(value.Str)
		case "spanId":
			span.ID = hashID(value.Str)
		case "parentSpanId":
			span.Parent = hashID(value.Str)
		case "name":
			span.Operation = value.Str
		case "startTimeUnixNano":
			from = value
		case "endTimeUnixNano":
			to = value
		case "status":
			span.Failed = span.Failed || isFailure(value.Get("code").String())
		case "attributes":
			value.ForEach(func(_, attribute gjson.Result) bool {
				key, value := attribute.Get("key").Str, anyValue(attribute.Get("value"))
				span.Failed, span.Peer = span.Failed || tagFails(key, value), peerOf(span.Peer, key, value)
				return true
			})
		}
		return true
	})
	start, err := d.jsonTime(from)
	end, endErr := d.jsonTime(to)
	span.Start, span.Duration = start, end-start
	return span, cmp.Or(err, endErr)
}

func (d *decoder) otlpLogs(resources gjson.Result) error {
	return eachItem(resources, "Logs", "logRecords", func(resource telemetry.Labels, record gjson.Result) error {
		stamp := record.Get("timeUnixNano")
		if stamp.Int() == 0 {
			stamp = record.Get("observedTimeUnixNano")
		}
		at, err := d.jsonTime(stamp)
		if err != nil {
			return fmt.Errorf("log record: %w", err)
		}
		labels := attributes(nil, record.Get("attributes"))
		e := entry{
			messageField: anyValue(record.Get("body")), componentField: d.serviceOf(resource),
			levelField: record.Get("severityText").Str, traceField: record.Get("traceId").Str, spanField: record.Get("spanId").Str,
			errorField: labels.Get("exception.message"), stackField: labels.Get("exception.stacktrace"),
		}
		if number := record.Get("severityNumber").Int(); number >= 1 && number <= 24 {
			e[levelField] = [...]string{"trace", "debug", "info", "warn", "error", "fatal"}[(number-1)/4]
		}
		d.addWrapped(at, &e)
		d.to.AddInput(d.Name, "otlp logs", 1)
		return nil
	})
}

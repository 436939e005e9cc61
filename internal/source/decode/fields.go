package decode

import (
	"slices"
	"strings"
	"sync"

	"github.com/inquest-dev/inquest/internal/table"
)

// field is what a column or key means.
type field uint8

const (
	noField field = iota
	timeField
	messageField
	componentField
	levelField
	loggerField
	errorField
	stackField
	traceField
	spanField
	parentField
	operationField
	durationField
	endField
	statusField
	callerField
	calleeField
	peerField
	kindField
	metricField
	valueField
	labelsField
	unitField
	fieldCount
)

// spellings lists each field's names as table.Key gives them, the most telling first.
var spellings = [fieldCount]string{
	timeField: "time timestamp ts datetime timegenerated precisetimestamp eventtime starttime starttimeunixnano " +
		"timeunixnano realtimetimestamp asctime logtime unixtime epoch deployedat changedat createdat startedat " +
		"start at when date t",
	messageField: "message msg log line body logmessage logline logentry renderedmessage textpayload m mt text content event",
	componentField: "component service servicename resourceservicename app application appname cloudrolename " +
		"kuberneteslabelsapp kubernetescontainername containername container deployment workload syslogidentifier " +
		"systemdunit job podname kubernetespodname pod target host hostname instance",
	levelField:     "level severity loglevel levelname severitytext lvl severitylevel l",
	loggerField:    "caller logger loggername class",
	errorField:     "error err errormessage exceptionmessage errmessage",
	stackField:     "stacktrace stack exception excinfo errorstacktrace exceptionstacktrace errstack traceback x",
	traceField:     "traceid trace ddtraceid",
	spanField:      "spanid span ddspanid id",
	parentField:    "parentid parentspanid parent",
	operationField: "operation operationname spanname name",
	durationField: "duration durationus durationµs durationms durationns durations durationseconds durationmicros " +
		"durationmillis durationnano durationnanos latency latencyms",
	endField:    "endtime endtimeunixnano end",
	statusField: "statuscode status httpstatuscode httpresponsestatuscode failed success",
	callerField: "caller from source src client parent",
	calleeField: "callee to target destination dst server child dependson",
	peerField:   "peer peerservice",
	kindField:   "kind changetype type change action",
	metricField: "metric metricname name series field measurement kpi kpiname variable",
	valueField:  "value val metricvalue",
	labelsField: "labels tags",
	unitField:   "unit units",
}

// timeSuffixes may follow a time column's name, as in "Time (UTC)".
var timeSuffixes = []string{"utc", "gmt", "s", "ms", "us", "ns", "sec", "unix", "epoch", "iso"}

// meaning is one thing that a name can mean. A lower rank is more telling.
type meaning struct {
	field field
	rank  uint8
}

var meanings = sync.OnceValue(func() map[string][]meaning {
	all := map[string][]meaning{}
	for f, names := range spellings {
		for rank, name := range strings.Fields(names) {
			all[name] = append(all[name], meaning{field(f), uint8(rank + 1)})
		}
	}
	return all
})

func meaningsOf(name string) []meaning {
	const longest = 40 // longer names are series, and a header may have thousands
	if len(name) > longest {
		return nil
	}
	key := table.Key(name)
	if found, ok := meanings()[key]; ok {
		return found
	}
	for _, stem := range []string{"timestamp", "datetime", "time"} {
		if suffix, ok := strings.CutPrefix(key, stem); ok && slices.Contains(timeSuffixes, suffix) {
			return meanings()[stem]
		}
	}
	return nil
}

// columns gives each field's column, or -1.
type columns [fieldCount]int

func findColumns(header []string) (c columns) {
	var ranks [fieldCount]uint8
	for f := range c {
		c[f] = -1
	}
	for i, name := range header {
		for _, m := range meaningsOf(name) {
			if c[m.field] < 0 || m.rank < ranks[m.field] {
				c[m.field], ranks[m.field] = i, m.rank
			}
		}
	}
	return c
}

func (c *columns) has(fields ...field) bool {
	for _, f := range fields {
		if c[f] < 0 {
			return false
		}
	}
	return true
}

// entry holds one record's fields.
type entry [fieldCount]string

func (c *columns) entry(cells []string) (e entry) {
	for f, i := range c {
		if i >= 0 {
			e[f] = cells[i]
		}
	}
	return e
}

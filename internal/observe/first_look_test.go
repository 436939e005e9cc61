package observe

import (
	"slices"
	"testing"

	"github.com/inquest-dev/inquest/internal/incident"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

func TestAnAlertThatHasJustFiredIsMeasured(t *testing.T) {
	s := series("latency_ms", stepAt40(20, 400))
	s.Times, s.Values = s.Times[:44], s.Values[:44]
	inc := incident.Incident{Start: Time(sample(43) + 3*second)}
	p := Observe(&telemetry.Dataset{Series: []telemetry.Series{s}}, inc, vocabulary(t))
	if o := p.Observations[0]; o.Strength < 0.8 || o.Onset != sample(40) || !p.Window.Reaches(inc.Start) {
		t.Errorf("%s, strength %v, in %+v", o.Describe(), o.Strength, p.Window)
	}
}

func TestASpanLeadsToAPeerThatHasTelemetry(t *testing.T) {
	data := telemetry.Dataset{
		Series: []telemetry.Series{series("pg_up", stepAt40(1, 1), "job", "orders")},
		Spans: []telemetry.Span{
			{Trace: 1, ID: 1, Component: "cart", Start: epoch},
			{Trace: 1, ID: 2, Parent: 1, Component: "cart", Start: epoch, Peer: "orders.shop.svc"},
			{Trace: 1, ID: 3, Parent: 1, Component: "cart", Start: epoch, Peer: "api.example.com"},
		},
	}
	if callees := Observe(&data, incident.Incident{}, vocabulary(t)).Component("cart").Callees; !slices.Equal(callees, []string{"orders"}) {
		t.Errorf("cart calls %v", callees)
	}
}

func TestALogThatWasQuietSinceStartUpHasABaseline(t *testing.T) {
	logs := telemetry.Logs{
		Templates: []telemetry.LogTemplate{{Component: "db", Text: "ready"}, {Component: "db", Text: "process <*> still waiting for ShareLock"}},
	}
	logs.Events.Add(telemetry.LogEvent{Time: sample(0)})
	for at := sample(40); at < sample(60); at += second / 2 {
		logs.Events.Add(telemetry.LogEvent{Time: at, Template: 1})
	}
	if o := look(t, telemetry.Dataset{Logs: logs}, "locks"); !o.Abnormal() {
		t.Error(o.Describe())
	}
}

func TestAnErrorThatIsItsRequestsOnlyLineIsCounted(t *testing.T) {
	logs := telemetry.Logs{Templates: []telemetry.LogTemplate{
		{Component: "web", Text: "served", Level: telemetry.LevelInfo}, {Component: "web", Text: "no luck", Level: telemetry.LevelError},
	}}
	for at := sample(0); at < sample(60); at += second / 2 {
		e := telemetry.LogEvent{Time: at, Trace: uint64(at)}
		if at >= sample(40) && at%(2*second) == 0 {
			e.Template = 1
		}
		logs.Events.Add(e)
	}
	if o := look(t, telemetry.Dataset{Logs: logs}, errorLog); !o.Abnormal() {
		t.Error(o.Describe())
	}
}

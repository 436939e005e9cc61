package decode_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"
)

// A long log is parsed in blocks on several cores. Where the blocks fall must not show.
func TestALongLogReadsAsItsEntriesDoAlone(t *testing.T) {
	entries := []string{
		"%s INFO order saved\n",
		"%s ERROR payment failed\njava.io.IOException: gone\n\tat a.B.c(B.java:1)\n\tat a.B.d(B.java:2)\n",
		`{"time":"%s","level":"warn","service":"cart","msg":"slow reply"}` + "\n",
		"time=%s level=info msg=ready\n\npanic: no map\n",
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so that the few blocks are each filled many times
	random := rand.New(rand.NewPCG(1, 2))
	var text, want strings.Builder
	for i := range 6000 {
		entry := fmt.Sprintf(entries[random.IntN(len(entries))], epoch.Add(time.Duration(i)*time.Second).Format(time.RFC3339))
		text.WriteString(entry)
		want.WriteString(describe(t, "app.log", []byte(entry)))
	}
	if got := describe(t, "app.log", []byte(text.String())); got != want.String() {
		t.Errorf("the whole gave %d bytes that differ from its entries' %d", len(got), want.Len())
	}
}

func TestTheOrderOfDatesIsLearntAcrossBlocks(t *testing.T) {
	text := "03/13/2020 10:00:00 UTC first\n" + strings.Repeat("04/05/2020 10:00:00 UTC later\n", 20_000)
	data, err := read(t, "app.log", strings.NewReader(text), 0)
	if err != nil {
		t.Fatal(err)
	}
	if last := time.UnixMicro(data.Logs.Events.LastTime).UTC(); last.Month() != time.April || data.Logs.Events.Count != 20_001 {
		t.Errorf("%d lines, up to %s", data.Logs.Events.Count, last)
	}
}

func TestAnErrorFarIntoAFileNamesItsLine(t *testing.T) {
	const point = `{"resourceMetrics":[]}` + "\n"
	for text, want := range map[string]string{
		strings.Repeat("2027-01-04T08:00:00Z fine\n", 9000) + "2027-01-04 08:00:00 CST vague\n": "error: line 9001: ",
		strings.Repeat(point, 9000) + "\n{\n\"resourceMetrics\": [}\n":                          "error: line 9003: invalid JSON",
	} {
		if got := describe(t, "input", []byte(text)); !strings.HasPrefix(got, want) {
			t.Errorf("got %.100s, want %s", got, want)
		}
	}
}

// Lines of OTLP are read through one buffer, so what is kept of each must be a copy.
func TestStreamedOTLPKeepsItsNames(t *testing.T) {
	var text, want strings.Builder
	for i := range 300 {
		fmt.Fprintf(&text, `{"resourceMetrics":[{"resource":{"attributes":[{"key":"host","value":{"stringValue":"h%d"}}]},`+
			`"scopeMetrics":[{"metrics":[{"name":"m%d","unit":"u%d","gauge":{"dataPoints":[{"timeUnixNano":"%d","asInt":"7"}]}}]}]}]}`+"\n",
			i, i, i, epoch.UnixNano())
		fmt.Fprintf(&want, "m%d{host=\"h%d\"} gauge u%d 0:7\n", i, i, i)
	}
	if got := describe(t, "otlp.jsonl", []byte(text.String())); got != want.String() {
		t.Errorf("got %.300s", got)
	}
}

package diagnose_test

import (
	"context"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/inquest-dev/inquest/internal/diagnose"
	"github.com/inquest-dev/inquest/internal/incident"
	"github.com/inquest-dev/inquest/internal/justify"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

// A scenario has a sample every 15 seconds, and its fault begins at sample 80 of 120.
const samples, faultAt, step = 120, 80, 15 * time.Second

var (
	epoch     = time.Date(2026, 3, 14, 9, 0, 0, 0, time.UTC)
	labelPair = regexp.MustCompile(`([\w.]+)=([^,}]+)`)
)

func at(sample int) time.Time { return epoch.Add(time.Duration(sample) * step) }

// scenario is one file of testdata/scenarios.txtar, whose head describes the lines.
type scenario struct {
	request diagnose.Request
	wants   [][]string
}

func parseScenario(t testing.TB, text string) scenario {
	t.Helper()
	s := scenario{request: diagnose.Request{Data: &telemetry.Dataset{}, Settings: diagnose.DefaultSettings(), Incident: incident.Incident{Start: at(faultAt + 4)}}}
	var err error
	if s.request.Knowledge, err = s.request.Settings.Load(); err != nil {
		t.Fatal(err)
	}
	random, data := rand.New(rand.NewPCG(7, 7)), s.request.Data
	for line := range strings.Lines(text) {
		switch words := strings.Fields(line); {
		case len(words) == 0:
		case words[0] == "want":
			s.wants = append(s.wants, words[1:])
		case words[0] == "title":
			s.request.Incident.Title = strings.Join(words[1:], " ")
		case words[0] == "calls":
			for i := 2; i < len(words); i++ {
				data.Calls = append(data.Calls, telemetry.Call{Caller: words[i-1], Callee: words[i]})
			}
		case words[0] == "deploy":
			data.Changes = append(data.Changes, telemetry.Change{Component: words[1], Kind: "deploy", Time: at(int(number(words[2]))).UnixMicro()})
		default:
			data.Series = append(data.Series, makeSeries(words, random))
		}
	}
	return s
}

func number(word string) float64 {
	x, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

func makeSeries(words []string, random *rand.Rand) telemetry.Series {
	name, labels, _ := strings.Cut(words[0], "{")
	s := telemetry.Series{Name: name, Source: "scenario"}
	for _, pair := range labelPair.FindAllStringSubmatch(labels, -1) {
		s.Labels = append(s.Labels, telemetry.Label{Name: pair[1], Value: pair[2]})
	}
	before, after, onset := number(words[1]), number(words[2]), faultAt
	for _, option := range words[3:] {
		if sample, ok := strings.CutPrefix(option, "@"); ok {
			onset = int(number(sample))
		}
	}
	total := 1000 * before
	if math.IsNaN(total) {
		total = 0
	}
	for i := range samples {
		value := before
		if i >= onset {
			if value = after; slices.Contains(words, "ramp") {
				value = before + (after-before)*float64(i-onset)/float64(samples-onset-1)
			}
		}
		if !slices.Contains(words, "exact") {
			value *= 1 + 0.03*random.NormFloat64()
		}
		if slices.Contains(words, "counter") && !math.IsNaN(value) {
			total += value * step.Seconds()
			value = total
		}
		s.Times, s.Values = append(s.Times, at(i).UnixMicro()), append(s.Values, value)
	}
	return s
}

func (s scenario) run(t testing.TB) *diagnose.Diagnosis {
	t.Helper()
	d, err := diagnose.Run(context.Background(), s.request)
	if err != nil {
		t.Fatal(err)
	}
	if errs := d.Audit(); errs != nil {
		t.Errorf("audit: %v", errs)
	}
	if n := len(d.Hypotheses); n == 1 || n > 4 {
		t.Errorf("%d hypotheses compete", n)
	}
	return d
}

func holds(want []string, d *diagnose.Diagnosis) bool {
	best := d.Best()
	switch want[0] {
	case "nothing":
		return best == nil && d.Status == justify.NeedMoreEvidence
	case "resolved":
		return d.Status == justify.Resolved
	case "provisional":
		return d.Status == justify.ProvisionallyResolved && strings.Contains(d.Reason, strings.Join(want[1:], " "))
	case "open":
		return !d.Status.Closed()
	case "mode":
		return best != nil && best.Mode == want[1]
	case "mention":
		return slices.ContainsFunc(d.Uncertainties, func(u diagnose.Uncertainty) bool { return strings.Contains(u.Statement, want[1]) }) ||
			slices.ContainsFunc(d.MissingEvidence, func(g justify.Gap) bool { return strings.Contains(g.Statement, want[1]) })
	}
	return best != nil && string(best.Kind) == want[0] && best.Component == want[1]
}

func TestScenarios(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/scenarios.txtar")
	if err != nil {
		t.Fatal(err)
	}
	won := map[justify.Kind]bool{}
	for _, file := range archive.Files {
		s := parseScenario(t, string(file.Data))
		for when, start := range map[string]time.Time{"on time": at(faultAt), "late": at(faultAt + 16), "no start": {}} {
			t.Run(file.Name+"/"+when, func(t *testing.T) {
				s.request.Incident.Start = start
				d := s.run(t)
				for _, want := range s.wants {
					if !holds(want, d) {
						t.Errorf("want %v; got %s (%s)\n%s", want, d.Status, d.Reason, explain(d))
					}
				}
				if best := d.Best(); best != nil {
					won[best.Kind] = true
				}
			})
		}
	}
	for _, kind := range justify.Kinds {
		if !won[kind] {
			t.Errorf("no scenario is diagnosed as %s", kind)
		}
	}
}

func explain(d *diagnose.Diagnosis) string {
	var out strings.Builder
	counting := d.Counting()
	for _, h := range d.Hypotheses[:min(2, len(d.Hypotheses))] {
		out.WriteString(h.Mode + " on " + h.Component + "\n")
		for _, c := range h.Claims {
			a := counting[c.ID]
			out.WriteString("  " + string(a.Verdict) + " " + strconv.FormatFloat(a.Confidence, 'f', 2, 64) + " " + a.Rationale + "\n")
		}
	}
	return out.String()
}

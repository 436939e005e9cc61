package gather

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/source"
	"github.com/inquest-dev/inquest/internal/source/decode"
	"github.com/inquest-dev/inquest/internal/source/prometheus"
	"github.com/inquest-dev/inquest/internal/telemetry"
)

const (
	// maxPoints a series are enough to place an onset. Denser data is stepped down.
	maxPoints = 900
	// A query names at most batchNames metrics and fetches about batchSeries series, which any server takes in its stride.
	batchNames, batchSeries = 300, 1000
	// firstShare of the budget goes to the first look, and the rest is kept for follow-ups.
	firstShare = 0.8
)

var errBudget = errors.New("the budget of queries is spent (gather.queries)")

// metricReader finds and fetches one Prometheus server's series.
type metricReader struct {
	*Gatherer
	name    string
	server  *prometheus.Source
	queries int
	step    time.Duration // zero for samples as scraped
	types   map[string]telemetry.SeriesType
	seen    map[string]bool
	labelOf map[string]string // the identity label in which a value was seen
	// complete holds the metrics of which every series was read, and names the metrics of each scope asked about.
	complete map[string]bool
	names    map[string][]string
	leftOut  map[string]bool
}

func newMetricReader(g *Gatherer, name string, server *prometheus.Source) *metricReader {
	return &metricReader{
		Gatherer: g, name: name, server: server, types: map[string]telemetry.SeriesType{}, seen: map[string]bool{},
		labelOf: map[string]string{}, complete: map[string]bool{}, names: map[string][]string{}, leftOut: map[string]bool{},
	}
}

func (r *metricReader) spend() error {
	if r.queries++; r.queries > r.Settings.Queries {
		return errBudget
	}
	return nil
}

// discover reads outwards from the alert: its own target, its neighbourhood, then everything.
func (r *metricReader) discover(ctx context.Context) error {
	if err := r.prepare(ctx); err != nil {
		return err
	}
	scopes := r.scopes()
	allowed := int(firstShare * float64(r.Settings.Series))
	for i, scope := range scopes {
		// Each ring may use half of what is left, because the cause is often not where the alert is.
		room := allowed - len(r.seen)
		if i < len(scopes)-1 {
			room /= 2
		}
		if err := r.readScope(ctx, scope, room, func(string) bool { return true }); errors.Is(err, errBudget) {
			r.To.Warnf("%s: %v", r.name, err)
			break
		} else if err != nil {
			return err
		}
	}
	if len(r.seen) == 0 {
		return fmt.Errorf("it has no series from %s to %s; check --at and its zone", source.Spell(r.start), source.Spell(r.end))
	}
	if len(r.leftOut) > 0 {
		r.To.Warnf("%s: read %d series; %d metrics were left out, wholly or in part, to keep to the budget of %d series (gather.series)",
			r.name, len(r.seen), len(r.leftOut), r.Settings.Series)
	}
	return nil
}

// prepare learns how dense the samples are, and which metrics are counters.
func (r *metricReader) prepare(ctx context.Context) error {
	r.queries += 2
	answer, err := r.server.Instant(ctx, "max(count_over_time(up"+r.window()+"))", r.end)
	if err != nil {
		return err
	}
	if points := answer.Get("data.result.0.value.1").Int(); points > maxPoints {
		// A whole number of scrapes to a step keeps a counter's rate even.
		interval := max(time.Second, (r.end.Sub(r.start) / time.Duration(points)).Round(time.Second))
		r.step = interval * (r.end.Sub(r.start)/interval/maxPoints + 1)
	}
	// Not every server keeps metadata, and names tell most of the same.
	metadata, _ := r.server.Get(ctx, "/api/v1/metadata", url.Values{"limit": {"20000"}, "limit_per_metric": {"1"}})
	metadata.Get("data").ForEach(func(name, entries gjson.Result) bool {
		r.types[name.Str] = map[string]telemetry.SeriesType{"counter": telemetry.Counter, "gauge": telemetry.Gauge}[entries.Get("0.type").Str]
		return true
	})
	return nil
}

func (r *metricReader) window() string { return "[" + source.Spell(r.end.Sub(r.start)) + "]" }

// scopes are label matchers, each ending in a comma; the last matches everything.
func (r *metricReader) scopes() (scopes []string) {
	for _, name := range identity {
		if value := r.label(name); value != "" {
			scope := name + "=" + strconv.Quote(value) + ","
			if cluster := r.label("cluster"); cluster != "" && name != "cluster" {
				// It is often an external label, which the server's own series lack.
				scope += "cluster=~" + strconv.Quote(regexp.QuoteMeta(cluster)+"|") + ","
			}
			scopes = append(scopes, scope)
		}
	}
	return append(scopes, "")
}

// metricNames asks the index alone, which is cheap however many series there are.
func (r *metricReader) metricNames(ctx context.Context, scope string) ([]string, error) {
	if names, asked := r.names[scope]; asked {
		return slices.Clone(names), nil
	}
	if err := r.spend(); err != nil {
		return nil, err
	}
	query := url.Values{"start": {source.Spell(r.start)}, "end": {source.Spell(r.end)}}
	if scope != "" {
		query.Set("match[]", "{"+strings.TrimSuffix(scope, ",")+"}")
	}
	answer, err := r.server.Get(ctx, "/api/v1/label/__name__/values", query)
	if err != nil {
		return nil, err
	}
	var names []string
	ranks := map[string]int{}
	for _, item := range answer.Get("data").Array() {
		if ranks[item.Str] = rank(item.Str, r.Words); ranks[item.Str] < never && (scope != "" || !isMonitoring(item.Str)) {
			names = append(names, item.Str)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(ranks[a]-ranks[b], strings.Compare(a, b)) })
	r.names[scope] = names
	return slices.Clone(names), nil
}

func selector(scope string, names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = regexp.QuoteMeta(name)
	}
	return "{" + scope + "__name__=~" + strconv.Quote(strings.Join(quoted, "|")) + "}"
}

// readScope counts a scope's wanted metrics, the most telling first, and fetches those that fit in room.
func (r *metricReader) readScope(ctx context.Context, scope string, room int, wanted func(name string) bool) error {
	names, err := r.metricNames(ctx, scope)
	if err != nil {
		return err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return r.complete[name] || r.complete[scope+name] || !wanted(name) })
	for _, name := range names {
		r.leftOut[name] = true
	}
	largest := max(1, room/2) // one metric of a great many series must not crowd out the rest
	for chunk := range slices.Chunk(names, batchNames) {
		if room <= 0 {
			break
		}
		counts, err := r.count(ctx, selector(scope, chunk))
		if err != nil {
			return err
		}
		var batch []string
		size := 0
		for i, name := range chunk {
			if count := max(1, counts[name]); count <= min(largest, room-size) {
				batch, size = append(batch, name), size+count
			}
			if len(batch) > 0 && (size >= batchSeries || i == len(chunk)-1) {
				before := len(r.seen)
				if err := r.fetch(ctx, scope, batch); err != nil {
					return err
				}
				room, batch, size = room-(len(r.seen)-before), nil, 0
			}
		}
	}
	return nil
}

func (r *metricReader) count(ctx context.Context, selector string) (map[string]int, error) {
	if err := r.spend(); err != nil {
		return nil, err
	}
	answer, err := r.server.Instant(ctx, "count by (__name__) (last_over_time("+selector+r.window()+"))", r.end)
	counts := map[string]int{}
	for _, item := range answer.Get("data.result").Array() {
		counts[item.Get("metric.__name__").Str] = int(item.Get("value.1").Int())
	}
	return counts, err
}

func (r *metricReader) fetch(ctx context.Context, scope string, names []string) (err error) {
	if err := r.spend(); err != nil {
		return err
	}
	var answer gjson.Result
	if r.step == 0 {
		answer, err = r.server.Instant(ctx, selector(scope, names)+r.window(), r.end)
	} else {
		answer, err = r.server.Range(ctx, selector(scope, names), r.start, r.end, r.step)
	}
	if err != nil {
		return err
	}
	for _, name := range names {
		r.complete[scope+name] = true
		delete(r.leftOut, name)
	}
	return decode.Document(ctx, r.To, decode.Input{Name: r.name, Admit: r.admit}, answer)
}

// admit takes each series once, and none past the budget.
func (r *metricReader) admit(s *telemetry.Series) bool {
	id := s.ID()
	if r.seen[id] {
		return false
	}
	if len(r.seen) >= r.Settings.Series {
		r.leftOut[s.Name] = true
		return false
	}
	r.seen[id], s.Type, s.Query = true, r.types[s.Name], id
	for _, label := range identity {
		if value := s.Labels.Get(label); value != "" && r.labelOf[value] == "" {
			r.labelOf[strings.Clone(value)] = label
		}
	}
	return true
}

func (r *metricReader) followUp(ctx context.Context, component string, words []string) error {
	if len(r.leftOut) == 0 && r.queries <= r.Settings.Queries {
		return nil // the first look read everything
	}
	scope, err := r.scopeOf(ctx, component)
	if err != nil || scope == "" && component != "" {
		return err
	}
	// Half of what is left, so that the next expert gets some too.
	room := (r.Settings.Series - len(r.seen) + 1) / 2
	if room == 0 {
		return errors.New("the budget of series is spent (gather.series)")
	}
	err = r.readScope(ctx, scope, room, func(name string) bool { return len(words) == 0 || mentions(name, words) })
	r.leftOut[""] = true // reading one component's series completes no metric
	return err
}

// scopeOf finds the label that names a component. A pod or instance may add a suffix to the name.
func (r *metricReader) scopeOf(ctx context.Context, component string) (string, error) {
	if component == "" {
		return "", nil
	}
	if label := r.labelOf[component]; label != "" {
		return label + "=" + strconv.Quote(component) + ",", nil
	}
	for _, label := range []string{"service", "app", "container", "job", "pod", "instance"} {
		pattern := regexp.QuoteMeta(component)
		pattern += map[string]string{"pod": "(-[a-z0-9]+){0,2}", "instance": "(:[0-9]+)?"}[label]
		scope := label + "=~" + strconv.Quote(pattern) + ","
		if names, err := r.metricNames(ctx, scope); err != nil || len(names) > 0 {
			return scope, err
		}
	}
	return "", nil
}

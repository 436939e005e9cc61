package recall

import (
	"context"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/index"
)

// clusterWords describe a cluster.
const clusterWords = 6

// Cluster is a recurring problem: a community of the case graph.
type Cluster struct {
	// Title, RootCause and Resolution are those of its most central case.
	Title      string `json:"title"`
	RootCause  string `json:"root_cause"`
	Resolution string `json:"resolution"`
	// Words are the rare ones that its cases share.
	Words []string  `json:"words"`
	Size  int       `json:"size"`
	First time.Time `json:"first,omitzero"`
	Last  time.Time `json:"last,omitzero"`
	Cases []Member  `json:"cases"`
}

// Member is a case in a cluster.
type Member struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

// Clusters returns up to limit recurring problems of at least minSize cases, the largest first.
func (l *Library) Clusters(ctx context.Context, minSize, limit int) ([]Cluster, error) {
	if _, err := l.acquire(ctx, true); err != nil {
		return nil, err
	}
	defer l.mu.RUnlock()
	clusters := []Cluster{}
	var analyzer index.Analyzer
	for _, docs := range l.graph.Communities() {
		if len(docs) < minSize || len(clusters) >= limit {
			break
		}
		found, err := l.casesAt(ctx, docs)
		if err != nil {
			return nil, err
		}
		var members []cases.Case
		for _, doc := range docs {
			if c, ok := found[doc]; ok {
				members = append(members, c)
			}
		}
		if len(members) > 0 {
			clusters = append(clusters, l.describe(members, &analyzer))
		}
	}
	return clusters, nil
}

func (l *Library) describe(members []cases.Case, analyzer *index.Analyzer) Cluster {
	centre := members[0]
	cluster := Cluster{Title: centre.Title, RootCause: centre.RootCause, Resolution: centre.Resolution, Size: len(members)}
	weights, spelling := map[string]float32{}, map[string]string{}
	for _, c := range members {
		cluster.Cases = append(cluster.Cases, Member{c.ID, c.Title})
		if !c.Created.IsZero() && (cluster.First.IsZero() || c.Created.Before(cluster.First)) {
			cluster.First = c.Created
		}
		if c.Created.After(cluster.Last) {
			cluster.Last = c.Created
		}
		seen := map[string]bool{}
		for word := range strings.FieldsSeq(l.options.Config.Graph.text(c)) {
			terms := analyzer.Terms(nil, word)
			if len(terms) == 0 || seen[terms[0]] {
				continue
			}
			term := terms[0]
			if seen[term] = true; spelling[term] == "" {
				spelling[term] = strings.Trim(word, `.,:;!?()[]"'`)
			} else { // a word counts from the second case that has it
				weights[term] += l.index.Lookup(term).Weight
			}
		}
	}
	cluster.Words = []string{}
	for _, term := range heaviest(weights, clusterWords) {
		cluster.Words = append(cluster.Words, spelling[term])
	}
	return cluster
}

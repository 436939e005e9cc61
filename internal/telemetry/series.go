package telemetry

import (
	"strconv"
	"strings"
)

// Series is one metric over time, as recorded: a counter is still a raw count.
type Series struct {
	Name   string // without labels, spelled as the source spells it
	Labels Labels
	Type   SeriesType
	Unit   string // as the source declares it, if it does
	Source string // the file or live source
	Query  string // what a live source was asked
	// Times ascend with no repeats. Series of one table share the slice: never modify it.
	Times  []int64
	Values []float64 // NaN where a sample is missing
}

// SeriesType is what the source declares about a series.
type SeriesType uint8

// The series types. Most files declare none.
const (
	Undeclared SeriesType = iota
	Gauge                 // a level, or already a rate
	Counter               // a running total that may reset
)

// Label is one dimension of a series.
type Label struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Labels are sorted by name.
type Labels []Label

// Get returns the value of a label, or "".
func (ls Labels) Get(name string) string {
	for _, l := range ls {
		if l.Name == name {
			return l.Value
		}
	}
	return ""
}

// String spells the labels as Prometheus does; no labels give "".
func (ls Labels) String() string {
	if len(ls) == 0 {
		return ""
	}
	pairs := make([]string, len(ls))
	for i, l := range ls {
		pairs[i] = l.Name + "=" + strconv.Quote(l.Value)
	}
	return "{" + strings.Join(pairs, ",") + "}"
}

// ID is the name with its labels.
func (s *Series) ID() string { return s.Name + s.Labels.String() }

package report

import (
	"testing"

	"github.com/inquest-dev/inquest/internal/observe"
)

func TestSamplesOfOneMomentMakeNoChart(t *testing.T) {
	const moment = 1e15
	o := &observe.Observation{Signal: &observe.Signal{Times: []int64{moment, moment}, Values: observe.Samples{1, 1}}}
	if c := newChart(o, observe.Window{Anchor: moment, End: moment}); c != nil {
		t.Errorf("got %+v", c)
	}
}

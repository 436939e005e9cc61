package drain_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/inquest-dev/inquest/internal/telemetry/drain"
)

func TestOneStatementIsOneTemplate(t *testing.T) {
	want := map[string][]string{
		"order <*> took <*>":             {"order 17 took 3ms", "order ab-12f took 1.5s"},
		"payment for the order accepted": {"payment for the order accepted"},
		"payment for the order failed":   {"payment for the order failed"},
		"the worker pool has started":    {"the worker pool has started"},
		"the worker pool has stopped":    {"the worker pool has stopped"},
		"user <*> logged in":             {"user ann logged in", "user bob logged in", "user cy logged in", "user di logged in"},
		"a.Cart#12 saved Cart<*>":        {"a.Cart#12 saved Cart(id=1, items=[a, b])", "a.Cart#12 saved Cart(id=2, items=[])"},
		"a.Cart#40 saved Cart<*>":        {"a.Cart#40 saved Cart(id=1)"},
		"db.go:7 looking up <*>":         {"db.go:7 looking up red shoes", "db.go:7 looking up hat"},
		"订单<*>已保存":                       {"订单17已保存", "订单9已保存"},
		"GET /items/<*> status=200":      {"GET /items/1 status=200", "GET /items/2 status=200"},
		"GET /items/<*> status=503":      {"GET /items/1 status=503"},
	}
	var miner drain.Miner
	ids := map[string]int32{}
	for _, lines := range want {
		for _, line := range lines {
			ids[line] = miner.Add(0, drain.Skeleton(nil, line), line)
		}
	}
	templates, index := miner.Templates()
	for text, lines := range want {
		for _, line := range lines {
			if got := templates[index[ids[line]]]; got.Text != text || !slices.Contains(lines, got.Example) {
				t.Errorf("%q is under %+v, want %q", line, got, text)
			}
		}
	}
}

func TestTemplatesAreBounded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var miner drain.Miner
	line := []byte("...... ......")
	for range 5 * drain.MaxTemplates {
		for i := range line {
			if line[i] != ' ' {
				line[i] = byte('a' + random.IntN(26))
			}
		}
		miner.Add(0, drain.Skeleton(nil, string(line)), "")
	}
	if templates, _ := miner.Templates(); len(templates) >= 4*drain.MaxTemplates || !miner.Coarse {
		t.Errorf("%d templates, coarse: %t", len(templates), miner.Coarse)
	}
}

func FuzzALineKeepsItsTemplateAndGroup(f *testing.F) {
	f.Add("order 17 took 3ms\norder ab-12f took 1.5s\nsaved Cart(id=1, items=[a, b\n订单17已保存 \"x")
	f.Fuzz(func(t *testing.T, text string) {
		var miner drain.Miner
		var first, again, other []int32
		for line := range strings.Lines(text) {
			first, other = append(first, miner.Add(0, drain.Skeleton(nil, line), line)), append(other, miner.Add(1, drain.Skeleton(nil, line), line))
		}
		for line := range strings.Lines(text) {
			again = append(again, miner.Add(0, drain.Skeleton(nil, line), line))
		}
		templates, index := miner.Templates()
		for i, id := range first {
			if index[id] != index[again[i]] || templates[index[id]].Group != 0 || templates[index[other[i]]].Group != 1 {
				t.Errorf("line %d is under %+v, then %+v, and in another group %+v", i+1, templates[index[id]], templates[index[again[i]]], templates[index[other[i]]])
			}
		}
	})
}

func TestLinesAfterAMergeJoinTheirTemplate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	name := func() string {
		word := []byte("x.....x")
		for i := 1; i < len(word)-1; i++ {
			word[i] = byte('a' + random.IntN(26))
		}
		return string(word)
	}
	var miner drain.Miner
	var ids []int32
	outcomes := []string{"granted", "denied"}
	for i := range 50_000 {
		ids = append(ids, miner.Add(0, drain.Skeleton(nil, "access for user "+name()+" was "+outcomes[i%2]), ""))
	}
	templates, index := miner.Templates()
	for i, id := range ids {
		if got := templates[index[id]].Text; got != "access for user <*> was "+outcomes[i%2] {
			t.Fatalf("line %d is filed under %q", i, got)
		}
	}
}

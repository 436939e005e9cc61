package recall_test

import (
	"bytes"
	"context"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/cases/recall"
	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/model/modeltest"
	"github.com/inquest-dev/inquest/internal/store"
)

const walrus = "A walrus sits on the cable."

// diligent writes a case of any ticket that has walrus as its description.
func diligent(m []model.Message) any {
	if strings.HasPrefix(m[0].Content, "You review") {
		return `{"patch":[],"reason":"it names the walrus","actionable":true}`
	}
	value := `"value":{"turns":[0],"text":"` + walrus + `","stage":"symptom"}}`
	return `{"patch":[{"op":"add","path":"/timeline/-",` + value + `,{"op":"add","path":"/root_cause",` + value + `],"entities":[],"notes":""}`
}

func (m *team) client(settings model.Settings) *model.Client {
	s, err := store.Open(m.Context(), filepath.Join(m.dir, "inquest.db"))
	if err != nil {
		m.Fatal(err)
	}
	m.Cleanup(func() { s.Close() })
	return model.NewClient(settings, s)
}

func (m *team) refine(l *recall.Library, settings model.Settings, workers, maxTokens int) recall.RefineReport {
	ids, err := l.Unrefined(m.Context(), settings.Name, false)
	if err != nil {
		m.Fatal(err)
	}
	options := recall.RefineOptions{Workers: workers, MaxTokens: maxTokens, Progress: func(recall.RefineReport) {}}
	report, err := l.Refine(m.Context(), m.client(settings), ids, options)
	if err != nil {
		m.Fatal(err)
	}
	return report
}

func (m *team) filesWith(text string) (paths []string) {
	err := filepath.WalkDir(m.dir, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(text)) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		m.Fatal(err)
	}
	return paths
}

func TestRefineResumesReplaysAndOutlivesAnImport(t *testing.T) {
	m := newTeam(t)
	l := m.open(&wordModel{name: "words"})
	a, b, c := ticket("A", "Link down", walrus), ticket("B", "Link slow", walrus), ticket("C", "Link odd", walrus)
	m.add(l, a, b, c)
	m.embed(l)
	if r := m.refine(l, modeltest.Serve(t, diligent), 1, 1); r.Refined != 1 || r.NotStarted != 2 || r.Stopped == "" || r.Usage.Calls != 2 {
		t.Errorf("with few tokens: %+v", r)
	}
	var both sync.WaitGroup
	both.Add(2)
	together := modeltest.Serve(t, func(messages []model.Message) any {
		if strings.HasPrefix(messages[0].Content, "You turn") {
			both.Done()
			both.Wait()
		}
		return diligent(messages)
	})
	if r := m.refine(l, together, 2, 1e6); r.Refined != 2 || r.Usage.Calls != 4 {
		t.Errorf("the rest: %+v", r)
	}
	m.add(l, a, b, c)
	found := m.search(l, recall.Query{Active: recall.Text("link down")}).Results[0]
	if embedded := m.embed(l); found.RootCause != walrus || found.Assessment.Reviewer != "scripted" || embedded != 3 {
		t.Errorf("got %+v, and %d new vectors", found, embedded)
	}
	if r, err := l.Replay(t.Context(), nil); err != nil || r.Replayed != 3 || len(r.Different) != 0 || r.Usage.Calls != 0 {
		t.Errorf("replay: %+v, %v", r, err)
	}
	m.add(l, ticket("B", "Link slow", walrus, "It left."))
	if ids, _ := l.Unrefined(t.Context(), "scripted", false); strings.Join(ids, " ") != "B" {
		t.Errorf("after B changed, still to do: %v", ids)
	}
}

func TestAFailingModelLeavesTheRulesTimeline(t *testing.T) {
	down, slow, poor := modeltest.Serve(t, diligent), modeltest.Serve(t, diligent), modeltest.Serve(t, diligent)
	refusing := httptest.NewServer(http.NotFoundHandler())
	defer refusing.Close()
	down.URL, slow.Budget.Time, poor.Budget.Calls = refusing.URL, 20*time.Millisecond, 1
	slow.URL = modeltest.Serve(t, func(m []model.Message) any { time.Sleep(200 * time.Millisecond); return diligent(m) }).URL
	for problem, c := range map[string]struct {
		settings     model.Settings
		failed, toDo int
	}{
		"answered 404":      {down, 3, 4},
		"time budget":       {slow, 3, 4},
		"budget of 1 calls": {poor, 4, 4},
		"no JSON object":    {modeltest.Serve(t, func([]model.Message) any { return "Moo." }), 4, 0},
	} {
		m := newTeam(t)
		l := m.open(nil)
		m.add(l, ticket("A", "One", walrus), ticket("B", "Two", walrus), ticket("C", "Three", walrus), ticket("D", "Four", walrus))
		before, _ := l.Get(t.Context(), "A")
		r := m.refine(l, c.settings, 1, 1e6)
		after, _ := l.Get(t.Context(), "A")
		toDo, _ := l.Unrefined(t.Context(), "scripted", false)
		if len(r.Failed) != c.failed || !strings.Contains(r.Failed[0].Problem, problem) || len(toDo) != c.toDo || !reflect.DeepEqual(before, after) {
			t.Errorf("%s: got %+v, to do %v, and %+v", problem, r, toDo, after)
		}
		if replayed, err := l.Replay(t.Context(), nil); err != nil || replayed.Replayed != c.failed || len(replayed.Different) > 0 {
			t.Errorf("%s: replay gave %+v, %v", problem, replayed, err)
		}
	}
}

func TestDeleteLeavesNothingThatAModelSawOrSaid(t *testing.T) {
	for _, meanwhile := range []bool{false, true} {
		m := newTeam(t)
		l := m.open(nil)
		m.add(l, ticket("A", "Link down", walrus))
		remove := func() {
			if len(m.filesWith("walrus")) == 0 {
				t.Error("there is nothing to delete")
			}
			if _, err := l.Delete(context.Background(), []string{"A"}); err != nil {
				t.Error(err)
			}
		}
		r := m.refine(l, modeltest.Serve(t, func(messages []model.Message) any {
			if meanwhile && strings.HasPrefix(messages[0].Content, "You review") {
				remove()
			}
			return diligent(messages)
		}), 1, 1e6)
		if !meanwhile {
			remove()
		}
		if left := m.filesWith("walrus"); len(left) > 0 || (r.Refined == 0) != meanwhile {
			t.Errorf("deleted meanwhile %v: %+v left text in %v", meanwhile, r, left)
		}
	}
}

package model_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/model"
	"github.com/inquest-dev/inquest/internal/source/sourcetest"
)

// TestLlamaCpp checks what only a real server can show: that it takes our
// schemas, and that a prompt cut to its context by our estimate really fits.
func TestLlamaCpp(t *testing.T) {
	sourcetest.Need(t, "llama-server")
	weights := os.Getenv("INQUEST_TEST_GGUF")
	if weights == "" {
		t.Skip("INQUEST_TEST_GGUF does not name a model's file")
	}
	address := sourcetest.Address(t)
	sourcetest.Start(t, sourcetest.Answers("http://"+address+"/health"),
		"llama-server", "-m", weights, "-c", "2048", "-np", "1", "-t", "1", "--host", "127.0.0.1", "--port", sourcetest.Port(address))
	s := model.DefaultSettings()
	s.URL, s.Name, s.Context, s.Budget.Time = "http://"+address+"/v1", "local", 2048, 5*time.Minute
	job := model.NewClient(s, nil).NewJob()

	lines := strings.Split(strings.Repeat(`rate(node_disk_io_time_seconds_total{device="vda"}) rose from 0.8% to 96.1% at 19:43:15`+"\n", 500), "\n")
	reply, err := model.Ask[struct{ Resource string }](t.Context(), job, model.Prompt{
		Instructions: "Name the resource that is short.", Sections: []model.Section{{Title: "Signals", Lines: lines}}, Reply: 60,
		Schema: model.Object(model.Field{Name: "resource", Schema: model.OneOf("", "disk", "memory")}),
	}, nil)
	if tokens := job.Usage().Tokens; err != nil || reply.Resource == "" || tokens < 1000 || tokens > s.Context {
		t.Errorf("%+v, %v, %+v", reply, err, job.Usage())
	}
}

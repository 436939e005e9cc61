//go:build linux

// Package rig carries out the lab's runs. Each has its own shop, PostgreSQL,
// Prometheus, Alertmanager, Jaeger and Inquest servers, on loopback addresses of its own.
package rig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/inquest-dev/inquest/lab/plan"
	"github.com/inquest-dev/inquest/lab/score"
)

// ServiceCommand is the argument with which the lab's own program must run a service.
const ServiceCommand = "service"

// Programs are what the lab needs on PATH.
func Programs() []string {
	return []string{"prometheus", alertmanager(), "prometheus-postgres-exporter", "jaeger-all-in-one", "initdb", "postgres"}
}

// Lab is what the runs of a batch share.
type Lab struct {
	// Inquest is the program under test; if empty, it is built. Out is the folder for the recordings.
	Inquest, Out string
	// Conditions are those of score.Conditions to start a server for.
	Conditions []string
	// Looks is how many verdicts of each server to wait for.
	Looks int

	scratch string
	network int // the second byte of its addresses, so that two labs can share a machine
	runs    atomic.Int32
}

// Open prepares what every run needs.
func (l *Lab) Open() (err error) {
	for _, program := range Programs() {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%w; docs/benchmarks/lab.md lists what to install", err)
		}
	}
	if l.scratch, err = os.MkdirTemp("", "inquest-lab"); err != nil {
		return err
	}
	l.network = 1 + rand.IntN(254)
	if l.Inquest == "" {
		l.Inquest = filepath.Join(l.scratch, "inquest")
		err = run(exec.Command("go", "build", "-o", l.Inquest, "github.com/inquest-dev/inquest/cmd/inquest"))
	} else {
		l.Inquest, err = filepath.Abs(l.Inquest)
	}
	if err != nil {
		return err
	}
	// The unprivileged user must be able to reach the folder and run the program.
	return errors.Join(os.Chmod(l.scratch, 0o755), copyFile("/proc/self/exe", l.program(), 0o755), initCluster(l.cluster()))
}

// Close removes everything but the recordings.
func (l *Lab) Close() error { return os.RemoveAll(l.scratch) }

func (l *Lab) program() string { return filepath.Join(l.scratch, "lab") }
func (l *Lab) cluster() string { return filepath.Join(l.scratch, "cluster") }

// rig is one run under way.
type rig struct {
	*Lab
	plan.Run
	ctx       context.Context // ends with the run, and takes every process and task with it
	fail      context.CancelCauseFunc
	tasks     sync.WaitGroup
	client    *http.Client
	dir       string
	subnet    string
	armed     time.Time     // the end of the baseline
	listening chan struct{} // closed once the Inquest servers are

	instances map[plan.Role]*instance
	links     map[plan.Role]*link
	oomKills  *prometheus.CounterVec
	surge     atomic.Int64 // orders a second

	mu      sync.Mutex
	changes []change
}

// The ports of the monitoring. All are under the range that the kernel gives to clients.
const (
	prometheusPort = 19090 + iota
	alertmanagerPort
	jaegerPort
	zipkinPort
	agentPort
	otherPorts
	inquestPorts = 19200
)

func (r *rig) host(role plan.Role) string    { return fmt.Sprint(r.subnet, 10+int(role)) }
func (r *rig) address(role plan.Role) string { return r.host(role) + ":18080" }
func (r *rig) tool(port int) string          { return fmt.Sprint(r.subnet, "1:", port) }

// Perform carries out one run. It may be called for several at once.
func (l *Lab) Perform(ctx context.Context, run plan.Run) (score.Result, error) {
	r := &rig{
		Lab: l, Run: run, dir: filepath.Join(l.scratch, run.Case), subnet: fmt.Sprintf("127.%d.%d.", l.network, l.runs.Add(1)%256),
		client:    &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 8}, Timeout: startup},
		instances: map[plan.Role]*instance{}, links: map[plan.Role]*link{}, listening: make(chan struct{}),
		oomKills: prometheus.NewCounterVec(prometheus.CounterOpts{Name: "container_oom_events_total"}, []string{"container"}),
	}
	r.ctx, r.fail = context.WithCancelCause(ctx)
	result, err := r.perform()
	err = cmp.Or(context.Cause(r.ctx), err)
	r.fail(nil)
	r.tasks.Wait()
	return result, errors.Join(err, os.RemoveAll(r.dir))
}

func (r *rig) perform() (result score.Result, err error) {
	if err := os.Mkdir(r.dir, 0o755); err != nil {
		return result, err
	}
	for _, start := range []func() error{r.startPostgres, r.startJaeger, r.startLinks, r.startShop, r.startAgent} {
		if err := start(); err != nil {
			return result, err
		}
	}
	r.armed = time.Now().Add(r.Baseline)
	r.tasks.Go(r.sendOrders)
	if err := r.startAlerting(); err != nil {
		return result, err
	}
	for _, f := range slices.Concat(r.Faults, r.Bystanders) {
		r.background(func() error { return r.inject(f) })
	}
	r.sleep(time.Until(r.armed.Add(-inquestLead)))
	if err := r.startInquests(); err != nil {
		return result, err
	}
	close(r.listening)
	r.sleep(time.Until(r.armed))
	alert, err := r.awaitPage()
	if err != nil {
		return result, err
	}
	paged := alert.Get("startsAt").Time()
	result = score.Result{Run: r.Run, Alert: alert.Get("labels.alertname").Str, PagedAfter: paged.Sub(r.armed)}
	if result.Looks, err = r.watch(paged); err != nil {
		return result, err
	}
	return result, r.record(filepath.Join(r.Out, r.Case), alert)
}

// background does work during the run, which fails if the work does.
func (r *rig) background(work func() error) {
	r.tasks.Go(func() {
		if err := work(); err != nil {
			r.fail(err)
		}
	})
}

// sleep reports whether the run is still going after that long.
func (r *rig) sleep(d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-r.ctx.Done():
	}
	return r.ctx.Err() == nil
}

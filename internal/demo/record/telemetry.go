//go:build linux

package main

import (
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"syscall"
	"time"
)

const metricsFile, tracesFile, logsFile = "metrics.csv", "traces.csv", "logs.jsonl"

// telemetry is one service's metrics, traces and logs. All services append to the same files.
type telemetry struct {
	service                  string
	metrics, traces          *os.File
	log                      *slog.Logger
	requests, failures, busy atomic.Int64
}

type spanID struct{ trace, id uint32 }

func openTelemetry(service, dir string) (*telemetry, error) {
	var errs []error
	open := func(name string) *os.File {
		f, err := os.OpenFile(filepath.Join(dir, name), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		errs = append(errs, err)
		return f
	}
	t := &telemetry{service: service, metrics: open(metricsFile), traces: open(tracesFile)}
	t.log = slog.New(slog.NewJSONHandler(open(logsFile), nil)).With("service", service)
	t.log.Info("ready")
	return t, errors.Join(errs...)
}

func (t *telemetry) count(took time.Duration, failed bool) {
	t.requests.Add(1)
	t.busy.Add(int64(took))
	if failed {
		t.failures.Add(1)
	}
}

func (t *telemetry) span(parent spanID, operation string, work func(spanID) error) error {
	self, began := spanID{parent.trace, rand.Uint32()}, time.Now()
	err := work(self)
	if self.trace%traceEvery != 0 {
		return err
	}
	status, parentID := "ok", ""
	if err != nil {
		status = "error"
	}
	if parent.id != 0 {
		parentID = fmt.Sprintf("%08x", parent.id)
	}
	fmt.Fprintf(t.traces, "%.6f,%08x,%08x,%s,%s,%s,%d,%s\n",
		float64(began.UnixMicro())/1e6, self.trace, self.id, parentID, t.service, operation, time.Since(began).Microseconds(), status)
	return err
}

func (t *telemetry) sampleForever() {
	for {
		now := time.Now().Truncate(time.Second).Add(time.Second)
		time.Sleep(time.Until(now))
		samples := []metrics.Sample{{Name: "/sync/mutex/wait/total:seconds"}, {Name: "/memory/classes/total:bytes"}}
		metrics.Read(samples)
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // cannot fail for this process
		descriptors, _ := os.ReadDir("/proc/self/fd")
		for name, value := range map[string]any{
			"http_request_duration_seconds_count":    t.requests.Load(),
			"http_request_duration_seconds_sum":      time.Duration(t.busy.Load()).Round(time.Microsecond).Seconds(),
			"http_request_errors_total":              t.failures.Load(),
			"process_cpu_seconds_total":              time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds(),
			"process_open_fds":                       len(descriptors),
			"go_memory_used_bytes":                   samples[1].Value.Uint64(),
			"go_goroutines":                          runtime.NumGoroutine(),
			"go_sync_mutex_wait_total_seconds_total": fmt.Sprintf("%.4f", samples[0].Value.Float64()),
		} {
			fmt.Fprintf(t.metrics, "%d,%s,%s,%v\n", now.Unix(), t.service, name, value)
		}
	}
}

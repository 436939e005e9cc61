//go:build linux

package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"sync"
	"time"
)

const (
	// callTimeout is how long checkout waits for a dependency.
	callTimeout = 400 * time.Millisecond
	// One trace in this many is kept.
	traceEvery = 10
)

type service struct {
	name      string
	telemetry *telemetry
	stock     sync.Mutex // held for each request's own work
}

func serve(name, scratch string) error {
	listener, err := net.FileListener(os.NewFile(3, "listener"))
	if err != nil {
		return err
	}
	t, err := openTelemetry(name, scratch)
	if err != nil {
		return err
	}
	go t.sampleForever()
	s := &service{name: name, telemetry: t}
	http.HandleFunc("/order", s.order)
	http.HandleFunc("/recount", s.recount)
	return http.Serve(listener, nil)
}

func (s *service) order(w http.ResponseWriter, r *http.Request) {
	var parent spanID
	if _, err := fmt.Sscanf(r.Header.Get("X-Trace"), "%x-%x", &parent.trace, &parent.id); err != nil {
		parent.trace = rand.Uint32()
	}
	began := time.Now()
	err := s.telemetry.span(parent, "POST /order", func(self spanID) error {
		s.stock.Lock()
		sha256.Sum256(make([]byte, 1<<17))
		s.stock.Unlock()
		time.Sleep(time.Duration(2+rand.IntN(4)) * time.Millisecond)
		for _, callee := range calls[s.name] {
			if err := s.telemetry.span(self, "call "+callee, func(call spanID) error { return s.call(callee, call) }); err != nil {
				return fmt.Errorf("%s: %w", callee, err)
			}
		}
		return nil
	})
	s.telemetry.count(time.Since(began), err != nil)
	if err != nil {
		s.telemetry.log.Error("order failed: " + err.Error())
		w.WriteHeader(http.StatusBadGateway)
	}
}

func (s *service) call(callee string, from spanID) error {
	timeout := callTimeout
	if len(calls[callee]) > 0 {
		timeout *= 3
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address(callee)+"/order", nil)
	if err != nil {
		return err
	}
	request.Header.Set("X-Trace", fmt.Sprintf("%x-%x", from.trace, from.id))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

// recount is the fault: a batch job that keeps the lock while it waits for each batch.
func (s *service) recount(http.ResponseWriter, *http.Request) {
	for batch := 1; ; batch++ {
		s.stock.Lock()
		time.Sleep(time.Duration(400+rand.IntN(400)) * time.Millisecond)
		s.stock.Unlock()
		s.telemetry.log.Info("stock recount: batch done", slog.Int("batch", batch))
		time.Sleep(50 * time.Millisecond)
	}
}

//go:build linux

// Command record runs a shop of five processes on loopback under steady load,
// starts a real fault in one of them, and saves their telemetry as the demo.
//
// Usage: record DIR
package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	healthyFor = 90 * time.Second
	faultyFor  = 45 * time.Second
	// alertDelay is how long after the fault the alert fires, as real ones do.
	alertDelay = 20 * time.Second
	meanGap    = 40 * time.Millisecond
)

// calls says what each service asks of the others, in order.
var calls = map[string][]string{
	"storefront": {"catalog", "checkout"},
	"checkout":   {"inventory", "payment"},
	"catalog":    nil,
	"inventory":  nil,
	"payment":    nil,
}

func main() {
	var err error
	switch len(os.Args) {
	case 2:
		err = record(os.Args[1])
	case 3:
		err = serve(os.Args[1], os.Args[2])
	default:
		err = errors.New("usage: record DIR")
	}
	if err != nil {
		log.Fatal(err)
	}
}

func record(dir string) error {
	scratch, err := os.MkdirTemp("", "record")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	stop, err := startServices(scratch)
	defer stop()
	if err != nil {
		return err
	}

	var faultAt time.Time
	for began := time.Now(); time.Since(began) < healthyFor+faultyFor; {
		if faultAt.IsZero() && time.Since(began) > healthyFor {
			faultAt = time.Now()
			go visit(address("inventory") + "/recount")
		}
		go visit(address("storefront") + "/order")
		time.Sleep(time.Duration(rand.ExpFloat64() * float64(meanGap)))
	}
	stop()

	incident := fmt.Sprintf("{\"title\": \"storefront is failing orders\", \"start\": %q}\n", faultAt.Add(alertDelay).UTC().Format(time.RFC3339))
	return errors.Join(
		os.MkdirAll(dir, 0o750),
		os.WriteFile(filepath.Join(dir, "incident.json"), []byte(incident), 0o600),
		gather(scratch, dir, metricsFile, "time,service,metric,value\n"),
		gather(scratch, dir, tracesFile, "time,trace_id,span_id,parent_id,component,operation,duration_us,status\n"),
		gather(scratch, dir, logsFile, ""),
	)
}

// startServices gives each service a process and a listening socket.
func startServices(scratch string) (stop func(), err error) {
	var services []*exec.Cmd
	stop = func() {
		for _, cmd := range services {
			_, _ = cmd.Process.Kill(), cmd.Wait() // killed, so Wait's error says nothing
		}
		services = nil
	}
	sockets := map[string]*os.File{}
	for name := range calls {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return stop, err
		}
		if sockets[name], err = listener.File(); err != nil {
			return stop, err
		}
		if err := os.Setenv("SHOP_"+name, "http://"+listener.Addr().String()); err != nil {
			return stop, err
		}
	}
	for name, socket := range sockets {
		cmd := exec.Command(os.Args[0], name, scratch)
		cmd.ExtraFiles, cmd.Stderr = []*os.File{socket}, os.Stderr
		if err := cmd.Start(); err != nil {
			return stop, err
		}
		services = append(services, cmd)
	}
	return stop, nil
}

func address(service string) string { return os.Getenv("SHOP_" + service) }

func visit(url string) {
	if response, err := http.Get(url); err == nil {
		response.Body.Close()
	}
}

// gather compresses the file that the services appended to.
func gather(scratch, dir, name, header string) error {
	content, err := os.ReadFile(filepath.Join(scratch, name))
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err = w.Write(append([]byte(header), content...))
	return errors.Join(err, w.Close(), os.WriteFile(filepath.Join(dir, name+".gz"), packed.Bytes(), 0o600))
}

//go:build linux

package rig

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/lab/plan"
	"github.com/inquest-dev/inquest/lab/score"
)

// pastStore is the store that a condition's servers start with, if it has one.
func (l *Lab) pastStore(condition string) string { return filepath.Join(l.scratch, condition+".db") }

// Remember makes an earlier batch the shop's own past. Each of its incidents
// with one cause is renamed, diagnosed and resolved as a person would: with its
// true cause for one condition, and for the other with a wrong one that the telemetry suggested.
func (l *Lab) Remember(batch string, names plan.Names) error {
	past, err := score.Load(batch)
	if err != nil {
		return err
	}
	past = slices.DeleteFunc(past, func(r score.Result) bool { return len(r.Faults) != 1 || r.Problem != "" })
	diagnoses := make([]gjson.Result, len(past))
	for i, r := range past {
		dir := filepath.Join(l.scratch, "past")
		if err := copyRenamed(filepath.Join(batch, r.Case), dir, r.Shop.Names, names); err != nil {
			return err
		}
		if diagnoses[i], err = l.inStore(score.Cases, "diagnose", dir); err != nil {
			return err
		}
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
	}
	if err := copyFile(l.pastStore(score.Cases), l.pastStore(score.MisleadingCases), 0o600); err != nil {
		return err
	}
	for i, r := range past {
		truth := score.Cause{Component: names[r.Faults[0].Target], Kind: r.Faults[0].Kind}
		for condition, cause := range map[string]score.Cause{score.Cases: truth, score.MisleadingCases: mistake(truth, diagnoses[i], names, r.Seed)} {
			_, err := l.inStore(condition, "resolve", diagnoses[i].Get("id").Str, "--component", cause.Component, "--kind", cause.Kind,
				"--cause", fmt.Sprintf("A fault of the kind %s in %s.", cause.Kind, cause.Component), "--fix", "Restarted "+cause.Component+".")
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// mistake is the best-ranked wrong hypothesis, which is the likeliest to mislead, or else the same kind elsewhere.
func mistake(truth score.Cause, diagnosis gjson.Result, names plan.Names, seed uint64) score.Cause {
	for _, h := range diagnosis.Get("hypotheses").Array() {
		if c := (score.Cause{Component: h.Get("component").Str, Kind: h.Get("kind").Str}); c != truth {
			return c
		}
	}
	others := slices.DeleteFunc(names[:], func(name string) bool { return name == truth.Component })
	return score.Cause{Component: others[rand.New(rand.NewPCG(seed, 2)).IntN(len(others))], Kind: truth.Kind}
}

func (l *Lab) inStore(condition string, args ...string) (gjson.Result, error) {
	cmd := l.inquest(append(args, "--json")...)
	var problem bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = l.scratch, append(cmd.Env, "INQUEST_STORE="+l.pastStore(condition)), &problem
	output, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%v: %w\n%s", cmd.Args, err, &problem)
	}
	return gjson.ParseBytes(output), err
}

func copyFile(from, to string, mode os.FileMode) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, mode)
}

// copyRenamed unpacks a recording, with another shop's names in its files and in their names.
func copyRenamed(from, to string, old, names plan.Names) error {
	var pairs []string
	for role := range old {
		pairs = append(pairs, old[role], names[role])
	}
	rename := strings.NewReplacer(pairs...)
	files, err := os.ReadDir(from)
	if err = errors.Join(err, os.Mkdir(to, 0o700)); err != nil {
		return err
	}
	for _, file := range files {
		content, err := os.ReadFile(filepath.Join(from, file.Name()))
		if packed, notPacked := gzip.NewReader(bytes.NewReader(content)); notPacked == nil {
			content, err = io.ReadAll(packed)
		}
		name := rename.Replace(strings.TrimSuffix(file.Name(), ".gz"))
		if err = errors.Join(err, os.WriteFile(filepath.Join(to, name), []byte(rename.Replace(string(content))), 0o600)); err != nil {
			return err
		}
	}
	return nil
}

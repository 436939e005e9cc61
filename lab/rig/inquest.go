//go:build linux

package rig

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/lab/plan"
	"github.com/inquest-dev/inquest/lab/score"
)

// inquests are the URLs of the run's servers, one for each condition. All get the same page.
func (r *rig) inquests() (urls []string) {
	for i := range r.Conditions {
		urls = append(urls, "http://"+r.tool(inquestPorts+i))
	}
	return urls
}

// inquestLead is how long before the baseline ends the servers start. Dozens of idle ones would load the machine.
const inquestLead = 15 * time.Second

func (r *rig) startInquests() error {
	for i, condition := range r.Conditions {
		dir, facts := filepath.Join(r.dir, condition), r.facts()
		facts["Store"] = filepath.Join(dir, "inquest.db")
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
		guides, _ := fs.Glob(templates, path.Join("config", condition, "*.md"))
		var errs []error
		for _, guide := range guides {
			facts["Guides"] = dir
			errs = append(errs, render(path.Join(condition, path.Base(guide)), dir, facts))
		}
		if err := copyFile(r.pastStore(condition), filepath.Join(dir, "inquest.db"), 0o600); !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
		if err := errors.Join(append(errs, render("inquest.yaml", dir, facts))...); err != nil {
			return err
		}
		server := r.inquest("serve", "--config", filepath.Join(dir, "inquest.yaml"), "--listen", r.tool(inquestPorts+i))
		if _, err := r.serve("inquest-"+condition, server, r.answers(r.inquests()[i]+"/healthz")); err != nil {
			return err
		}
	}
	return nil
}

// inquest is a command that sees none of the user's settings.
func (l *Lab) inquest(args ...string) *exec.Cmd {
	cmd := yielding(l.Inquest, args...)
	cmd.Env = []string{"HOME=" + l.scratch, "INQUEST_EMBEDDER=off"}
	return cmd
}

// change is what a deploy pipeline reports.
type change struct {
	Time        time.Time `json:"time"`
	Component   string    `json:"component"`
	Kind        string    `json:"kind"`
	Description string    `json:"description"`
}

func (r *rig) announce(role plan.Role, kind, description string) error {
	c := change{time.Now().UTC(), r.Shop.Names[role], kind, description}
	r.mu.Lock()
	r.changes = append(r.changes, c)
	r.mu.Unlock()
	select {
	case <-r.listening:
	case <-r.ctx.Done():
	}
	for _, server := range r.inquests() {
		if _, err := r.request(server+"/api/v1/changes", c); err != nil {
			return err
		}
	}
	return nil
}

// patience is how long after the page the servers have for their looks. They give way to the shops, so they may be slow.
const patience = 2 * time.Minute

// watch follows each server's investigation until it has had its looks, and keeps the verdicts in the order seen.
func (r *rig) watch(paged time.Time) (map[string][]score.Verdict, error) {
	looks, updated := map[string][]score.Verdict{}, map[string]string{}
	looking := func(condition string) bool { // a guide that ends late gives one look a second verdict
		return len(slices.CompactFunc(slices.Clone(looks[condition]), func(a, b score.Verdict) bool { return a.Checked == b.Checked })) < r.Looks
	}
	for slices.ContainsFunc(r.Conditions, looking) && time.Since(paged) < patience && r.sleep(time.Second) {
		for i, condition := range r.Conditions {
			url := r.inquests()[i] + "/api/v1/investigations"
			list, err := r.request(url, nil)
			if err != nil {
				return nil, err
			}
			item := gjson.GetBytes(list, "items.0")
			if item.Get("updated").Raw == updated[condition] || !looking(condition) {
				continue
			}
			updated[condition] = item.Get("updated").Raw
			answer, err := r.request(url+"/"+item.Get("id").Str, nil)
			var v score.Verdict
			if err = errors.Join(err, json.Unmarshal(answer, &v)); err != nil {
				return nil, err
			}
			if v.Given() {
				looks[condition] = append(looks[condition], v)
			}
		}
	}
	return looks, nil
}

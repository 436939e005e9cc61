package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/auth"
	"github.com/inquest-dev/inquest/internal/store"
)

// recentChanges is how far back their list goes.
const recentChanges = 7 * 24 * time.Hour

type changeIn struct {
	ID          string    `json:"id,omitempty" maxLength:"200" doc:"Any name, such as a pipeline's run, by which a retry is known"`
	Time        time.Time `json:"time,omitzero" required:"false" doc:"When it took effect; now if absent"`
	Component   string    `json:"component,omitempty" maxLength:"200" doc:"What was changed, as the telemetry spells it"`
	Kind        string    `json:"kind,omitempty" maxLength:"50" doc:"Such as deploy, config or flag; deploy if absent"`
	Description string    `json:"description" minLength:"1"`
}

type auditIn struct {
	Subject string `query:"subject" doc:"The whole id of an investigation or a guide run"`
	Limit   int    `query:"limit" default:"50" minimum:"1" maximum:"10000"`
}

type changesIn struct {
	Limit int `query:"limit" default:"50" minimum:"1" maximum:"10000"`
}

// addRecords adds the two logs that a service keeps: of changes to the team's systems, and of who did what here.
func (a api) addRecords() {
	handle(a, a.operation("POST changes", auth.Operator, "add-change", "Record a deploy or another change, for investigations to weigh"),
		func(ctx context.Context, in *body[changeIn]) (store.Change, error) {
			c := store.Change{
				ID: cmp.Or(in.Body.ID, strings.ToLower(rand.Text())), Time: cmp.Or(in.Body.Time, time.Now()).UTC(),
				Component: detail(in.Body.Component), Kind: cmp.Or(detail(in.Body.Kind), "deploy"), Description: detail(in.Body.Description),
			}
			if year := c.Time.Year(); year < 1970 || year > 9999 {
				return c, invalid(errors.New("time: give one from 1970 to 9999, or leave it out for now"))
			} else if detail(c.ID) != c.ID { // masked, two ids could be taken for one
				c.ID = fmt.Sprintf("%.16x", sha256.Sum256([]byte(c.ID)))
			}
			return c, a.desk.Store.AddChange(ctx, c)
		})
	handle(a, a.operation("GET changes", auth.Viewer, "list-changes", "List the last week's changes, newest first"),
		func(ctx context.Context, in *changesIn) (Page[store.Change], error) {
			changes, err := a.desk.Store.Changes(ctx, time.Now().Add(-recentChanges), time.Now().Add(recentChanges), in.Limit)
			return whole(changes), err
		})
	handle(a, a.operation("GET audit", auth.Viewer, "list-audit", "List who did what, newest first"),
		func(ctx context.Context, in *auditIn) (Page[store.AuditEntry], error) {
			entries, err := a.desk.Store.Audit(ctx, in.Subject, in.Limit)
			return whole(entries), err
		})
}

func auditEntry(ctx context.Context, action, subject, what string) store.AuditEntry {
	return store.AuditEntry{Actor: caller(ctx).Name, Action: action, Subject: subject, Detail: what}
}

package tracker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/table"
)

type jiraSite struct {
	*client
	jql string
	api string // empty until the site has said which it is
}

const (
	jiraCloudAPI      = "rest/api/3"
	jiraDataCenterAPI = "rest/api/2"
)

// NewJira selects the issues of a Jira Cloud or Data Center site that match jql, which may be empty.
func NewJira(site, jql string, credentials Credentials, warn func(string)) (*Remote, error) {
	c, err := newClient(site, credentials, "set INQUEST_JIRA_TOKEN (on Jira Cloud, INQUEST_JIRA_USER too)", warn)
	if err != nil {
		return nil, err
	}
	if strings.Contains(strings.ToLower(jql), "order by") {
		return nil, errors.New("leave ORDER BY out of the JQL: issues are fetched in order of change")
	}
	j := &jiraSite{client: c, jql: jql}
	return &Remote{
		Name: "jira " + c.base.String() + " " + jql, list: j.list, complete: j.complete,
		parse: func(record []byte) (cases.Ticket, bool, error) {
			t, _, err := parseJira(record, &timeReader{clock: &table.Clock{}})
			return t, true, err
		},
	}, nil
}

func (j *jiraSite) detect(ctx context.Context) error {
	var server struct{ DeploymentType string }
	if _, err := j.get(ctx, j.address(jiraDataCenterAPI+"/serverInfo", nil), &server); err != nil {
		return err
	}
	if j.api = jiraDataCenterAPI; server.DeploymentType == "Cloud" {
		j.api = jiraCloudAPI
	}
	return nil
}

func (j *jiraSite) list(ctx context.Context, since time.Time, token string) ([]json.RawMessage, string, error) {
	if j.api == "" {
		if err := j.detect(ctx); err != nil {
			return nil, "", err
		}
	}
	// A bare number is milliseconds since 1970; a written date would be read in the account's time zone.
	jql := fmt.Sprintf("updated >= %d ORDER BY updated ASC, key ASC", max(since.UnixMilli(), 0))
	if j.jql != "" {
		jql = "(" + j.jql + ") AND " + jql
	}
	query := url.Values{"jql": {jql}, "fields": {jiraFields}, "maxResults": {strconv.Itoa(pageSize)}}
	path := j.api + "/search"
	if j.api == jiraDataCenterAPI {
		query.Set("startAt", cmp.Or(token, "0"))
	} else if path += "/jql"; token != "" {
		query.Set("nextPageToken", token)
	}
	var page struct {
		Issues         []json.RawMessage
		NextPageToken  string
		StartAt, Total int
	}
	header, err := j.get(ctx, j.address(path, query), &page)
	if strings.Contains(header.Get("X-Seraph-Loginreason"), "FAILED") {
		// Jira answers a bad token as it would a stranger: with 200 and no issues.
		return nil, "", errors.New("the sign-in failed: " + j.hint)
	}
	if reached := page.StartAt + len(page.Issues); j.api == jiraDataCenterAPI && reached < page.Total {
		page.NextPageToken = strconv.Itoa(reached)
	}
	return page.Issues, page.NextPageToken, err
}

func (j *jiraSite) complete(ctx context.Context, t *cases.Ticket) error {
	times := &timeReader{clock: &table.Clock{}}
	var comments []cases.Turn
	for {
		var page jiraComments
		query := url.Values{"startAt": {strconv.Itoa(len(comments))}, "maxResults": {strconv.Itoa(pageSize)}}
		if _, err := j.get(ctx, j.address(j.api+"/issue/"+url.PathEscape(t.ID)+"/comment", query), &page); err != nil {
			return err
		}
		if comments = append(comments, page.turns(times)...); len(page.Comments) == 0 || len(comments) >= page.Total {
			t.Turns, t.Partial = withComments(t.Turns[:1], comments), false
			return times.err
		}
	}
}

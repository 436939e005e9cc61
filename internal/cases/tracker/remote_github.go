package tracker

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/table"
)

// GitHubAPI is the API of github.com. An Enterprise Server has its own, ending in /api/v3.
const GitHubAPI = "https://api.github.com"

type githubRepository struct {
	*client
	issues string // the API's path to them
}

// NewGitHub selects the issues of a repository, given as owner/name.
func NewGitHub(api, repository string, credentials Credentials, warn func(string)) (*Remote, error) {
	repository = strings.Trim(strings.TrimPrefix(repository, "https://github.com/"), "/")
	if !regexp.MustCompile(`^\w[\w-]*/[\w.-]*\w[\w.-]*$`).MatchString(repository) {
		return nil, fmt.Errorf("%q is not a repository: give owner/name", repository)
	}
	c, err := newClient(api, credentials, "set INQUEST_GITHUB_TOKEN", warn)
	if err != nil {
		return nil, err
	}
	g := &githubRepository{client: c, issues: "repos/" + repository + "/issues"}
	return &Remote{Name: "github " + c.address(g.issues, nil), list: g.list, parse: parseGitHubListing, complete: g.complete}, nil
}

func parseGitHubListing(record []byte) (cases.Ticket, bool, error) {
	var listed struct {
		PullRequest json.RawMessage `json:"pull_request"`
	}
	_ = json.Unmarshal(record, &listed) // parseGitHub reports a bad record
	t, err := parseGitHub(record, &timeReader{clock: &table.Clock{}})
	return t, !isPullRequest(listed.PullRequest), err
}

func (g *githubRepository) list(ctx context.Context, since time.Time, address string) (records []json.RawMessage, _ string, _ error) {
	if address == "" {
		query := url.Values{"state": {"all"}, "sort": {"updated"}, "direction": {"asc"}, "per_page": {strconv.Itoa(pageSize)}}
		if !since.IsZero() {
			// GitHub documents "after", so a second is given back.
			query.Set("since", since.Add(-time.Second).UTC().Format(time.RFC3339))
		}
		address = g.address(g.issues, query)
	}
	header, err := g.get(ctx, address, &records)
	return records, nextLink(header), err
}

func (g *githubRepository) complete(ctx context.Context, t *cases.Ticket) error {
	number := t.ID[strings.LastIndexByte(t.ID, '#')+1:]
	var comments []cases.Turn
	address := g.address(g.issues+"/"+url.PathEscape(number)+"/comments", url.Values{"per_page": {strconv.Itoa(pageSize)}})
	for visited := map[string]bool{"": true}; !visited[address]; {
		var page json.RawMessage
		header, err := g.get(ctx, address, &page)
		if err != nil {
			return err
		}
		turns, err := parseGitHubComments(page, &timeReader{clock: &table.Clock{}})
		if err != nil {
			return err
		}
		visited[address], comments, address = true, append(comments, turns...), nextLink(header)
	}
	t.Turns, t.Partial = withComments(t.Turns, comments), false
	return nil
}

func nextLink(header http.Header) string {
	for link := range strings.SplitSeq(header.Get("Link"), "<") {
		if address, parameters, _ := strings.Cut(link, ">"); strings.Contains(parameters, `rel="next"`) {
			return address
		}
	}
	return ""
}

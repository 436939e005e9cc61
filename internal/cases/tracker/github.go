package tracker

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/inquest-dev/inquest/internal/cases"
)

// githubPost is an issue or a comment. The gh tool names fields in camel case, the REST API in snake case.
type githubPost struct {
	Author, User struct {
		Login, Type string
		IsBot       bool `json:"is_bot"`
	}
	Body                           string
	CreatedAt, UpdatedAt, ClosedAt label
	Created                        label `json:"created_at"`
	Updated                        label `json:"updated_at"`
	Closed                         label `json:"closed_at"`

	Number             label
	Title, URL         string
	Page               string `json:"html_url"`
	IssueURL           string `json:"issue_url"`
	State, StateReason string
	Reason             string `json:"state_reason"`
	Labels, Milestone  labels
	// Comments is a list from gh, and a count from the REST API.
	Comments json.RawMessage
}

func (p githubPost) turn(times *timeReader) cases.Turn {
	return cases.Turn{
		Author: cmp.Or(p.Author.Login, p.User.Login), Bot: p.Author.IsBot || p.User.Type == "Bot",
		Time: times.read(p.CreatedAt, p.Created), Text: p.Body,
	}
}

// isPullRequest reads the field pull_request, which GitHub leaves out of an issue and other tools make null.
func isPullRequest(field json.RawMessage) bool { return field != nil && string(field) != "null" }

// githubID makes "owner/name#12" from an issue's web or API address, so that repositories stay apart.
func githubID(address string) string {
	parts := strings.Split(address, "/")
	if n := len(parts); n >= 4 && parts[n-2] == "issues" {
		return parts[n-4] + "/" + parts[n-3] + "#" + parts[n-1]
	}
	return ""
}

func parseGitHub(data []byte, times *timeReader) (cases.Ticket, error) {
	var p githubPost
	if err := json.Unmarshal(data, &p); err != nil {
		return cases.Ticket{}, explain(err)
	}
	address := cmp.Or(p.Page, p.URL)
	t := cases.Ticket{
		ID: cmp.Or(githubID(address), string(p.Number)), Title: p.Title, URL: address,
		Status: strings.ToLower(p.State), Resolution: strings.ToLower(cmp.Or(p.StateReason, p.Reason)),
		Created: times.read(p.CreatedAt, p.Created), Updated: times.read(p.UpdatedAt, p.Updated),
		Resolved: times.read(p.ClosedAt, p.Closed), Turns: []cases.Turn{p.turn(times)},
	}
	t.Metadata.Add("label", p.Labels...)
	t.Metadata.Add("milestone", p.Milestone...)
	if !strings.HasPrefix(string(p.Comments), "[") {
		t.Partial = string(p.Comments) != "0"
		return t, times.err
	}
	comments, err := parseGitHubComments(p.Comments, times)
	t.Turns = withComments(t.Turns, comments)
	return t, err
}

func parseGitHubComments(data []byte, times *timeReader) (turns []cases.Turn, _ error) {
	var comments []githubPost
	if err := json.Unmarshal(data, &comments); err != nil {
		return nil, explain(err)
	}
	for _, c := range comments {
		turns = append(turns, c.turn(times))
	}
	return turns, times.err
}

func (r *reader) readGitHubComment(where string, data []byte, times *timeReader) error {
	var p githubPost
	err := explain(json.Unmarshal(data, &p))
	if strings.Contains(p.Page, "/pull/") {
		return nil
	}
	turn := p.turn(times)
	return r.addComment(where, githubID(p.IssueURL), turn, cmp.Or(err, times.err))
}

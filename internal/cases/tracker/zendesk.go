package tracker

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/inquest-dev/inquest/internal/cases"
)

// zendeskSystem is the author of what Zendesk itself posts.
const zendeskSystem = "-1"

// zendeskComment is a comment, or a list of them: a ticket's comments, an audit or a ticket event.
type zendeskComment struct {
	TicketID    label `json:"ticket_id"`
	AuthorID    label `json:"author_id"`
	Created     label `json:"created_at"`
	Body        string
	PlainBody   string `json:"plain_body"`
	HTMLBody    string `json:"html_body"`
	Comments    []zendeskComment
	Events      []zendeskEvent
	ChildEvents []zendeskEvent `json:"child_events"`
}

// zendeskEvent is a comment only if its type says so; other events have bodies of other shapes.
type zendeskEvent struct {
	Type      string
	EventType string `json:"event_type"`
	AuthorID  label  `json:"author_id"`
	Body      any
}

// each visits the comments in c, which inherit its ticket and time.
func (c zendeskComment) each(visit func(zendeskComment)) {
	if c.Body = cmp.Or(c.Body, c.PlainBody, c.HTMLBody); c.Body != "" {
		visit(c)
	}
	for _, e := range append(c.Events, c.ChildEvents...) {
		if body, ok := e.Body.(string); ok && (e.Type == "Comment" || e.EventType == "Comment") {
			visit(zendeskComment{TicketID: c.TicketID, AuthorID: e.AuthorID, Created: c.Created, Body: body})
		}
	}
	for _, inner := range c.Comments {
		inner.TicketID = cmp.Or(inner.TicketID, c.TicketID)
		inner.each(visit)
	}
}

func (c zendeskComment) turn(times *timeReader) cases.Turn {
	return cases.Turn{Author: string(c.AuthorID), Bot: c.AuthorID == zendeskSystem, Time: times.read(c.Created), Text: c.Body}
}

func parseZendesk(data []byte, times *timeReader) (cases.Ticket, error) {
	var z struct {
		ID, Type, Priority, Requester label
		Subject, Description, Status  string
		RequesterID                   label `json:"requester_id"`
		Created                       label `json:"created_at"`
		Updated                       label `json:"updated_at"`
		Dates                         struct {
			Solved label `json:"solved_at"`
		}
		Tags     labels
		Comments []zendeskComment
	}
	if err := json.Unmarshal(data, &z); err != nil {
		return cases.Ticket{}, explain(err)
	}
	t := cases.Ticket{
		ID: string(z.ID), Title: z.Subject, Status: z.Status, Partial: z.Comments == nil,
		Created: times.read(z.Created), Updated: times.read(z.Updated), Resolved: times.read(z.Dates.Solved),
	}
	if t.Status == "hold" {
		t.Status = "on hold" // waiting, where Jira's resolution "Hold" is set aside
	}
	t.Metadata.Add("type", string(z.Type))
	t.Metadata.Add("priority", string(z.Priority))
	t.Metadata.Add("label", z.Tags...)
	var comments []cases.Turn
	zendeskComment{Comments: z.Comments}.each(func(c zendeskComment) { comments = append(comments, c.turn(times)) })
	description := cases.Turn{Author: string(cmp.Or(z.RequesterID, z.Requester)), Time: t.Created, Text: z.Description}
	t.Turns = withComments([]cases.Turn{description}, comments)
	return t, times.err
}

func (r *reader) readZendeskComments(where string, data []byte, times *timeReader) (stop error) {
	var list zendeskComment
	if err := json.Unmarshal(data, &list); err != nil {
		return r.emit(where, cases.Ticket{}, explain(err))
	}
	// The comments API does not say whose they are, so people name the file after the ticket.
	numbers := strings.FieldsFunc(filepath.Base(r.path), func(r rune) bool { return !unicode.IsDigit(r) })
	if list.TicketID == "" && len(numbers) == 1 {
		list.TicketID = label(numbers[0])
	}
	list.each(func(c zendeskComment) {
		times.err = nil
		turn := c.turn(times)
		if c.TicketID == "" {
			times.err = errors.New("a comment has no ticket_id: add one, or put the ticket's number in the file's name")
		}
		stop = r.addComment(where, string(c.TicketID), turn, times.err)
	})
	return stop
}

package tracker

import (
	"cmp"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/cases/prose"
	"github.com/inquest-dev/inquest/internal/limit"
	"github.com/inquest-dev/inquest/internal/table"
	"github.com/inquest-dev/inquest/internal/yamlfile"
)

// datedBytes at the top of a postmortem are searched for its date.
const datedBytes = 500

// readPostmortem makes a ticket of a Markdown file, named by its path in the folder.
func (r *reader) readPostmortem(name string, source io.Reader) error {
	data, err := limit.ReadAll(source, cases.MaxTicketBytes)
	if err != nil {
		return err
	}
	name = filepath.ToSlash(name)
	t := cases.Ticket{ID: strings.TrimSuffix(name, path.Ext(name)), Status: "resolved"}
	text := prose.Normalize(string(data))
	times := &timeReader{clock: &r.clock}
	if rest, ok := strings.CutPrefix(strings.TrimSpace(text), "---"); ok && strings.HasPrefix(strings.TrimLeft(rest, " \t"), "\n") {
		if front, body, ok := strings.Cut(rest, "\n---"); ok {
			if readFrontMatter(front, &t, times) {
				text = body
			} else {
				r.Warn(r.path + ": the front matter is not valid YAML, and is read as text")
			}
		}
	}
	if t.Created.IsZero() {
		date := regexp.MustCompile(`\d{4}-\d\d-\d\d`).FindString(name + " " + text[:min(len(text), datedBytes)])
		t.Created, _ = time.Parse(time.DateOnly, date) // a postmortem need not have one
	}
	title, turns := postmortemTurns(text)
	t.Title, t.Turns = cmp.Or(t.Title, title, path.Base(t.ID)), turns
	return r.emit(r.path, t, times.err)
}

func readFrontMatter(front string, t *cases.Ticket, times *timeReader) (ok bool) {
	var fields map[string]yaml.Node
	if yamlfile.FrontMatter(front, &fields) != nil {
		return false
	}
	for name, node := range fields {
		values := []string{node.Value}
		for _, item := range node.Content {
			values = append(values, item.Value)
		}
		switch key := table.Key(name); key {
		case "id":
			t.ID = cmp.Or(node.Value, t.ID)
		case "title":
			t.Title = node.Value
		case "date", "created":
			t.Created = times.read(label(node.Value))
		case "rootcause":
			t.RootCause = node.Value
		case "tags", "labels":
			t.Metadata.Add("label", values...)
		case "severity", "priority", "team", "service", "services", "component", "components", "product", "products":
			t.Metadata.Add(strings.TrimSuffix(key, "s"), values...)
		}
	}
	return true
}

// postmortemTurns reorders a postmortem as it happened: the account of the
// incident, each line of its timeline, the sections on cause and fix, then what was planned afterwards.
func postmortemTurns(text string) (title string, turns []cases.Turn) {
	masthead := regexp.MustCompile(`(?im)^[-*_ ]*(date|authors?|status|reviewers?|owners?)[*_]*:.*$`)
	followUp := regexp.MustCompile(`(?i)action items|follow[- ]?ups?|lessons|next steps|what went well`)
	var account strings.Builder
	var events, findings, afterwards []cases.Turn
	for _, s := range markdownSections(text) {
		switch {
		case s.level == 1 && title == "" && cases.HeadingStage(s.heading) == "":
			title = s.heading
			account.WriteString(masthead.ReplaceAllString(s.body, ""))
		case followUp.MatchString(s.heading):
			afterwards = append(afterwards, cases.Turn{Text: "## " + s.heading + "\n" + s.body})
		case cases.HeadingStage(s.heading) != "":
			findings = append(findings, cases.Turn{Text: "## " + s.heading + "\n" + s.body})
		case strings.Contains(strings.ToLower(s.heading), "timeline"):
			for line := range strings.Lines(s.body) {
				if line = strings.TrimSpace(line); line != "" {
					events = append(events, cases.Turn{Text: line})
				}
			}
		default:
			account.WriteString("## " + s.heading + "\n" + s.body)
		}
	}
	order := func(t cases.Turn) int {
		heading, _, _ := strings.Cut(t.Text, "\n")
		return slices.Index(cases.Stages(), cases.HeadingStage(heading[len("## "):]))
	}
	slices.SortStableFunc(findings, func(a, b cases.Turn) int { return order(a) - order(b) })
	return title, slices.Concat([]cases.Turn{{Text: account.String()}}, events, findings, afterwards)
}

type markdownSection struct {
	level         int
	heading, body string
}

// markdownSections splits text at its headings. A cause's or fix's section keeps the text of its subsections.
func markdownSections(text string) (all []markdownSection) {
	var current markdownSection
	var body strings.Builder
	fenced := false
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") {
			fenced = !fenced
		}
		level, heading := markdownHeading(line, lines[min(i+1, len(lines)-1)])
		nested := level > current.level && cases.HeadingStage(current.heading) != "" && cases.HeadingStage(heading) == ""
		if level == 0 || fenced {
			body.WriteString(line + "\n")
		} else if !nested {
			current.body = body.String()
			all, current = append(all, current), markdownSection{level: level, heading: heading}
			body.Reset()
		}
	}
	current.body = body.String()
	return append(all, current)
}

func markdownHeading(line, next string) (level int, heading string) {
	line, next = strings.TrimSpace(line), strings.TrimSpace(next)
	marks, rest, _ := strings.Cut(line, " ")
	switch {
	case line == "":
	case strings.Trim(marks, "#") == "":
		return len(marks), strings.Trim(rest, " #*")
	case len(next) > 2 && strings.Trim(next, "=") == "":
		return 1, line
	case len(next) > 2 && strings.Trim(next, "-") == "" && !strings.HasSuffix(line, "."):
		return 2, line
	}
	return 0, ""
}

package extract

import (
	"embed"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/inquest-dev/inquest/internal/cases"
	"github.com/inquest-dev/inquest/internal/model"
)

//go:embed prompts/*.md
var prompts embed.FS

const (
	// maxOperations is an entry for each turn of a batch, a cause and a few steps.
	maxOperations = turnsPerBatch + 4
	maxCited      = 4
	maxLookUps    = 3
	maxEntities   = 6
	// The characters that each text may take. Five cases of six entries fit a search's default budget.
	entryChars   = 500
	entityChars  = 60
	notesChars   = 300
	reasonChars  = 200
	historyChars = 60
	// maxRoom is the most tokens of data in a prompt, however large the context: more costs, and is read less well.
	maxRoom = 12_000
)

func instructions(name string) string {
	text, _ := prompts.ReadFile("prompts/" + name + ".md") // embedded
	return string(text)
}

// newPrompt asks for a patch of these paths that cites the first turns of a ticket.
func newPrompt(role string, paths []string, turns int, mayLookUp bool) model.Prompt {
	field := func(name string, schema *jsonschema.Schema) model.Field {
		return model.Field{Name: name, Schema: schema}
	}
	turn := func() *jsonschema.Schema { return model.Integer("turn number", 0, turns-1) }
	text := instructions(strings.TrimPrefix(role, "cases."))
	text = strings.Replace(text, "PATCH\n", instructions("patch"), 1)
	var fields []model.Field
	if mayLookUp {
		text += instructions("look_up")
		fields = append(fields, field("look_up", model.List(turn(), maxLookUps)))
	}
	fields = append(fields, field("patch", model.List(model.Object(
		field("op", model.OneOf("operation", opAdd, opReplace, opRemove)),
		field("path", model.OneOf("path in the case", paths...)),
		field("value", model.Object(
			field("turns", model.List(turn(), maxCited)),
			field("text", model.Text("what the turns say", entryChars)),
			field("stage", model.OneOf("stage", cases.Stages()...)),
		)),
	), maxOperations)))
	if role == workerRole {
		entity := model.Object(
			field("value", model.Text("as the ticket spells it", entityChars)),
			field("kind", model.OneOf("kind", "error", "product", "version", "host")),
		)
		fields = append(fields, field("entities", model.List(entity, maxEntities)), field("notes", model.Text("notes", notesChars)))
	} else {
		fields = append(fields,
			field("reason", model.Text("what the case teaches, if anything", reasonChars)),
			field("actionable", model.Boolean("whether it teaches a cause or a fix")))
	}
	return model.Prompt{Role: role, Instructions: text, Schema: model.Object(fields...)}
}

// sizes share out a model's context, in tokens.
type sizes struct{ fixed, reply, batch, draft, history, lookUp int }

func sizesFor(job *model.Job) sizes {
	free := job.Room(newPrompt(workerRole, draft{}.paths(), 1, true))
	room := min(free, maxRoom)
	return sizes{
		fixed: job.Recording().Context - free,
		reply: room * 28 / 100, batch: room * 30 / 100, draft: room * 18 / 100, history: room * 6 / 100, lookUp: room * 14 / 100,
	}
}

// Cost is what extracting is expected to take, if no reply needs repair and no turn is looked up.
type Cost struct {
	Calls  int `json:"model_calls"`
	Tokens int `json:"tokens"`
}

// Estimate predicts a ticket's cost without calling the model.
func Estimate(job *model.Job, t cases.Ticket) Cost {
	// A case is about half as long as the turns it is written from, and JSON adds to a reply and to each entry.
	const shrink, replyFrame, entryFrame = 2, 80, 40
	s := sizesFor(job)
	var cost Cost
	read := 0
	for _, b := range split(t.Sources(), s.batch) {
		cost.Calls++
		cost.Tokens += s.fixed + min(read/shrink, s.draft) + b.tokens + min(b.tokens/shrink+replyFrame+entryFrame*len(b.lines), s.reply)
		read += b.tokens
	}
	cost.Calls++
	cost.Tokens += s.fixed + min(read, s.batch) + min(read/shrink, s.draft+s.history) + replyFrame
	return cost
}

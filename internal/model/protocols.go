package model

import (
	"maps"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// quirks are what a server has refused so far.
type quirks struct {
	completionTokens bool // it wants max_completion_tokens, not max_tokens
	noTemperature    bool
	format           format
	effort           int // an index of efforts
}

// efforts are the ways to tell a model not to spend its reply on thinking, in the
// order tried. Nothing is said until it has done so, or once every way was refused.
var efforts = []map[string]any{
	nil,
	{"reasoning_effort": "none", "chat_template_kwargs": map[string]any{"enable_thinking": false}}, // Ollama; llama.cpp and vLLM
	{"reasoning_effort": "none"},
	{"chat_template_kwargs": map[string]any{"enable_thinking": false}},
	{"reasoning_effort": "minimal"},
	{"reasoning_effort": "low"},
	nil,
}

// format is how much of the schema a server takes.
type format int

const (
	wholeSchema format = iota
	schemaWithoutLimits
	anyJSON
	plainText
)

// after returns the quirks that a refusal teaches.
func (q quirks) after(status int, body string) quirks {
	if status != http.StatusBadRequest && status != http.StatusUnprocessableEntity {
		return q
	}
	switch body = strings.ToLower(body); {
	case efforts[q.effort] != nil && (strings.Contains(body, "reasoning") || strings.Contains(body, "think") || strings.Contains(body, "chat_template")):
		q.effort++
	case strings.Contains(body, "max_completion_tokens") && !q.completionTokens:
		q.completionTokens = true
	case strings.Contains(body, "temperature") && !q.noTemperature:
		q.noTemperature = true
	case (strings.Contains(body, "schema") || strings.Contains(body, "format")) && q.format < plainText:
		q.format++
	}
	return q
}

// chatCompletions is OpenAI's API, which Azure, Gemini, Ollama, vLLM and llama.cpp also serve.
type chatCompletions struct{ azure bool }

func (chatCompletions) path() string { return "/chat/completions" }

func (p chatCompletions) authorise(h http.Header, key string) {
	switch {
	case key == "":
	case p.azure:
		h.Set("Api-Key", key)
	default:
		h.Set("Authorization", "Bearer "+key)
	}
}

func (chatCompletions) encode(r request, q quirks) map[string]any {
	body := map[string]any{"model": r.model, "messages": r.messages, "max_tokens": r.most}
	if q.completionTokens {
		delete(body, "max_tokens")
		body["max_completion_tokens"] = r.most
	}
	if !q.noTemperature {
		body["temperature"] = 0
	}
	maps.Copy(body, efforts[q.effort])
	switch q.format {
	case schemaWithoutLimits:
		r.schema = withoutLimits(r.schema)
		fallthrough
	case wholeSchema:
		body["response_format"] = map[string]any{"type": "json_schema", "json_schema": map[string]any{"name": "reply", "strict": true, "schema": r.schema}}
	case anyJSON:
		body["response_format"] = map[string]any{"type": "json_object"}
	case plainText:
	}
	return body
}

func (chatCompletions) decode(body gjson.Result) response {
	choice := body.Get("choices.0")
	finish := choice.Get("finish_reason").String()
	text, in := choice.Get("message.content").String(), body.Get("usage.prompt_tokens").Int()
	shown := body.Get("usage.completion_tokens").Int()
	out := max(shown, body.Get("usage.total_tokens").Int()-in) // some count thinking only in the total
	thoughts := choice.Get("message.reasoning").String() + choice.Get("message.reasoning_content").String()
	return response{
		text: text, tokensIn: int(in), tokensOut: int(out),
		thought: text == "" || thoughts != "" || out > shown || strings.Contains(text, "<think>") ||
			body.Get("usage.completion_tokens_details.reasoning_tokens").Int() > 0,
		refused: choice.Get("message.refusal").String() != "" || finish == "content_filter", cutOff: finish == "length",
	}
}

// messagesAPI is Anthropic's own API. Its OpenAI-compatible one ignores the schema.
type messagesAPI struct{}

func (messagesAPI) path() string { return "/messages" }

func (messagesAPI) authorise(h http.Header, key string) {
	h.Set("X-Api-Key", key)
	h.Set("Anthropic-Version", "2023-06-01")
}

func (messagesAPI) encode(r request, q quirks) map[string]any {
	body := map[string]any{"model": r.model, "system": r.messages[0].Content, "messages": r.messages[1:], "max_tokens": r.most}
	if !q.noTemperature {
		body["temperature"] = 0
	}
	if q.format < anyJSON {
		body["output_config"] = map[string]any{"format": map[string]any{"type": "json_schema", "schema": withoutLimits(r.schema)}}
	}
	return body
}

func (messagesAPI) decode(body gjson.Result) response {
	stop := body.Get("stop_reason").String()
	return response{
		text:     body.Get(`content.#(type=="text").text`).String(),
		tokensIn: int(body.Get("usage.input_tokens").Int()), tokensOut: int(body.Get("usage.output_tokens").Int()),
		refused: stop == "refusal", cutOff: stop == "max_tokens" || stop == "model_context_window_exceeded",
	}
}

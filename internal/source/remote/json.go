package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/inquest-dev/inquest/internal/source"
)

// ParseJSON checks a body's syntax and depth, and parses it lazily.
func ParseJSON(body []byte) (gjson.Result, bool) {
	if !json.Valid(body) {
		return gjson.Result{}, false
	}
	return gjson.ParseBytes(body), true
}

// Cell converts a JSON value. Arrays and objects stay JSON text.
func Cell(v gjson.Result) any {
	switch v.Type {
	case gjson.Number:
		if whole, err := strconv.ParseInt(v.Raw, 10, 64); err == nil {
			return whole
		}
		return v.Num
	case gjson.JSON:
		return v.Raw
	}
	return v.Value()
}

// SetFields puts an object's fields in the result's last row, nested ones under dotted names.
func SetFields(result *source.Result, prefix string, object gjson.Result) {
	const maxDepth = 4
	object.ForEach(func(key, value gjson.Result) bool {
		if value.IsObject() && strings.Count(prefix, ".") < maxDepth {
			SetFields(result, prefix+key.Str+".", value)
		} else {
			result.Set(prefix+key.Str, Cell(value))
		}
		return true
	})
}

// RenderJSON writes a JSON text whose values stay values: escaped inside a
// string, and whole JSON values outside one. Unless it is nil, inString spells
// a value for the string that follows the given text.
func RenderJSON(parts []source.Part, inString func(before string) (func(any) string, error)) (string, error) {
	tokens, err := source.Syntax{Quotes: `"`, Backslash: `"`}.Split(parts)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, token := range tokens {
		switch {
		case token.Value != nil:
			text.WriteString(jsonValue(token.Value.Value))
		case token.HasValue():
			spell := source.Spell
			if inString != nil {
				if spell, err = inString(text.String()); err != nil {
					return "", err
				}
			}
			text.WriteString(`"` + token.Join(nil, func(value any) string {
				quoted := jsonValue(spell(value))
				return quoted[1 : len(quoted)-1]
			}) + `"`)
		default:
			text.WriteString(token.Written())
		}
	}
	if strings.TrimSpace(text.String()) != "" && !json.Valid([]byte(text.String())) {
		return "", errors.New("the body is not valid JSON")
	}
	return text.String(), nil
}

func jsonValue(value any) string {
	if _, isDuration := value.(interface{ Hours() float64 }); isDuration {
		value = source.Spell(value)
	}
	text, err := json.Marshal(value)
	if err != nil { // NaN or an infinity
		return strconv.Quote(fmt.Sprint(value))
	}
	return string(text)
}

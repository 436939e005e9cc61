package bert

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	unorm "golang.org/x/text/unicode/norm"
)

// tokenizerJSON is the part of a Hugging Face tokenizer.json that WordPiece needs.
type tokenizerJSON struct {
	Normalizer struct {
		Type         string
		Lowercase    bool
		StripAccents *bool `json:"strip_accents"`
	}
	Model struct {
		Vocab   map[string]int32
		MaxWord int `json:"max_input_chars_per_word"`
	}
}

type tokenizer struct {
	ids                     map[string]int32
	maxWord                 int
	lowercase, stripAccents bool
}

func newTokenizer(file tokenizerJSON, vocabulary int) (*tokenizer, error) {
	if file.Normalizer.Type != "BertNormalizer" {
		return nil, errors.New("only BERT's WordPiece tokenizer is supported")
	}
	t := &tokenizer{ids: file.Model.Vocab, maxWord: file.Model.MaxWord, lowercase: file.Normalizer.Lowercase}
	t.stripAccents = t.lowercase
	if strip := file.Normalizer.StripAccents; strip != nil {
		t.stripAccents = *strip
	}
	for piece, id := range t.ids {
		if id < 0 || int(id) >= vocabulary {
			return nil, fmt.Errorf("token %q lies outside the model's vocabulary", piece)
		}
	}
	return t, nil
}

// encode returns at most limit token ids, counting the marks at both ends.
func (t *tokenizer) encode(text string, limit int) []int32 {
	ids := []int32{t.ids["[CLS]"]}
	for word := range strings.FieldsSeq(t.normalize(text)) {
		if ids = t.appendPieces(ids, word); len(ids) >= limit {
			break
		}
	}
	return append(ids[:min(len(ids), limit-1)], t.ids["[SEP]"])
}

// normalize folds text as BERT does, with spaces around what is a word by itself.
func (t *tokenizer) normalize(text string) string {
	if t.stripAccents {
		text = unorm.NFD.String(text)
	}
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			b.WriteByte(' ')
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
		case t.stripAccents && unicode.Is(unicode.Mn, r):
		case unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) || unicode.Is(unicode.Unified_Ideograph, r):
			b.WriteString(" " + string(r) + " ")
		case t.lowercase:
			b.WriteRune(unicode.ToLower(r))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// appendPieces splits a word greedily into the longest known pieces.
func (t *tokenizer) appendPieces(ids []int32, word string) []int32 {
	before := len(ids)
	if utf8.RuneCountInString(word) > t.maxWord {
		return append(ids, t.ids["[UNK]"])
	}
	for prefix := ""; word != ""; prefix = "##" {
		end := len(word)
		for ; end > 0; end-- {
			if id, ok := t.ids[prefix+word[:end]]; ok {
				ids = append(ids, id)
				break
			}
		}
		if end == 0 {
			return append(ids[:before], t.ids["[UNK]"])
		}
		word = word[end:]
	}
	return ids
}

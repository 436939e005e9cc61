package cases

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/inquest-dev/inquest/internal/embed"
)

type textKey = [sha256.Size]byte

// cachedEmbedder keeps every vector in a file, as the text's hash and then the
// values, so that a second run embeds nothing. It is for one goroutine.
type cachedEmbedder struct {
	embed.Embedder
	file    *os.File
	vectors map[textKey][]float32
}

func newCachedEmbedder(ctx context.Context, model embed.Embedder, dir string) (*cachedEmbedder, error) {
	// What the model makes of a fixed text gives the width, and tells apart models that share a name.
	probe, err := model.Embed(ctx, []string{"probe"})
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, err
	}
	name := sha256.Sum256(fmt.Appendf(nil, "%s %.2f", model.ID(), probe[0][:min(8, len(probe[0]))]))
	c := &cachedEmbedder{Embedder: model, vectors: map[textKey][]float32{}}
	if c.file, err = os.OpenFile(filepath.Join(dir, fmt.Sprintf("%x", name[:8])), os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o600); err != nil {
		return nil, err
	}
	var whole int64
	for reader := bufio.NewReader(c.file); ; {
		key, vector := textKey{}, make([]float32, len(probe[0]))
		if binary.Read(reader, binary.LittleEndian, key[:]) != nil || binary.Read(reader, binary.LittleEndian, vector) != nil {
			return c, os.Truncate(c.file.Name(), whole) // a record cut short would misalign the next
		}
		c.vectors[key], whole = vector, whole+int64(len(key)+binary.Size(vector))
	}
}

// Close leaves the model and the file open: several libraries share them.
func (c *cachedEmbedder) Close() error { return nil }

func (c *cachedEmbedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	keyOf := func(text string) textKey { return sha256.Sum256([]byte(text)) }
	missing := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return c.vectors[keyOf(text)] != nil })
	made, err := c.Embedder.Embed(ctx, missing)
	if err != nil {
		return nil, err
	}
	var records []byte
	for i, text := range missing {
		key := keyOf(text)
		c.vectors[key] = made[i]
		records, _ = binary.Append(append(records, key[:]...), binary.LittleEndian, made[i]) // fails only on other types
	}
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		vectors[i] = c.vectors[keyOf(text)]
	}
	_, err = c.file.Write(records)
	return vectors, err
}

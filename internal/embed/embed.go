// Package embed turns text into vectors, in process or through an endpoint.
package embed

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"runtime"
	"strings"

	"github.com/viterin/vek/vek32"
	"golang.org/x/sync/errgroup"

	"github.com/inquest-dev/inquest/internal/embed/bert"
)

// Off is the source that turns embeddings off.
const Off = "off"

const (
	// maxTokens of a text are read in process. The default model was trained at this length.
	maxTokens = 128
	// textsPerPass share one run of the encoder: enough to fill its tiles, few enough to stay in cache.
	textsPerPass = 8
)

// Embedder turns texts into vectors of length one. It is safe for concurrent use.
type Embedder interface {
	// ID names the model. Vectors made under different IDs cannot be compared.
	ID() string
	Embed(ctx context.Context, texts []string) ([][]float32, error)
	Close() error
}

// Config is the embedder section of the settings.
type Config struct {
	// Source is a model's name on huggingface.co, a folder, the base URL of an
	// OpenAI-compatible endpoint, or "off".
	Source string `yaml:"source"`
	// Model and Key go to an endpoint.
	Model string `yaml:"model"`
	Key   string `yaml:"key"`
}

// Defaults returns the settings used when nothing is configured.
func Defaults() Config { return Config{Source: "sentence-transformers/all-MiniLM-L6-v2"} }

// Validate reports settings that cannot work.
func (c Config) Validate() error {
	if c.Source == "" {
		return errors.New(`embedder.source: give a model's name or folder, an endpoint, or "off"`)
	}
	if u, err := url.Parse(c.Source); c.isEndpoint() && (err != nil || u.Host == "") {
		return errors.New("embedder.source: the endpoint is not a valid URL")
	}
	return nil
}

// Enabled reports whether there is an embedder to open.
func (c Config) Enabled() bool { return !strings.EqualFold(c.Source, Off) }

func (c Config) isEndpoint() bool {
	return strings.HasPrefix(c.Source, "http://") || strings.HasPrefix(c.Source, "https://")
}

// Open returns the configured embedder without using the network. A model that
// Download has not fetched yet is an error.
func (c Config) Open() (Embedder, error) {
	if c.isEndpoint() {
		return newEndpoint(c)
	}
	dir, onHub := c.folder()
	if _, err := os.Stat(dir); err != nil && onHub {
		return nil, fmt.Errorf("model %s is not downloaded yet: run `inquest cases embed`", c.Source)
	} else if err != nil {
		return nil, fmt.Errorf("embedder %q is not a folder, an endpoint or a model's name (owner/model)", c.Source)
	}
	model, err := bert.Load(dir)
	if err != nil {
		return nil, fmt.Errorf("model in %s: %w", dir, err)
	}
	return local{model}, nil
}

type local struct{ *bert.Model }

func (l local) ID() string { return "bert:" + l.Fingerprint }

func (l local) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	workers := runtime.GOMAXPROCS(0)
	size := max(1, min(textsPerPass, len(texts)/workers))
	var group errgroup.Group
	group.SetLimit(workers)
	for start := 0; start < len(texts); start += size {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			batch := l.Encode(texts[start:min(start+size, len(texts))], maxTokens)
			copy(vectors[start:], batch)
			return normalize(batch)
		})
	}
	return vectors, group.Wait()
}

func normalize(vectors [][]float32) error {
	for _, v := range vectors {
		if len(v) == 0 || len(v) != len(vectors[0]) {
			return errors.New("the model returned vectors that are missing or of unequal length")
		}
		length := vek32.Norm(v)
		if length == 0 || math.IsNaN(float64(length)) || math.IsInf(float64(length), 0) {
			return errors.New("the model returned a vector with no direction")
		}
		vek32.DivNumber_Inplace(v, length)
	}
	return nil
}

package source_test

import (
	"os"
	"testing"

	"github.com/inquest-dev/inquest/internal/source"
)

func TestASecretSavedOnWindowsIsTheSame(t *testing.T) {
	path := t.TempDir() + "/token"
	for _, saved := range []string{"ab\n", "\xef\xbb\xbfab\r\n", "\xff\xfea\x00b\x00\r\x00\n\x00"} {
		if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := source.Secret("file:" + path).Reveal(); got != "ab" {
			t.Errorf("%q gave %q (%v)", saved, got, err)
		}
	}
}

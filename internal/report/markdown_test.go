package report

import "testing"

func TestBareAddressesAreNoLinks(t *testing.T) {
	if got, want := escapeMarkdown("see www.example.com or https://example.com"), `see www\.example.com or https\://example.com`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

package report

import (
	"slices"
	"testing"
)

func TestACutLineKeepsNamesWhole(t *testing.T) {
	got := wrap("it began on the db-eu-westernmost replica first", 16, 2)
	if want := []string{"it began on the", "db-eu-westernmo…"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

package table

import (
	"testing"
	"time"
)

func TestSerialDatesFrom1904(t *testing.T) {
	c := Clock{From1904: true}
	c.Learn([]string{"44561.5"})
	if got, err := c.Parse("44561.5"); err != nil || !got.Equal(time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)) {
		t.Errorf("got %v, %v", got, err)
	}
}

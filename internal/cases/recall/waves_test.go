package recall_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/inquest-dev/inquest/internal/cases"
)

func TestRecencyCountsOnlyWhereProblemsComeInWaves(t *testing.T) {
	const count = 200
	for first, topic := range map[string]func(day int) int{
		"NEW": func(day int) int { return day / 4 },  // a problem lasts four days
		"OLD": func(day int) int { return day % 50 }, // it returns every fifty
	} {
		var tickets []cases.Ticket
		add := func(id, title string, daysAgo int) {
			made := ticket(id, title, "Nothing much.")
			made.Created = time.Now().AddDate(0, 0, -daysAgo)
			tickets = append(tickets, made)
		}
		for day := range count {
			add(fmt.Sprint("N-", day), fmt.Sprint("trouble", topic(day), "x", topic(day)), count-day)
		}
		add("OLD", "Checkout hangs on payment", 900)
		add("NEW", "Checkout hangs on login", 0)
		m := newTeam(t)
		m.add(m.open(nil), tickets...)
		if got := m.ids(m.open(nil), "checkout hangs on payment"); !strings.HasPrefix(got, first) {
			t.Errorf("got %s, want %s first", got, first)
		}
	}
}

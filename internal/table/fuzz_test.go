package table_test

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/inquest-dev/inquest/internal/table"
)

func FuzzCellsSurviveAnySpreadsheet(f *testing.F) {
	f.Add(`a, "b"`, "x;y", uint8(0))
	f.Add("5\" disk", "two\nlines", uint8(5))
	f.Fuzz(func(t *testing.T, a, b string, dialect uint8) {
		want := []string{"1", strings.TrimSpace(a), strings.TrimSpace(b)}
		if strings.ContainsFunc(a+" "+b, func(r rune) bool { return r == unicode.ReplacementChar || unicode.IsControl(r) && r != '\n' }) {
			t.Skip()
		}
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = rune(",;\t"[dialect%3]), dialect&4 != 0
		if err := w.WriteAll([][]string{{"id", "title", "note"}, want, {"2", "x", "y"}}); err != nil {
			t.Fatal(err)
		}
		r, err := table.Open(strings.NewReader(text.String()), nil)
		if err != nil {
			t.Fatalf("%q: %v", text.String(), err)
		}
		if row, err := r.Next(); err != nil || !slices.Equal(row.Cells, want) {
			t.Errorf("%q gives %q, %v", text.String(), row.Cells, err)
		}
	})
}

func FuzzRowsFitTheirHeader(f *testing.F) {
	f.Add("Export;;\n\nid; title;\n1;\"a\r\nb\"\n;;\n# note\n2")
	f.Add("sep=;\r\na;b\r1;2")
	f.Fuzz(func(t *testing.T, text string) {
		r, err := table.Open(strings.NewReader(text), nil)
		for line := 0; err == nil; {
			var row table.Row
			if row, err = r.Next(); err == nil && (len(row.Cells) != len(r.Header) || row.Line <= line) {
				t.Fatalf("%q on line %d, after line %d, under %q", row.Cells, row.Line, line, r.Header)
			}
			line = row.Line
		}
	})
}

func FuzzATimeThatIsReadCanBeWrittenAndReadAgain(f *testing.F) {
	for _, seed := range []string{"1.7999571e9", "20270114T200500Z", "2027-01-14 21:05 Europe/Paris", "14/Jan/27 8:05 PM", "Thu Jan 14 12:05:00 PST 2027", "Dec 31 23:00:00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		clock := table.Clock{Near: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)}
		if _, size, _ := clock.Prefix(text); size > len(text) {
			t.Fatalf("a prefix of %d bytes", size)
		}
		first, err := clock.Parse(text)
		if err != nil {
			return
		}
		written, err := first.UTC().MarshalText() // as every stored time is
		if again, _ := table.ParseTime(string(written)); err != nil || !again.Equal(first) {
			t.Errorf("%q is %v, then %v: %v", text, first, again, err)
		}
	})
}

// A Clock remembers the last minute that it read, which must change nothing but its speed.
func FuzzAClockReadsAsAFreshOneDoes(f *testing.F) {
	f.Add("2027-01-04T08:00:", "01Z", "59.5+02:00 x")
	f.Add("Jan 4 08:00:", "01 PM 2020", "02 host")
	f.Add("2027-01-04 08:00:", "01 Europe/Paris", "61")
	f.Add("20270104T0800", ":01", ":02")
	f.Fuzz(func(t *testing.T, opening, first, second string) {
		fresh := table.Clock{Order: table.DayFirst, Near: time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)}
		used := fresh
		_, _, _ = used.Prefix(opening + first)
		got, gotSize, gotErr := used.Prefix(opening + second)
		want, wantSize, wantErr := fresh.Prefix(opening + second)
		if gotSize != wantSize || (gotErr == nil) != (wantErr == nil) || wantSize > 0 && !got.Equal(want) {
			t.Errorf("got %s of %d bytes (%v), want %s of %d (%v)", got, gotSize, gotErr, want, wantSize, wantErr)
		}
	})
}

package table_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/inquest-dev/inquest/internal/table"
)

func TestOpen(t *testing.T) {
	const clean = "id,title,note\n1,\"a, \"\"b\"\"\",\"x\ny\"\n2,5\" disk,\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean": clean, "UTF-16": utf16, "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"CR, with LF in a cell": strings.ReplaceAll(strings.ReplaceAll(clean, "\n", "\r"), "x\ry", "x\ny"),
		"messy":                 "Export;;\n\nid; title; note;\n1;\"a, \"\"b\"\"\";\"x\r\ny\"\n;;\nid;title;note\n# note\n2;5\" disk",
	} {
		r, err := table.Open(strings.NewReader(text), nil)
		if err != nil {
			t.Fatal(name, err)
		}
		rows := [][]string{r.Header}
		for row, err := r.Next(); !errors.Is(err, io.EOF); row, err = r.Next() {
			if rows = append(rows, row.Cells); err != nil {
				t.Fatal(name, err)
			}
		}
		if got := fmt.Sprintf("%q", rows); got != `[["id" "title" "note"] ["1" "a, \"b\"" "x\ny"] ["2" "5\" disk" ""]]` {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestTimes(t *testing.T) {
	want := time.Date(2027, 1, 14, 20, 5, 0, 0, time.UTC)
	for _, text := range []string{
		"1799957100", "1799957100000", "1799957100000000", "1799957100000000000", "1.7999571e9", "1,799,957,100",
		"2027-01-14T20:05:00Z", "2027-01-14T21:05:00.000+0100", "2027/01/14 20:05", "20270114T200500Z",
		"2027-01-15 01:35:00 +05:30", "2027-01-14 21:05:00 +0100 CET", "2027-01-14 21:05 Europe/Paris",
		"14/01/2027 20:05", "1/14/2027 8:05 PM", "14.01.2027 20:05:00", "14/Jan/27 8:05 PM", "14/Jan/2027:20:05:00 +0000",
		"Thu, 14 Jan 2027 20:05:00 GMT", "Thu Jan 14 12:05:00 PST 2027", "January 14th, 2027 at 8:05 pm", "Jan 14, 2027 @ 20:05:00.000",
	} {
		if got, err := table.ParseTime(text); err != nil || !got.Equal(want) {
			t.Errorf("%s: %v, %v", text, got, err)
		}
	}
	for text, cause := range map[string]string{
		"01/02/2027": "ambiguous", "2027-01-14 20:05 IST": "several zones", "2027-02-30": "no such date", "soon": "not a time", "": "not a time",
	} {
		if _, err := table.ParseTime(text); !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestClockSettlesWhatOneValueCannot(t *testing.T) {
	var learnt table.Clock
	learnt.Learn([]string{"01/02/2027", "01/13/2027"})
	near := table.Clock{Near: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)}
	for _, c := range []struct {
		clock      table.Clock
		text, want string
	}{{learnt, "01/02/2027", "2027-01-02"}, {near, "02/01/2027", "2027-01-02"}, {near, "Dec 31 23:00:00", "2026-12-31"}} {
		if got, err := c.clock.Parse(c.text); err != nil || got.Format(time.DateOnly) != c.want {
			t.Errorf("%s: %v, %v", c.text, got, err)
		}
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]float64{"1,234.5": 1234.5, "1 234": 1234, "(5)": -5, "−2e3": -2000, "2 KiB": 2048, "7%": 7, "+1": 1} {
		if got, _, ok := (table.Numbers{}).Parse(text); !ok || got != want {
			t.Errorf("%s: %g", text, got)
		}
	}
	for _, text := range []string{"1,5", "v1", "1.2.3", "10 apples", "K", "1e999"} {
		if got, _, ok := (table.Numbers{}).Parse(text); ok || !math.IsNaN(got) {
			t.Errorf("%s: %g", text, got)
		}
	}
}

func FuzzDecimalAgreesWithStrconv(f *testing.F) {
	for _, seed := range []string{"0.1", "-123456.789012345", "9007199254740993", "1e-7,2", ".5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if got, size := table.Decimal(s); size > 0 {
			if want, err := strconv.ParseFloat(s[:size], 64); err != nil || got != want {
				t.Errorf("%q: %g, want %g", s, got, want)
			}
		}
	})
}

func TestSeparatorIgnoresWhatQuotedCellsHold(t *testing.T) {
	const head = "id,title,description\n1,Crash\there,\"open();\nread();\nclose();\nexit();\"\n"
	for _, text := range []string{head, head + "2,Cut off,\"a;\nb;\nc;\nd;\n"} {
		if got := table.Separator([]byte(text)); got != ',' {
			t.Errorf("got %q for %q", got, text)
		}
	}
}

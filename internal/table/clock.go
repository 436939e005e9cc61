package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// DateOrder says how to read a date such as 01/02/2027.
type DateOrder uint8

// The date orders.
const (
	UnknownOrder DateOrder = iota
	DayFirst
	MonthFirst
)

const (
	// Spreadsheets count days. Serials from 1995 to 2099 are taken as dates.
	firstSerial, lastSerial, unixSerial = 34700, 73050, 25569
	serialOf1904                        = 1462
	// Two readings of a date are at least 27 days apart, so one within a week of a known time is the one meant.
	nearEnough = 7 * 24 * time.Hour
)

// ErrNotTime is wrapped when a text is no time at all, as opposed to an ambiguous one.
var ErrNotTime = errors.New("not a time")

// Clock reads the times of one column or file. The zero value is ready.
type Clock struct {
	// Order is set by the caller, by Learn, or by the first date that settles it.
	Order DateOrder
	// Near, if known, settles the order and supplies a missing year.
	Near time.Time
	// Zone is for times written without one. If it is nil they are UTC, and AssumedUTC is set.
	Zone       *time.Location
	AssumedUTC bool

	// From1904 is set for a workbook whose serial dates count from 1904, as old Macs did.
	From1904 bool

	serial bool
	last   lastMinute
}

// lastMinute saves scanning and resolving the same minute for each line that has it.
type lastMinute struct {
	text    [40]byte // an opening and the colon after it
	scanned opening

	opening opening // in this zone, it began at start
	zone    *time.Location
	start   time.Time
}

// ParseTime reads one time: Unix seconds, milli-, micro- or nanoseconds, or a written date.
func ParseTime(s string) (time.Time, error) { return new(Clock).Parse(s) }

// Learn settles what one value cannot: the order of day and month, and whether
// numbers are a spreadsheet's serial dates.
func (c *Clock) Learn(column []string) {
	var serials, others int
	for _, cell := range column {
		if value, size := Decimal(cell); size > 0 && size == len(cell) {
			if c.From1904 {
				value += serialOf1904
			}
			if value >= firstSerial && value <= lastSerial {
				serials++
			} else {
				others++
			}
		} else if w := (written{}); w.scan(cell) && w.unordered {
			c.learnOrder(w)
		}
	}
	c.serial = serials > 0 && others == 0
}

func (c *Clock) learnOrder(w written) {
	switch {
	case c.Order != UnknownOrder:
	case w.day > 12:
		c.Order = DayFirst
	case w.month > 12:
		c.Order = MonthFirst
	}
}

// Parse reads a text that is wholly a time, and returns it in UTC.
func (c *Clock) Parse(s string) (time.Time, error) {
	s = strings.TrimSpace(s)
	if t, ok := c.number(s); ok {
		return t, nil
	}
	if w := (written{}); c.scan(&w, s) && w.size == len(s) {
		return c.resolve(&w, s)
	}
	return time.Time{}, fmt.Errorf("%q is %w; write it like 2027-01-31T14:05:00Z or as Unix time", s, ErrNotTime)
}

// ParseJSON reads a JSON string or number. It is zero if absent, or in year 1, which Alertmanager writes for none.
func (c *Clock) ParseJSON(value json.RawMessage) (time.Time, error) {
	var text string
	if json.Unmarshal(value, &text) != nil {
		text = string(value)
	}
	if strings.TrimSpace(text) == "" || strings.HasPrefix(text, "0001-") {
		return time.Time{}, nil
	}
	return c.Parse(text)
}

// Prefix reads a date with a time of day at the start of s. Its size is 0 if there is none.
func (c *Clock) Prefix(s string) (t time.Time, size int, err error) {
	var w written
	if !c.scan(&w, s) || !w.hasTime {
		return t, 0, nil
	}
	if t, err = c.resolve(&w, s[:w.size]); err != nil && errors.Is(err, ErrNotTime) {
		return t, 0, nil
	}
	return t, w.size, err
}

func (c *Clock) scan(w *written, s string) bool {
	last := &c.last
	if n := last.scanned.minuteEnd + 1; n > 1 && len(s) >= n && s[:n] == string(last.text[:n]) {
		w.opening = last.scanned
		if w.scanPastMinute(s, false); w.hasTime {
			return true
		}
		*w = written{}
	}
	if !w.scan(s) {
		return false
	}
	if n := w.minuteEnd + 1; w.hasTime && n <= min(len(s), len(last.text)) && s[n-1] == ':' {
		var bare written // without the year or the "PM" that may follow
		bare.scan(s[:n])
		last.scanned = bare.opening
		copy(last.text[:], s[:n])
	}
	return true
}

func (c *Clock) number(s string) (time.Time, bool) {
	if strings.IndexByte(s, ':') >= 0 {
		return time.Time{}, false
	}
	if count, err := wholeNumber(s); err == nil && count >= 1e17 {
		return time.Unix(0, count).UTC(), true
	}
	value, size := Decimal(s)
	if size != len(s) { // a spreadsheet has regrouped it
		if len(s) == 0 || strings.Trim(s, "0123456789,. \u00a0\u202f") != "" {
			return time.Time{}, false
		}
		mark, sure := decimalMark(s)
		var ok bool
		if value, _, ok = (Numbers{DecimalComma: sure && mark == ','}).Parse(s); !ok {
			return time.Time{}, false
		}
	}
	switch {
	case s == "" || value < 0 || value >= 9e18:
		return time.Time{}, false
	case c.serial:
		if c.From1904 {
			value += serialOf1904
		}
		t := time.UnixMilli(int64(math.Round((value - unixSerial) * 86_400_000))).UTC()
		return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), c.zone()).UTC(), true
	case value < 1e11:
		value *= 1e6
	case value < 1e14:
		value *= 1e3
	case value >= 1e17:
		value /= 1e3
	}
	return time.UnixMicro(int64(math.Round(value))).UTC(), true
}

// wholeNumber reads nanoseconds, which a float cannot hold exactly.
func wholeNumber(s string) (int64, error) {
	if len(s) < 18 || s[4]-'0' > 9 || s[10]-'0' > 9 {
		return 0, strconv.ErrSyntax
	}
	return strconv.ParseInt(s, 10, 64)
}

func (c *Clock) zone() *time.Location {
	if c.Zone == nil {
		c.AssumedUTC = true
		return time.UTC
	}
	return c.Zone
}

func (c *Clock) resolve(w *written, text string) (time.Time, error) {
	if w.vagueZone != "" && c.Zone == nil {
		return time.Time{}, fmt.Errorf("%q: several zones are called %s; write an offset such as +08:00", text, w.vagueZone)
	}
	if w.zone == nil {
		w.zone = c.zone()
	}
	if last := &c.last; w.opening != last.opening || w.zone != last.zone {
		start, err := c.resolveMinute(*w, text)
		if err != nil {
			return start, err
		}
		last.opening, last.zone, last.start = w.opening, w.zone, start
	}
	return c.last.start.Add(time.Duration(w.second)*time.Second + time.Duration(w.nano) - w.offset), nil
}

func (c *Clock) resolveMinute(w written, text string) (time.Time, error) {
	if w.year == 0 { // syslog: the latest year that is not in the future
		near := c.Near
		if near.IsZero() {
			near = time.Now()
		}
		for w.year = near.Year() + 1; w.minuteStart().Sub(near) > nearEnough; {
			w.year--
		}
	}
	if w.unordered && w.day != w.month {
		swapped := w
		swapped.day, swapped.month = w.month, w.day
		switch c.learnOrder(w); {
		case c.Order == DayFirst:
		case c.Order == MonthFirst:
			w = swapped
		case w.minuteStart().Sub(c.Near).Abs() < nearEnough:
			c.Order = DayFirst
		case swapped.minuteStart().Sub(c.Near).Abs() < nearEnough:
			c.Order, w = MonthFirst, swapped
		default:
			return time.Time{}, fmt.Errorf("%q is ambiguous: the day or the month could come first; write dates like 2027-01-31", text)
		}
	}
	t := w.minuteStart()
	if w.month < 1 || w.month > 12 || t.Day() != w.day {
		return time.Time{}, fmt.Errorf("%q is %w: there is no such date", text, ErrNotTime)
	}
	return t.UTC(), nil
}

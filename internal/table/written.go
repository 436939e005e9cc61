package table

import (
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone database
)

// opening is a date as spelled, up to its minute. It is all that most neighbouring lines of a log have in common.
type opening struct {
	year, month, day int // year is 0 if left out
	hour, minute     int
	unordered        bool // day and month may be the other way round
	minuteEnd        int  // where the minute ends in the text
}

// written is a date as spelled, before a Clock fills in what it leaves open.
type written struct {
	opening
	second, nano int
	hasTime      bool
	zone         *time.Location // nil if left out; UTC beside an offset
	offset       time.Duration
	vagueZone    string
	size         int
}

// minuteStart leaves out the seconds and the offset.
func (w written) minuteStart() time.Time {
	return time.Date(w.year, time.Month(w.month), w.day, w.hour, w.minute, 0, 0, w.zone)
}

// cursor is the text yet to be read.
type cursor string

// scan reads the date at the start of s. One pass takes every usual spelling,
// which is many times faster than trying layouts on each log line.
func (w *written) scan(s string) bool {
	c := cursor(s)
	if !c.date(w) {
		return false
	}
	w.size = len(s) - len(c)
	if basic, ok := c.hourAndMinute(w); ok {
		w.minuteEnd = len(s) - len(c)
		w.scanPastMinute(s, basic)
	}
	return w.year != 0 || w.hasTime
}

// scanPastMinute reads on from a known opening. A basic time has no colons.
func (w *written) scanPastMinute(s string, basic bool) {
	c := cursor(s[w.minuteEnd:])
	if ahead := c; basic || ahead.skip(":") {
		if second, digits := ahead.number(2); digits == 2 {
			c, w.second = ahead, second
			w.nano = c.fraction()
		}
	}
	c.halfOfDay(w)
	if w.hasTime = w.hour < 24 && w.minute < 60 && w.second <= 60; !w.hasTime {
		return
	}
	w.second = min(w.second, 59)
	c.zone(w)
	if ahead := c; w.year == 0 && ahead.skip(" ") { // Mon Jan 2 15:04:05 UTC 2006
		if year, digits := ahead.number(5); digits == 4 && year >= 1970 && year < 2100 {
			c, w.year = ahead, year
		}
	}
	w.size = len(s) - len(c)
}

func (c *cursor) date(w *written) bool {
	if word := c.word(); word != "" {
		if nameIndex(word, weekdays[:]) > 0 {
			c.skip(", ")
			word = c.word()
		}
		if word != "" {
			return c.afterMonthName(w, word)
		}
	}
	first, digits := c.number(8)
	if digits == 8 && strings.HasPrefix(string(*c), "T") {
		w.year, w.month, w.day = first/10000, first/100%100, first%100
		return true
	}
	dotted := strings.HasPrefix(string(*c), ".")
	if digits == 0 || digits == 3 || digits > 4 || !c.skip("-/. ") {
		return false
	}
	second, n := c.number(2)
	named := n == 0
	if named {
		second = nameIndex(c.word(), months[:])
	}
	if second == 0 || !c.skip("-/.") && !named {
		return false
	}
	c.skip(", ")
	third, n := c.number(4)
	switch {
	case digits == 4 && n > 0:
		w.year, w.month, w.day = first, second, third
	case n == 2 || n == 4:
		w.year, w.month, w.day, w.unordered = fullYear(third), second, first, !named && !dotted
	}
	return w.year != 0
}

func (c *cursor) afterMonthName(w *written, month string) bool {
	if w.month = nameIndex(month, months[:]); w.month == 0 {
		return false
	}
	c.skip(".-/ ")
	w.day, _ = c.number(2)
	ahead := *c
	ahead.word() // the "th" of "4th"
	ahead.skip(",-/ ")
	if year, digits := ahead.number(4); digits == 4 {
		*c, w.year = ahead, year
	}
	return w.day > 0
}

// fullYear reads two digits as POSIX does.
func fullYear(year int) int {
	switch {
	case year < 69:
		return 2000 + year
	case year < 100:
		return 1900 + year
	}
	return year
}

func (c *cursor) hourAndMinute(w *written) (basic, ok bool) {
	*c = cursor(strings.TrimPrefix(string(*c), " at"))
	basic = strings.HasPrefix(string(*c), "T") && len(*c) >= 7 && !strings.Contains(string(*c)[:7], ":")
	if !c.skip("Tt _:,@-") {
		return false, false
	}
	hour, digits := c.number(2)
	if digits == 0 || !basic && !c.skip(":") {
		return false, false
	}
	minute, digits := c.number(2)
	if digits == 2 {
		w.hour, w.minute = hour, minute
	}
	return basic, digits == 2
}

func (c *cursor) halfOfDay(w *written) {
	ahead := *c
	ahead.skip(" \u202f")
	switch half := ahead.word(); {
	case len(half) != 2:
	case strings.EqualFold(half, "am"):
		*c, w.hour = ahead, w.hour%12
	case strings.EqualFold(half, "pm"):
		*c, w.hour = ahead, w.hour%12+12
	}
}

func (c *cursor) fraction() int {
	ahead := *c
	if !ahead.skip(".,") {
		return 0
	}
	nano, digits := ahead.number(9)
	if digits > 0 {
		*c = ahead
	}
	return nano * int(powersOfTen[9-digits])
}

func (c *cursor) zone(w *written) {
	ahead := *c
	ahead.skip(" ")
	if ahead.offset(w) {
		*c = ahead
		if ahead.skip(" ") { // Go prints the zone's name after its offset
			if _, known := zoneOffset(ahead.word()); known {
				*c = ahead
			}
		}
		return
	}
	start := ahead
	name := ahead.word()
	switch offset, known := zoneOffset(name); {
	case known && offset == vague:
		*c, w.vagueZone = ahead, name
	case known:
		w.zone, w.offset = time.UTC, offset
		if *c = ahead; offset == 0 && ahead.offset(w) {
			*c = ahead
		}
	case name != "" && strings.HasPrefix(string(ahead), "/"):
		name, _, _ = strings.Cut(string(start), " ")
		if w.zone = namedZone(name); w.zone != nil {
			*c = start[len(name):]
		}
	}
}

func (c *cursor) offset(w *written) bool {
	if len(*c) < 2 || (*c)[0] != '+' && (*c)[0] != '-' {
		return false
	}
	ahead := (*c)[1:]
	hours, digits := ahead.number(2)
	if digits == 0 || hours > 14 {
		return false
	}
	minutes, rest := 0, ahead
	rest.skip(":")
	if n, digits := rest.number(2); digits == 2 {
		minutes, ahead = n, rest
	}
	w.zone, w.offset = time.UTC, time.Duration(hours*60+minutes)*time.Minute
	if (*c)[0] == '-' {
		w.offset = -w.offset
	}
	*c = ahead
	return true
}

// vague stands for the offset of an abbreviation that several zones share.
const vague time.Duration = -1

func zoneOffset(name string) (offset time.Duration, known bool) {
	hours := 0
	switch name {
	case "Z", "z", "UTC", "GMT", "UT", "WET", "utc":
	case "CET", "BST", "WEST":
		hours = 1
	case "CEST", "EET", "SAST":
		hours = 2
	case "EEST", "MSK":
		hours = 3
	case "SGT", "HKT", "AWST":
		hours = 8
	case "JST", "KST":
		hours = 9
	case "AEST":
		hours = 10
	case "AEDT":
		hours = 11
	case "NZST":
		hours = 12
	case "NZDT":
		hours = 13
	case "BRT":
		hours = -3
	case "EDT":
		hours = -4
	case "EST", "CDT":
		hours = -5
	case "MDT":
		hours = -6
	case "MST", "PDT":
		hours = -7
	case "PST":
		hours = -8
	case "CST", "IST", "AST":
		return vague, true
	default:
		return 0, false
	}
	return time.Duration(hours) * time.Hour, true
}

var namedZones sync.Map // of *time.Location, because loading one reads a file

func namedZone(name string) *time.Location {
	switch region, _, _ := strings.Cut(name, "/"); region {
	case "Africa", "America", "Asia", "Atlantic", "Australia", "Etc", "Europe", "Indian", "Pacific", "US":
	default:
		return nil
	}
	if zone, ok := namedZones.Load(name); ok {
		return zone.(*time.Location)
	}
	name = strings.Clone(name)
	zone, err := time.LoadLocation(name)
	if err == nil {
		namedZones.Store(name, zone)
	}
	return zone
}

var (
	months = [...]string{
		"january", "february", "march", "april", "may", "june",
		"july", "august", "september", "october", "november", "december",
	}
	weekdays = [...]string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}
)

// nameIndex returns the position, from 1, of the name that word abbreviates, or 0.
func nameIndex(word string, names []string) int {
	for i, name := range names {
		if len(word) >= 3 && len(word) <= len(name) && word[0]|0x20 == name[0] && strings.EqualFold(word, name[:len(word)]) {
			return i + 1
		}
	}
	return 0
}

func (c *cursor) number(maxDigits int) (value, digits int) {
	for s := (*c)[:min(maxDigits, len(*c))]; digits < len(s) && s[digits]-'0' <= 9; digits++ {
		value = value*10 + int(s[digits]-'0')
	}
	*c = (*c)[digits:]
	return value, digits
}

func (c *cursor) word() string {
	n := 0
	for n < len(*c) && ((*c)[n]|0x20)-'a' < 26 {
		n++
	}
	word := string((*c)[:n])
	*c = (*c)[n:]
	return word
}

// skip passes any of the given bytes, and reports whether there was one.
func (c *cursor) skip(set string) bool {
	before := len(*c)
	*c = cursor(TrimFew(string(*c), set))
	return len(*c) < before
}

// TrimFew is strings.TrimLeft for a few bytes, where making a set of them would take longer than the trimming.
func TrimFew(s, few string) string {
	for i := 0; i < len(few) && s != ""; i++ {
		if s[0] == few[i] {
			s, i = s[1:], -1
		}
	}
	return s
}

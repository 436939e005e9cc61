package table

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Numbers reads the numbers of one table. The zero value takes a decimal point.
type Numbers struct{ DecimalComma bool }

// LearnNumbers decides from some columns of the sample whether a comma marks
// decimals or thousands. It fails if every mark could be either; a point is
// doubted only between semicolons, which locales with a decimal comma use.
func (t *Reader) LearnNumbers(columns []int) (Numbers, error) {
	semicolons := t.records != nil && t.records.separator == ';'
	var comma, point int
	var ambiguous error
	for _, row := range t.Sample {
		for _, column := range columns {
			digits, _ := splitUnit(row.Cells[column])
			switch mark, sure := decimalMark(digits); {
			case sure && mark == ',':
				comma++
			case sure:
				point++
			case ambiguous == nil && (mark == ',' || mark == '.' && semicolons):
				ambiguous = fmt.Errorf("line %d: the mark in %q could be for decimals or thousands; "+
					"save the table with commas between cells, decimal points and no grouping", row.Line, digits)
			}
		}
	}
	if comma+point == 0 {
		return Numbers{}, ambiguous
	}
	return Numbers{DecimalComma: comma > point}, nil
}

// decimalMark guesses a number's decimal mark from its last point or comma.
func decimalMark(digits string) (mark byte, sure bool) {
	last := strings.LastIndexAny(digits, ".,")
	if last < 0 {
		return 0, false
	}
	mark = digits[last]
	whole := strings.TrimLeft(digits[:last], "+-")
	if strings.IndexByte(whole, mark) >= 0 { // repeated, so it groups
		return '.' + ',' - mark, true
	}
	return mark, len(digits)-last-1 != 3 || len(whole) > 3 || whole == "0" || whole == ""
}

// Parse reads a cell. A blank or a word for "missing" is NaN. A unit after the
// number, as Grafana writes it, is scaled to the base unit that is returned.
func (n Numbers) Parse(cell string) (value float64, unit string, ok bool) {
	if value, size := Decimal(cell); size == len(cell) && size > 0 && !n.DecimalComma {
		return value, "", true
	}
	if IsMissing(cell) {
		return math.NaN(), "", true
	}
	digits, suffix := splitUnit(cell)
	unit, scale, ok := baseUnit(suffix)
	if !ok {
		return math.NaN(), "", false
	}
	decimal, group := ".", ","
	if n.DecimalComma {
		decimal, group = group, decimal
	}
	whole, fraction, _ := strings.Cut(digits, decimal)
	groups := strings.Split(strings.ReplaceAll(whole, " ", group), group)
	for _, g := range groups[1:] {
		if len(g) != 3 { // not grouping, so perhaps a plain number among decimal commas
			value, err := strconv.ParseFloat(digits, 64)
			if err != nil {
				return math.NaN(), "", false
			}
			return value * scale, unit, true
		}
	}
	if digits = strings.Join(groups, ""); fraction != "" {
		digits += "." + fraction
	}
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return math.NaN(), "", false
	}
	return value * scale, unit, true
}

// IsMissing reports whether a cell says that there is no finite value.
func IsMissing(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "-", "--", "–", "—", "nan", "-nan", "na", "n/a", "null", "none", "nil", "undefined", "no data", `\n`,
		"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "#n/a", "#div/0!", "#value!", "#num!", "#ref!":
		return true
	}
	return false
}

// splitUnit parts a cell into a number with an ordinary sign, and what follows it.
func splitUnit(cell string) (digits, unit string) {
	if _, size := Decimal(cell); size == len(cell) {
		return cell, ""
	}
	cell = strings.Map(func(r rune) rune {
		if r >= '！' && r <= '９' { // full-width forms
			return r - '！' + '!'
		}
		switch r {
		case '−':
			return '-'
		case '\u00a0', '\u202f', '\'', '’':
			return ' '
		}
		return r
	}, cell)
	if len(cell) > 2 && cell[0] == '(' && cell[len(cell)-1] == ')' {
		cell = "-" + cell[1:len(cell)-1]
	} else if rest, ok := strings.CutSuffix(cell, "-"); ok {
		cell = "-" + rest
	}
	end := strings.LastIndexAny(cell, "0123456789") + 1
	if strings.Trim(cell[:end], "0123456789+-.,eE ") != "" {
		return "", cell
	}
	return strings.TrimSpace(cell[:end]), strings.TrimSpace(cell[end:])
}

// baseUnit knows the units whose prefix changes from cell to cell in a formatted export.
func baseUnit(suffix string) (unit string, scale float64, ok bool) {
	switch suffix {
	case "", "%", "s", "req/s", "ops/s", "io/s", "p/s", "rps", "°C":
		return suffix, 1, true
	case "ns":
		return "s", 1e-9, true
	case "us", "µs", "μs":
		return "s", 1e-6, true
	case "ms":
		return "s", 1e-3, true
	case "min", "mins":
		return "s", 60, true
	case "h", "hour", "hours":
		return "s", 3600, true
	case "Mil":
		return "", 1e6, true
	case "Bil":
		return "", 1e9, true
	}
	scale = 1
	if power := strings.IndexByte("KMGTP", strings.ToUpper(suffix)[0]); power >= 0 && suffix != "m" {
		base := 1000.0
		if suffix = suffix[1:]; strings.HasPrefix(suffix, "i") {
			base, suffix = 1024, suffix[1:]
		}
		scale = math.Pow(base, float64(power+1))
	}
	switch suffix = strings.TrimSpace(suffix); suffix {
	case "", "B", "B/s", "b/s", "req/s", "ops/s", "io/s", "p/s":
		return suffix, scale, true
	}
	return "", 0, false
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// Decimal reads a plain number at the start of s, exactly as strconv would, and
// returns its length, or 0 if there is none. Most cells take its short path.
func Decimal(s string) (value float64, size int) {
	i := 0
	negative := len(s) > 0 && s[0] == '-'
	if negative {
		i++
	}
	var mantissa uint64
	first, decimals := i, 0
	for ; i < len(s) && s[i]-'0' <= 9; i++ {
		mantissa = mantissa*10 + uint64(s[i]-'0')
	}
	digits := i - first
	if i < len(s) && s[i] == '.' {
		i++
		for first = i; i < len(s) && s[i]-'0' <= 9; i++ {
			mantissa = mantissa*10 + uint64(s[i]-'0')
		}
		decimals = i - first
	}
	if digits += decimals; digits == 0 {
		return 0, 0
	}
	if digits >= len(powersOfTen) || i < len(s) && s[i]|0x20 == 'e' {
		return longDecimal(s, i)
	}
	// Both operands are exact, so the quotient is correctly rounded.
	if value = float64(int64(mantissa)) / powersOfTen[decimals]; negative {
		value = -value
	}
	return value, i
}

func longDecimal(s string, end int) (float64, int) {
	for end < len(s) && (s[end]-'0' <= 9 || s[end]|0x20 == 'e' || s[end] == '+' || s[end] == '-') {
		end++
	}
	value, err := strconv.ParseFloat(s[:end], 64)
	if err != nil {
		return 0, 0
	}
	return value, end
}

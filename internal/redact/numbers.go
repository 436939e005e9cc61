package redact

import "strings"

// personalNumber recognises a card, phone or social security number that begins at s[start].
// It goes by grouping and check digits, so that ids, times and addresses survive.
func personalNumber(s string, start int) span {
	before := at(s, start-1)
	if before == '.' || before == '/' {
		return span{}
	}
	var digitBuffer, shapeBuffer [32]byte
	digits, shape := digitBuffer[:0], shapeBuffer[:0] // the shape of 555-0100 is "3-4"
	var found span
	for i := start; isDigit(at(s, i)); {
		end := skip(s, i, "0123456789")
		if len(digits)+end-i > 19 {
			break
		}
		digits, shape = append(digits, s[i:end]...), append(shape, byte('0'+end-i))
		next := at(s, end)
		continues := isLetter(next) || next == '_' || (next == '.' || next == '-' || next == ':') && inWord[at(s, end+1)]
		international := before == '+' && !inWord[at(s, start-2)] && digits[0] != '0'
		switch {
		case continues:
		case international && len(digits) >= 10 && len(digits) <= 15:
			found = span{start - 1, end, maskPhone}
		case before == '(' && (string(shape) == "3) 3-4" || string(shape) == "3)3-4"):
			return span{start - 1, end, maskPhone}
		case string(shape) == "3-3-4" || string(shape) == "3.3.4" || string(shape) == "1-3-3-4":
			return span{start, end, maskPhone}
		case string(shape) == "3-2-4":
			return span{start, end, maskNumber}
		case isCard(digits, shape):
			return span{start, end, maskNumber}
		}
		if i = skip(s, end, " -.()"); i-end > 2 {
			break
		}
		shape = append(shape, s[end:i]...)
	}
	return found
}

// isCard wants an issuer's prefix, a card's length and grouping, and Luhn's check digit.
func isCard(digits, shape []byte) bool {
	if len(digits) != 15 && len(digits) != 16 {
		return false
	}
	switch string(shape) {
	case "4 4 4 4", "4-4-4-4", "4 6 5", "4-6-5":
	default:
		if len(shape) > 1 {
			return false
		}
	}
	switch issuer := int(digits[0]-'0')*10 + int(digits[1]-'0'); {
	case len(digits) == 15:
		if issuer != 34 && issuer != 37 {
			return false
		}
	case (issuer < 40 || issuer > 55) && (issuer < 22 || issuer > 27) && issuer != 35 && issuer != 60 && issuer != 62 && issuer != 65:
		return false
	}
	sum := 0
	for i, digit := range digits {
		n := int(digit - '0')
		if (len(digits)-i)%2 == 0 {
			n = 2*n/10 + 2*n%10
		}
		sum += n
	}
	return sum%10 == 0
}

// iban recognises an international bank account, whole or in fours, by its check digits.
func iban(s string, start int) span {
	const alphabet, shortest, longest = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", 15, 31
	account := ""
	for i := start; len(account) < longest; {
		end := skip(s, i, alphabet)
		if account += s[i:end]; end == i || inWord[at(s, end)] || len(account) > longest {
			break
		}
		if len(account) >= shortest {
			remainder := 0
			for _, c := range account[4:] + account[:4] {
				if n := strings.IndexRune(alphabet, c); n < 10 {
					remainder = (remainder*10 + n) % 97
				} else {
					remainder = (remainder*100 + n) % 97
				}
			}
			if remainder == 1 {
				return span{start, end, maskNumber}
			}
		}
		if end-i != 4 || at(s, end) != ' ' {
			break
		}
		i = end + 1
	}
	return span{}
}

package prose

import (
	"slices"
	"strings"
)

const (
	// A signature is a sign-off and a few short lines: name, role, firm, numbers.
	maxSignatureLines     = 6
	maxSignatureLineWords = 7
	// mailHeaderLines is how soon after "From:" the rest of a quoted header shows.
	mailHeaderLines = 4
)

// startsQuotedMail reports whether all from these lines on is an earlier message or a footer.
func startsQuotedMail(lines []string) bool {
	first := strings.TrimSpace(lines[0])
	if lines[0] == "-- " || hasPrefix(first, "-----Original Message", "----- Original Message", "##- Please type your reply") {
		return true
	}
	return strings.HasPrefix(first, "From: ") &&
		slices.ContainsFunc(lines[:min(len(lines), mailHeaderLines)], func(line string) bool {
			return hasPrefix(strings.TrimSpace(line), "Sent: ", "Date: ", "To: ")
		})
}

func isAttribution(line string) bool {
	return strings.HasSuffix(line, "wrote:") && (line == "wrote:" || strings.HasPrefix(line, "On "))
}

func withoutSignature(lines []Line) []Line {
	end := len(lines)
	for i := len(lines) - 1; i > 0 && i >= len(lines)-1-maxSignatureLines; i-- {
		text := lines[i].Text
		if lines[i].Kind == Pasted || strings.Count(text, " ") >= maxSignatureLineWords || IsTelling(text) {
			break
		}
		if isSignOff(text) {
			end = i
		} else if strings.Count(text, " ") > 2 && hasSuffix(text, ".", "?") {
			break // a sentence, so what is above it is no signature
		}
	}
	return lines[:end]
}

func isSignOff(line string) bool {
	line = strings.ToLower(strings.TrimRight(line, " ,.!"))
	switch line {
	case "thanks", "thank you", "many thanks", "thanks in advance", "cheers", "best", "sincerely", "br":
		return true
	}
	return strings.HasSuffix(line, "regards") || hasPrefix(line, "sent from my ", "get outlook for ")
}

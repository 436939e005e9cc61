package guide

import (
	"html"
	"slices"
	"strconv"
	"strings"
)

// sentence is prose in which each code span is a numbered mark, so that no pattern sees inside one.
type sentence struct {
	text  string
	spans []string
	line  int
}

var prose = struct{ span, mark, boundary, tableRule pattern }{
	span: lazy("(?s)``(.+?)``|`([^`]+)`"),
	mark: lazy(`⟦(\d+)⟧`),
	// The first group of each alternative is what lies between two sentences.
	boundary: lazy(`[.!?]["')]?(\s+)[^a-z\s]|[.!?](\s+)(?:if|otherwise|else|go|conclude)\b` +
		`|(\s*\n\s*)(?:If|Otherwise|Else|Conclude|Conclusion|Go to|Yes|No)\b` +
		`|([;,]\s+(?:and |or |but )?)(?:otherwise|else|if not,|in (?:any|all|every) other case)|(;\s+)if\b` +
		`|(?:(?:to|with|see|→|:) [Ss]tep [\w.]+|⟩)(;\s+)|(?:[Ss]tep [\w.]+|⟩)( *\n\s*)[^a-z\s][^\n]{0,40}(?::|→)|⟩(,\s+(?:and |or |but )?)if\b[^,]+,` +
		`|(?:→|:) [Ss]tep [\w.]+( [/|] |, )[\w ]{1,30}(?::| →) ` +
		`|\d(\.\s+)\w+ ?(?::|→)|\d(\s+)otherwise,? \w|\d(,\s+(?:and |or |but )?)if\b[^,]+,`),
	tableRule: lazy(`(?m)^\s*\|?[\s:|-]*-{3,}[\s:|-]*\|[\s:|-]*$`),
}

type paragraphAt struct {
	line int
	text string
}

func (c *compiler) sentences(b block) []sentence {
	at := paragraphAt{b.line, b.text}
	if c.paragraphs[at] == nil {
		c.paragraphs[at] = cutSentences(b)
	}
	return c.paragraphs[at]
}

// cutSentences cuts a paragraph up. A link within the page becomes its text followed by ⟨anchor⟩.
func cutSentences(b block) (found []sentence) {
	var spans []string
	text := prose.span().ReplaceAllStringFunc(markup.comment().ReplaceAllString(b.text, ""), func(span string) string {
		spans = append(spans, strings.Join(strings.Fields(strings.Trim(span, "`")), " "))
		return "⟦" + strconv.Itoa(len(spans)-1) + "⟧"
	})
	text = markup.link().ReplaceAllStringFunc(text, func(link string) string {
		m := markup.link().FindStringSubmatch(link)
		if anchor, inPage := strings.CutPrefix(m[2], "#"); inPage {
			return m[1] + "⟨" + anchor + "⟩"
		}
		return m[1] + "⟨⟩"
	})
	text = reword(html.UnescapeString(markup.emphasis().ReplaceAllString(text, "")))
	if prose.tableRule.matches(text) {
		return tableRows(text, spans, b.line)
	}
	line := b.line
	for text != "" {
		end, next := boundary(text)
		if s := strings.Join(strings.Fields(text[:end]), " "); s != "" {
			found = append(found, sentence{s, spans, line})
		}
		line += strings.Count(text[:next], "\n")
		text = text[next:]
	}
	return found
}

// rewordings bring rarer ways of giving directions to the common ones. Each keeps the line breaks.
var rewordings = []struct {
	hint string
	from pattern
	to   string
}{
	{"only", lazy(`(?i)\b(step \d+) (?:only applies|applies only|is only needed|is needed only) if ([^.;\n]+)`), "If $2, go to $1"},
	{"[end]", lazy(`(?i)\[end\]`), "Stop."},
	{" for ", lazy(`(?i)\b(go to step \d+) for ([^,.\n]+),? (?:or|and) (?:to )?(step \d+) for `), "$1 if $2. Go to $3 if "},
	{"(", lazy(`(^|[.!?]\s+)\(((?:Go|Continue|Proceed|Skip|Jump|Then|If|Otherwise|Yes)\b[^()]+)\)`), "$1$2"},
	{"next", lazy(`(?i)\bnext(?: steps?)?:(\s+)(?:none|n/a)\b`), "Stop${1}here"},
	{"otherwise", lazy(`(?i),(\s+)(step \d+) otherwise\b`), ".${1}Otherwise go to $2"},
	{"next step", lazy(`(?i)\b(?:the )?next step(?: is|:)(\s+step \d)`), "Go to$1"},
	{"to ", lazy(`(?i)\b((?:go|skip|jump|proceed|continue) to\s+)#?(\d{1,3})([.,;]?(?:\s*$|[.,;]\s))`), "${1}step $2$3"},
	{"next:", lazy(`(?im)(^\s*|\.\s+)next:(\s+step \d)`), "${1}Go to$2"},
	{"else", lazy(`(?i) \(else:? (?:go to )?(step \d+)\)`), ". Otherwise go to $1"},
	{"otherwise", lazy(`(?i),? (?:and|or)(\s+)(?:go )?(?:to )?(step \d+) otherwise\b`), ".${1}Otherwise go to $2"},
	{"step", lazy(`(?i)\b((?:otherwise|else),?)(?: to)?(\s+step \d)`), "$1 go to$2"},
	{"step", lazy(`(?i),? (?:or|and)(\s+)(?:to )?(step \d+ (?:if|when) )`), ".${1}Go to $2"},
	{"if ", lazy(`(?i)\bgo to (step \d+) (if (?:not|it is not|it isn't))\.`), "$2, go to $1."},
	{" or step", lazy(`(?i)(?:depending on [^,.\n]+, )?go to (step \d+) \(([^()\n]+)\),? or (step \d+) \(([^()\n]+)\)`), "$2 → $1. If $4, go to $3"},
	{"which case", lazy(`(?i)\b(go to step \d+),? unless ([^,.\n]+), in which case ([^.\n]+)`), "If $2, $3. Otherwise, $1"},
	{"means", lazy(`(?im)(^|\. )([^,.:;\n]+) means (?:that )?(?:you (?:should|can|must) )?((?:go|skip|proceed|jump) to step)`), "${1}If $2, $3"},
	{"skipped", lazy(`(?i)\b(` + stepList + `) (?:can|may|should) be skipped`), "skip $1"},
	{"only", lazy(`(?im)(^|\. )(?:only (?:continue|proceed)|(?:continue|proceed) only) if ([^.\n]+)\.`), "${1}If $2, continue. Otherwise, stop."},
	{"step", lazy(`(?i)\b(step \d+\w?) (?:alongside|(?:in parallel|together|concurrently) with|at the same time as) (step \d+\w?)`), "$1 and $2 in parallel"},
	{"while", lazy(`(?i)\bwhile (step \d+) (?:runs|is running), (?:start|run|do|begin) (step \d+)`), "Run $1 and $2 in parallel"},
	{"while", lazy(`(?i)\b(step \d+) while (?:\w+ ){1,4}(step \d+)`), "$1 and $2 in parallel"},
	{"if ", lazy(`(?i)(\bif [^,.:;]*[^\s,.:;])( you (?:may|can|should) (?:go|skip|jump|proceed))`), "$1,$2"},
	{"if not", lazy(`(?i)\b(if not)( go to)`), "$1,$2"},
	{"?", lazy(`(?i)(\?\s+)(step \d+\.)`), "${1}Go to $2"},
	{"no need", lazy(`(?i)\b(?:there is )?no need for (step \d)`), "skip $1"},
	{"if ", lazy(`(?im)((?:^|[.;] )if [^,.:;]*[^\s,.:;])( (?:go|skip|jump|proceed|continue)(?: directly| straight)? to\b| conclude\b| stop here\b)`), "$1,$2"},
}

var spelledNumber = lazy(`(?i)\b(step |next |following )(` + strings.Join(numberWords, "|") + `)\b`)

var numberWords = []string{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}

var arrows = strings.NewReplacer("⇒", "→", "⟶", "→", "➜", "→", "➔", "→", "➡\uFE0F", "→", "➡", "→", "-->", "→", "==>", "→")

func reword(text string) string {
	text = arrows.Replace(text)
	lower := strings.ToLower(text)
	if strings.Contains(lower, "step") {
		text = spelledNumber().ReplaceAllStringFunc(text, func(phrase string) string {
			word, number, _ := strings.Cut(phrase, " ")
			return word + " " + strconv.Itoa(slices.Index(numberWords, strings.ToLower(number))+1)
		})
	}
	for _, r := range rewordings {
		if strings.Contains(lower, r.hint) {
			text = r.from().ReplaceAllString(text, r.to)
		}
	}
	return text
}

// boundary returns where the first sentence ends and the second starts.
func boundary(text string) (end, next int) {
	for from := 0; ; from = next {
		at := prose.boundary().FindStringSubmatchIndex(text[from:])
		if at == nil {
			return len(text), len(text)
		}
		group := 2
		for at[group] < 0 {
			group += 2
		}
		end, next = from+at[group], from+at[group+1]
		if before := text[:end]; !strings.HasSuffix(before, "e.g.") && !strings.HasSuffix(before, "i.e.") {
			return end, next
		}
	}
}

var anchorMark = lazy(`⟨[^⟩]*⟩`)

// restore turns a piece of the sentence back into what its author wrote.
func (s sentence) restore(piece string) string {
	return prose.mark().ReplaceAllStringFunc(anchorMark().ReplaceAllString(piece, ""), func(mark string) string {
		return "`" + s.span(mark) + "`"
	})
}

// span returns the code behind a mark.
func (s sentence) span(mark string) string {
	if i, err := strconv.Atoi(strings.Trim(mark, "⟦⟧")); err == nil && i < len(s.spans) {
		return s.spans[i]
	}
	return ""
}

package guide

import (
	"slices"
	"strconv"
	"strings"
)

var tables = struct{ cell, stepColumn, nextColumn, outcomeColumn, number, label pattern }{
	outcomeColumn: lazy(`(?i)^\W*(if|on|yes|no|pass|fail|otherwise)\b`),
	cell:          lazy("(?:`[^`]*`|\\\\\\||[^|])+"),
	stepColumn:    lazy(`(?i)^\W*(step|no\.?|#)\W*$`),
	nextColumn:    lazy(`(?i)\b(next|go ?to|then|step)\b`),
	number:        lazy(`^\d+(\.\d+)*[a-z]?$`),
	label:         lazy(`(?i)^[*_]*step (\d+)[*_]*\s*[:.–—)-][*_]*\s*`),
}

// cells cuts a table's row at each bar that is neither escaped nor in a code span.
func cells(row string) []string {
	return mapped(tables.cell().FindAllString(strings.TrimSpace(row), -1), func(cell string) string {
		return strings.ReplaceAll(strings.TrimSpace(cell), `\|`, "|")
	})
}

// tableRows reads each row of a table as "first cell → the cell that says what to do".
func tableRows(text string, spans []string, line int) (rows []sentence) {
	lines := strings.Split(text, "\n")
	header := cells(lines[0])
	for i := 2; i < len(lines); i++ {
		row := cells(lines[i])
		if len(row) < 2 {
			continue
		}
		for n := 1; n < min(len(row), len(header)); n++ {
			if tables.nextColumn.matches(header[n]) && tables.number.matches(row[n]) {
				row[n] = "Step " + row[n]
			}
		}
		if outcomes := outcomeCells(header, row); len(outcomes) > 1 {
			for _, outcome := range outcomes {
				rows = append(rows, sentence{row[0] + ", " + outcome, spans, line + i})
			}
			continue
		}
		ways := mapped(row[1:], func(cell string) sentence { return sentence{row[0] + " → " + cell, spans, line + i} })
		chosen := slices.IndexFunc(ways, func(s sentence) bool { return readDirective(s).jumps() })
		if chosen < 0 {
			chosen = len(ways) - 1
		}
		rows = append(rows, ways[chosen])
	}
	return rows
}

// underHeader makes "If yes → Step 3" of a cell in a column for one outcome. Any other cell is returned as it is.
func underHeader(header, cell string) string {
	if cell == "" || !tables.outcomeColumn.matches(header) {
		return cell
	}
	if tables.number.matches(cell) {
		cell = "Step " + cell
	}
	return header + " → " + cell
}

func outcomeCells(header, row []string) (outcomes []string) {
	for n := 1; n < min(len(row), len(header)); n++ {
		if cell := underHeader(header[n], row[n]); cell != row[n] {
			outcomes = append(outcomes, cell)
		}
	}
	return outcomes
}

// asSteps turns a table with a column of step numbers, or bullets labelled "Step 1:" and so on,
// into the numbered list that it stands for. Any other block is returned as it is.
func asSteps(b block) block {
	list := block{kind: listBlock, line: b.line, ordered: true}
	switch {
	case b.kind == listBlock && !b.ordered:
		for i, item := range b.children {
			if len(item.children) == 0 {
				return b
			}
			m := tables.label().FindStringSubmatch(item.children[0].text)
			if m == nil || m[1] != strconv.Itoa(i+1) {
				return b
			}
			item.number, item.children = i+1, slices.Clone(item.children)
			item.children[0].text = item.children[0].text[len(m[0]):]
			list.children = append(list.children, item)
		}
	case b.kind == paragraphBlock && strings.Contains(b.text, "|") && prose.tableRule.matches(b.text):
		lines := strings.Split(strings.TrimSpace(b.text), "\n")
		header := cells(lines[0])
		if len(header) < 2 || !tables.stepColumn.matches(header[0]) {
			return b
		}
		for i := 2; i < len(lines); i++ {
			row := cells(lines[i])
			if len(row) == 0 || Key(row[0]) != strconv.Itoa(i-1) {
				return b
			}
			for n := 1; n < min(len(row), len(header)); n++ {
				row[n] = underHeader(header[n], row[n])
			}
			paragraphs := mapped(row[1:], func(cell string) block { return block{line: b.line + i, text: cell} })
			list.children = append(list.children, block{kind: itemBlock, line: b.line + i, number: i - 1, children: paragraphs})
		}
	}
	if len(list.children) == 0 {
		return b
	}
	return list
}

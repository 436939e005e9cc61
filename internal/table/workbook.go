package table

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A workbook is unpacked in memory, so its size is bounded, as is the number
// of cells that a sparse sheet can claim.
const (
	maxWorkbook      = 512 << 20
	maxWorkbookCells = 30_000_000
)

// Sheet is one page of a workbook.
type Sheet struct {
	Name string
	Rows [][]string
	// From1904 says how to read its dates; see Clock.
	From1904 bool
}

// IsWorkbook reports whether the unread input is a zip archive, as xlsx is.
func IsWorkbook(r *bufio.Reader) bool { return HasPrefix(r, "PK\x03\x04") }

// Workbook reads an xlsx file. Cells hold stored values, not rounded displays,
// so a date is a serial number, which a Clock that has learnt the column reads.
func Workbook(r io.Reader) ([]Sheet, error) {
	options := excelize.Options{RawCellValue: true, UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook}
	book, err := excelize.OpenReader(io.LimitReader(r, maxWorkbook), options)
	if err != nil {
		return nil, fmt.Errorf("not a readable xlsx workbook of at most %d MB: %w", maxWorkbook>>20, err)
	}
	defer book.Close()
	props, err := book.GetWorkbookProps()
	from1904 := err == nil && props.Date1904 != nil && *props.Date1904
	var sheets []Sheet
	budget := maxWorkbookCells
	for _, name := range book.GetSheetList() {
		rows, err := readSheet(book, name, &budget)
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", name, err)
		}
		sheets = append(sheets, Sheet{name, rows, from1904})
	}
	return sheets, nil
}

func readSheet(book *excelize.File, name string, budget *int) (all [][]string, err error) {
	rows, err := book.Rows(name)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, fmt.Errorf("row %d: %w", len(all)+1, err)
		}
		if *budget -= len(cells) + 1; *budget < 0 {
			return nil, fmt.Errorf("more than the limit of %d cells", maxWorkbookCells)
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		all = append(all, cells)
	}
	return all, rows.Error()
}

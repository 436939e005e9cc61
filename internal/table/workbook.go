package table

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/inquest-dev/inquest/internal/limit"
)

// A workbook is unpacked in memory, so its size is bounded, as is the number
// of cells that a sparse sheet can claim.
const (
	maxWorkbook      = 512 * limit.MB
	maxWorkbookCells = 30_000_000
	// Real workbooks expand up to 30 times, and each byte unpacked may take 30 of memory.
	maxWorkbookExpansion, workbookExpansionFree = 100, 16 * limit.MB
)

var errTooManyCells = fmt.Errorf("more than the limit of %d cells; save it as CSV", maxWorkbookCells)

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
	packed, err := limit.ReadAll(r, maxWorkbook)
	if err == nil {
		err = checkArchive(packed)
	}
	if err != nil {
		return nil, err
	}
	options := excelize.Options{RawCellValue: true, UnzipSizeLimit: int64(maxWorkbook), UnzipXMLSizeLimit: int64(maxWorkbook)}
	book, err := excelize.OpenReader(bytes.NewReader(packed), options)
	if err != nil {
		return nil, fmt.Errorf("not a readable xlsx workbook: %w", err)
	}
	defer book.Close()
	if storedValues(book) > maxWorkbookCells {
		return nil, errTooManyCells
	}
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

// checkArchive goes by the sizes that the archive declares, past which the zip package reads nothing.
func checkArchive(packed []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return fmt.Errorf("not a readable xlsx workbook: %w", err)
	}
	var size limit.Bytes
	for _, file := range archive.File {
		size += limit.Bytes(min(file.UncompressedSize64, uint64(maxWorkbook)+1))
	}
	switch {
	case !slices.ContainsFunc(archive.File, func(file *zip.File) bool { return strings.EqualFold(file.Name, "[Content_Types].xml") }):
		return errors.New("a zip archive, but not an xlsx workbook; unpack it")
	case size > maxWorkbook:
		return fmt.Errorf("unpacked, it is %w; save it as CSV", limit.TooLarge(maxWorkbook))
	case size > max(workbookExpansionFree, maxWorkbookExpansion*limit.Bytes(len(packed))):
		return fmt.Errorf("expands more than the limit of %d times; save it as CSV", maxWorkbookExpansion)
	}
	return nil
}

// storedValues finds in a moment that a workbook has too many cells, which parsing would take half a minute to.
func storedValues(book *excelize.File) (count int) {
	for name, part := range book.Pkg.Range {
		if content, ok := part.([]byte); ok && strings.HasPrefix(name.(string), "xl/worksheets/") {
			count += bytes.Count(content, []byte("</v>"))
		}
	}
	return count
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
			return nil, errTooManyCells
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		all = append(all, cells)
	}
	return all, rows.Error()
}

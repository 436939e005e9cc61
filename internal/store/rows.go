package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// rowsPerInsert saves PostgreSQL round trips. SQLite takes time by the square of a statement's parameters.
const rowsPerInsert = 20

// idsPerQuery stays far below either database's limit on parameters.
const idsPerQuery = 200

// querier is a database or a transaction.
type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// eachRow scans each row of a query into the given places, then calls visit.
func eachRow(ctx context.Context, q querier, query string, args, into []any, visit func()) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// eachRowAmong is eachRow for a query whose %s stands for a list of any number of ids.
func eachRowAmong(ctx context.Context, q querier, query string, ids []string, into []any, visit func()) error {
	for batch := range slices.Chunk(ids, idsPerQuery) {
		args := make([]any, len(batch))
		for i, id := range batch {
			args[i] = id
		}
		if err := eachRow(ctx, q, fmt.Sprintf(query, strings.Join(placeholders(len(batch)), ",")), args, into, visit); err != nil {
			return err
		}
	}
	return nil
}

// column returns the values of a query that selects one.
func column[T any](ctx context.Context, q querier, query string, args ...any) (values []T, _ error) {
	var value T
	err := eachRow(ctx, q, query, args, []any{&value}, func() { values = append(values, value) })
	return values, err
}

// changed runs a statement and reports whether it touched a row.
func changed(ctx context.Context, q querier, query string, args ...any) (bool, error) {
	result, err := q.ExecContext(ctx, query, args...)
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

// insertRows takes the cells of one row after another.
func insertRows(ctx context.Context, q querier, table string, columns []string, cells []any) error {
	for batch := range slices.Chunk(cells, rowsPerInsert*len(columns)) {
		if _, err := q.ExecContext(ctx, insertion(table, columns, len(batch)/len(columns)), batch...); err != nil {
			return err
		}
	}
	return nil
}

// insertion is the statement that inserts so many rows.
func insertion(table string, columns []string, count int) string {
	var rows []string
	for row := range slices.Chunk(placeholders(count*len(columns)), len(columns)) {
		rows = append(rows, "("+strings.Join(row, ",")+")")
	}
	return `INSERT INTO ` + table + ` (` + strings.Join(columns, ",") + `) VALUES ` + strings.Join(rows, ",")
}

func placeholders(n int) []string {
	marks := make([]string, n)
	for i := range marks {
		marks[i] = fmt.Sprint("$", i+1)
	}
	return marks
}

package effect_test

import (
	"testing"

	"github.com/inquest-dev/inquest/internal/source/effect"
)

func TestOnlyReadsAreReads(t *testing.T) {
	for name, test := range map[string]struct {
		of            func(string) effect.Effect
		reads, others []string
	}{
		"sql": {effect.OfSQL,
			[]string{"SELECT 'drop; delete' FROM t -- update", "WITH c(x) AS (SELECT 1) SELECT my_view(x) FROM c", "SHOW CREATE TABLE t", "SELECT updated_at --\n, \"\""},
			[]string{
				"SELECT 1; DROP TABLE t", "WITH d AS (DELETE FROM t RETURNING *) SELECT 1", "SELECT * INTO u FROM t", "EXPLAIN ANALYZE UPDATE t SET a = 1",
				"SELECT pg_terminate_backend(1)", `SELECT "pg_terminate_backend"(1)`, "SELECT pg_stat_reset ()", "PRAGMA journal_mode=off", "CALL x",
			}},
		"powershell": {effect.OfPowerShell,
			[]string{`$a = Get-NetAdapter -Name "x" | Select-Object Name`},
			[]string{"Get-VM | Stop-VM", "Get-VM > out", "(Get-Process x).Kill()", "Get-Anything", "Get-Process | kill", `Write-Host "$(rm x)"`}},
		"search": {effect.OfSearch,
			[]string{"POST /logs/_search\n{}", "level:error", "GET /_cat/indices"},
			[]string{"POST /logs/_delete_by_query", "DELETE /logs", "GET /logs/_flush"}},
		"http":  {effect.OfRequest, []string{"GET /health", "/health"}, []string{"POST /x", "GET /admin/restart"}},
		"kusto": {effect.OfKusto, []string{"T | take 1", ".show tables"}, []string{"// x\n.drop table T"}},
	} {
		for _, text := range test.reads {
			if got := test.of(text); got != effect.Read {
				t.Errorf("%s: %q is %s", name, text, got)
			}
		}
		for _, text := range test.others {
			if test.of(text) == effect.Read {
				t.Errorf("%s: %q is classed as a read", name, text)
			}
		}
	}
}

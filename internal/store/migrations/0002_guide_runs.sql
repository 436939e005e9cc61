-- +goose Up
CREATE TABLE guide_runs (
    id         TEXT PRIMARY KEY,
    created_ms BIGINT NOT NULL,
    status     TEXT NOT NULL,
    header     BYTEA NOT NULL -- JSON
);
CREATE INDEX guide_runs_by_time ON guide_runs (created_ms DESC, id);

-- Results, answers and approvals. A row is never changed.
CREATE TABLE guide_records (
    run_id TEXT NOT NULL REFERENCES guide_runs (id) ON DELETE CASCADE,
    key    TEXT NOT NULL,
    step   TEXT NOT NULL,
    at_ms  BIGINT NOT NULL,
    actor  TEXT NOT NULL,
    text   TEXT NOT NULL,
    data   BYTEA,
    PRIMARY KEY (run_id, key)
);

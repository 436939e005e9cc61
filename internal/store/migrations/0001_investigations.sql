-- +goose Up
CREATE TABLE investigations (
    id            TEXT PRIMARY KEY,
    created_ms    BIGINT NOT NULL,
    title         TEXT NOT NULL,
    status        TEXT NOT NULL,
    component     TEXT NOT NULL,
    kind          TEXT NOT NULL,
    justification BYTEA NOT NULL, -- gzipped JSON
    cited         BYTEA NOT NULL, -- the cited data and any model's exchanges, gzipped JSON
    context       BYTEA NOT NULL, -- the other telemetry, gzipped gob
    revision      BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX investigations_by_time ON investigations (created_ms DESC, id);

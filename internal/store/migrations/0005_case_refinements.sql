-- +goose Up
-- A model's latest attempt at a case. It goes when the case is deleted or its ticket changes.
CREATE TABLE case_refinements (
    case_id TEXT PRIMARY KEY REFERENCES cases (id) ON DELETE CASCADE,
    model   TEXT NOT NULL,
    state   TEXT NOT NULL,  -- refined, rejected or unfinished
    record  BYTEA NOT NULL  -- JSON: revisions and exchanges
);

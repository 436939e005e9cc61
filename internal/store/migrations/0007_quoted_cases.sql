-- +goose Up
-- The cases that an investigation quotes, so that deleting one can erase it there.
CREATE TABLE quoted_cases (
    case_id          TEXT NOT NULL,
    investigation_id TEXT NOT NULL REFERENCES investigations (id) ON DELETE CASCADE,
    PRIMARY KEY (case_id, investigation_id)
);

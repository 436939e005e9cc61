-- +goose Up
-- The latest exchanges with a model over one text of a guide, for compiling or linting it again without one.
CREATE TABLE guide_exchanges (
    key       TEXT PRIMARY KEY,
    recording BYTEA NOT NULL -- JSON
);

-- +goose Up
CREATE TABLE cases (
    id         TEXT PRIMARY KEY,
    version    BIGINT NOT NULL, -- a digest of distilled and ticket
    source     BIGINT NOT NULL, -- a digest of ticket and the rules that read it
    title      TEXT NOT NULL,
    created_ms BIGINT NOT NULL, -- 0 if unknown, as is updated_ms
    updated_ms BIGINT NOT NULL,
    distilled  BYTEA NOT NULL,  -- JSON
    ticket     BYTEA NOT NULL   -- JSON, masked
);
CREATE INDEX case_versions ON cases (id, version);

-- probe is a model's vector for a fixed text: it shows when a name has come to mean another model.
CREATE TABLE case_models (
    model TEXT PRIMARY KEY,
    probe BYTEA NOT NULL
);

CREATE TABLE case_vectors (
    case_id TEXT NOT NULL REFERENCES cases (id) ON DELETE CASCADE,
    model   TEXT NOT NULL,
    problem BYTEA NOT NULL,
    finding BYTEA NOT NULL,
    PRIMARY KEY (case_id, model)
);

-- Each stamp takes a new random value when its table changes, so that any
-- process can tell whether its own index is current. '' means never written.
CREATE TABLE case_stamps (
    cases   TEXT NOT NULL,
    vectors TEXT NOT NULL
);
INSERT INTO case_stamps VALUES ('', '');

CREATE TABLE case_syncs (
    remote     TEXT PRIMARY KEY,
    reached_ms BIGINT NOT NULL
);

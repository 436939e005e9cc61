-- +goose Up
CREATE TABLE model_replies (
    key        TEXT PRIMARY KEY, -- SHA-256 of the model's name and the question
    reply      TEXT NOT NULL,
    created_ms BIGINT NOT NULL
);

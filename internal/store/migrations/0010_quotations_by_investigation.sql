-- +goose Up
-- Without it, deleting an investigation reads every quotation.
CREATE INDEX quoted_cases_by_investigation ON quoted_cases (investigation_id);

-- What format version 4 adds to schema-3.sql. An older database gets it when a run is next saved. Its plan may also
-- have a dataset whose target is a number.

-- What a report shows of a run beyond its scores, in JSON: see `Breakdown` in common/learn.
CREATE TABLE breakdowns (key TEXT PRIMARY KEY, json TEXT NOT NULL);

PRAGMA user_version = 4;

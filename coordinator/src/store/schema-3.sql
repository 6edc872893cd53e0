-- What format version 3 adds to schema-2.sql. An older database gets it when a run is next saved.

-- Of a tuned run: a JSON list of each candidate's mean score on the inner folds, and the place in it of the one chosen.
-- That one's settings are in `runs.run`. The inner runs are in `runs` too, and in no cell.
CREATE TABLE choices (key TEXT PRIMARY KEY, chosen INTEGER NOT NULL, scores TEXT NOT NULL);

-- Of a run that an outside program has computed: what that program says it is.
CREATE TABLE programs (key TEXT PRIMARY KEY, versions TEXT NOT NULL);

PRAGMA user_version = 3;

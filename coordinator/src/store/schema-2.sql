-- What format version 2 adds to schema.sql. A database of version 1 gets it when a run is next saved.

-- SQLite holds at most 1 GB in a row. A longer `json` of the table `predictions` or `models` goes on here, in order.
CREATE TABLE continuations (
    of_table TEXT NOT NULL,
    key TEXT NOT NULL,
    number INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (of_table, key, number)
);

-- How many points at the start of a run's trace are its first search's: for a rule miner, that for its first rule.
CREATE TABLE first_searches (key TEXT PRIMARY KEY, iterations INTEGER NOT NULL);

-- Of a run's rows, or under the key `plan` of the study's. checksums.rs says how, and adds the triggers that drop one.
CREATE TABLE checksums (key TEXT PRIMARY KEY, sum INTEGER NOT NULL) WITHOUT ROWID;

PRAGMA user_version = 2;

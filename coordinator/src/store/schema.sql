-- The tables of study.db. `PRAGMA user_version` names its format.

-- `numerics`, and `plan`: the study as last started, in JSON.
CREATE TABLE IF NOT EXISTS study (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- The cells of that study, in order, and the run that answers for each.
CREATE TABLE IF NOT EXISTS cells (
    dataset TEXT NOT NULL,
    algorithm TEXT NOT NULL,
    repeat INTEGER NOT NULL,
    fold INTEGER NOT NULL,
    key TEXT NOT NULL
);

-- A JSON list with the fold that each row is tested in, or null.
CREATE TABLE IF NOT EXISTS folds (dataset TEXT NOT NULL, repeat INTEGER NOT NULL, folds TEXT NOT NULL);

-- Every run that ever finished here, whether or not the study still asks for it, with its provenance.
CREATE TABLE IF NOT EXISTS runs (
    key TEXT PRIMARY KEY,
    run TEXT NOT NULL,
    finished_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    cpu_seconds REAL NOT NULL,
    runs_leases INTEGER NOT NULL,
    ants_leases INTEGER NOT NULL,
    shard_leases INTEGER NOT NULL,
    -- Of the worker that answered last.
    worker TEXT NOT NULL,
    version TEXT NOT NULL,
    simd TEXT NOT NULL,
    -- The scores that fit its data and have no value, with spaces between them.
    undefined TEXT NOT NULL DEFAULT ''
);

CREATE TABLE IF NOT EXISTS metrics (key TEXT NOT NULL, metric TEXT NOT NULL, value REAL NOT NULL, PRIMARY KEY (key, metric)) WITHOUT ROWID;

-- JSON lists: [best-so-far, mean quality] by iteration, and the precision at even steps of recall.
CREATE TABLE IF NOT EXISTS traces (key TEXT PRIMARY KEY, trace TEXT NOT NULL, precision_recall TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS predictions (key TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS models (key TEXT PRIMARY KEY, json TEXT NOT NULL);

-- Since the study was last started.
CREATE TABLE IF NOT EXISTS failures (key TEXT PRIMARY KEY, cause TEXT NOT NULL);

-- States of unfinished runs. One in another layout (`protocol`) is passed over, and its run starts again.
CREATE TABLE IF NOT EXISTS checkpoints (key TEXT PRIMARY KEY, protocol INTEGER NOT NULL, state BLOB NOT NULL, cost TEXT NOT NULL);

CREATE VIEW IF NOT EXISTS results AS SELECT dataset, algorithm, repeat, fold, metric, value FROM cells JOIN metrics USING (key);

-- SQLite holds at most 1 GB in a row. A longer `json` of the table `predictions` or `models` goes on here, in order.
CREATE TABLE IF NOT EXISTS continuations (
    of_table TEXT NOT NULL,
    key TEXT NOT NULL,
    number INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (of_table, key, number)
);

-- How many points at the start of a run's trace are its first search's: for a rule miner, that for its first rule.
CREATE TABLE IF NOT EXISTS first_searches (key TEXT PRIMARY KEY, iterations INTEGER NOT NULL);

-- Of a run's rows, or under the key `plan` of the study's. checksums.rs says how, and adds the triggers that drop one.
CREATE TABLE IF NOT EXISTS checksums (key TEXT PRIMARY KEY, sum INTEGER NOT NULL) WITHOUT ROWID;

-- Of a tuned run: a JSON list of each candidate's mean score on the inner folds, and the place in it of the one chosen.
-- That one's settings are in `runs.run`. The inner runs are in `runs` too, and in no cell.
CREATE TABLE IF NOT EXISTS choices (key TEXT PRIMARY KEY, chosen INTEGER NOT NULL, scores TEXT NOT NULL);

-- Of a run that an outside program has computed: what that program says it is.
CREATE TABLE IF NOT EXISTS programs (key TEXT PRIMARY KEY, versions TEXT NOT NULL);

-- What a report shows of a run beyond its scores, in JSON: see `Breakdown` in common/runs.
CREATE TABLE IF NOT EXISTS breakdowns (key TEXT PRIMARY KEY, json TEXT NOT NULL);

-- Of an ant's run on an inner fold: the columns that might tell of its errors, in JSON. See `Lead` in common/runs.
CREATE TABLE IF NOT EXISTS leads (key TEXT PRIMARY KEY, json TEXT NOT NULL);

-- Of a large model that the report shows: its text. The model itself is stored only if the study keeps it.
CREATE TABLE IF NOT EXISTS descriptions (key TEXT PRIMARY KEY, text TEXT NOT NULL);

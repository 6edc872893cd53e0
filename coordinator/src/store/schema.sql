-- Format version 1 of study.db, which `PRAGMA user_version` names. Each later one adds a file beside this.

-- `numerics`, and `plan`: the study as last started, in JSON.
CREATE TABLE study (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- The cells of that study, in order, and the run that answers for each.
CREATE TABLE cells (
    dataset TEXT NOT NULL,
    algorithm TEXT NOT NULL,
    repeat INTEGER NOT NULL,
    fold INTEGER NOT NULL,
    key TEXT NOT NULL
);

-- A JSON list with the fold that each row is tested in, or null.
CREATE TABLE folds (dataset TEXT NOT NULL, repeat INTEGER NOT NULL, folds TEXT NOT NULL);

-- Every run that ever finished here, whether or not the study still asks for it, with its provenance.
CREATE TABLE runs (
    key TEXT PRIMARY KEY,
    run TEXT NOT NULL,
    finished_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    cpu_seconds REAL NOT NULL,
    stride_leases INTEGER NOT NULL,
    ants_leases INTEGER NOT NULL,
    shard_leases INTEGER NOT NULL,
    -- Of the worker that answered last.
    worker TEXT NOT NULL,
    version TEXT NOT NULL,
    simd TEXT NOT NULL
);

CREATE TABLE metrics (key TEXT NOT NULL, metric TEXT NOT NULL, value REAL NOT NULL, PRIMARY KEY (key, metric)) WITHOUT ROWID;

-- JSON lists: [best-so-far, mean quality] by iteration, and the precision at even steps of recall.
CREATE TABLE traces (key TEXT PRIMARY KEY, trace TEXT NOT NULL, precision_recall TEXT NOT NULL);
CREATE TABLE predictions (key TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE models (key TEXT PRIMARY KEY, json TEXT NOT NULL);

-- Since the study was last started.
CREATE TABLE failures (key TEXT PRIMARY KEY, cause TEXT NOT NULL);

-- States of unfinished runs. One in another layout (`protocol`) is passed over, and its run starts again.
CREATE TABLE checkpoints (key TEXT PRIMARY KEY, protocol INTEGER NOT NULL, state BLOB NOT NULL, cost TEXT NOT NULL);

CREATE VIEW results AS SELECT dataset, algorithm, repeat, fold, metric, value FROM cells JOIN metrics USING (key);

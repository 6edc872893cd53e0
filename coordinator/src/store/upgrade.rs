//! Brings a database of an earlier format to the current one. Nothing else knows that there were earlier formats.
//!
//! | Format | Added |
//! |---|---|
//! | 2 | `continuations`, `first_searches` and `checksums` |
//! | 3 | `choices` and `programs` |
//! | 4 | `breakdowns`, and numeric targets |
//! | 5 | `leads`, `descriptions` and `runs.undefined`; numbers are predicted as numbers; some keys are spelled otherwise |

use std::collections::{BTreeMap, BTreeSet, HashSet};

use eciton_data::{Size, hash};
use eciton_learn::settings::value::to_text;
use eciton_runs::graph::with_first_inner_runs;
use eciton_runs::{Algorithm, PredictedNumbers, Run, Site, Tune};
use rusqlite::{Connection, OptionalExtension, params};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::checksums::{self, PLAN, RUN_TABLES};
use super::sql::{Kept, all, execute, json, keep, kept};

/// Checkpoints are of another layout. A run had only those scores that were asked for, so only these can be undefined.
const TO_5: &str = "
    ALTER TABLE runs RENAME COLUMN stride_leases TO runs_leases;
    ALTER TABLE runs ADD COLUMN undefined TEXT NOT NULL DEFAULT '';
    UPDATE runs SET undefined = 'log_loss roc_auc precision recall f1 average_precision rrmse r2'
        || iif(key IN (SELECT key FROM metrics WHERE metric = 'mcc'), ' brier', '')
        || iif(key IN (SELECT key FROM metrics WHERE metric = 'fmax'),
            ' fmax_bp fmax_mf fmax_cc smin smin_bp smin_mf smin_cc', '');
    DELETE FROM checkpoints;
    DELETE FROM checksums;
    CREATE TABLE earlier_keys AS SELECT key FROM runs;";

/// The tables that a database lacks have been added, and it has been checked.
pub(super) fn convert(connection: &Connection) -> rusqlite::Result<()> {
    connection.execute_batch(TO_5)?;
    // A cached statement would go on counting the earlier columns.
    connection.flush_prepared_statement_cache();
    convert_plan(connection)?;
    find_first_searches(connection)?;
    convert_predicted_numbers(connection)?;
    let keys: Vec<String> = all(connection, "SELECT key FROM runs", |row| row.get(0))?;
    checksums::record(connection, &Vec::from_iter(keys.iter().map(String::as_str).chain([PLAN])))
}

fn items(list: &mut Value) -> impl Iterator<Item = &mut Map<String, Value>> {
    list.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
}

fn convert_plan(connection: &Connection) -> rusqlite::Result<()> {
    let plan = connection.query_row("SELECT value FROM study WHERE name = 'plan'", [], |row| json(row, 0));
    let Some(mut plan @ Value::Object(_)) = plan.optional()? else { return Ok(()) };
    for dataset in items(&mut plan["datasets"]) {
        for (name, usual) in [("classes", json!({})), ("has_own_folds", false.into()), ("has_groups", false.into())] {
            dataset.entry(name).or_insert(usual);
        }
        let Some(Value::Object(size)) = dataset.get_mut("size") else { continue };
        let target = match size.remove("hierarchical").unwrap_or_default() {
            Value::Bool(is_hierarchy) => if is_hierarchy { "hierarchy" } else { "class" }.into(),
            word => word,
        };
        size.extend((target == "number").then(|| ("classes".into(), 0.into())));
        size.extend([("target".into(), target), ("is_weighted".into(), false.into())]);
    }
    let sql = "SELECT metric FROM results WHERE algorithm = ? AND metric IN ('connections', 'rules', 'leaves') LIMIT 1";
    for planned in items(&mut plan["algorithms"]) {
        let Some(Value::Object(spec)) = planned.get_mut("algorithm") else { continue };
        spec.entry("numerics").or_insert("1".into());
        let settings = spec.get("settings").cloned();
        let name = [planned.get("name").and_then(Value::as_str)];
        let size: Option<String> = connection.query_row(sql, name, |row| row.get(0)).optional()?;
        planned.extend([("settings".into(), json!(settings)), ("size".into(), json!(size))]);
        if let Some(Value::Object(details)) = planned.remove("details") {
            planned.extend(details);
        }
    }
    execute(connection, "REPLACE INTO study VALUES ('plan', ?)", params![plan.to_string()])
}

/// In format 1, a search is taken to end where the best-so-far falls, or at a rule miner's limit on its iterations.
fn find_first_searches(connection: &Connection) -> rusqlite::Result<()> {
    let sql =
        "SELECT key, trace, run FROM traces JOIN runs USING (key) WHERE key NOT IN (SELECT key FROM first_searches)";
    let found: Vec<(String, usize)> = all(connection, sql, |row| {
        let (trace, run): (Vec<[f32; 2]>, Value) = (json(row, 1)?, json(row, 2)?);
        let rising = trace.chunk_by(|before, after| before[0] <= after[0]).next().map_or(0, <[_]>::len);
        let usual = run["algorithm"]["kind"].as_str().is_some_and(|kind| kind.contains("ant-miner")).then_some(10);
        let limit = run["algorithm"]["settings"]["iterations"].as_u64().or(usual);
        Ok((row.get(0)?, limit.map_or(rising, |limit| rising.min(limit as usize))))
    })?;
    found.iter().try_for_each(|(key, length)| {
        execute(connection, "INSERT INTO first_searches VALUES (?, ?)", params![key, length])
    })
}

/// They were the probabilities of one class.
fn convert_predicted_numbers(connection: &Connection) -> rusqlite::Result<()> {
    #[derive(Deserialize)]
    struct Earlier {
        rows: Vec<u32>,
        group_of_row: Vec<usize>,
        probabilities: Vec<[f64; 1]>,
        numbers: Vec<f64>,
    }
    let sql = "SELECT key FROM predictions JOIN metrics USING (key) WHERE metric = 'rmse'";
    for key in all::<String, Vec<_>>(connection, sql, |row| row.get(0))? {
        let text = kept(connection, Kept::Predictions, &key)?.unwrap_or_default();
        let Ok(Earlier { rows, group_of_row, probabilities, numbers }) = serde_json::from_str(&text) else { continue };
        let predicted = group_of_row.iter().flat_map(|&group| probabilities.get(group)).map(|own| own[0]).collect();
        let text = json!(PredictedNumbers { rows, truths: numbers, predicted }).to_string();
        keep(connection, Kept::Predictions, &key, &text)?;
    }
    Ok(())
}

/// The keys that a run may have had up to format 4. With the first, it has all scores.
fn earlier_keys(run: &Run) -> [String; 2] {
    let words = |algorithm: &Algorithm| {
        let earlier = |name| if name == "level_weight" { "class_weight" } else { name };
        let settings = BTreeMap::from_iter(algorithm.changes().map(|(name, value)| (earlier(name), to_text(value))));
        let settings = settings.into_iter().map(|(name, value)| format!("{name}={value}"));
        Vec::from_iter(settings.chain(algorithm.spec().site.iter().flat_map(Site::key_words)))
    };
    // The choice of a threshold was a tuning with one candidate.
    let folds = run.algorithm.inner_folds().filter(|_| run.inner.is_none());
    let lone = folds.map(|inner_folds| Tune { grid: BTreeMap::new(), inner_folds, metric: None });
    let tune = run.algorithm.tune().cloned().or(lone);
    let words = tune.map_or_else(
        || words(&run.algorithm),
        |tune| vec![tune.key_word(run.algorithm.candidates().iter().map(words))],
    );
    [" extra-scores", ""].map(|flag| hash((run.key_text(words.clone()) + flag).as_bytes())[..32].to_owned())
}

/// Gives runs their current keys. A stored run does not tell all that its key was made of, so this waits until it is wanted.
pub(super) fn rename_keys<'a>(
    connection: &Connection,
    wanted: impl Iterator<Item = (&'a Run, Size)>,
) -> rusqlite::Result<()> {
    if !connection.table_exists(None, "earlier_keys")? {
        return Ok(());
    }
    let mut left: HashSet<String> = all(connection, "SELECT key FROM earlier_keys", |row| row.get(0))?;
    let mut changed = Vec::new();
    for run in wanted.flat_map(|(run, size)| with_first_inner_runs(run.clone(), &size)) {
        let new = run.key();
        let Some(old) = earlier_keys(&run).into_iter().find(|old| *old != new && left.remove(old)) else { continue };
        for table in RUN_TABLES.into_iter().chain(["checksums", "earlier_keys"]) {
            execute(connection, &format!("DELETE FROM {table} WHERE key = ?"), params![new])?;
        }
        for table in RUN_TABLES.into_iter().chain(["checksums", "cells"]) {
            execute(connection, &format!("UPDATE {table} SET key = ? WHERE key = ?"), params![new, old])?;
        }
        execute(connection, "DELETE FROM earlier_keys WHERE key = ?", params![old])?;
        changed.extend([new, PLAN.into()]);
    }
    checksums::record(connection, &Vec::from_iter(BTreeSet::from_iter(changed.iter().map(String::as_str))))
}

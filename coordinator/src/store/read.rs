//! Reading from the database.

use std::collections::{BTreeMap, HashMap};

use eciton_colony::{TracePoint, guess_first_search};
use eciton_runs::{Choice, InnerScore, Keep, Registry, Run};
use eciton_stats::Metric;
use eciton_study::{Cell, Finished, Plan, Recorded, Snapshot};
use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Row};
use serde::de::DeserializeOwned;

use super::{Store, StoreError, format};

/// What a run can keep, as JSON.
#[derive(Clone, Copy, Debug)]
pub enum Kept {
    Predictions,
    Model,
}

impl Kept {
    pub(super) fn table(self) -> &'static str {
        match self {
            Self::Predictions => "predictions",
            Self::Model => "models",
        }
    }
}

pub(super) fn json<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<T> {
    let parsed = serde_json::from_str(row.get_ref(column)?.as_str()?);
    parsed.map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}

pub(super) fn all<T, C: FromIterator<T>>(
    connection: &Connection,
    sql: &str,
    read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
) -> rusqlite::Result<C> {
    connection.prepare(sql)?.query_map([], read)?.collect()
}

fn metrics(connection: &Connection, key: &str) -> rusqlite::Result<Vec<(Metric, f64)>> {
    let mut query = connection.prepare_cached("SELECT metric, value FROM metrics WHERE key = ? ORDER BY metric")?;
    query.query_map([key], |row| Ok((Metric::named(row.get_ref(0)?.as_str()?), row.get(1)?)))?.collect()
}

fn choice(connection: &Connection, key: &str) -> rusqlite::Result<Option<Choice>> {
    let mut query = connection.prepare_cached("SELECT chosen, scores FROM choices WHERE key = ?")?;
    query.query_row([key], |row| Ok(Choice { chosen: row.get(0)?, scores: json(row, 1)? })).optional()
}

fn versions(connection: &Connection, key: &str) -> rusqlite::Result<Option<String>> {
    connection
        .prepare_cached("SELECT versions FROM programs WHERE key = ?")?
        .query_row([key], |row| row.get(0))
        .optional()
}

pub(super) fn kept(connection: &Connection, what: Kept, key: &str) -> rusqlite::Result<Option<String>> {
    let mut query = connection.prepare_cached(&format!("SELECT json FROM {} WHERE key = ?", what.table()))?;
    let Some(mut text) = query.query_row([key], |row| row.get::<_, String>(0)).optional()? else { return Ok(None) };
    if format(connection)? >= 2 {
        let sql = "SELECT json FROM continuations WHERE of_table = ? AND key = ? ORDER BY number";
        let mut query = connection.prepare_cached(sql)?;
        let mut rows = query.query([what.table(), key])?;
        while let Some(row) = rows.next()? {
            text += row.get_ref(0)?.as_str()?;
        }
    }
    Ok(Some(text))
}

impl Store {
    pub(super) fn numerics(&self) -> Result<u32, StoreError> {
        self.with(|connection| {
            connection.query_row("SELECT value FROM study WHERE name = 'numerics'", [], |row| json(row, 0))
        })
    }

    /// The finished runs, and what each has kept.
    pub(crate) fn kept(&self) -> Result<HashMap<String, Keep>, StoreError> {
        let sql = "SELECT key, key IN (SELECT key FROM predictions), key IN (SELECT key FROM models) FROM runs";
        self.with(|connection| {
            all(connection, sql, |row| Ok((row.get(0)?, Keep { predictions: row.get(1)?, models: row.get(2)? })))
        })
    }

    /// How many of these runs have their results here, with all that they are to keep.
    pub fn count_finished<'a>(&self, runs: impl Iterator<Item = &'a Run>) -> Result<usize, StoreError> {
        let finished = self.kept()?;
        Ok(runs.filter(|run| finished.get(&run.key()).is_some_and(|kept| kept.covers(run.keep))).count())
    }

    /// Empty if the run has not finished.
    pub fn metrics(&self, key: &str) -> Result<Vec<(Metric, f64)>, StoreError> {
        self.with(|connection| metrics(connection, key))
    }

    /// Of each of these finished runs: one metric and its threshold, if it has those, and its CPU seconds.
    pub(crate) fn scores(&self, keys: &[&str], metric: &Metric) -> Result<Vec<(InnerScore, f64)>, StoreError> {
        let sql = "SELECT (SELECT value FROM metrics WHERE key = ?1 AND metric = ?2),
            (SELECT value FROM metrics WHERE key = ?1 AND metric = ?3), cpu_seconds FROM runs WHERE key = ?1";
        let read =
            |row: &rusqlite::Row<'_>| Ok((InnerScore { score: row.get(0)?, threshold: row.get(1)? }, row.get(2)?));
        self.with(|connection| {
            let mut query = connection.prepare_cached(sql)?;
            keys.iter().map(|key| query.query_row([key, metric.name(), Metric::THRESHOLD.name()], read)).collect()
        })
    }

    /// Of a tuned run that has finished.
    #[cfg(test)]
    pub(crate) fn choice(&self, key: &str) -> Result<Option<Choice>, StoreError> {
        self.with(|connection| choice(connection, key))
    }

    pub fn get(&self, what: Kept, key: &str) -> Result<Option<String>, StoreError> {
        self.with(|connection| kept(connection, what, key))
    }

    /// Each row's fold in one repeat on a dataset; `None` for a row that is only trained on.
    pub fn folds(&self, dataset: &str, repeat: u32) -> Result<Vec<Option<u32>>, StoreError> {
        let sql = "SELECT folds FROM folds WHERE dataset = ? AND repeat = ?";
        self.with(|connection| connection.query_row(sql, (dataset, repeat), |row| json(row, 0)))
    }

    /// The study and its results so far, without curves and totals.
    pub fn progress(&self) -> Result<Snapshot, StoreError> {
        self.read_snapshot(|_, _| Ok(()))
    }

    /// The study and its results so far, for a report.
    pub fn snapshot(&self, registry: &Registry) -> Result<Snapshot, StoreError> {
        self.read_snapshot(|connection, snapshot| {
            snapshot.plan.add_details(registry);
            add_curves_and_totals(connection, snapshot)
        })
    }

    fn read_snapshot(
        &self,
        complete: impl FnOnce(&Connection, &mut Snapshot) -> rusqlite::Result<()>,
    ) -> Result<Snapshot, StoreError> {
        let numerics = self.numerics()?;
        let snapshot = self.with(|connection| {
            let plan =
                connection.query_row("SELECT value FROM study WHERE name = 'plan'", [], |row| json::<Plan>(row, 0));
            let Some(plan) = plan.optional()? else { return Ok(None) };
            let computed_by =
                "SELECT DISTINCT 'Eciton ' || version || ', ' || simd FROM cells JOIN runs USING (key) ORDER BY 1";
            let mut snapshot = Snapshot {
                runs: recorded(connection, &plan)?,
                plan,
                numerics,
                computed_by: all(connection, computed_by, |row| row.get(0))?,
                curves: BTreeMap::new(),
                totals: BTreeMap::new(),
            };
            complete(connection, &mut snapshot).map(|()| Some(snapshot))
        })?;
        snapshot.map_or_else(|| Err(self.unusable(self.why_no_study()?)), Ok)
    }

    /// Only `tune` saves runs without a study.
    fn why_no_study(&self) -> Result<String, StoreError> {
        Ok(match self.kept()?.len() {
            0 => "it holds no study yet".into(),
            runs => format!(
                "it holds {runs} finished runs of a race, and no study; `eciton tune` goes on from them, and prints the winner"
            ),
        })
    }
}

fn recorded(connection: &Connection, plan: &Plan) -> rusqlite::Result<Vec<Recorded>> {
    let sql = "SELECT cells.key, cause, cpu_seconds, stride_leases, ants_leases, shard_leases, worker
               FROM cells LEFT JOIN runs USING (key) LEFT JOIN failures USING (key) ORDER BY cells.rowid";
    let mut cells = plan.cells();
    all(connection, sql, |row| {
        let (cell, key): (Cell, String) =
            (cells.next().ok_or(rusqlite::Error::QueryReturnedMoreThanOneRow)?, row.get(0)?);
        let finished = |cpu_seconds| -> rusqlite::Result<Finished> {
            let leases = [row.get(3)?, row.get(4)?, row.get(5)?];
            let planned = &plan.algorithms[cell.algorithm];
            let choice = if planned.tune.is_some() { choice(connection, &key)? } else { None };
            let versions = if planned.is_program() { versions(connection, &key)? } else { None };
            Ok(Finished {
                metrics: metrics(connection, &key)?,
                cpu_seconds,
                leases,
                worker: row.get(6)?,
                choice,
                versions,
            })
        };
        Ok(Recorded {
            cell,
            finished: row.get::<_, Option<f64>>(2)?.map(finished).transpose()?,
            failure: row.get(1)?,
            key,
        })
    })
}

fn add_curves_and_totals(connection: &Connection, snapshot: &mut Snapshot) -> rusqlite::Result<()> {
    let first_searches: HashMap<String, usize> = match format(connection)? {
        1 => HashMap::new(),
        _ => all(connection, "SELECT key, iterations FROM first_searches", |row| Ok((row.get(0)?, row.get(1)?)))?,
    };
    let mut query = connection.prepare("SELECT trace, precision_recall FROM traces WHERE key = ?")?;
    let sql = "SELECT json FROM breakdowns WHERE key = ?";
    let mut breakdowns = (format(connection)? >= 4).then(|| connection.prepare(sql)).transpose()?;
    for Recorded { cell, key, .. } in snapshot.runs.iter().filter(|run| run.finished.is_some()) {
        let (trace, curve): (Vec<[f32; 2]>, Vec<f32>) =
            query.query_row([key], |row| Ok((json(row, 0)?, json(row, 1)?)))?;
        let trace: Vec<TracePoint> = trace.into_iter().map(|[best, mean]| TracePoint { best, mean }).collect();
        let limit = || snapshot.plan.algorithms[cell.algorithm].settings().get("iterations")?.as_u64();
        let guess = || guess_first_search(&trace, limit().map(|limit| limit as usize));
        let length = first_searches.get(key).copied().unwrap_or_else(guess).min(trace.len());
        let curves = snapshot.curves.entry((cell.dataset, cell.algorithm)).or_default();
        curves.add(&trace[..length], &curve);
        if let Some(query) = &mut breakdowns
            && let Some(breakdown) = query.query_row([key], |row| json(row, 0)).optional()?
        {
            snapshot.totals.entry((cell.dataset, cell.algorithm)).or_default().add(*cell, breakdown);
        }
    }
    Ok(())
}

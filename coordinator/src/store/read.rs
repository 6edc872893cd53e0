//! Reading from the database.

use std::collections::HashMap;
use std::sync::Arc;

use eciton_data::Size;
use eciton_runs::graph::FinishedRun;
use eciton_runs::{Choice, Keep, Run, STATE_LAYOUT};
use eciton_stats::Metric;
use eciton_study::{Cell, Finished, Plan, Recorded, Snapshot};
use rusqlite::{Connection, OptionalExtension};
use serde_json::Value;

use super::checkpoints::PART;
use super::database::Store;
use super::error::StoreError;
use super::sql::{Kept, all, json, kept};
use super::upgrade;

fn metrics(connection: &Connection, key: &str) -> rusqlite::Result<Vec<(Metric, f64)>> {
    let mut query = connection.prepare_cached("SELECT metric, value FROM metrics WHERE key = ? ORDER BY metric")?;
    query.query_map([key], |row| Ok((Metric::named(row.get_ref(0)?.as_str()?), row.get(1)?)))?.collect()
}

fn choice(connection: &Connection, key: &str) -> rusqlite::Result<Option<Choice>> {
    let mut query = connection.prepare_cached("SELECT chosen, scores FROM choices WHERE key = ?")?;
    query.query_row([key], |row| Ok(Choice { chosen: row.get(0)?, scores: json(row, 1)? })).optional()
}

fn versions(connection: &Connection, key: &str) -> rusqlite::Result<Option<String>> {
    let mut query = connection.prepare_cached("SELECT versions FROM programs WHERE key = ?")?;
    query.query_row([key], |row| row.get(0)).optional()
}

impl Store {
    pub(super) fn numerics(&self) -> Result<u32, StoreError> {
        self.with(|connection| {
            connection.query_row("SELECT value FROM study WHERE name = 'numerics'", [], |row| json(row, 0))
        })
    }

    /// All finished runs by key. `wanted` are the runs that are about to be looked for, each with its data's size.
    pub fn finished<'a>(
        &self,
        wanted: impl Iterator<Item = (&'a Run, Size)>,
    ) -> Result<HashMap<String, Arc<FinishedRun>>, StoreError> {
        self.with(|connection| upgrade::rename_keys(connection, wanted))?;
        let sql = format!(
            "SELECT runs.key, runs.key IN (SELECT key FROM predictions), runs.key IN (SELECT key FROM models), undefined, cpu_seconds, state, leads.json,
                CASE WHEN runs.key IN (SELECT key FROM programs) THEN run ELSE 'null' END, runs.key IN (SELECT key FROM descriptions)
            FROM runs LEFT JOIN leads USING (key) LEFT JOIN checkpoints ON checkpoints.key = runs.key || '{PART}' AND protocol = {STATE_LAYOUT}"
        );
        self.with(|connection| {
            all(connection, &sql, |row| {
                // A program that was asked for its model may have had none to give.
                let asked = &json::<Value>(row, 7)?["keep"];
                let is_described: bool = row.get(8)?;
                let models = row.get(2)? || !is_described && (asked["models"] == true || asked["shown"] == true);
                let (key, keep): (String, _) = (
                    row.get(0)?,
                    Keep { predictions: row.get(1)?, models, shown: models || is_described, ..Keep::default() },
                );
                let undefined = row.get_ref(3)?.as_str()?.split_whitespace().map(Metric::named).collect();
                let (metrics, part) = (metrics(connection, &key)?, row.get::<_, Option<Vec<u8>>>(5)?.map(Arc::from));
                let leads = row.get_ref(6)?.as_str_or_null()?.map(|_| json(row, 6)).transpose()?;
                Ok((key, FinishedRun { keep, metrics, undefined, cpu_seconds: row.get(4)?, part, leads }.into()))
            })
        })
    }

    /// Empty if the run has not finished.
    pub fn metrics(&self, key: &str) -> Result<Vec<(Metric, f64)>, StoreError> {
        self.with(|connection| metrics(connection, key))
    }

    /// Of a tuned run that has finished.
    #[cfg(test)]
    pub(crate) fn choice(&self, key: &str) -> Result<Option<Choice>, StoreError> {
        self.with(|connection| choice(connection, key))
    }

    pub fn get(&self, what: Kept, key: &str) -> Result<Option<String>, StoreError> {
        self.with(|connection| kept(connection, what, key))
    }

    /// The text of a large model that the report shows.
    pub fn description(&self, key: &str) -> Result<Option<String>, StoreError> {
        let sql = "SELECT text FROM descriptions WHERE key = ?";
        self.with(|connection| connection.prepare_cached(sql)?.query_row([key], |row| row.get(0)).optional())
    }

    /// The best-so-far and the mean in each iteration of a finished run.
    pub fn trace(&self, key: &str) -> Result<Vec<[f32; 2]>, StoreError> {
        let sql = "SELECT trace FROM traces WHERE key = ?";
        self.with(|connection| connection.prepare_cached(sql)?.query_row([key], |row| json(row, 0)))
    }

    /// Each row's fold in one repeat on a dataset; `None` for a row that is only trained on.
    pub fn folds(&self, dataset: &str, repeat: u32) -> Result<Vec<Option<u32>>, StoreError> {
        let sql = "SELECT folds FROM folds WHERE dataset = ? AND repeat = ?";
        self.with(|connection| connection.query_row(sql, (dataset, repeat), |row| json(row, 0)))
    }

    /// The study and its results so far, without curves and totals.
    pub fn progress(&self) -> Result<Snapshot, StoreError> {
        self.read_snapshot(false)
    }

    /// The study and its results so far, for a report.
    pub fn snapshot(&self) -> Result<Snapshot, StoreError> {
        self.read_snapshot(true)
    }

    fn read_snapshot(&self, is_whole: bool) -> Result<Snapshot, StoreError> {
        let numerics = self.numerics()?;
        let snapshot = self.with(|connection| {
            let plan =
                connection.query_row("SELECT value FROM study WHERE name = 'plan'", [], |row| json::<Plan>(row, 0));
            let Some(plan) = plan.optional()? else { return Ok(None) };
            let computed_by =
                "SELECT DISTINCT 'Eciton ' || version || ', ' || simd FROM cells JOIN runs USING (key) ORDER BY 1";
            let (runs, computed_by) = (recorded(connection, &plan)?, all(connection, computed_by, |row| row.get(0))?);
            let mut snapshot = Snapshot::new(plan, numerics, computed_by, runs);
            if is_whole {
                add_curves_and_totals(connection, &mut snapshot)?;
            }
            Ok(Some(snapshot))
        })?;
        snapshot.map_or_else(|| Err(self.unusable(self.why_no_study()?)), Ok)
    }

    /// Only `tune` saves runs without a study.
    fn why_no_study(&self) -> Result<String, StoreError> {
        let count = |connection: &Connection| connection.query_row("SELECT count(*) FROM runs", [], |row| row.get(0));
        let advice = "`eciton tune` goes on from them, and prints the winner";
        Ok(match self.with::<u64>(count)? {
            0 => "it holds no study yet".into(),
            runs => format!("it holds {runs} finished runs of a race, and no study; {advice}"),
        })
    }
}

fn recorded(connection: &Connection, plan: &Plan) -> rusqlite::Result<Vec<Recorded>> {
    let sql = "SELECT cells.key, cause, cpu_seconds, runs_leases, ants_leases, shard_leases, worker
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
            let (metrics, worker) = (metrics(connection, &key)?, row.get(6)?);
            Ok(Finished { metrics, cpu_seconds, leases, worker, choice, versions })
        };
        let finished = row.get::<_, Option<f64>>(2)?.map(finished).transpose()?;
        Ok(Recorded { cell, finished, failure: row.get(1)?, key })
    })
}

fn add_curves_and_totals(connection: &Connection, snapshot: &mut Snapshot) -> rusqlite::Result<()> {
    let mut query = connection.prepare("SELECT trace, precision_recall, coalesce(iterations, 0) FROM traces LEFT JOIN first_searches USING (key) WHERE key = ?")?;
    let mut breakdowns = connection.prepare("SELECT json FROM breakdowns WHERE key = ?")?;
    for place in 0..snapshot.runs.len() {
        let Recorded { key, finished: Some(_), .. } = &snapshot.runs[place] else { continue };
        let (trace, curve, first_search): (Vec<[f32; 2]>, Vec<f32>, usize) =
            query.query_row([key], |row| Ok((json(row, 0)?, json(row, 1)?, row.get(2)?)))?;
        let breakdown = breakdowns.query_row([key], |row| json(row, 0)).optional()?;
        snapshot.add(place, &Vec::from_iter(trace.iter().map(|point| point[0])), first_search, &curve, breakdown);
    }
    Ok(())
}

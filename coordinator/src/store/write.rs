//! Writing to the database, on a thread of its own, in as few transactions as the disk's pace allows.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use eciton_export::describe_for_report;
use eciton_learn::Invalid;
use eciton_runs::{Outcome, Run};
use eciton_stats::Metric;
use eciton_study::Study;
use rusqlite::Error::ToSqlConversionFailure;
use rusqlite::{Connection, ToSql, params};
use serde::Serialize;

use super::checkpoints::{self, Cost};
use super::database::Store;
use super::error::StoreError;
use super::sql::{Kept, execute, keep};
use super::{Gain, checksums};

/// Each commit waits for the disk, and rewrites many of the last one's pages. So writes are gathered for some times as
/// long as the last commit took, within these bounds.
const GATHER_TIMES: u32 = 8;
const SHORTEST_GATHER: Duration = Duration::from_millis(20);
const LONGEST_GATHER: Duration = Duration::from_millis(250);

/// A model of more bytes than this is described as it is stored, so that no report has to read it.
const LARGE_MODEL: usize = 1 << 20;

/// A change to what is stored of one run.
pub(crate) enum Write {
    Finished(Box<Run>, Box<Outcome>, Cost),
    Failed(String),
    Checkpoint(Gain),
    /// No blend needs the run as a part any longer.
    Release,
}

enum Order {
    /// With the run's key.
    Write(String, Write),
    Flush(Box<dyn FnOnce(Result<(), StoreError>) + Send>),
}

/// Orders writes, and does not wait for them.
pub(crate) struct Writer(mpsc::Sender<Order>);

/// The writes that have been ordered, and are not yet on disk.
pub(crate) struct Backlog {
    store: Store,
    inbox: mpsc::Receiver<Order>,
    /// After one failure nothing more is written, and every flush reports it.
    health: Result<(), StoreError>,
}

impl Backlog {
    /// Commits orders as they come, until the writer is dropped.
    pub fn work(mut self, failed: impl Fn(StoreError)) {
        let mut last_commit = Duration::ZERO;
        while let Ok(first) = self.inbox.recv() {
            let orders = self.gather(first, (GATHER_TIMES * last_commit).clamp(SHORTEST_GATHER, LONGEST_GATHER));
            let start = Instant::now();
            self.commit_orders(orders, &failed);
            last_commit = start.elapsed();
        }
    }

    /// The orders that come within `time`, or until someone waits for them.
    fn gather(&self, first: Order, time: Duration) -> Vec<Order> {
        let (mut orders, end) = (vec![first], Instant::now() + time);
        while Instant::now() < end && orders.iter().all(|order| matches!(order, Order::Write(..))) {
            std::thread::sleep(SHORTEST_GATHER);
            orders.extend(self.inbox.try_iter());
        }
        orders
    }

    /// Commits the orders so far.
    #[cfg(test)]
    pub fn commit(&mut self, failed: impl Fn(StoreError)) {
        self.commit_orders(self.inbox.try_iter().collect(), failed);
    }

    fn commit_orders(&mut self, orders: Vec<Order>, failed: impl Fn(StoreError)) {
        let (mut writes, mut flushes) = (Vec::new(), Vec::new());
        for order in orders {
            match order {
                Order::Write(key, write) => writes.push((key, write)),
                Order::Flush(then) => flushes.push(then),
            }
        }
        // In the order of the indexes, each page is written once. The writes of one run keep their order.
        writes.sort_by(|a, b| a.0.cmp(&b.0));
        if self.health.is_ok() && !writes.is_empty() {
            self.health = self.store.change(|connection| {
                writes.iter().try_for_each(|(key, write)| write.apply(key, connection))?;
                checksums::record(connection, &Vec::from_iter(writes.iter().map(|(key, _)| &**key)))
            });
            self.health.clone().unwrap_or_else(failed);
        }
        flushes.into_iter().for_each(|then| then(self.health.clone()));
    }
}

impl Writer {
    pub fn new(store: Store) -> (Self, Backlog) {
        let (orders, inbox) = mpsc::channel();
        (Self(orders), Backlog { store, inbox, health: Ok(()) })
    }

    pub fn write(&self, key: String, write: Write) {
        let _ = self.0.send(Order::Write(key, write));
    }

    /// Calls `then` once all earlier writes are on disk.
    pub fn flush(&self, then: impl FnOnce(Result<(), StoreError>) + Send + 'static) {
        let _ = self.0.send(Order::Flush(Box::new(then)));
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored values have only text for keys")
}

impl Write {
    fn apply(&self, key: &str, connection: &Connection) -> rusqlite::Result<()> {
        match self {
            Self::Failed(cause) => {
                execute(connection, "REPLACE INTO failures VALUES (?, ?)", params![key, cause])?;
                // Its state may be what failed it, so the next try starts from the beginning.
                checkpoints::forget(connection, key)
            }
            Self::Checkpoint(gain) => checkpoints::save(connection, key, gain),
            Self::Release => checkpoints::forget(connection, key),
            Self::Finished(run, outcome, cost) => finish(connection, key, run, outcome, cost),
        }
    }
}

fn finish(connection: &Connection, key: &str, run: &Run, outcome: &Outcome, cost: &Cost) -> rusqlite::Result<()> {
    let replace = |table: &str, values: &[&dyn ToSql]| {
        execute(connection, &format!("REPLACE INTO {table} VALUES (?{})", ", ?".repeat(values.len() - 1)), values)
    };
    let undefined = Vec::from_iter(outcome.undefined.iter().map(Metric::name)).join(" ");
    let Cost { cpu_seconds, leases: [runs, ants, shard], worker, version, simd } = cost;
    let table =
        "runs (key, run, cpu_seconds, runs_leases, ants_leases, shard_leases, worker, version, simd, undefined)";
    replace(table, params![key, json(run), cpu_seconds, runs, ants, shard, worker, version, simd, undefined])?;
    outcome.metrics.iter().try_for_each(|(metric, value)| replace("metrics", params![key, metric.name(), value]))?;
    let trace: Vec<[f32; 2]> = outcome.trace.iter().map(|point| [point.best, point.mean]).collect();
    replace("traces", params![key, json(&trace), json(&outcome.curve)])?;
    if !trace.is_empty() {
        replace("first_searches", params![key, outcome.first_search])?;
    }
    outcome.choice.iter().try_for_each(|own| replace("choices", params![key, own.chosen, json(&own.scores)]))?;
    outcome.breakdown.iter().try_for_each(|own| replace("breakdowns", params![key, json(own)]))?;
    outcome.leads.iter().try_for_each(|own| replace("leads", params![key, json(own)]))?;
    outcome.provenance.iter().try_for_each(|own| replace("programs", params![key, own.versions]))?;
    outcome.predictions.iter().try_for_each(|text| keep(connection, Kept::Predictions, key, text))?;
    let unfit = |cause: Invalid| ToSqlConversionFailure(cause.into());
    let is_large = run.keep.shown && outcome.model.as_ref().is_some_and(|bytes| bytes.len() > LARGE_MODEL);
    if is_large && let Some(model) = outcome.read_model(run).map_err(unfit)? {
        replace("descriptions", params![key, describe_for_report(&model)])?;
    }
    if run.keep.models || !is_large {
        outcome.model_json(run).map_err(unfit)?.iter().try_for_each(|text| keep(connection, Kept::Model, key, text))?;
    }
    checkpoints::forget(connection, key)?;
    outcome.part.iter().try_for_each(|part| checkpoints::save_part(connection, key, part))
}

impl Store {
    /// Makes this the study of the folder. `folds` has, for each dataset and repeat, each row's fold.
    pub fn set_study(&self, study: &Study<'_>, folds: &[Vec<Vec<Option<u32>>>]) -> Result<(), StoreError> {
        let plan = &study.plan;
        self.with(|connection| {
            connection.execute_batch("DELETE FROM cells; DELETE FROM folds; DELETE FROM failures;")?;
            connection.execute("REPLACE INTO study VALUES ('plan', ?)", [json(plan)])?;
            let mut insert = connection.prepare("INSERT INTO cells VALUES (?, ?, ?, ?, ?)")?;
            for cell in plan.cells() {
                let (dataset, algorithm) = (&plan.datasets[cell.dataset].name, &plan.algorithms[cell.algorithm].name);
                insert.execute(params![dataset, algorithm, cell.repeat, cell.fold, study.run(cell).key()])?;
            }
            for (dataset, repeats) in plan.datasets.iter().zip(folds) {
                for (repeat, folds) in (0u32..).zip(repeats) {
                    connection
                        .execute("INSERT INTO folds VALUES (?, ?, ?)", params![dataset.name, repeat, json(folds)])?;
                }
            }
            checksums::record(connection, &[checksums::PLAN])
        })
    }
}

#[cfg(test)]
mod tests {

    use rusqlite::limits::Limit;

    use super::*;

    #[test]
    fn what_a_run_keeps_may_be_longer_than_a_row() {
        let store = Store::in_memory().unwrap();
        store.with(|connection| connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, 4096)).unwrap();
        let (writer, mut backlog) = Writer::new(store.clone());
        for length in [5000, 1500, 1] {
            let [predictions, model] = ["é", "研"].map(|letter| Some(json(&letter.repeat(length))));
            let outcome = Outcome { predictions, model: model.clone().map(String::into_bytes), ..Outcome::default() };
            let run = Run::training(
                String::new(),
                eciton_runs::Registry::default().with(eciton_trees::kinds::prior()).algorithm("prior", &[]).unwrap(),
                1,
            )
            .into();
            let parts = vec![super::super::Answers { tasks: 0..1, answers: vec![0; length] }];
            let gain = Gain { state: Some(vec![0; length]), state_sum: 0, parts, cost: Cost::default() };
            writer.write("key".into(), Write::Checkpoint(gain));
            writer.write("key".into(), Write::Finished(run, outcome.clone().into(), Cost::default()));
            backlog.commit(|error| panic!("{error}"));
            assert_eq!(store.get(Kept::Predictions, "key").unwrap(), outcome.predictions);
            assert_eq!(store.get(Kept::Model, "key").unwrap(), model);
            store.verify().unwrap();
        }
    }
}

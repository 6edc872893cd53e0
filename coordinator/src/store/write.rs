//! Writing to the database, on a thread of its own, in as few transactions as the disk's pace allows.

use std::sync::mpsc;
use std::time::Duration;

use eciton_proto::{Hello, PROTOCOL};
use eciton_study::{Outcome, Plan, Run};
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::{Store, StoreError};

/// Writes are gathered for this long, as each commit waits for the disk.
const GATHER: Duration = Duration::from_millis(20);

/// What a run has taken so far, and who worked on it last.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cost {
    pub cpu_seconds: f64,
    leases: [u32; 3],
    worker: String,
    version: String,
    simd: String,
}

impl Cost {
    pub fn count(&mut self, grain: usize, worker: &Hello) {
        self.leases[grain] += 1;
        self.worker.clone_from(&worker.name);
        self.version.clone_from(&worker.version);
        self.simd.clone_from(&worker.simd);
    }
}

pub(crate) enum Write {
    Finished { key: String, run: Box<Run>, outcome: Box<Outcome>, cost: Cost },
    Failed { key: String, cause: String },
    Checkpoint { key: String, state: Vec<u8>, cost: Cost },
}

enum Order {
    Write(Write),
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
        while let Ok(first) = self.inbox.recv() {
            if matches!(first, Order::Write(_)) {
                std::thread::sleep(GATHER);
            }
            self.commit_from(Some(first), &failed);
        }
    }

    /// Commits the orders so far.
    #[cfg(test)]
    pub fn commit(&mut self, failed: impl Fn(StoreError)) {
        self.commit_from(None, failed);
    }

    fn commit_from(&mut self, first: Option<Order>, failed: impl Fn(StoreError)) {
        let (mut writes, mut flushes) = (Vec::new(), Vec::new());
        for order in first.into_iter().chain(self.inbox.try_iter()) {
            match order {
                Order::Write(write) => writes.push(write),
                Order::Flush(then) => flushes.push(then),
            }
        }
        if self.health.is_ok() && !writes.is_empty() {
            self.health = self.store.with(|connection| writes.iter().try_for_each(|write| write.apply(connection)));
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

    pub fn write(&self, write: Write) {
        let _ = self.0.send(Order::Write(write));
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
    fn apply(&self, connection: &Connection) -> rusqlite::Result<()> {
        let execute =
            |sql: &str, values: &[&dyn rusqlite::ToSql]| connection.prepare_cached(sql)?.execute(values).map(drop);
        match self {
            Self::Failed { key, cause } => {
                execute("REPLACE INTO failures VALUES (?, ?)", params![key, cause])?;
                // Its state may be what failed it, so the next try starts from the beginning.
                execute("DELETE FROM checkpoints WHERE key = ?", params![key])
            }
            Self::Checkpoint { key, state, cost } => {
                execute("REPLACE INTO checkpoints VALUES (?, ?, ?, ?)", params![key, PROTOCOL, state, json(cost)])
            }
            Self::Finished { key, run, outcome, cost } => {
                let Cost { cpu_seconds, leases: [stride, ants, shard], worker, version, simd } = cost;
                execute(
                    "REPLACE INTO runs (key, run, cpu_seconds, stride_leases, ants_leases, shard_leases, worker, version, simd)
                     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    params![key, json(run), cpu_seconds, stride, ants, shard, worker, version, simd],
                )?;
                for (metric, value) in &outcome.metrics {
                    execute("REPLACE INTO metrics VALUES (?, ?, ?)", params![key, metric.word(), value])?;
                }
                let trace: Vec<[f32; 2]> = outcome.trace.iter().map(|point| [point.best, point.mean]).collect();
                execute("REPLACE INTO traces VALUES (?, ?, ?)", params![key, json(&trace), json(&outcome.curve)])?;
                for (table, kept) in [("predictions", &outcome.predictions), ("models", &outcome.model)] {
                    kept.iter().try_for_each(|kept| {
                        execute(&format!("REPLACE INTO {table} VALUES (?, ?)"), params![key, kept])
                    })?;
                }
                execute("DELETE FROM checkpoints WHERE key = ?", params![key])
            }
        }
    }
}

impl Store {
    /// Makes `plan` the study of this folder. `folds` has, for each dataset and repeat, each row's fold.
    pub fn set_plan(&self, plan: &Plan, folds: &[Vec<Vec<Option<u32>>>]) -> Result<(), StoreError> {
        self.with(|connection| {
            connection.execute_batch("DELETE FROM cells; DELETE FROM folds; DELETE FROM failures;")?;
            connection.execute("REPLACE INTO study VALUES ('plan', ?)", [json(plan)])?;
            let mut insert = connection.prepare("INSERT INTO cells VALUES (?, ?, ?, ?, ?)")?;
            for cell in plan.cells() {
                let (dataset, algorithm) = (&plan.datasets[cell.dataset].name, &plan.algorithms[cell.algorithm].name);
                insert.execute(params![dataset, algorithm, cell.repeat, cell.fold, plan.run(cell).key()])?;
            }
            for (dataset, repeats) in plan.datasets.iter().zip(folds) {
                for (repeat, folds) in (0u32..).zip(repeats) {
                    connection
                        .execute("INSERT INTO folds VALUES (?, ?, ?)", params![dataset.name, repeat, json(folds)])?;
                }
            }
            Ok(())
        })
    }
}

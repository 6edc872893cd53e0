//! A run's life in the driver: started, paused and checkpointed, and at last finished or failed.

use std::collections::BTreeMap;

use eciton_data::Size;
use eciton_learn::{Outcome, Phase, Run};
use eciton_proto::{Failure, RunState};

use super::tuning::{Tuned, Waiter};
use super::{Driver, one_line};
use crate::scheduler::{DataId, RunId, RunInfo};
use crate::store::{Cost, Write};

/// A run is checkpointed once its leases have taken this long. Its own CPU time would not do: a run that shares its
/// leases, or waits on a slow link, gathers little of that, and a coordinator that is often killed would keep nothing.
const CHECKPOINT_SECONDS: f64 = 2.0;
/// With more threads than this, shared leases count for less, so that checkpoints cannot swamp the disk.
const THREADS_IN_FULL: f64 = 32.0;
const FAILURES_SHOWN: usize = 100;

pub(super) struct Entry {
    /// A tuned run is replaced by its choice, and keeps its key.
    pub run: Run,
    pub key: String,
    pub label: String,
    /// The cells of the study that this run answers for. An inner run has none, and has waiters.
    pub cells: u64,
    pub waiters: Vec<Waiter>,
    pub tuned: Option<Box<Tuned>>,
    pub data: DataId,
    algorithm: usize,
    /// The part of its first estimate that is not yet done.
    left: f64,
    pub state: Option<Vec<u8>>,
    pub phase: Option<Phase>,
    /// The answers to its phase so far, by first task, each with its number of tasks.
    pub parts: BTreeMap<u32, (usize, Vec<u8>)>,
    pub cost: Cost,
    unsaved_seconds: f64,
    /// The last reason that a worker gave for not computing it.
    pub error: Option<String>,
}

impl Entry {
    pub fn new(
        run: Run,
        key: String,
        label: String,
        info: &RunInfo,
        algorithm: usize,
        checkpoint: Option<(Vec<u8>, Cost)>,
    ) -> Self {
        let (state, cost) = checkpoint.unzip();
        Self {
            cells: run.inner.is_none().into(),
            run,
            key,
            label,
            waiters: Vec::new(),
            tuned: None,
            data: info.data,
            algorithm,
            left: info.seconds,
            state,
            phase: None,
            parts: BTreeMap::new(),
            cost: cost.unwrap_or_default(),
            unsaved_seconds: 0.0,
            error: None,
        }
    }

    pub fn to_wire(&self) -> RunState {
        RunState { run: self.run.to_json(), state: self.state.clone() }
    }
}

impl Driver {
    /// Makes a run ready, from its checkpoint if it has one.
    pub(super) fn start(&mut self, id: RunId, size: &Size) {
        let Some(entry) = &mut self.runs[id] else { return };
        match entry.state.as_ref().map(|state| entry.run.algorithm.phase(state)) {
            Some(Ok(phase)) => entry.phase = phase,
            // A checkpoint only saves time, so one that cannot be read is dropped.
            _ => (entry.state, entry.cost) = (None, Cost::default()),
        }
        let left = entry.phase.map_or(entry.left, |phase| phase.remaining.min(entry.left));
        self.forecast.expect(entry.algorithm, left - std::mem::replace(&mut entry.left, left));
        if entry.run.algorithm.shards() > 0 {
            self.sharded.enqueue(id, size);
        } else {
            self.scheduler.resume(id, entry.phase);
        }
    }

    /// Charges a run for its share of some time.
    pub(super) fn charge(&mut self, id: RunId, share: f64, cpu_seconds: f64, seconds: f64) {
        let Some(entry) = &mut self.runs[id] else { return };
        entry.cost.cpu_seconds += share * cpu_seconds;
        let weight = (THREADS_IN_FULL / self.scheduler.threads() as f64).min(1.0).max(share);
        entry.unsaved_seconds += weight * seconds.max(cpu_seconds);
        self.status.cpu_seconds += share * cpu_seconds;
        self.forecast.record(entry.algorithm, 0.0, share * seconds);
    }

    pub(super) fn pause(&mut self, id: RunId, state: Vec<u8>, phase: Option<Phase>) {
        let Some(entry) = &mut self.runs[id] else { return };
        let left = phase.map_or(0.0, |phase| phase.remaining.min(entry.left));
        self.forecast.record(entry.algorithm, entry.left - left, 0.0);
        (entry.state, entry.phase, entry.left) = (Some(state), phase, left);
        if entry.run.algorithm.shards() == 0 {
            self.scheduler.resume(id, phase);
        }
        if entry.unsaved_seconds >= CHECKPOINT_SECONDS {
            self.checkpoint(id);
        }
    }

    pub(super) fn checkpoint(&mut self, id: RunId) {
        let Some(entry) = self.runs[id].as_mut().filter(|entry| entry.unsaved_seconds > 0.0) else {
            return;
        };
        entry.unsaved_seconds = 0.0;
        if let Some(state) = entry.state.clone() {
            self.writer.write(Write::Checkpoint { key: entry.key.clone(), state, cost: entry.cost.clone() });
        }
    }

    fn close(&mut self, id: RunId) -> Option<Box<Entry>> {
        let entry = self.runs[id].take()?;
        let shards = self.end_sharded(id);
        self.scheduler.close(id, &shards);
        self.open -= 1;
        Some(entry)
    }

    pub(super) fn complete(&mut self, id: RunId, mut outcome: Outcome) {
        self.charge(id, 1.0, outcome.provenance.as_ref().map_or(0.0, |program| program.cpu_seconds), 0.0);
        let Some(mut entry) = self.close(id) else { return };
        self.inner_run_finished(&entry.waiters, &outcome, entry.cost.cpu_seconds);
        if let Some(tuned) = entry.tuned.take() {
            entry.cost.cpu_seconds += tuned.cpu_seconds;
            outcome.choice = tuned.choice;
        }
        self.forecast.record(entry.algorithm, entry.left, 0.0);
        self.status.finished += entry.cells;
        self.writer.write(Write::Finished {
            key: entry.key,
            run: Run { algorithm: entry.run.algorithm.without_folder(), ..entry.run }.into(),
            outcome: outcome.into(),
            cost: entry.cost,
        });
    }

    pub(super) fn give_up(&mut self, id: RunId) -> Option<Box<Entry>> {
        self.close(id).inspect(|entry| self.forecast.expect(entry.algorithm, -entry.left))
    }

    pub(super) fn fail(&mut self, id: RunId, cause: String) {
        let Some(entry) = self.give_up(id) else { return };
        let cause = one_line(&cause);
        entry.tuned.iter().for_each(|tuned| self.abandon_inner_runs(tuned));
        self.inner_run_failed(&entry.waiters, &cause);
        if entry.cells > 0 {
            tracing::warn!(run = entry.label, cause, "run failed");
            self.status.failed += entry.cells;
            let has_room = self.status.failures.len() < FAILURES_SHOWN;
            self.status.failures.extend(has_room.then(|| Failure { run: entry.label.clone(), cause: cause.clone() }));
        }
        self.writer.write(Write::Failed { key: entry.key, cause });
    }
}

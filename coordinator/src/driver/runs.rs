//! A run's life in the driver: admitted, paused and checkpointed, and at last finished or failed.

use std::collections::{BTreeMap, HashMap};

use eciton_colony::Invalid;
use eciton_learn::{Outcome, Phase, Run};
use eciton_proto::{Failure, RunState};

use super::{Driver, one_line};
use crate::RunRequest;
use crate::scheduler::{DataId, RunId, RunInfo};
use crate::store::{Cost, StoreError, Write};

/// A run is checkpointed once its leases have taken this long. Its own CPU time would not do: a run that shares its
/// leases, or waits on a slow link, gathers little of that, and a coordinator that is often killed would keep nothing.
const CHECKPOINT_SECONDS: f64 = 2.0;
/// With more threads than this, shared leases count for less, so that checkpoints cannot swamp the disk.
const THREADS_IN_FULL: f64 = 32.0;
const FAILURES_SHOWN: usize = 100;

pub(super) struct Entry {
    pub run: Run,
    key: String,
    label: String,
    /// The cells of the study that this run answers for.
    cells: u64,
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
    pub fn to_wire(&self) -> RunState {
        RunState { run: self.run.to_json(), state: self.state.clone() }
    }
}

impl Driver {
    pub(super) fn admit(&mut self, requests: Vec<RunRequest>) -> Result<(), StoreError> {
        let (stored, mut checkpoints) = (self.store.kept()?, self.store.checkpoints()?);
        let mut admitted: HashMap<String, RunId> = HashMap::new();
        for RunRequest { mut run, data, label } in requests {
            let key = run.key();
            self.status.runs += 1;
            if let Some(entry) = admitted.get(&key).and_then(|&id| self.runs[id].as_mut()) {
                (entry.cells, entry.run.keep) = (entry.cells + 1, entry.run.keep.with(run.keep));
                continue;
            }
            match stored.get(&key) {
                Some(kept) if kept.covers(run.keep) => {
                    self.status.finished += 1;
                    continue;
                }
                kept => run.keep = run.keep.with(kept.copied().unwrap_or_default()),
            }
            self.handle.blobs().entry(run.data.clone()).or_insert(data.bytes);
            let estimate = run.algorithm.estimate(&data.size);
            let (seconds, batch) = estimate.as_ref().map_or((0.0, 1), |estimate| (estimate.seconds, estimate.batch));
            let info = RunInfo {
                data: self.hashes.insert_full(run.data.clone()).0,
                learner: self.learners.insert_full(run.algorithm.learner_type()).0,
                batch,
                seconds,
            };
            let (id, algorithm) = (self.scheduler.add(info), self.algorithms.insert_full(run.algorithm.to_toml()).0);
            // A checkpoint only saves time, so one that cannot be read is dropped.
            let resumed = checkpoints
                .remove(&key)
                .and_then(|(state, cost)| Some((run.algorithm.phase(&state).ok()?, state, cost)));
            let (phase, state, cost) =
                resumed.map_or((None, None, Cost::default()), |(phase, state, cost)| (phase, Some(state), cost));
            let left = phase.map_or(seconds, |phase| phase.remaining.min(seconds));
            self.forecast.expect(algorithm, left);
            admitted.insert(key.clone(), id);
            let (is_sharded, parts) = (run.algorithm.shards() > 0, BTreeMap::new());
            let entry = Entry {
                run,
                key,
                label,
                cells: 1,
                data: info.data,
                algorithm,
                left,
                state,
                phase,
                parts,
                cost,
                unsaved_seconds: 0.0,
                error: None,
            };
            self.runs.push(Some(entry.into()));
            self.open += 1;
            match estimate {
                Err(Invalid(cause)) => self.fail(id, cause),
                Ok(_) if is_sharded => self.sharded.enqueue(id, &data.size),
                Ok(_) => self.scheduler.resume(id, phase),
            }
        }
        Ok(())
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

    pub(super) fn complete(&mut self, id: RunId, outcome: Outcome) {
        let Some(entry) = self.close(id) else { return };
        self.forecast.record(entry.algorithm, entry.left, 0.0);
        self.status.finished += entry.cells;
        self.writer.write(Write::Finished {
            key: entry.key,
            run: entry.run.into(),
            outcome: outcome.into(),
            cost: entry.cost,
        });
    }

    pub(super) fn fail(&mut self, id: RunId, cause: String) {
        let Some(entry) = self.close(id) else { return };
        let cause = one_line(&cause);
        tracing::warn!(run = entry.label, cause, "run failed");
        self.forecast.expect(entry.algorithm, -entry.left);
        self.status.failed += entry.cells;
        if self.status.failures.len() < FAILURES_SHOWN {
            self.status.failures.push(Failure { run: entry.label, cause: cause.clone() });
        }
        self.writer.write(Write::Failed { key: entry.key, cause });
    }
}

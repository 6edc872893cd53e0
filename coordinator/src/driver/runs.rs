//! A run's life in the driver: started, paused and checkpointed, and at last finished or failed.

use std::sync::mpsc;

use eciton_data::Size;
use eciton_learn::{Invalid, Phase, contain};
use eciton_proto::{Failure, RunState};
use eciton_runs::{Outcome, Run, own_seconds};

use super::parts::Parts;
use super::{Driver, one_line};
use crate::scheduler::{AlgorithmId, DataId, RunId, RunInfo};
use crate::store::{Answers, Checkpoint, Cost, Gain, Write};

/// A run is checkpointed once its leases have taken this long. Its own CPU time would not do: a run that shares its
/// leases, or waits on a slow link, gathers little of that, and a coordinator that is often killed would keep nothing.
const CHECKPOINT_SECONDS: f64 = 2.0;
/// A new state waits a second longer for each so many of its bytes, up to a limit, so that saving stays a small cost.
const BYTES_A_SECOND: f64 = 2e6;
const LONGEST_CHECKPOINT_SECONDS: f64 = 20.0;
/// With more threads than this, shared leases count for less, so that checkpoints cannot swamp the disk.
const THREADS_IN_FULL: f64 = 32.0;
const FAILURES_SHOWN: usize = 100;

pub(super) struct Entry {
    /// When it starts, it is replaced by the run with its choices made. It keeps its key.
    pub run: Run,
    pub key: String,
    pub label: String,
    pub recipient: Option<mpsc::Sender<Outcome>>,
    /// The cells of the study that this run answers for. An inner run has none.
    pub cells: u64,
    pub size: Size,
    pub data: DataId,
    pub algorithm: AlgorithmId,
    /// The part of its first estimate that is not yet done.
    pub left: f64,
    pub state: Option<Vec<u8>>,
    pub phase: Option<Phase>,

    pub parts: Parts,
    /// Those of its checkpoint, until it is started.
    saved_parts: Vec<Answers>,
    /// The CRC-32 of its state, if a checkpoint has that.
    saved_state: Option<u32>,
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
        size: Size,
        info: &RunInfo,
        checkpoint: Option<Checkpoint>,
    ) -> Self {
        let (state, saved_parts, cost) =
            checkpoint.map_or_else(Default::default, |saved| (Some(saved.state), saved.parts, saved.cost));
        Self {
            cells: 0,
            size,
            left: own_seconds(&run, &size),
            run,
            key,
            label,
            recipient: None,

            data: info.data,
            algorithm: info.algorithm,

            saved_state: state.as_deref().map(crc32fast::hash),
            state,
            phase: None,

            parts: Parts::default(),
            saved_parts,
            cost,
            unsaved_seconds: 0.0,
            error: None,
        }
    }

    pub fn to_wire(&self) -> RunState {
        RunState { run: self.run.to_json(), state: self.state.clone() }
    }

    /// Whether it is time for a checkpoint.
    fn is_due(&self) -> bool {
        let bytes = self.state.as_ref().filter(|_| self.saved_state.is_none()).map_or(0, Vec::len);
        self.unsaved_seconds >= (CHECKPOINT_SECONDS + bytes as f64 / BYTES_A_SECOND).min(LONGEST_CHECKPOINT_SECONDS)
    }

    /// Takes the estimate of what is left from its phase and parts, and returns by how much it has fallen.
    fn estimate_anew(&mut self) -> f64 {
        let answered = |phase: Phase| phase.seconds * self.parts.tasks() as f64 / f64::from(phase.tasks);
        let left = self.phase.map_or(0.0, |phase| (phase.remaining - answered(phase)).max(0.0));
        std::mem::replace(&mut self.left, left) - left
    }
}

impl Driver {
    /// Makes a run ready, from its checkpoint if it has one.
    pub(super) fn start(&mut self, id: RunId, run: Run, state: Option<Vec<u8>>) {
        let Some(entry) = &mut self.runs[id] else { return };
        (entry.run, entry.state) = (run, state.or(entry.state.take()));
        match entry.state.as_ref().map(|state| entry.run.algorithm.phase(state)) {
            Some(Ok(phase)) => entry.phase = phase,
            // A checkpoint only saves time, so one that cannot be read is dropped.
            _ => (entry.state, entry.cost) = (None, Cost::default()),
        }
        if let Some(phase) = entry.phase {
            let is_sound =
                |part: &Answers| contain(|| entry.run.algorithm.check_answers(&part.answers, part.tasks.len())).is_ok();
            entry.parts = Parts::restored(std::mem::take(&mut entry.saved_parts), phase.tasks, is_sound);
            self.forecast.expect(entry.algorithm, -entry.estimate_anew());
        }
        match entry.phase {
            _ if entry.run.algorithm.shards() > 0 => self.sharded.enqueue(id, &entry.size),
            Some(phase) if entry.parts.tasks() > 0 => {
                self.scheduler.resume_tasks(id, phase, &entry.parts.missing(phase.tasks))
            }
            phase => self.scheduler.resume(id, phase),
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

    /// `effort` is the estimated seconds of the phases that have led to this state.
    pub(super) fn pause(&mut self, id: RunId, state: Vec<u8>, phase: Option<Phase>, effort: f64) {
        let Some(entry) = &mut self.runs[id] else { return };
        let is_new = entry.state.replace(state).is_none();
        (entry.phase, entry.saved_state) = (phase, None);
        // The estimate of what is left usually falls by the work done. But the first one counted the test rows too, and
        // an estimate may rise. In those cases `effort` tells the work done.
        let fall = entry.estimate_anew();
        let done = match fall {
            ..0.0 => effort,
            _ if is_new => fall.min(effort),
            _ => fall,
        };
        self.forecast.record(entry.algorithm, done, 0.0);
        self.forecast.expect(entry.algorithm, done - fall);
        if entry.run.algorithm.shards() == 0 {
            self.scheduler.resume(id, phase);
        }
        if entry.is_due() {
            self.checkpoint(id);
        }
    }

    /// With the last of a phase's ants, updates the pheromone and the best-so-far.
    pub(super) fn gather(&mut self, id: RunId, part: Answers) {
        let Some(entry) = &mut self.runs[id] else { return };
        entry.parts.add(part);
        if entry.phase.is_some_and(|phase| entry.parts.tasks() < phase.tasks as usize) {
            self.forecast.record(entry.algorithm, entry.estimate_anew(), 0.0);
            if entry.is_due() {
                self.checkpoint(id);
            }
            return;
        }
        let (algorithm, state) = (&entry.run.algorithm, entry.state.as_deref().unwrap_or_default());
        let merged = algorithm.merge(state, &std::mem::take(&mut entry.parts).into_answers());
        match merged.and_then(|state| algorithm.phase(&state).map(|phase| (state, phase))) {
            Ok((state, phase)) => self.pause(id, state, phase, 0.0),
            Err(Invalid(cause)) => {
                tracing::info!(cause, "a phase's answers do not merge");
                // Saving the state anew drops those of them that were saved.
                entry.saved_state = None;
                self.scheduler.redo(id);
            }
        }
    }

    pub(super) fn checkpoint(&mut self, id: RunId) {
        let Some(entry) = self.runs[id].as_mut().filter(|entry| entry.unsaved_seconds > 0.0) else { return };
        entry.unsaved_seconds = 0.0;
        let Some(state) = &entry.state else { return };
        let new_state = entry.saved_state.is_none().then(|| state.clone());
        let state_sum = *entry.saved_state.get_or_insert_with(|| crc32fast::hash(state));
        let gain = Gain { state: new_state, state_sum, parts: entry.parts.take_unsaved(), cost: entry.cost.clone() };
        self.writer.write(Write::Checkpoint { key: entry.key.clone(), gain });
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
        entry.cost.cpu_seconds = self.graph.finish(id, &mut outcome, entry.cost.cpu_seconds);
        self.forecast.record(entry.algorithm, entry.left, 0.0);
        self.status.finished += entry.cells;
        if let Some(recipient) = entry.recipient {
            return drop(recipient.send(outcome));
        }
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
        self.graph.fail(id, &cause);
        if entry.cells > 0 {
            tracing::warn!(run = entry.label, cause, "run failed");
            self.status.failed += entry.cells;
            let has_room = self.status.failures.len() < FAILURES_SHOWN;
            self.status.failures.extend(has_room.then(|| Failure { run: entry.label.clone(), cause: cause.clone() }));
        }
        self.writer.write(Write::Failed { key: entry.key, cause });
    }
}

//! A run's life in the driver: started, paused and checkpointed, and at last finished or failed.

use eciton_learn::{Invalid, Phase, contain};
use eciton_proto::Failure;
use eciton_runs::{Outcome, Run};

use super::Driver;
use super::entry::Entry;
use super::parts::Parts;
use super::peer::one_line;
use crate::scheduler::RunId;
use crate::store::{Answers, Cost, Gain, Write};

/// With more threads than this, shared leases count for less, so that checkpoints cannot swamp the disk.
const THREADS_IN_FULL: f64 = 32.0;

impl Driver {
    /// Makes a run ready, from its checkpoint if it has one.
    pub(super) fn start(&mut self, id: RunId, run: Run, state: Option<Vec<u8>>) {
        let Some(entry) = &mut self.runs[id] else { return };
        (entry.run, entry.state) = (run, state.or(entry.state.take()));
        self.forecast.expect(entry.algorithm, -entry.ahead.take().unwrap_or_default());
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
        self.writer.write(entry.key.clone(), Write::Checkpoint(gain));
    }

    fn close(&mut self, id: RunId) -> Option<Box<Entry>> {
        let entry = self.runs[id].take()?;
        let shards = self.end_sharded(id);
        self.scheduler.close(id, &shards);
        self.open -= 1;
        self.status.inner_pending -= u64::from(entry.cells == 0);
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
        let run = Run { algorithm: entry.run.algorithm.without_folder(), findings: None, ..entry.run };
        self.writer.write(entry.key, Write::Finished(run.into(), outcome.into(), entry.cost));
    }

    pub(super) fn give_up(&mut self, id: RunId) -> Option<Box<Entry>> {
        self.close(id)
            .inspect(|entry| self.forecast.fail(entry.algorithm, entry.left + entry.ahead.unwrap_or_default()))
    }

    pub(super) fn fail(&mut self, id: RunId, cause: String) {
        let Some(entry) = self.give_up(id) else { return };
        let cause = one_line(&cause);
        self.graph.fail(id, &cause);
        if entry.cells > 0 {
            tracing::warn!(run = entry.label, cause, "run failed");
            self.status.add_failure(Failure { run: entry.label.clone(), cause: cause.clone(), runs: entry.cells });
        }
        self.writer.write(entry.key, Write::Failed(cause));
    }
}

//! The runs that wait for a lease, the longest first, in queues of those that could share one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::job::{AlgorithmId, DataId, RunId};
use super::run::{Run, Standing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub data: DataId,
    learner: usize,
    /// The algorithm of all its runs, if some worker has declined that.
    pub declined: Option<AlgorithmId>,
    pub standing: Standing,
    stage: u8,
}

#[derive(Debug, Default)]
struct Queue {
    /// The longest first. The bits of a positive float sort as the number does.
    runs: BTreeSet<(Reverse<u64>, RunId)>,
    batch: usize,
}

#[derive(Debug, Default)]
pub(super) struct Ready {
    queues: BTreeMap<Key, Queue>,
    count: usize,
}

/// A run's queue, and its length in that. It is the whole length, and not what is left, so that begun runs finish before
/// others begin.
fn place(run: &Run) -> (Key, Reverse<u64>) {
    let stage = run.phase.map_or(0, |phase| phase.stage);
    let declined = run.is_declined.then_some(run.info.algorithm);
    let key = Key { data: run.info.data, learner: run.info.learner, declined, standing: run.standing(), stage };
    (key, Reverse(run.info.seconds.max(run.remaining).to_bits()))
}

impl Ready {
    pub fn len(&self) -> usize {
        self.count
    }

    /// Each queue's first run, and its number of runs.
    pub fn queues(&self) -> impl Iterator<Item = (RunId, usize)> {
        self.queues.values().filter_map(|queue| Some((queue.runs.first()?.1, queue.runs.len())))
    }

    pub fn insert(&mut self, id: RunId, run: &Run) {
        let (key, length) = place(run);
        let queue = self.queues.entry(key).or_default();
        queue.runs.insert((length, id));
        queue.batch = run.info.batch as usize;
        self.count += 1;
    }

    /// Says whether the run was there.
    pub fn remove(&mut self, id: RunId, run: &Run) -> bool {
        let (key, length) = place(run);
        let Some(queue) = self.queues.get_mut(&key) else { return false };
        let was_there = queue.runs.remove(&(length, id));
        if queue.runs.is_empty() {
            self.queues.remove(&key);
        }
        self.count -= usize::from(was_there);
        was_there
    }

    /// The queue with the longest first run, by `weight`, and that run. A weight of 0 rules a queue out.
    ///
    /// The queue of a later stage waits for a full batch, as long as there are runs at an earlier stage to fill it.
    pub fn best(&self, weight: impl Fn(&Key, RunId) -> f64) -> Option<(Key, RunId)> {
        let mut before: Option<&Key> = None;
        let candidates = self.queues.iter().filter_map(|(key, queue)| {
            let is_fed = before.replace(key).is_some_and(|before| Key { stage: key.stage, ..*before } == *key);
            let &(Reverse(bits), first) = queue.runs.first()?;
            let (seconds, weight) = (f64::from_bits(bits), weight(key, first));
            let is_due = key.standing != Standing::Clear || !is_fed || queue.runs.len() >= queue.batch;
            (is_due && weight > 0.0).then_some((seconds * weight, (*key, first)))
        });
        candidates.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, best)| best)
    }

    /// Takes a queue's first run, if `wanted`.
    pub fn pop(&mut self, key: Key, wanted: impl FnOnce(RunId) -> bool) -> Option<RunId> {
        let queue = self.queues.get_mut(&key)?;
        queue.runs.first().filter(|&&(_, id)| wanted(id))?;
        let (_, id) = queue.runs.pop_first()?;
        if queue.runs.is_empty() {
            self.queues.remove(&key);
        }
        self.count -= 1;
        Some(id)
    }
}

//! A worker may decline an algorithm, such as an outside program that it is not allowed to start. That is no fault of
//! the worker's or of the run's: the run waits for another worker, and this one gets other work.

use std::collections::BTreeMap;

use super::Scheduler;
use super::job::{AlgorithmId, LeaseId, RunId, Time, WorkerId};
use super::worker::Worker;

impl Scheduler {
    /// Takes a lease back from a worker that cannot compute these runs of it, nor any other of their algorithms.
    pub fn decline(&mut self, id: WorkerId, lease: LeaseId, runs: &[RunId], now: Time) {
        if self.job(id, lease).is_none() {
            return;
        }
        for &run in runs {
            let algorithm = self.runs[run].info.algorithm;
            self.workers.entry(id).and_modify(|worker| {
                worker.heard = now;
                worker.declines.insert(algorithm);
            });
            if self.declined.insert(algorithm) {
                self.queue_apart(algorithm);
            }
        }
        self.take_back(&[lease], false);
    }

    /// Gives an algorithm's runs queues of their own, so that they neither hold up others nor share a lease with them.
    fn queue_apart(&mut self, algorithm: AlgorithmId) {
        for (id, run) in self.runs.iter_mut().enumerate().filter(|(_, run)| run.info.algorithm == algorithm) {
            let was_ready = self.ready.remove(id, run);
            run.is_declined = true;
            if was_ready {
                self.ready.insert(id, run);
            }
        }
    }

    pub(super) fn can_compute(&self, worker: &Worker, run: RunId) -> bool {
        !worker.declines.contains(&self.runs[run].info.algorithm)
    }

    /// The work without a lease that some worker has declined, as pairs of a run and how much is waiting with it.
    pub(super) fn declined_work(&self) -> impl Iterator<Item = (RunId, usize)> {
        let jobs = self.waiting.iter().map(|job| (self.jobs[job].job.runs()[0], 1));
        self.ready.queues().chain(jobs).filter(|&(run, _)| self.runs[run].is_declined)
    }

    /// How much work waits because every connected worker has declined it, by algorithm.
    pub fn declined_by_all(&self) -> BTreeMap<AlgorithmId, usize> {
        let mut counts = BTreeMap::new();
        for (run, count) in self.declined_work().filter(|_| !self.workers.is_empty()) {
            if !self.workers.values().any(|worker| self.can_compute(worker, run)) {
                *counts.entry(self.runs[run].info.algorithm).or_default() += count;
            }
        }
        counts
    }
}

//! What the scheduler knows of a worker.

use std::collections::BTreeSet;

use super::job::{AlgorithmId, DataId, LeaseId, Time};

#[derive(Debug)]
pub(super) struct Worker {
    pub slots: usize,
    pub leases: BTreeSet<LeaseId>,
    pub holds: BTreeSet<DataId>,
    pub heard: Time,
    pub record: Record,
    pub declines: BTreeSet<AlgorithmId>,
}

/// A worker is set aside at this many failed leases in a row.
const FAULTS: u32 = 3;

/// How a worker's answers have turned out.
#[derive(Debug, Default)]
pub(super) struct Record {
    /// Whether it has ever given a good answer.
    pub proven: bool,
    /// Its bad answers in a row, and the times of the first and the last of them.
    pub faults: u32,
    pub first_fault: Time,
    pub last_fault: Time,
    /// The algorithm of the last of them.
    pub algorithm: AlgorithmId,
    /// Whether another worker has since passed a run that this one failed.
    pub refuted: bool,
}

impl Record {
    pub fn succeed(&mut self) {
        *self = Self { proven: true, ..Self::default() };
    }

    pub fn fail(&mut self, algorithm: AlgorithmId, now: Time) {
        if self.faults == 0 {
            self.first_fault = now;
        }
        (self.faults, self.last_fault, self.algorithm) = (self.faults.saturating_add(1), now, algorithm);
    }

    pub fn refute(&mut self) {
        self.refuted = self.faults > 0;
    }

    pub fn is_faulty(&self) -> bool {
        self.faults >= FAULTS
    }
}

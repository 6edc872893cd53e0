//! What the scheduler hands out, and the numbers that it knows things by.

use std::ops::Range;
use std::time::Duration;

pub type RunId = usize;

pub type DataId = usize;

pub type AlgorithmId = usize;

pub type WorkerId = u64;

pub type LeaseId = u64;

pub(super) type JobId = u64;

/// Time since any fixed moment.
pub type Time = Duration;

/// A slice of `Runs` ends before a phase that could be spread and would take over `phase_seconds`.
#[derive(Clone, Debug, PartialEq)]
pub enum Job {
    Runs { runs: Vec<RunId>, slice: Duration, phase_seconds: Option<f64> },
    Ants { run: RunId, tasks: Range<u32> },
    Shard { run: RunId, shard: u32, data: DataId },
}

impl Job {
    pub fn runs(&self) -> &[RunId] {
        match self {
            Self::Runs { runs, .. } => runs,
            Self::Ants { run, .. } | Self::Shard { run, .. } => std::slice::from_ref(run),
        }
    }
}

/// `Fail` gives up a run that has lost too many leases.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Lease { worker: WorkerId, lease: LeaseId, job: Job },
    Cancel { worker: WorkerId, lease: LeaseId },
    Fail { run: RunId },
}

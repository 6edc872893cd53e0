//! What the scheduler knows of a run.

use eciton_learn::Phase;

use super::job::{AlgorithmId, DataId, LeaseId, WorkerId};

#[derive(Clone, Copy, Debug, Default)]
pub struct RunInfo {
    pub data: DataId,
    /// A worker that declines one run of an algorithm gets no other.
    pub algorithm: AlgorithmId,
    /// Runs of one learner on one dataset may share a lease, up to `batch` of them.
    pub learner: usize,
    pub batch: u32,
    /// Estimated seconds for the whole run.
    pub seconds: f64,
}

#[derive(Debug, Default)]
pub(super) struct Run {
    pub info: RunInfo,
    /// `None` before it has started, and when only its scoring is left.
    pub phase: Option<Phase>,
    pub remaining: f64,
    pub losses: u8,
    /// Leases numbered up to this were already out at its last loss. Losing them too is not counted again.
    pub blamed_at: LeaseId,
    /// Its slice is halved this many times, so that it makes progress even where workers do not live long.
    pub caution: u8,
    /// The workers that have failed it since its last answer.
    pub failed_on: Vec<WorkerId>,
    /// Whether its next phase must be one worker's.
    pub undivided: bool,
    /// Whether some worker has declined its algorithm.
    pub is_declined: bool,
    /// How many open jobs it is in.
    pub jobs: usize,
    pub closed: bool,
}

impl Run {
    /// The estimated seconds of its next phase, if that is known.
    pub fn step(&self) -> f64 {
        self.phase.map_or(0.0, |phase| phase.seconds)
    }

    pub fn standing(&self) -> Standing {
        match self.losses {
            0 | 1 => Standing::Clear,
            losses if losses < LOSSES - 1 => Standing::Suspect,
            _ => Standing::LastChance,
        }
    }
}

/// A run fails at this many lost leases in a row.
pub const LOSSES: u8 = 5;

/// How far a run is suspected of killing its workers. A worker's death counts against all its runs, so a suspect is
/// kept apart from runs that have few tries left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Clear,
    /// Leased alone, to the most trusted workers, and never beside another suspect.
    Suspect,
    /// One more loss fails it, so it waits for a worker that has nothing else.
    LastChance,
}

impl Standing {
    pub fn goes_with(self, other: Self) -> bool {
        self.min(other) == Self::Clear && self.max(other) != Self::LastChance
    }
}

//! What the driver keeps of an open run.

use std::sync::mpsc;

use eciton_data::Size;
use eciton_learn::Phase;
use eciton_proto::RunState;
use eciton_runs::{Outcome, Run};

use super::parts::Parts;
use crate::scheduler::{AlgorithmId, DataId};
use crate::store::{Answers, Cost};

/// A run is checkpointed once its leases have taken this long. Its own CPU time would not do: a run that shares its
/// leases, or waits on a slow link, gathers little of that, and a coordinator that is often killed would keep nothing.
const CHECKPOINT_SECONDS: f64 = 2.0;

/// A new state waits a second longer for each so many of its bytes, up to a limit, so that saving stays a small cost.
const BYTES_A_SECOND: f64 = 2e6;

const LONGEST_CHECKPOINT_SECONDS: f64 = 20.0;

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
    /// Until a search has ended: the estimate of those of its inner runs that are not open yet.
    pub ahead: Option<f64>,
    pub state: Option<Vec<u8>>,
    pub phase: Option<Phase>,
    pub parts: Parts,
    /// Those of its checkpoint, until it is started.
    pub saved_parts: Vec<Answers>,
    /// The CRC-32 of its state, if a checkpoint has that.
    pub saved_state: Option<u32>,
    pub cost: Cost,
    pub unsaved_seconds: f64,
    /// The last reason that a worker gave for not computing it.
    pub error: Option<String>,
}

impl Entry {
    pub fn to_wire(&self) -> RunState {
        RunState { run: self.run.to_json(), state: self.state.clone() }
    }

    /// Whether it is time for a checkpoint.
    pub fn is_due(&self) -> bool {
        let bytes = self.state.as_ref().filter(|_| self.saved_state.is_none()).map_or(0, Vec::len);
        self.unsaved_seconds >= (CHECKPOINT_SECONDS + bytes as f64 / BYTES_A_SECOND).min(LONGEST_CHECKPOINT_SECONDS)
    }

    /// Takes the estimate of what is left from its phase and parts, and returns by how much it has fallen.
    pub fn estimate_anew(&mut self) -> f64 {
        let answered = |phase: Phase| phase.seconds * self.parts.tasks() as f64 / f64::from(phase.tasks);
        let left = self.phase.map_or(0.0, |phase| (phase.remaining - answered(phase)).max(0.0));
        std::mem::replace(&mut self.left, left) - left
    }
}

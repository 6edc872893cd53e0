//! What the driver keeps of a connected worker.

use std::collections::{BTreeMap, BTreeSet};

use eciton_proto::Hello;

use crate::event::Outbox;
use crate::scheduler::AlgorithmId;

pub(super) struct Peer {
    pub hello: Hello,
    pub outbox: Outbox,
    /// Why the last lease that it failed came to nothing.
    pub fault: String,
    pub declines: BTreeMap<AlgorithmId, Decline>,
}

/// A worker's words, fit to be shown.
pub(super) fn one_line(cause: &str) -> String {
    cause.chars().filter(|c| !c.is_control()).take(3000).collect()
}

/// Why one worker cannot compute one algorithm.
pub(super) struct Decline {
    pub kind: String,
    pub cause: String,
}

impl Peer {
    /// Each cause once.
    pub(super) fn causes_of_declines(&self) -> Vec<String> {
        BTreeSet::from_iter(self.declines.values().map(|decline| &decline.cause)).into_iter().cloned().collect()
    }
}

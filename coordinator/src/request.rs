//! What the coordinator is asked to compute, and why it may stop short.

use std::sync::{Arc, mpsc};

use eciton_data::{Dataset, Size};
use eciton_runs::{Outcome, Run};

use crate::store::StoreError;

/// A dataset, as the coordinator keeps it.
#[derive(Clone, Debug)]
pub struct Data {
    pub(crate) rows: Rows,
    pub size: Size,
}

impl Data {
    pub fn new(dataset: Dataset) -> Self {
        if matches!(dataset.cells, eciton_data::Cells::Spilled(_)) {
            return Self::unsent(dataset.into());
        }
        Self { rows: Rows::Bytes(dataset.to_bytes().into()), size: dataset.size() }
    }

    /// No worker can fetch it. So it serves only sharded runs, and workers that already have it.
    pub fn unsent(dataset: Arc<Dataset>) -> Self {
        Self { size: dataset.size(), rows: Rows::Unsent(dataset) }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Rows {
    /// As they travel to workers.
    Bytes(Arc<Vec<u8>>),
    Unsent(Arc<Dataset>),
}

/// A run to be computed, unless the store has it.
#[derive(Clone, Debug)]
pub struct RunRequest {
    pub run: Run,
    pub data: Data,
    /// What to call it when it fails.
    pub label: String,
    /// If given, the outcome goes here and not into the store, which keeps the run's last checkpoint.
    pub recipient: Option<mpsc::Sender<Outcome>>,
}

impl RunRequest {
    pub fn new(run: Run, data: Data, label: String) -> Self {
        Self { run, data, label, recipient: None }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Interrupted {
    #[error("stopped; the same command goes on from here")]
    Stopped,
    #[error("a bug in Eciton has ended the coordinator ({0}); finished runs are safe")]
    Crashed(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

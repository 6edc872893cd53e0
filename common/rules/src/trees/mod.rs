//! Learners whose parts are independent of one another: a task grows one tree.

mod clus;
mod committee;
mod grow;

use eciton_colony::{Invalid, Seed, ensure};
use eciton_data::Dataset;
use eciton_learn::Phase;
use serde::{Deserialize, Serialize};

use crate::counting::{Cells, Columns, Criterion, Cuts, Impurity};
pub use clus::{Layout, TreeLearner, TreeSettings};
pub use committee::{CommitteeLearner, CommitteeSettings};

pub struct TreeData {
    dataset: Dataset,
    columns: Columns,
    /// For one class a row.
    cells: Option<Cells>,
    cuts: Cuts,
    criterion: Criterion,
    /// For those that tune: whether each row is a validation row.
    is_validation: Vec<bool>,
}

impl TreeData {
    fn new(dataset: Dataset, bins: u32, class_weight: f64, validation: &[u32]) -> Self {
        let ((columns, cuts), mut is_validation) = (Columns::new(&dataset, bins), vec![false; dataset.rows()]);
        validation.iter().for_each(|&row| is_validation[row as usize] = true);
        let (size, class_of) = (dataset.size(), dataset.labels.all());
        Self {
            cells: size.target.has_one_class().then(|| Cells::new(&columns, class_of, size.classes)),
            criterion: Criterion::new(Impurity::Variance, &dataset, class_weight),
            dataset,
            columns,
            cuts,
            is_validation,
        }
    }
}

/// The parts that are done. They come a batch at a time, so that a run can be paused, and spread over workers.
#[derive(Serialize, Deserialize)]
pub struct Parts<T> {
    seed: Seed,
    done: Vec<T>,
    total: usize,
    /// Estimated, for one part.
    seconds: f64,
}

impl<T> Parts<T> {
    fn new(seed: Seed, total: usize, seconds: f64) -> Self {
        Self { seed, done: Vec::new(), total, seconds: seconds / total as f64 }
    }

    /// The first phase is one part, so that a scheduler can soon see what there is to spread.
    fn phase(&self) -> Option<Phase> {
        let left = self.total.saturating_sub(self.done.len());
        let tasks = left.min(if self.done.is_empty() { 1 } else { ((1.0 / self.seconds) as usize).clamp(16, 128) });
        (tasks > 0)
            .then(|| Phase::new(tasks as u32).with_seconds(tasks as f64 * self.seconds, left as f64 * self.seconds))
    }

    fn merge(&mut self, parts: Vec<T>) -> Result<(), Invalid> {
        self.done.extend(parts);
        ensure(self.done.len() <= self.total, "more trees came than were asked for")
    }
}

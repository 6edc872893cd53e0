//! Learners whose parts are independent of one another: a task grows one tree.

mod clus;
mod committee;
mod grow;
mod grower;
mod urn;

use eciton_data::Dataset;

use crate::counting::{Cells, Columns, Criterion, Cuts, Impurity};
pub use clus::{Layout, TreeLearner, TreeSettings};
pub use committee::{CommitteeLearner, CommitteeSettings};

pub struct TreeData {
    dataset: Dataset,
    columns: Columns,
    /// For one class a row.
    cells: Option<Cells>,
    /// For a number.
    steps: Vec<i64>,
    cuts: Cuts,
    criterion: Criterion,
    /// For those that tune: whether each row is a validation row.
    is_validation: Vec<bool>,
}

impl TreeData {
    fn new(dataset: Dataset, bins: u32, class_weight: f64, validation: &[u32]) -> Self {
        let ((columns, cuts), mut is_validation) = (Columns::new(&dataset, bins), vec![false; dataset.rows()]);
        validation.iter().for_each(|&row| is_validation[row as usize] = true);
        let (size, class_of) = (dataset.size(), dataset.labels().all());
        let criterion = Criterion::new(Impurity::Variance, &dataset, class_weight);
        Self {
            cells: size.target.has_one_class().then(|| Cells::new(&columns, class_of, size.classes)),
            steps: criterion.steps(&dataset),
            criterion,
            dataset,
            columns,
            cuts,
            is_validation,
        }
    }
}

//! The rows that a learner is given.

use std::sync::Arc;

use eciton_colony::Seed;
use eciton_data::{Cells, Dataset, Schema, Size, folds};
use ndarray::ArrayView2;

use crate::shards::{ShardHost, Shards};

/// A copy of a run's training rows. It holds no trace of the test rows, not even a nominal value that only they have.
pub struct TrainingSet {
    dataset: Dataset,
    seed: Seed,
    shards: Option<Shards>,
    /// False if a search has chosen the columns.
    #[doc(hidden)]
    pub may_construct: bool,
}

impl TrainingSet {
    #[doc(hidden)]
    pub fn new(dataset: Dataset, seed: Seed, host: Option<Arc<dyn ShardHost>>) -> Self {
        Self { dataset, seed, shards: host.map(Shards), may_construct: true }
    }

    pub fn schema(&self) -> &Schema {
        &self.dataset.schema
    }

    pub fn size(&self) -> Size {
        self.dataset.size()
    }

    pub fn rows(&self) -> usize {
        self.dataset.rows()
    }

    /// A cell for each attribute: a finite number, the index of a nominal value, or NaN where it is missing.
    pub fn row(&self, row: usize) -> &[f64] {
        self.dataset.row(row)
    }

    /// All rows by attributes.
    pub fn cells(&self) -> ArrayView2<'_, f64> {
        self.dataset.cells.dense().view()
    }

    /// A row's class, or in a hierarchy all its classes with their ancestors, in ascending order.
    pub fn labels(&self, row: usize) -> &[u32] {
        self.dataset.labels().of(row)
    }

    /// Each row's number, if the target is [one](eciton_data::Target::Number); otherwise empty. They are finite, but
    /// may have any scale and offset.
    pub fn numbers(&self) -> &[f64] {
        self.dataset.numbers()
    }

    /// How much a row counts. The weights have a mean of 1, and are all 1 unless the kind is
    /// [weighted](crate::Kind::weighted).
    pub fn weight(&self, row: usize) -> f64 {
        self.dataset.weights.of(row)
    }

    /// The seed that [`Learner::start`](crate::Learner::start) gets too.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// Parts the rows into those to learn from and about a `share` to validate on, both in ascending order. The
    /// classes, or a number's quantiles, keep their proportions, and the dataset's groups stay whole. On tiny data
    /// either part may be empty.
    pub fn hold_out(&self, share: f64, seed: Seed) -> (Vec<u32>, Vec<u32>) {
        folds::hold_out(&self.dataset, share, seed)
    }

    /// Where to put the rows, if [the learner asks for shards](crate::Learner::shards) and a cluster is there to hold
    /// them.
    pub fn shards(&self) -> Option<Shards> {
        self.shards.clone()
    }

    /// With dense cells, unless the learner takes them as they are.
    #[doc(hidden)]
    #[must_use]
    pub fn for_learner(mut self, takes_sparse: bool, takes_spilled: bool) -> Self {
        let is_spilled = matches!(self.dataset.cells, Cells::Spilled(_));
        let is_taken = if is_spilled { takes_spilled && self.shards.is_some() } else { takes_sparse };
        if !is_taken {
            self.dataset.cells = self.dataset.cells.into_dense();
        }
        self
    }

    #[doc(hidden)]
    pub fn into_dataset(self) -> Dataset {
        self.dataset
    }
}

//! What the kernel is asked to train.

use eciton_colony::{Purpose, Seed};
use eciton_learn::stop_if_cancelled;

use super::update::ROWS;
use crate::examples::{Examples, shuffle};
use crate::network::{Network, Neurons};

/// How some networks are trained: on which rows, in what order, for how long and how fast.
pub struct Recipe<'a> {
    pub examples: &'a Examples,
    pub learn: &'a [u32],
    /// Rows whose outputs are wanted after the training.
    pub check: &'a [u32],
    pub neurons: Neurons,
    pub seed: Seed,
    /// Each epoch has its own order of rows, so training in several calls equals training in one.
    pub epochs: std::ops::Range<u32>,
    pub rate: f32,
    /// Weights, but not biases, are multiplied by this after each epoch.
    pub shrink: f32,
    /// If set, the rate and the shrinking fall linearly, to reach 0 in this epoch.
    pub fades_by: Option<u32>,
}

impl Recipe<'_> {
    pub(super) fn rate_and_shrink(&self, epoch: u32) -> [f32; 2] {
        let Some(end) = self.fades_by else { return [self.rate, self.shrink] };
        let left = (end - epoch) as f32 / end as f32;
        [self.rate * left, 1.0 - (1.0 - self.shrink) * left]
    }

    pub(super) fn order(&self, epoch: u32, rows: &mut Vec<u32>) {
        rows.clear();
        rows.extend_from_slice(self.learn);
        shuffle(rows, &self.examples.weights, &mut self.seed.child(Purpose::Epoch, epoch).stream());
    }

    /// Readies the rows of the step after the one that starts at `first`.
    #[inline(always)]
    pub(super) fn prefetch(&self, rows: &[u32], first: usize) {
        if self.examples.are_many() {
            rows.iter().skip(first + ROWS).take(ROWS).for_each(|&next| self.examples.prefetch(next));
        }
    }
}

/// The rows of the step that starts at `first`, each with its rate. Past the end, the last row stands in with the rate 0.
#[inline(always)]
pub(super) fn rows_of_step(rows: &[u32], first: usize, rate: f32) -> [(u32, f32); ROWS] {
    std::array::from_fn(|at| rows.get(first + at).map_or_else(|| (rows[rows.len() - 1], 0.0), |&row| (row, rate)))
}

/// Now and then, lets a cancelled run stop.
#[inline(always)]
pub(super) fn pace(row: usize) {
    if row.is_multiple_of(128) {
        stop_if_cancelled();
    }
}

/// One network to train.
#[derive(Clone)]
pub struct Job {
    /// Its index among the recipes.
    pub recipe: usize,
    pub network: Network,
    /// Set by [`train`](super::train): the outputs for each of the recipe's `check` rows.
    pub outputs: Vec<f32>,
}

impl Job {
    pub fn new(recipe: usize, network: Network) -> Self {
        Self { recipe, network, outputs: Vec::new() }
    }

    /// Jobs with the same key end the same.
    pub(super) fn key(&self) -> (usize, usize, &[u32]) {
        (self.recipe, self.network.shape.hidden, bytemuck::cast_slice(&self.network.weights))
    }
}

//! Approximate Shapley values of any model, from its predictions alone.
//!
//! A row starts with every value missing, and gets its cells one at a time. An attribute's contribution is the mean
//! change that its cell makes, over some random orders. Each order is also taken backwards, which is exact where
//! attributes interact only in pairs.

use eciton_colony::{Purpose, Seed};
use eciton_learn::stop_if_cancelled;
use eciton_runs::ModelFile;

use super::question::{Question, weighted};

/// A row takes about so many predictions, within these counts of pairs of orders.
const PREDICTIONS: usize = 256;
const PAIRS: (usize, usize) = (2, 16);

/// All rows share them, so that a row's contributions do not depend on its place in a file.
pub struct Orders(Vec<Vec<usize>>);

impl Orders {
    pub fn new(model: &ModelFile) -> Self {
        let mut order = Vec::from_iter((0..).zip(model.needs()).filter(|(_, need)| need.is_read).map(|own| own.0));
        let (mut random, mut orders) = (Seed::new(model.seed).child(Purpose::Sample, 2).stream(), Vec::new());
        for _ in 0..(PREDICTIONS / 2 / order.len().max(1)).clamp(PAIRS.0, PAIRS.1) {
            random.shuffle(&mut order);
            orders.extend([order.clone(), order.iter().rev().copied().collect()]);
        }
        Self(orders)
    }

    /// The outputs for a row with every value missing.
    pub fn base(model: &ModelFile) -> Vec<f64> {
        model.predict(&vec![f64::NAN; model.schema.attributes.len()])
    }

    /// Adds each attribute's contribution to `sums`, row by row.
    pub fn add(&self, model: &ModelFile, base: &[f64], question: Question<'_>, sums: &mut [f64]) {
        let width = model.schema.attributes.len();
        let (mut so_far, mut cells) = (vec![f64::NAN; width], Vec::new());
        for ((row, weights), sums) in question.rows(&model.schema).zip(sums.chunks_mut(width)) {
            // Each attribute of each order, and whether it is the first there.
            let steps = Vec::from_iter(self.0.iter().flat_map(|order| {
                let known = order.iter().filter(|&&attribute| !row[attribute].is_nan());
                known.enumerate().map(|(place, &attribute)| (attribute, place == 0))
            }));
            let (start, mut last) = (weighted(weights, base), 0.0);
            for steps in steps.chunks(model.batch_rows()) {
                stop_if_cancelled();
                cells.clear();
                for &(attribute, is_first) in steps {
                    if is_first {
                        so_far.fill(f64::NAN);
                    }
                    so_far[attribute] = row[attribute];
                    cells.extend(&so_far);
                }
                for (&(attribute, is_first), outputs) in steps.iter().zip(model.predict(&cells).chunks(weights.len())) {
                    let now = weighted(weights, outputs);
                    sums[attribute] += (now - if is_first { start } else { last }) / self.0.len() as f64;
                    last = now;
                }
            }
        }
    }
}

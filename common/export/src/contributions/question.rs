//! What is to be explained of some rows.

use eciton_data::Schema;

/// For each row, a sum of a model's outputs or totals, each times a weight. The log-odds of one of two classes, say, are
/// its total less the other's.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    /// Both hold whole rows, one after another.
    pub cells: &'a [f64],
    pub weights: &'a [f64],
}

impl<'a> Question<'a> {
    /// Each row's cells and weights.
    pub fn rows(self, schema: &Schema) -> impl Iterator<Item = (&'a [f64], &'a [f64])> + use<'a> {
        self.cells.chunks(schema.attributes.len()).zip(self.weights.chunks(schema.outputs()))
    }
}

/// The sum of some numbers, each times its weight.
pub fn weighted(weights: &[f64], numbers: &[f64]) -> f64 {
    weights.iter().zip(numbers).map(|(weight, number)| weight * number).sum()
}

//! How the weights of rare inputs learn. A step reads and changes only those that its batch has.

use serde::{Deserialize, Serialize};

use super::adam::{Step, running_root};
use super::matrix::Matrix;
use super::rare::Entry;

/// A rare input is in few steps, so it learns at so many times the rate.
const RARE_RATE: f32 = 20.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct RareWeights {
    /// A row for each input, and a column for each neuron of the first layer.
    pub weights: Matrix,
    pub average: Matrix,
    /// The running mean square of the first layer's errors. All weights share it, so none needs moments of its own.
    square: f32,
}

impl RareWeights {
    pub fn new(weights: Matrix) -> Self {
        Self { average: weights.clone(), weights, square: 0.0 }
    }

    /// `errors` are those of the first layer's neurons.
    pub fn step(&mut self, step: Step, entries: &[Entry], errors: &Matrix) {
        let errors = errors.transposed();
        let now = errors.numbers().map(|error| error * error).sum::<f32>() / (errors.rows() * errors.columns()) as f32;
        let rate = RARE_RATE * step.plain_rate / running_root(&mut self.square, now);
        for &Entry { example, input, value } in entries {
            let pairs = self.weights.row_mut(input).iter_mut().zip(errors.row(example));
            pairs.for_each(|(weight, error)| *weight -= rate * value * error);
        }
    }
}

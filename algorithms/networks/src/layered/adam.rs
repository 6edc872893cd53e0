//! One layer's step of Adam (Kingma and Ba, 2015), with weight decay apart from the gradient.

use pulp::{Simd, WithSimd};
use serde::{Deserialize, Serialize};

use std::array::from_fn;

use super::embedding::{Vector, WIDTH};
use super::matrix::Matrix;
use super::product::{BLOCK_ROWS, Left, Machine};
use crate::simd::vectorize;

const MEAN_KEPT: f32 = 0.9;
const SQUARE_KEPT: f32 = 0.999;
/// How much is kept in a step of a mean square that many weights share.
const SHARED_KEPT: f32 = 0.99;
const EPSILON: f32 = 1e-6;
/// `FLUSH` and `LEAST_SQUARE` keep a dead neuron's moments from becoming subnormal, which is slow on some processors.
const FLUSH: f32 = 1.0 / 16_777_216.0;
const LEAST_SQUARE: f32 = 1e-30;

/// The running means of each weight's gradient, and of its square.
#[derive(Clone, Serialize, Deserialize)]
pub struct Moments {
    means: Matrix,
    squares: Matrix,
}

/// What all layers share in one step.
#[derive(Clone, Copy)]
pub struct Step {
    rate: f32,
    /// Without the correction for the moments' start at 0.
    pub plain_rate: f32,
    pub shrink: f32,
    /// The part of the way that the average of the weights moves toward them.
    averaging: f32,
}

impl Step {
    /// Steps are numbered from 1.
    pub fn new(number: u64, rate: f64, decay: f64, averaging: f64) -> Self {
        let unbiased = |kept: f32| 1.0 - libm::pow(kept.into(), number as f64);
        Self {
            rate: (rate * unbiased(SQUARE_KEPT).sqrt() / unbiased(MEAN_KEPT)) as f32,
            plain_rate: rate as f32,
            shrink: (1.0 - rate * decay) as f32,
            averaging: averaging as f32,
        }
    }
}

/// Takes a step's mean square into a running one that many weights share, and returns what to divide their gradients by.
pub fn running_root(square: &mut f32, now: f32) -> f32 {
    *square = if *square == 0.0 { now } else { SHARED_KEPT * *square + (1.0 - SHARED_KEPT) * now };
    square.sqrt() + EPSILON
}

impl Moments {
    pub fn new(weights: &Matrix) -> Self {
        let zeros = Matrix::zeros(weights.rows(), weights.columns());
        Self { means: zeros.clone(), squares: zeros }
    }

    /// The change to one row of a table of embeddings, at so many times the step's rate.
    #[inline(always)]
    pub fn change(&mut self, row: usize, step: Step, times: f32, gradient: Vector) -> Vector {
        let (means, squares) = (&mut self.means.row_mut(row)[..WIDTH], &mut self.squares.row_mut(row)[..WIDTH]);
        let mean: Vector =
            from_fn(|lane| means[lane] * MEAN_KEPT + (gradient[lane] * (1.0 - MEAN_KEPT) + FLUSH) - FLUSH);
        let square: Vector = from_fn(|lane| {
            gradient[lane] * gradient[lane] * (1.0 - SQUARE_KEPT) + (squares[lane] * SQUARE_KEPT + LEAST_SQUARE)
        });
        means.copy_from_slice(&mean);
        squares.copy_from_slice(&square);
        from_fn(|lane| -step.rate * times * mean[lane] / (square[lane].sqrt() + EPSILON))
    }

    /// The gradient is `errors` times `sources`. It is made and used a block at a time, and so never leaves the cache.
    pub fn step(&mut self, machine: Machine, step: Step, [errors, sources]: [&Matrix; 2], layer: [&mut Matrix; 2]) {
        let [weights, average] = layer;
        let (rows, stride, bias) = (weights.rows(), weights.stride(), weights.columns() - 1);
        let share = machine.share(rows);
        let [weights, average, means, squares] = [weights, average, &mut self.means, &mut self.squares]
            .map(|matrix| matrix.padded_mut(rows).chunks_mut(share * stride));
        machine.each(
            weights.zip(average).zip(means.zip(squares)),
            |(piece, ((weights, average), (means, squares)))| {
                let mut block = Matrix::zeros(BLOCK_ROWS, bias + 1);
                for first in (0..weights.len() / stride).step_by(BLOCK_ROWS) {
                    let gradients = block.padded_mut(BLOCK_ROWS.min(weights.len() / stride - first));
                    machine.multiply_rows(Left::Plain(errors), sources, piece * share + first, gradients);
                    let own = first * stride..first * stride + gradients.len();
                    let [weights, average, means, squares] =
                        [&mut *weights, average, means, squares].map(|all| &mut all[own.clone()]);
                    // Biases do not decay.
                    weights.chunks_exact_mut(stride).for_each(|row| row[bias] /= step.shrink);
                    vectorize(machine.level, Update { step, gradients, weights, average, means, squares });
                }
            },
        );
    }
}

struct Update<'a> {
    step: Step,
    gradients: &'a [f32],
    weights: &'a mut [f32],
    average: &'a mut [f32],
    means: &'a mut [f32],
    squares: &'a mut [f32],
}

impl WithSimd for Update<'_> {
    type Output = ();

    /// Plain loops, which the compiler vectorises without changing a bit.
    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self { step, gradients, weights, average, means, squares } = self;
        for ((weight, &gradient), (mean, square)) in
            weights.iter_mut().zip(gradients).zip(means.iter_mut().zip(squares))
        {
            *mean = mean.mul_add(MEAN_KEPT, gradient.mul_add(1.0 - MEAN_KEPT, FLUSH)) - FLUSH;
            *square = gradient.mul_add(gradient * (1.0 - SQUARE_KEPT), square.mul_add(SQUARE_KEPT, LEAST_SQUARE));
            *weight = weight.mul_add(step.shrink, -step.rate * *mean / (square.sqrt() + EPSILON));
        }
        if step.averaging > 0.0 {
            for (average, weight) in average.iter_mut().zip(weights) {
                *average = (*weight - *average).mul_add(step.averaging, *average);
            }
        }
    }
}

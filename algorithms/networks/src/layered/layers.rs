//! A network of full layers, and how a batch of rows passes through it.
//!
//! A batch's values have a row for each neuron and a column for each example. So the lanes of a vector lie across
//! examples, and the weights are read where they are, with no copy.

use eciton_colony::Stream;
use eciton_learn::SimdLevel;
use ndarray::{ArrayView1, ArrayView2, Axis};
use pulp::{Simd, WithSimd};
use serde::{Deserialize, Serialize};

use super::matrix::Matrix;
use super::product::{Left, Machine};
use crate::Activation;
use crate::kernel::arithmetic::activate;
use crate::simd::vectorize;

/// The number of rows that are predicted at once.
const EXAMPLES: usize = 64;

/// Each layer has a row for each of its neurons: a weight for each source, and then the bias.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layers(pub Vec<Matrix>);

impl Layers {
    /// Each output starts near its prior.
    pub fn new(inputs: usize, hidden: &[usize], priors: &[f64], random: &mut Stream) -> Self {
        let (mut layers, mut sources) = (Vec::new(), inputs);
        for (layer, &neurons) in hidden.iter().chain([&priors.len()]).enumerate() {
            let range = 1.0 / (sources.max(1) as f64).sqrt();
            layers.push(Matrix::from_fn(neurons, sources + 1, |neuron, source| {
                let is_prior = layer == hidden.len() && source == sources;
                let odds = || priors[neuron] / (1.0 - priors[neuron]);
                (if is_prior { libm::log(odds()) } else { range * (2.0 * random.unit() - 1.0) }) as f32
            }));
            sources = neurons;
        }
        Self(layers)
    }

    pub fn connections(&self) -> usize {
        self.0.iter().map(|layer| layer.rows() * (layer.columns() - 1)).sum()
    }

    pub fn is_finite(&self) -> bool {
        self.0.iter().flat_map(Matrix::numbers).all(f32::is_finite)
    }

    /// Gives `each` the place of each row of inputs, and its outputs by number.
    pub fn outputs(
        &self,
        level: SimdLevel,
        rows: ArrayView2<'_, f32>,
        mut each: impl FnMut(usize, &dyn Fn(usize) -> f32),
    ) {
        let mut values = self.values(rows.nrows().min(EXAMPLES));
        for (batch, rows) in rows.axis_chunks_iter(Axis(0), EXAMPLES).enumerate() {
            rows.outer_iter().enumerate().for_each(|(example, row)| set_inputs(&mut values[0], example, row));
            self.forward(Machine { level, threads: 1 }, &mut values, |_| {});
            for example in 0..rows.nrows() {
                each(batch * EXAMPLES + example, &|output| values[self.0.len()].row(output)[example]);
            }
        }
    }

    /// Room for a batch of examples: their inputs, then each layer's values. A last row of ones feeds the next biases.
    pub fn values(&self, examples: usize) -> Vec<Matrix> {
        let sources = |layer: &Matrix| Matrix::from_fn(layer.columns(), examples, |_, _| 1.0);
        self.0.iter().map(sources).chain(self.0.last().map(|last| Matrix::zeros(last.rows(), examples))).collect()
    }

    /// From the inputs, computes all other values. `drop` may change those of each hidden layer.
    pub fn forward(&self, machine: Machine, values: &mut [Matrix], mut drop: impl FnMut(&mut [f32])) {
        for (number, layer) in self.0.iter().enumerate() {
            let [sources, own] = values.get_disjoint_mut([number, number + 1]).expect("each layer has its values");
            machine.multiply(Left::Plain(layer), sources, own, layer.rows());
            let sums = own.padded_mut(layer.rows());
            if number + 1 == self.0.len() {
                vectorize(machine.level, Logistic(sums));
            } else {
                sums.iter_mut().for_each(|sum| *sum = if *sum > 0.0 { *sum } else { 0.0 });
                drop(sums);
            }
        }
    }
}

/// Sets one example's column of inputs.
pub fn set_inputs(values: &mut Matrix, example: usize, inputs: ArrayView1<'_, f32>) {
    let stride = values.stride();
    let rows = values.padded_mut(inputs.len()).chunks_exact_mut(stride);
    rows.zip(inputs.to_slice().expect("inputs are stored row by row")).for_each(|(row, &input)| row[example] = input);
}

struct Logistic<'a>(&'a mut [f32]);

impl WithSimd for Logistic<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for sum in S::as_mut_simd_f32s(self.0).0 {
            *sum = activate(simd, Activation::Logistic, *sum);
        }
    }
}

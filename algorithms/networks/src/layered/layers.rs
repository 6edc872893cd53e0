//! A network of full layers, and how a batch of rows passes through it.
//!
//! A batch's values have a row for each neuron and a column for each example. So the lanes of a vector lie across
//! examples, and the weights are read where they are, with no copy.

use std::ops::Range;

use eciton_colony::Stream;
use eciton_learn::SimdLevel;
use serde::{Deserialize, Serialize};

use super::matrix::Matrix;
use super::outputs::Outputs;
use super::product::{Left, Machine};
use super::reader::Reader;

/// The number of rows that are predicted at once.
const EXAMPLES: usize = 64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Network {
    /// The embeddings, if the rows are read through any.
    pub table: Option<Matrix>,
    /// Each has a row for each of its neurons: a weight for each source, and then the bias.
    pub layers: Vec<Matrix>,
}

/// Random layers, whose outputs start with these biases.
pub fn first_layers(inputs: usize, hidden: &[usize], biases: &[f64], random: &mut Stream) -> Vec<Matrix> {
    let (mut layers, mut sources) = (Vec::new(), inputs);
    for (layer, &neurons) in hidden.iter().chain([&biases.len()]).enumerate() {
        let range = 1.0 / (sources.max(1) as f64).sqrt();
        layers.push(Matrix::from_fn(neurons, sources + 1, |neuron, source| {
            let is_given = layer == hidden.len() && source == sources;
            (if is_given { biases[neuron] } else { range * (2.0 * random.unit() - 1.0) }) as f32
        }));
        sources = neurons;
    }
    layers
}

pub fn rectify(sums: &mut [f32]) {
    sums.iter_mut().for_each(|sum| *sum = if *sum > 0.0 { *sum } else { 0.0 });
}

impl Network {
    pub fn connections(&self) -> usize {
        self.layers.iter().map(|layer| layer.rows() * (layer.columns() - 1)).sum()
    }

    pub fn is_finite(&self) -> bool {
        self.layers.iter().chain(&self.table).flat_map(Matrix::numbers).all(f32::is_finite)
    }

    /// For so many rows, of which `write` adds one to a batch, gives `each` the row's number and its outputs by number.
    /// `add` may add to the first layer's sums for a batch of them.
    pub fn outputs(
        &self,
        level: SimdLevel,
        (reader, outputs): (&Reader, &Outputs),
        rows: usize,
        write: impl Fn(usize, &mut Vec<f32>),
        add: impl Fn(Range<usize>, &mut Matrix),
        mut each: impl FnMut(usize, &dyn Fn(usize) -> f32),
    ) {
        let (mut values, mut batch) = (self.values(rows.min(EXAMPLES)), Vec::new());
        for first in (0..rows).step_by(EXAMPLES) {
            let own = first..rows.min(first + EXAMPLES);
            batch.clear();
            own.clone().for_each(|row| write(row, &mut batch));
            self.set_inputs(reader, &batch, &mut values[0]);
            self.forward(Machine { level, threads: 1 }, outputs, &mut values, |sums| add(own.clone(), sums), |_| {});
            own.for_each(|row| each(row, &|output| values[self.layers.len()].row(output)[row - first]));
        }
    }

    /// Room for a batch of examples: their inputs, then each layer's values. A last row of ones feeds the next biases.
    pub fn values(&self, examples: usize) -> Vec<Matrix> {
        let sources = |layer: &Matrix| Matrix::from_fn(layer.columns(), examples, |_, _| 1.0);
        let outputs = self.layers.last().map(|last| Matrix::zeros(last.rows(), examples));
        self.layers.iter().map(sources).chain(outputs).collect()
    }

    /// Sets a column of inputs for each encoded row of a batch.
    pub fn set_inputs(&self, reader: &Reader, batch: &[f32], inputs: &mut Matrix) {
        let (stride, fixed, columns) = (inputs.stride(), reader.fixed_inputs(), reader.columns().max(1));
        let inputs = inputs.padded_mut(reader.inputs());
        for (example, row) in batch.chunks_exact(columns).enumerate().filter(|_| fixed > 0) {
            inputs.chunks_exact_mut(stride).zip(&row[..fixed]).for_each(|(inputs, &own)| inputs[example] = own);
        }
        let Some(table) = &self.table else { return };
        for block in reader.blocks() {
            let (inputs, width) = (&mut inputs[block.inputs.start * stride..], block.inputs.len());
            for (example, &place) in batch[block.column..].iter().step_by(columns).enumerate() {
                let vector = block.at(table, place);
                (0..width).zip(vector).for_each(|(lane, own)| inputs[lane * stride + example] = own);
            }
        }
    }

    /// From the inputs, computes all other values. `add` may add to the first layer's sums, and `drop` may change
    /// the values of each hidden layer.
    pub fn forward(
        &self,
        machine: Machine,
        outputs: &Outputs,
        values: &mut [Matrix],
        add: impl Fn(&mut Matrix),
        mut drop: impl FnMut(&mut [f32]),
    ) {
        for (number, layer) in self.layers.iter().enumerate() {
            let [sources, own] = values.get_disjoint_mut([number, number + 1]).expect("each layer has its values");
            machine.multiply(Left::Plain(layer), sources, own, layer.rows());
            if number == 0 {
                add(own);
            }
            if number + 1 == self.layers.len() {
                outputs.activate(machine.level, own);
            } else {
                rectify(own.padded_mut(layer.rows()));
                drop(own.padded_mut(layer.rows()));
            }
        }
    }
}

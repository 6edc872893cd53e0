//! Predicting one row many times, each with one cell changed.
//!
//! With one row, the lanes of a vector lie across neurons. The first layer's sums are made only once, so a variation
//! may differ from a prediction by rounding.

use eciton_data::Schema;
use eciton_learn::{Variations, Vary};

use super::layers::rectify;
use super::matrix::Matrix;
use super::model::{LayeredModel, average_in};
use super::product::{Left, Machine};
use crate::simd;

/// Up to so many weights stay in the cache, and are then several times as quick.
const CACHED: usize = 100_000;

/// One member's view of the row.
struct Pass<'a> {
    table: Option<&'a Matrix>,
    layers: &'a [Matrix],
    inputs: Matrix,
    first_sums: Matrix,
    /// For each layer, its values and then a 1. Each matrix has one row.
    values: Vec<Matrix>,
    sums: Vec<Matrix>,
    outputs: Matrix,
}

impl<'a> Pass<'a> {
    fn new(model: &'a LayeredModel, member: usize, machine: Machine, encoded: &[f32]) -> Self {
        let all = || model.members.iter().map(|own| own.layers.iter().map(Matrix::transposed).collect()).collect();
        let (network, layers) = (&model.members[member], &model.transposed.get_or_init(all)[member]);
        let mut inputs = Matrix::from_fn(layers[0].rows(), 1, |_, _| 1.0);
        network.set_inputs(&model.reader, encoded, &mut inputs);
        let (inputs, sums) =
            (inputs.transposed(), Vec::from_iter(layers.iter().map(|own| Matrix::zeros(1, own.columns()))));
        let mut first_sums = sums[0].clone();
        machine.multiply(Left::Plain(&inputs), &layers[0], &mut first_sums, 1);
        let values = layers[1..].iter().map(|layer| Matrix::from_fn(1, layer.rows(), |_, _| 1.0)).collect();
        let outputs = Matrix::zeros(layers[layers.len() - 1].columns(), 1);
        Self { table: network.table.as_ref(), layers, inputs, first_sums, values, sums, outputs }
    }

    /// Sets the sums of the outputs, with some inputs in place of the row's own.
    fn forward(&mut self, machine: Machine, changed: impl Iterator<Item = (usize, f32)>) {
        let sums = self.sums[0].row_mut(0);
        sums.copy_from_slice(self.first_sums.row(0));
        for (input, new) in changed {
            let change = new - self.inputs.row(0)[input];
            sums.iter_mut().zip(self.layers[0].row(input)).for_each(|(sum, weight)| *sum += change * weight);
        }
        for (number, values) in self.values.iter_mut().enumerate() {
            let own = &mut values.row_mut(0)[..self.sums[number].columns()];
            own.copy_from_slice(self.sums[number].row(0));
            rectify(own);
            machine.multiply(Left::Plain(values), &self.layers[number + 1], &mut self.sums[number + 1], 1);
        }
        self.outputs.set_to_transpose(&self.sums[self.values.len()]);
    }
}

impl Variations for LayeredModel {
    fn steps(&self, schema: &Schema) -> usize {
        let later: usize = self.members[0].layers[1..].iter().map(|layer| layer.rows() * layer.columns()).sum();
        self.members.len() * (later / if later <= CACHED { 16 } else { 2 } + 200 + 10 * schema.outputs())
    }

    fn of_row<'a>(&'a self, row: &[f64], schema: &'a Schema, voters: Option<&[u32]>) -> Vary<'a> {
        let (reader, machine, mut encoded) = (&self.reader, Machine { level: simd::level(), threads: 1 }, Vec::new());
        reader.encode(row, &mut encoded);
        let members = (0..self.members.len()).filter(|&own| voters.is_none_or(|all| all.contains(&(own as u32))));
        let mut passes = Vec::from_iter(members.map(|member| Pass::new(self, member, machine, &encoded)));
        let (starts, mut own) = (reader.encoding.starts(), vec![0.0; schema.outputs()]);
        Box::new(move |attribute, cell, out| {
            encoded.clear();
            reader.encoding.0[attribute].encode(cell, &mut encoded);
            let embedding = reader.embeddings.binary_search_by_key(&attribute, |own| own.attribute).ok();
            let embedded = embedding.map(|at| (&reader.blocks()[at], reader.embeddings[at].place(cell)));
            out.fill(0.0);
            for (earlier, pass) in passes.iter_mut().enumerate() {
                let learnt = embedded
                    .zip(pass.table)
                    .map(|((block, place), table)| block.inputs.clone().zip(block.at(table, place)));
                pass.forward(
                    machine,
                    (starts[attribute]..).zip(encoded.iter().copied()).chain(learnt.into_iter().flatten()),
                );
                self.outputs.activate(machine.level, &mut pass.outputs);
                self.outputs.predict(schema, |output| pass.outputs.row(output)[0], &mut own);
                average_in(out, earlier, &own);
            }
        })
    }

    fn out_of_bag(&self, row: u32) -> Option<Vec<u32>> {
        let unseen = (0..).zip(&self.unseen.rows).filter(|(_, rows)| rows.binary_search(&row).is_ok());
        Some(Vec::from_iter(unseen.map(|(member, _)| member)))
            .filter(|all| !all.is_empty() && self.unseen.trial.is_none())
    }
}

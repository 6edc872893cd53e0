//! A layered network in the terms that text and exports are made from.
//!
//! A number's embedding is a sum of ramps, and so is described as those, with its table multiplied into the first
//! layer. A nominal column's embedding is a lookup for each of its inputs.

use eciton_learn::Description;
use eciton_learn::description::{self as neutral, Activation, Input, Lookup, Neuron, Scaling};

use super::embedding::{Block, Places, ramp};
use super::layers::Network;
use super::matrix::Matrix;
use super::model::LayeredModel;
use super::outputs::Outputs;
use super::settings::Recipe;
use crate::encoding::Ramp;

/// An input for each ramp, which is 0 for a missing number, and then one that is 1 only for a missing number.
fn inputs_of_number(attribute: usize, knots: &[f64]) -> impl Iterator<Item = Input> {
    let ramps = knots.windows(2).map(|pair| {
        let (factor, Ramp { offset, scale, bound }) = ramp(pair[0], pair[1]);
        Scaling { factor, missing: offset, offset, scale, bound }
    });
    let is_missing = Scaling { factor: 0.0, missing: 1.0, offset: 0.0, scale: 1.0, bound: 1.0 };
    ramps.chain([is_missing]).map(move |scaling| Input::scaled(attribute, scaling))
}

/// Adds one neuron's weights for those inputs, and returns what the number adds to its bias.
fn weights_of_number(table: &Matrix, block: &Block, neuron: &[f32], weights: &mut Vec<f32>) -> f64 {
    let sum_at = |row: usize| -> f64 {
        neuron[block.inputs.clone()].iter().zip(table.row(row)).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
    };
    let (missing, end) = (block.rows.start, block.rows.end);
    let middle = sum_at(missing + 1).midpoint(sum_at(end - 1));
    weights.extend((missing + 2..end).map(|row| ((sum_at(row) - sum_at(row - 1)) / 2.0) as f32));
    weights.push((sum_at(missing) - middle) as f32);
    middle
}

impl LayeredModel {
    pub(super) fn describe_one(&self, member: &Network) -> Description<'_> {
        let reader = &self.reader;
        let embedded = || {
            let all = reader.embeddings.iter().zip(reader.blocks());
            all.filter_map(|(embedding, block)| Some((embedding, block, member.table.as_ref()?)))
        };
        let (mut inputs, mut lookups) = (reader.encoding.describe(), Vec::new());
        for (embedding, block, table) in embedded() {
            let attribute = embedding.attribute;
            match &embedding.places {
                Places::Knots(knots) => inputs.extend(inputs_of_number(attribute, knots)),
                Places::Values(rows) => {
                    for lane in 0..embedding.width {
                        let number = |&row: &u32| table.row(block.rows.start + row as usize)[lane];
                        inputs.push(Input::looked_up(attribute, lookups.len()));
                        lookups.push(Lookup {
                            attribute,
                            numbers: rows.iter().map(number).collect(),
                            otherwise: number(&0),
                        });
                    }
                }
            }
        }
        let first_neuron = |row: &[f32]| {
            let (mut weights, mut bias) = (row[..reader.fixed_inputs()].to_vec(), f64::from(row[reader.inputs()]));
            for (embedding, block, table) in embedded() {
                match embedding.places {
                    Places::Knots(_) => bias += weights_of_number(table, block, row, &mut weights),
                    Places::Values(_) => weights.extend(&row[block.inputs.clone()]),
                }
            }
            Neuron::new(bias as f32, weights.into_iter().enumerate())
        };
        let mut outputs =
            Vec::from_iter((0..member.layers[0].rows()).map(|own| first_neuron(member.layers[0].row(own))));
        let (mut hidden, mut first) = (Vec::new(), inputs.len());
        for layer in &member.layers[1..] {
            let sources = layer.columns() - 1;
            let neuron = |row: &[f32]| Neuron::new(row[sources], (first..).zip(row[..sources].iter().copied()));
            hidden.append(&mut outputs);
            outputs.extend((0..layer.rows()).map(|own| neuron(layer.row(own))));
            first += sources;
        }
        let mut network = neutral::Network::new(inputs, hidden, Activation::Relu, outputs, Activation::Logistic);
        match &self.outputs {
            Outputs::Shares(links) => network.links.clone_from(links),
            Outputs::Softmax => network.output_activation = Activation::Softmax,
            &Outputs::Number(own) => (network.output_activation, network.restoring) = (Activation::Linear, Some(own)),
        }
        let (Recipe { dropout, input_dropout, embedding_decay, .. }, epochs) = (self.recipe, self.epochs);
        let decay =
            member.table.as_ref().map_or_else(String::new, |_| format!(", embedding_decay = {embedding_decay}"));
        network.training =
            Some(format!("epochs = {epochs}{decay}, dropout = {dropout} and input_dropout = {input_dropout}"));
        network.lookups = lookups;
        Description::network(network)
    }
}

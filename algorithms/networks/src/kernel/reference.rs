//! The plain definition of training: one network, one number at a time.

use pulp::Scalar;

use super::arithmetic::{activate_outputs, delta, output_delta, target};
use super::job::{Job, Recipe, pace, rows_of_step};
use super::update::{Frozen, Learning, Pass, ROWS};
use crate::{Network, Neurons};

/// Fills `values` with 1 for the bias, the inputs, and each neuron's value; returns the outputs among them. `P` only
/// picks the activation.
pub fn forward<'a, P: Pass>(
    network: &Network,
    neurons: Neurons,
    inputs: &[f32],
    values: &'a mut Vec<f32>,
) -> &'a [f32] {
    let shape = network.shape;
    values.clear();
    values.reserve(shape.first_hidden() + shape.neurons());
    values.push(1.0);
    values.extend_from_slice(inputs);
    for neuron in 0..shape.neurons() {
        let sum = network.of(neuron).iter().zip(&*values).fold(0.0, |sum, (weight, value)| weight.mul_add(*value, sum));
        values.push(if neuron < shape.hidden { P::activate(Scalar, neurons.activation, sum) } else { sum });
    }
    let outputs = &mut values[shape.first_hidden() + shape.hidden..];
    activate_outputs(Scalar, neurons.output, outputs);
    outputs
}

/// Each neuron's delta, for the row whose `values` these are.
fn backward(network: &Network, neurons: Neurons, values: &[f32], truth: f32, rate: f32) -> Vec<f32> {
    let shape = network.shape;
    let (mut errors, mut deltas) = (vec![0.0; values.len()], vec![0.0; shape.neurons()]);
    for neuron in (0..shape.neurons()).rev() {
        let own = shape.first_hidden() + neuron;
        deltas[neuron] = match neuron.checked_sub(shape.hidden) {
            Some(output) => {
                output_delta(Scalar, neurons.output, values[own], target(Scalar, neurons.output, output, truth), rate)
            }
            None => delta(Scalar, neurons.activation, values[own], errors[own]),
        };
        for (weight, error) in network.of(neuron).iter().zip(&mut errors).skip(shape.first_hidden()) {
            *error = weight.mul_add(deltas[neuron], *error);
        }
    }
    deltas
}

/// One step down the gradient of some rows, each with its inputs, its truth and its rate. `P` only picks the activation.
pub fn step<P: Pass>(network: &mut Network, neurons: Neurons, rows: [(&[f32], f32, f32); ROWS]) {
    let rows = rows.map(|(inputs, truth, rate)| {
        let mut values = Vec::new();
        forward::<P>(network, neurons, inputs, &mut values);
        (backward(network, neurons, &values, truth, rate), values)
    });
    for neuron in 0..network.shape.neurons() {
        let deltas = rows.each_ref().map(|(deltas, _)| deltas[neuron]);
        for (source, weight) in network.weights[network.shape.slots(neuron)].iter_mut().enumerate() {
            Learning::update(Scalar, weight, deltas, rows.each_ref().map(|(_, values)| values[source]));
        }
    }
}

pub fn train(recipe: &Recipe<'_>, job: &mut Job) {
    let (network, examples) = (&mut job.network, recipe.examples);
    let (mut order, mut values) = (Vec::new(), Vec::new());
    for epoch in recipe.epochs.clone() {
        recipe.order(epoch, &mut order);
        let [rate, shrink] = recipe.rate_and_shrink(epoch);
        for first in (0..order.len()).step_by(ROWS) {
            pace(first);
            let rows = rows_of_step(&order, first, rate);
            let rows = rows.map(|(row, rate)| (examples.row(row), examples.truths[row as usize], rate));
            step::<Learning>(network, recipe.neurons, rows);
        }
        for neuron in 0..network.shape.neurons() {
            network.weights[network.shape.slots(neuron)][1..].iter_mut().for_each(|weight| *weight *= shrink);
        }
    }
    for &row in recipe.check {
        job.outputs.extend_from_slice(forward::<Frozen>(network, recipe.neurons, examples.row(row), &mut values));
    }
}

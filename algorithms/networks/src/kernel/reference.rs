//! The plain definition of training: one network, one number at a time.

use pulp::Scalar;

use super::arithmetic::{activate_outputs, delta, output_delta, target};
use super::job::{Job, Recipe, pace};
use super::update::{Blended, Frozen, Update};
use crate::network::is_present;
use crate::{Network, Neurons};

/// Fills `values` with 1 for the bias, the inputs, and each neuron's value; returns the outputs among them. `U` only
/// picks the activation.
pub fn forward<'a, U: Update>(
    network: &Network,
    neurons: Neurons,
    inputs: &[f32],
    values: &'a mut Vec<f32>,
) -> &'a [f32] {
    let shape = network.shape;
    values.clear();
    values.push(1.0);
    values.extend_from_slice(inputs);
    for neuron in 0..shape.neurons() {
        let sum = network.of(neuron).iter().zip(&*values).fold(0.0, |sum, (weight, value)| weight.mul_add(*value, sum));
        values.push(if neuron < shape.hidden { U::activate(Scalar, neurons.activation, sum) } else { sum });
    }
    let outputs = &mut values[shape.first_hidden() + shape.hidden..];
    activate_outputs(Scalar, neurons.output, outputs);
    outputs
}

/// One step down the gradient for the row whose `values` these are. `errors` is room to work in.
pub fn backward(network: &mut Network, neurons: Neurons, values: &[f32], truth: f32, rate: f32, errors: &mut Vec<f32>) {
    let shape = network.shape;
    errors.clear();
    errors.resize(values.len(), 0.0);
    for neuron in (0..shape.neurons()).rev() {
        let own = shape.first_hidden() + neuron;
        let delta = match neuron.checked_sub(shape.hidden) {
            Some(output) => {
                output_delta(Scalar, neurons.output, values[own], target(Scalar, neurons.output, output, truth), rate)
            }
            None => delta(Scalar, neurons.activation, values[own], errors[own]),
        };
        let weights = &mut network.weights[shape.slots(neuron)];
        for (weight, error) in weights.iter().zip(&mut *errors).skip(shape.first_hidden()) {
            *error = weight.mul_add(delta, *error);
        }
        for (weight, value) in weights.iter_mut().zip(values) {
            let moved = delta.mul_add(*value, *weight);
            *weight = if is_present(*weight) { moved } else { *weight };
        }
    }
}

pub fn train(recipe: &Recipe<'_>, job: &mut Job) {
    let (network, examples) = (&mut job.network, recipe.examples);
    let (mut order, mut values, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for epoch in recipe.epochs.clone() {
        recipe.order(epoch, &mut order);
        let [rate, shrink] = recipe.rate_and_shrink(epoch);
        for (step, &row) in order.iter().enumerate() {
            pace(step);
            forward::<Blended>(network, recipe.neurons, examples.row(row), &mut values);
            backward(network, recipe.neurons, &values, examples.truths[row as usize], rate, &mut errors);
        }
        for neuron in 0..network.shape.neurons() {
            network.weights[network.shape.slots(neuron)][1..].iter_mut().for_each(|weight| *weight *= shrink);
        }
    }
    for &row in recipe.check {
        job.outputs.extend_from_slice(forward::<Frozen>(network, recipe.neurons, examples.row(row), &mut values));
    }
}

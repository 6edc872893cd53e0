//! Predicting one row many times, each with one cell changed.

use eciton_data::Schema;
use eciton_learn::{Variations, Vary};
use pulp::Scalar;

use crate::kernel::arithmetic::{activate, activate_outputs};
use crate::model::NeuralModel;
use crate::network::Network;

fn dot(weights: &[f32], values: &[f32]) -> f64 {
    weights.iter().zip(values).map(|(&weight, &value)| f64::from(weight) * f64::from(value)).sum()
}

/// The dot product with a few values, each given with its place.
fn sparse_dot(weights: &[f32], values: &[(usize, f32)]) -> f64 {
    values.iter().map(|&(place, value)| f64::from(weights[place]) * f64::from(value)).sum()
}

impl Variations for NeuralModel {
    fn steps(&self, _: &Schema) -> usize {
        self.networks.iter().map(|network| network.shape.neurons() * (network.shape.hidden / 2 + 30)).sum()
    }

    /// Each neuron's sum over the inputs is made only once. So the probabilities may differ from predicted ones by rounding.
    fn of_row(&self, row: &[f64], _: &Schema, _: Option<&[u32]>) -> Vary<'_> {
        let (mut inputs, mut starts) = (vec![1.0], Vec::new());
        for (input, &cell) in self.encoding.0.iter().zip(row) {
            starts.push(inputs.len());
            input.encode(cell, &mut inputs);
        }
        let nonzero = Vec::from_iter(inputs.iter().copied().enumerate().filter(|&(_, input)| input != 0.0));
        let sums_of = |network: &Network| {
            Vec::from_iter((0..network.shape.neurons()).map(|at| sparse_dot(network.of(at), &nonzero)))
        };
        let sums: Vec<Vec<f64>> = self.networks.iter().map(sums_of).collect();
        let (mut encoded, mut changes, mut values) = (Vec::new(), Vec::new(), vec![Vec::new(); self.networks.len()]);
        Box::new(move |attribute, cell, out| {
            let start = starts[attribute];
            changes.clear();
            self.encoding.0[attribute].encode(cell, &mut encoded);
            let all = (start..).zip(encoded.drain(..)).map(|(place, new)| (place, new - inputs[place]));
            changes.extend(all.filter(|&(_, change)| change != 0.0));
            out.fill(0.0);
            values.iter_mut().for_each(Vec::clear);
            // A neuron waits for the one before it, so the networks take turns.
            for neuron in 0..sums.iter().map(Vec::len).max().unwrap_or(0) {
                for ((network, sums), values) in self.networks.iter().zip(&sums).zip(&mut values) {
                    let (Some(sum), shape) = (sums.get(neuron), network.shape) else { continue };
                    let weights = network.of(neuron);
                    let sum =
                        (sum + sparse_dot(weights, &changes) + dot(&weights[shape.first_hidden()..], values)) as f32;
                    values.push(if neuron < shape.hidden {
                        activate(Scalar, self.neurons.activation, sum)
                    } else {
                        sum
                    });
                }
            }
            for (network, values) in self.networks.iter().zip(&mut values) {
                let outputs = &mut values[network.shape.hidden..];
                activate_outputs(Scalar, self.neurons.output, outputs);
                self.vote(outputs, out);
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;
    use eciton_data::synthetic;

    use super::*;
    use crate::encoding::{Encoding, Scaling};
    use crate::{Activation, Neurons, Output, Shape};

    #[test]
    fn a_variation_is_the_prediction_for_the_changed_row() {
        let (dataset, random) = (synthetic::flat(30, 8, 3, Seed::new(1)), &mut Seed::new(2).stream());
        let encoding = Encoding::fit(&dataset, Scaling::Standard, 2);
        let shape = Shape { inputs: encoding.inputs(), hidden: 4, outputs: 3 };
        let networks = [(); 2].map(|()| Network::from_fn(shape, |_, _| random.unit() as f32 - 0.5)).to_vec();
        let neurons = Neurons { activation: Activation::Tanh, output: Output::Softmax };
        let model = NeuralModel { encoding, neurons, networks, number: None };
        let (mut vary, mut found, mut expected) =
            (model.of_row(dataset.row(0), &dataset.schema, None), [0.0; 3], [0.0; 3]);
        for (attribute, &cell) in (1..30).flat_map(|row| dataset.row(row).iter().enumerate()) {
            let mut row = dataset.row(0).to_vec();
            row[attribute] = cell;
            expected.fill(0.0);
            model.predict_rows([(&row[..], &mut expected[..])].into_iter());
            vary(attribute, cell, &mut found);
            assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-5));
        }
    }
}

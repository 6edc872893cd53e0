//! Trained networks with the encoding of their inputs.

use eciton_data::{Scale, Schema};
use eciton_learn::description::{self as neutral, Neuron, Restoring};
use eciton_learn::{Batch, Description, Model, Variations};
use serde::{Deserialize, Serialize};

use crate::encoding::Encoding;
use crate::examples::Examples;
use crate::kernel;
use crate::network::{ABSENT, Activation, Network, Neurons, Output, Shape, is_present};
use crate::quality::probabilities;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NeuralModel {
    pub encoding: Encoding,
    pub neurons: Neurons,
    /// One network, or the members of a committee, whose predictions are averaged.
    #[serde(with = "by_neuron")]
    pub networks: Vec<Network>,
    /// Turns the output into the number, if the target is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<Restoring>,
}

impl NeuralModel {
    /// Adds one network's part of a row's prediction, from its outputs.
    pub(crate) fn vote(&self, outputs: &[f32], sums: &mut [f64]) {
        let members = self.networks.len() as f64;
        match self.number {
            Some(restoring) => sums[0] += restoring.number(outputs[0].into()) / members,
            None => sums.iter_mut().zip(probabilities(outputs)).for_each(|(sum, p)| *sum += p / members),
        }
    }

    /// Adds each row's prediction to the outputs that come with it.
    pub(crate) fn predict_rows<'a>(&self, rows: impl Iterator<Item = (&'a [f64], &'a mut [f64])>) {
        let (Self { encoding, neurons, networks, .. }, (rows, mut all)) = (self, rows.unzip::<_, _, Vec<_>, Vec<_>>());
        let examples = Examples::new(encoding.encode(rows.into_iter()), vec![0.0; all.len()]);
        for outputs in kernel::predict(networks, *neurons, &examples) {
            for (out, outputs) in all.iter_mut().zip(outputs.chunks(networks[0].shape.outputs)) {
                self.vote(outputs, out);
            }
        }
    }

    /// Makes the predictions of a number have the mean of the truth, over the training rows.
    pub(crate) fn calibrate(&mut self, examples: &Examples) {
        const MOST_STRETCH: f64 = 4.0;
        const SHIFTS: usize = 12;
        let Some(number) = &mut self.number else { return };
        let (outputs, truth) = (kernel::predict(&self.networks, self.neurons, examples).concat(), number.scale.mean);
        let rows = Vec::from_iter((0..examples.truths.len() as u32).cycle().take(outputs.len()));
        let weights = examples.weights.select(&rows);
        let predicted = |number: &Restoring| weights.mean(outputs.iter().map(|&output| number.number(output.into())));
        // Training cuts the largest errors, and a skewed amount has those where it is large. So the predictions are
        // stretched, away from the end of the range that has no tail.
        let before = predicted(number);
        let end = if before < truth { number.least } else { number.most };
        let stretch = if before == end { 1.0 } else { ((truth - end) / (before - end)).min(MOST_STRETCH) };
        number.scale = Scale { mean: end + stretch * (truth - end), deviation: stretch * number.scale.deviation };
        // Predictions at an end of the range do not move, so a shift closes only most of what is left.
        for _ in 0..SHIFTS {
            number.scale.mean += truth - predicted(number);
        }
    }

    fn describe_one(&self, network: &Network) -> Description<'_> {
        // Here source 0 is the bias, and in a description it is the first input.
        let neuron =
            |at| Neuron::new(network.of(at)[0], network.incoming(at).map(|(source, weight)| (source - 1, weight)));
        let (hidden, outputs) = (0..network.shape.hidden, network.shape.hidden..network.shape.neurons());
        let within = match self.neurons.activation {
            Activation::Logistic => neutral::Activation::Logistic,
            Activation::Tanh => neutral::Activation::Tanh,
        };
        let last = match self.neurons.output {
            Output::Logistic => neutral::Activation::Logistic,
            Output::Softmax => neutral::Activation::Softmax,
            Output::Linear => neutral::Activation::Linear,
        };
        let (hidden, outputs) = (hidden.map(neuron).collect(), outputs.map(neuron).collect());
        let mut described = neutral::Network::new(self.encoding.describe(), hidden, within, outputs, last);
        described.restoring = self.number;
        Description::network(described)
    }
}

impl Model for NeuralModel {
    const SIZES: &'static [&'static str] = &["connections"];

    fn sizes(&self) -> Vec<usize> {
        vec![self.networks.iter().map(Network::connections).sum()]
    }

    fn predict(&self, batch: Batch<'_>) {
        self.predict_rows(batch.rows());
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        match &self.networks[..] {
            [only] => self.describe_one(only),
            members => Description::mean(members.len(), |member| self.describe_one(&members[member])),
        }
    }

    fn fits(&self, schema: &Schema) -> bool {
        let Self { encoding, neurons, networks, number } = self;
        let fits = |Shape { inputs, outputs, .. }| inputs == encoding.inputs() && outputs == schema.outputs();
        [number.is_some(), neurons.output == Output::Linear] == [schema.target().is_number(); 2]
            && encoding.fits(schema)
            && !networks.is_empty()
            && networks.iter().all(|network| fits(network.shape))
    }

    fn variations(&self) -> Option<&dyn Variations> {
        Some(self)
    }
}

/// In a file a network is a list of weights for each neuron, with `null` where there is no connection.
mod by_neuron {
    use serde::de::Error;
    use serde::{Deserializer, Serializer};

    use super::*;

    #[derive(Serialize, Deserialize)]
    struct ByNeuron {
        shape: Shape,
        weights: Vec<Vec<Option<f32>>>,
    }

    pub fn serialize<S: Serializer>(networks: &[Network], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(networks.iter().map(|network| {
            let row = |neuron| network.of(neuron).iter().map(|&weight| is_present(weight).then_some(weight)).collect();
            ByNeuron { shape: network.shape, weights: (0..network.shape.neurons()).map(row).collect() }
        }))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Network>, D::Error> {
        let network = |ByNeuron { shape, weights }| {
            let fits = shape.hidden.checked_add(shape.outputs) == Some(weights.len())
                && (0..)
                    .zip(&weights)
                    .all(|(neuron, row)| shape.inputs < row.len() && row.len() == shape.slots(neuron).len());
            let weights = weights.into_iter().flatten().map(|weight| weight.unwrap_or(ABSENT)).collect();
            fits.then_some(Network { shape, weights })
                .ok_or_else(|| D::Error::custom("weights that do not fit their shape"))
        };
        Vec::<ByNeuron>::deserialize(deserializer)?.into_iter().map(network).collect()
    }
}

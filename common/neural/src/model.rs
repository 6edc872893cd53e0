//! Trained networks with the encoding of their inputs.

use eciton_data::Schema;
use serde::{Deserialize, Serialize};

use crate::kernel::reference;
use crate::network::is_present;
use crate::quality::probabilities;
use crate::{ABSENT, Encoding, Input, Network, Neurons, Shape};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NeuralModel {
    pub encoding: Encoding,
    pub neurons: Neurons,
    /// One network, or the members of a committee, whose probabilities are averaged.
    #[serde(with = "stored")]
    pub networks: Vec<Network>,
}

impl NeuralModel {
    pub fn predict(&self, row: &[f64], out: &mut [f64]) {
        let (mut inputs, mut values) = (Vec::new(), Vec::new());
        self.encoding.encode(row, &mut inputs);
        out.fill(0.0);
        for network in &self.networks {
            let outputs = reference::forward(network, self.neurons, &inputs, &mut values);
            out.iter_mut().zip(probabilities(outputs)).for_each(|(sum, p)| *sum += p / self.networks.len() as f64);
        }
    }

    pub fn connections(&self) -> usize {
        self.networks.iter().map(Network::connections).sum()
    }

    /// The attribute that each input comes from, and for a nominal one the value.
    pub fn input_origins(&self) -> Vec<(usize, Option<usize>)> {
        let origins = |(attribute, input): (usize, &Input)| match *input {
            Input::Number { .. } => vec![(attribute, None); input.width()],
            Input::OneHot(values) => (0..values).map(|value| (attribute, Some(value))).collect(),
        };
        self.encoding.0.iter().enumerate().flat_map(origins).collect()
    }

    /// Whether a model read from a file fits its schema.
    pub fn fits(&self, schema: &Schema) -> bool {
        let values =
            self.encoding.0.iter().map(|input| if let Input::OneHot(values) = input { Some(*values) } else { None });
        let fits =
            |Shape { inputs, outputs, .. }| inputs == self.encoding.inputs() && outputs == schema.classes.names.len();
        values.eq(schema.attributes.iter().map(|attribute| attribute.values.as_ref().map(Vec::len)))
            && !self.networks.is_empty()
            && self.networks.iter().all(|network| fits(network.shape))
    }
}

/// In a file a network is a list of weights for each neuron, with `null` where there is no connection.
mod stored {
    use serde::de::Error;
    use serde::{Deserializer, Serializer};

    use super::*;

    #[derive(Serialize, Deserialize)]
    struct Stored {
        shape: Shape,
        weights: Vec<Vec<Option<f32>>>,
    }

    pub fn serialize<S: Serializer>(networks: &[Network], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(networks.iter().map(|network| {
            let row = |neuron| network.of(neuron).iter().map(|&weight| is_present(weight).then_some(weight)).collect();
            Stored { shape: network.shape, weights: (0..network.shape.neurons()).map(row).collect() }
        }))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Network>, D::Error> {
        let network = |Stored { shape, weights }| {
            let fits = shape.hidden.checked_add(shape.outputs) == Some(weights.len())
                && (0..)
                    .zip(&weights)
                    .all(|(neuron, row)| shape.inputs < row.len() && row.len() == shape.slots(neuron).len());
            let weights = weights.into_iter().flatten().map(|weight| weight.unwrap_or(ABSENT)).collect();
            fits.then_some(Network { shape, weights })
                .ok_or_else(|| D::Error::custom("weights that do not fit their shape"))
        };
        Vec::<Stored>::deserialize(deserializer)?.into_iter().map(network).collect()
    }
}

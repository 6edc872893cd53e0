//! A feed-forward network on ANN-Miner's construction graph.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The weight of a connection that is not there. It adds nothing to a sum, and one integer comparison tells it from
/// any learnt weight, so a topology needs no mask beside its weights.
pub const ABSENT: f32 = -0.0;

#[inline]
pub(crate) fn is_present(weight: f32) -> bool {
    weight.to_bits() != ABSENT.to_bits()
}

/// Neurons are numbered hidden first, then outputs. A neuron's sources are the bias (0), the inputs, and the hidden
/// neurons before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    pub inputs: usize,
    pub hidden: usize,
    pub outputs: usize,
}

impl Shape {
    /// The number of weights, less the biases.
    pub fn possible_connections(self) -> usize {
        self.weights() - self.neurons()
    }

    pub fn neurons(self) -> usize {
        self.hidden + self.outputs
    }

    /// The number of the first hidden neuron among the sources.
    pub fn first_hidden(self) -> usize {
        1 + self.inputs
    }

    /// Where a neuron's weights lie, source by source.
    pub fn slots(self, neuron: usize) -> Range<usize> {
        let earlier = neuron.min(self.hidden);
        let start =
            neuron * self.first_hidden() + earlier * earlier.saturating_sub(1) / 2 + (neuron - earlier) * earlier;
        start..start + self.first_hidden() + earlier
    }

    /// Possible connections and biases.
    pub fn weights(self) -> usize {
        self.slots(self.neurons()).start
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Activation {
    Logistic,
    Tanh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Output {
    /// Trained on squared error.
    Logistic,
    /// Trained on cross-entropy.
    Softmax,
    /// For a number, whatever the setting says.
    #[schemars(skip)]
    Linear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Neurons {
    pub activation: Activation,
    pub output: Output,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Network {
    pub shape: Shape,
    pub weights: Vec<f32>,
}

impl Network {
    /// A network whose weights `weight(neuron, source)` gives, asked in order.
    pub fn from_fn(shape: Shape, mut weight: impl FnMut(usize, usize) -> f32) -> Self {
        let mut weights = Vec::with_capacity(shape.weights());
        for neuron in 0..shape.neurons() {
            weights.extend((0..shape.slots(neuron).len()).map(|source| weight(neuron, source)));
        }
        Self { shape, weights }
    }

    pub fn of(&self, neuron: usize) -> &[f32] {
        &self.weights[self.shape.slots(neuron)]
    }

    /// A neuron's connections as (source, weight), without its bias.
    pub fn incoming(&self, neuron: usize) -> impl Iterator<Item = (usize, f32)> {
        self.of(neuron).iter().copied().enumerate().skip(1).filter(|&(_, weight)| is_present(weight))
    }

    pub fn connections(&self) -> usize {
        (0..self.shape.neurons()).map(|neuron| self.incoming(neuron).count()).sum()
    }

    /// Which sources have a path to an output.
    pub fn used_sources(&self) -> Vec<bool> {
        let mut used = vec![false; self.shape.first_hidden() + self.shape.hidden];
        for neuron in (0..self.shape.neurons()).rev() {
            if neuron >= self.shape.hidden || used[self.shape.first_hidden() + neuron] {
                self.incoming(neuron).for_each(|(source, _)| used[source] = true);
            }
        }
        used
    }

    /// Drops the connections into hidden neurons that lead nowhere. No output changes.
    pub(crate) fn prune(&mut self) {
        let used = self.used_sources();
        for neuron in (0..self.shape.hidden).filter(|neuron| !used[self.shape.first_hidden() + neuron]) {
            self.weights[self.shape.slots(neuron)][1..].fill(ABSENT);
        }
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.weights.iter().all(|weight| weight.is_finite())
    }

    pub(crate) fn has_shape(&self, shape: Shape) -> bool {
        self.shape == shape && self.weights.len() == shape.weights()
    }
}

//! Feed-forward networks with any connections.

use eciton_data::{Scale, Schema, Weights};
use serde::{Deserialize, Serialize};

use super::sum::Lookup;
use crate::invalid::{Invalid, ensure};

/// Turns a cell `x` into `(x * factor - offset) * scale`, held within plus or minus `bound`. For a missing cell,
/// `missing` stands in place of `x * factor`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scaling {
    pub factor: f64,
    pub missing: f64,
    pub offset: f64,
    pub scale: f64,
    pub bound: f64,
}

/// An input of a network.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Input {
    #[doc(hidden)]
    pub attribute: usize,
    /// Exactly one of these three is present.
    #[doc(hidden)]
    pub scaling: Option<Scaling>,
    #[doc(hidden)]
    pub value: Option<usize>,
    /// The place of a lookup among the network's.
    #[doc(hidden)]
    pub lookup: Option<usize>,
}

impl Input {
    /// `(x - offset) * scale` for a numeric attribute, where a missing `x` counts as `missing`.
    pub fn number(attribute: usize, missing: f64, offset: f64, scale: f64) -> Self {
        Self::scaled(attribute, Scaling { factor: 1.0, missing, offset, scale, bound: f64::INFINITY })
    }

    /// 1 if a nominal attribute has this value, and otherwise 0.
    pub fn value(attribute: usize, value: usize) -> Self {
        Self { attribute, scaling: None, value: Some(value), lookup: None }
    }

    #[doc(hidden)]
    pub fn scaled(attribute: usize, scaling: Scaling) -> Self {
        Self { attribute, scaling: Some(scaling), value: None, lookup: None }
    }

    #[doc(hidden)]
    pub fn looked_up(attribute: usize, lookup: usize) -> Self {
        Self { attribute, scaling: None, value: None, lookup: Some(lookup) }
    }

    fn fits(&self, schema: &Schema, lookups: &[Lookup]) -> bool {
        if let Some(lookup) = self.lookup {
            return lookups.get(lookup).is_some_and(|own| own.attribute == self.attribute && own.fits(schema));
        }
        schema.attributes.get(self.attribute).is_some_and(|attribute| match (&attribute.values, self.value) {
            (Some(values), Some(value)) => value < values.len(),
            (values, value) => values.is_none() && value.is_none(),
        })
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Neuron {
    #[doc(hidden)]
    pub bias: f32,
    #[doc(hidden)]
    pub incoming: Vec<(usize, f32)>,
}

impl Neuron {
    /// Each connection is a source and a weight. The sources are numbered from 0: the inputs, and then the hidden
    /// neurons that come before this one.
    pub fn new(bias: f32, incoming: impl IntoIterator<Item = (usize, f32)>) -> Self {
        Self { bias, incoming: incoming.into_iter().collect() }
    }
}

/// Hidden neurons are `Logistic`, `Tanh` or `Relu`. Outputs are `Softmax`, or `Logistic` and then divided by their sum.
/// A number has one `Linear` output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Activation {
    Logistic,
    Tanh,
    Softmax,
    Linear,
    #[strum(serialize = "rectified linear")]
    Relu,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Network {
    #[doc(hidden)]
    pub inputs: Vec<Input>,
    #[doc(hidden)]
    pub hidden: Vec<Neuron>,
    #[doc(hidden)]
    pub hidden_activation: Activation,
    #[doc(hidden)]
    pub outputs: Vec<Neuron>,
    #[doc(hidden)]
    pub output_activation: Activation,
    /// Without it, a linear output is the number itself.
    #[doc(hidden)]
    pub restoring: Option<Restoring>,
    /// If there are any, each class has one, and needs no output of its own.
    #[doc(hidden)]
    pub links: Vec<Link>,
    /// The embeddings of nominal attributes, which inputs name.
    #[doc(hidden)]
    pub lookups: Vec<Lookup>,
    /// The settings that a network of full layers has chosen in training, in words.
    #[doc(hidden)]
    pub training: Option<String>,
}

/// Turns an output that is in deviations from the mean into the number, and holds that within a range. Model files hold
/// it as it is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Restoring {
    pub scale: Scale,
    pub least: f64,
    pub most: f64,
}

impl Restoring {
    /// The range is that of the training rows.
    pub fn of(numbers: &[f64], weights: &Weights) -> Option<Self> {
        let (least, most) = (numbers.iter().copied().reduce(f64::min)?, numbers.iter().copied().reduce(f64::max)?);
        Some(Self { scale: Scale::of(numbers, weights), least, most })
    }

    pub fn number(self, output: f64) -> f64 {
        self.scale.restored(output).max(self.least).min(self.most)
    }
}

impl Network {
    /// There is an output for each class.
    pub fn new(
        inputs: Vec<Input>,
        hidden: Vec<Neuron>,
        hidden_activation: Activation,
        outputs: Vec<Neuron>,
        output_activation: Activation,
    ) -> Self {
        let (restoring, links, lookups, training) = Default::default();
        Self { inputs, hidden, hidden_activation, outputs, output_activation, restoring, links, lookups, training }
    }

    /// For each input and hidden neuron, whether it has a path to an output.
    #[doc(hidden)]
    pub fn used_sources(&self) -> Vec<bool> {
        let mut used = vec![false; self.inputs.len() + self.hidden.len()];
        self.outputs.iter().flat_map(|neuron| &neuron.incoming).for_each(|&(source, _)| used[source] = true);
        for (number, neuron) in self.hidden.iter().enumerate().rev() {
            if used[self.inputs.len() + number] {
                neuron.incoming.iter().for_each(|&(source, _)| used[source] = true);
            }
        }
        used
    }

    /// Each neuron, the hidden ones first, with the number of sources that it could be connected to.
    #[doc(hidden)]
    pub fn neurons(&self) -> impl Iterator<Item = (&Neuron, usize)> {
        let sources = (0..).map(|number: usize| self.inputs.len() + number.min(self.hidden.len()));
        self.hidden.iter().chain(&self.outputs).zip(sources)
    }

    /// The hidden neurons in layers, within which none is a source of another.
    #[doc(hidden)]
    pub fn hidden_layers(&self) -> Vec<&[Neuron]> {
        let (mut layers, mut rest) = (Vec::new(), &self.hidden[..]);
        while !rest.is_empty() {
            let sources = self.inputs.len() + self.hidden.len() - rest.len();
            let is_ready = |neuron: &&Neuron| neuron.incoming.iter().all(|&(source, _)| source < sources);
            layers.extend(rest.split_off(..rest.iter().take_while(is_ready).count()));
        }
        layers
    }

    /// The number of inputs, of neurons in each hidden layer, and of outputs.
    #[doc(hidden)]
    pub fn widths(&self) -> Vec<usize> {
        let hidden = self.hidden_layers().into_iter().map(<[_]>::len);
        [self.inputs.len()].into_iter().chain(hidden).chain([self.outputs.len()]).collect()
    }

    pub(super) fn check(&self, schema: &Schema) -> Result<(), Invalid> {
        let has_inputs = self.inputs.iter().all(|input| input.fits(schema, &self.lookups));
        ensure(has_inputs, "an input names no attribute or value, or one of the other type")?;
        let has_outputs = if self.links.is_empty() {
            self.outputs.len() == schema.outputs()
        } else {
            Link::fit(&self.links, schema, self.outputs.len())
        };
        ensure(has_outputs, "a network has an output for each class")?;
        let (hidden, output) = (self.hidden_activation, self.output_activation);
        let are_placed = hidden != Activation::Softmax && ![Activation::Tanh, Activation::Relu].contains(&output);
        ensure(are_placed, "hidden neurons cannot be softmax, nor outputs tanh or rectified")?;
        let suits_target =
            hidden != Activation::Linear && (output == Activation::Linear) == schema.target().is_number();
        ensure(suits_target, "the output of a number is linear, and no other neuron is")?;
        let feeds_forward = self.neurons().all(|(neuron, sources)| neuron.incoming.iter().all(|own| own.0 < sources));
        ensure(feeds_forward, "a neuron's sources are the inputs and the hidden neurons before it")
    }
}

/// How a class gets its probability: as its share of one parent's, and never above another parent's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// `None` for a top class.
    pub parent: Option<u32>,
    pub share: Share,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Share {
    /// The value of this output neuron.
    Output(u32),
    Fixed(f64),
}

impl Link {
    /// Fills in the probabilities of one row's classes. If it has only one, they are divided by their sum.
    pub fn follow(links: &[Self], schema: &Schema, output: impl Fn(usize) -> f32, probabilities: &mut [f64]) {
        for (class, link) in links.iter().enumerate() {
            let share = match link.share {
                Share::Output(neuron) => output(neuron as usize).into(),
                Share::Fixed(share) => share,
            };
            let own = link.parent.map_or(share, |parent| share * probabilities[parent as usize]);
            let parents = schema.parents(class).iter().map(|&parent| probabilities[parent as usize]);
            probabilities[class] = parents.fold(own, f64::min);
        }
        if schema.target().has_one_class() {
            let sum = probabilities.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            probabilities.iter_mut().for_each(|own| *own /= sum);
        }
    }

    /// Whether there is one for each class, and each names a parent and an output that exist.
    pub fn fit(links: &[Self], schema: &Schema, outputs: usize) -> bool {
        let fits = |(class, link): (usize, &Self)| {
            link.parent.is_none_or(|parent| schema.parents(class).contains(&parent))
                && match link.share {
                    Share::Output(neuron) => (neuron as usize) < outputs,
                    Share::Fixed(share) => (0.0..=1.0).contains(&share),
                }
        };
        links.len() == schema.class_names().len() && links.iter().enumerate().all(fits)
    }
}

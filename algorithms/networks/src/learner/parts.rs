//! The pieces of ANN-Miner, for a user's own way to choose topologies.
//!
//! Here a network is a number for each possible connection, NaN where it has none, and then each neuron's bias.

use eciton_colony::Seed;
use eciton_data::Dataset;
use eciton_learn::{Invalid, Learner, Model, Work};

use super::NeuralLearner;
use super::data::NeuralData;
use super::jobs::Jobs;
use super::state::{Stage, State};
use crate::construction::new_weight;
use crate::network::{ABSENT, Network, Shape, is_present};
pub use crate::settings::NeuralSettings;

/// Some training rows, encoded, and parted into those that ants learn from and those that judge them.
pub struct Networks {
    learner: NeuralLearner,
    data: NeuralData,
    seed: Seed,
    /// For each number of a network, the place of its weight.
    slots: Vec<usize>,
}

impl Networks {
    /// The kind whose settings it takes, and whose models have its form.
    pub const KIND: &str = "ann-miner";

    pub fn new(settings: NeuralSettings, dataset: &Dataset, seed: Seed) -> Self {
        let data = NeuralData::new(&settings, dataset, seed);
        let neurons = || (0..data.shape.neurons()).map(|neuron| data.shape.slots(neuron));
        let slots = neurons().flat_map(|own| own.skip(1)).chain(neurons().map(|own| own.start)).collect();
        Self { learner: NeuralLearner(settings), data, seed, slots }
    }

    pub fn shape(&self) -> Shape {
        self.data.shape
    }

    /// The two ends of each possible connection. The inputs come first, then the hidden neurons, and then the outputs.
    pub fn connections(&self) -> impl Iterator<Item = [usize; 2]> {
        let shape = self.shape();
        let into = move |neuron| (0..shape.slots(neuron).len() - 1).map(move |source| [source, shape.inputs + neuron]);
        (0..shape.neurons()).flat_map(into)
    }

    fn network(&self, numbers: impl Iterator<Item = f32>) -> Network {
        let mut weights = vec![ABSENT; self.slots.len()];
        // Adding 0 makes a weight of -0 one that is present.
        self.slots.iter().zip(numbers).filter(|own| !own.1.is_nan()).for_each(|(&slot, own)| weights[slot] = own + 0.0);
        Network { shape: self.shape(), weights }
    }

    /// Trains a network for each topology, with new weights from its seed where the `parent` has none. `order` shuffles the
    /// rows for all. Returns their numbers, one network after another, and their qualities.
    pub fn train(&self, ants: &[(&[bool], Seed)], parent: Option<&[f32]>, order: Seed) -> (Vec<f32>, Vec<f64>) {
        let start = |&(topology, seed): &(&[bool], Seed)| {
            let (mut random, range) = (seed.stream(), self.learner.0.weight_range as f32);
            self.network((0..self.slots.len()).map(|place| {
                let (new, inherited) = (new_weight(random.bits(), range), parent.map_or(f32::NAN, |own| own[place]));
                match topology.get(place) {
                    Some(false) => f32::NAN,
                    _ if inherited.is_finite() => inherited,
                    _ => new,
                }
            }))
        };
        let trained = Jobs::of_ants(&self.learner.0, &self.data, order, ants.iter().map(start).collect());
        let weights = trained.iter().flat_map(|ant| self.slots.iter().map(|&slot| ant.solution.weights[slot]));
        (
            weights.map(|own| if is_present(own) { own } else { f32::NAN }).collect(),
            trained.iter().map(|ant| ant.quality).collect(),
        )
    }

    /// Gives a network its final training.
    pub fn model(&self, numbers: &[f32]) -> Result<impl Model, Invalid> {
        let (Self { learner, data, seed, .. }, network) = (self, self.network(numbers.iter().copied()));
        let mut state = State::new(data, *seed, Stage::final_training([network].into_iter()));
        while let Some(phase) = learner.phase(&state) {
            let answers = Work::new(learner, data, &state, 0..phase.tasks).answers()?;
            learner.merge(&mut state, answers)?;
        }
        Ok(learner.finish(data, state)?.model)
    }
}

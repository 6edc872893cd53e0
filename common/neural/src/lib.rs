//! ANN-Miner (Salama and Abdelbar, 2014), its back-propagation baseline, and committees of its networks.

mod construction;
mod encoding;
pub mod kernel;
mod learner;
mod model;
mod network;
mod quality;
mod settings;
mod variations;

pub use encoding::{Encoding, Examples, Input, Ramp, has_extreme_column};
pub use learner::{NeuralData, NeuralLearner};
pub use model::NeuralModel;
pub use network::{ABSENT, Network, Neurons, Shape};
pub use settings::{Activation, NeuralSettings, Output};

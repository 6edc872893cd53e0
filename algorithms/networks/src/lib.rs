//! ANN-Miner (Salama and Abdelbar, 2014), its back-propagation baseline, committees of its networks, and `hm-network`.

mod construction;
mod encoding;
mod formulas;
pub mod kernel;
pub mod kinds;
pub mod layered;
mod learner;
mod model;
mod network;
mod quality;
mod settings;
mod variations;

pub use encoding::Examples;
use encoding::{Encoding, Input};
use model::NeuralModel;
pub use network::{ABSENT, Network, Neurons, Shape};
use settings::NeuralSettings;
pub use settings::{Activation, Output};

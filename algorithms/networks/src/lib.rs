//! ANN-Miner (Salama and Abdelbar, 2014), its back-propagation baseline, committees of its networks, and `hm-network`.

mod construction;
mod encoding;
mod examples;
pub mod kernel;
pub mod kinds;
pub mod layered;
pub mod learner;
mod model;
mod network;
mod quality;
mod settings;
mod simd;
mod variations;

pub use examples::Examples;
pub use network::{ABSENT, Activation, Network, Neurons, Output, Shape};

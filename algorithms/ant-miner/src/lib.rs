//! The Ant-Miner family of rule learners, and the tree baselines, on one search for splits.
//!
//! `counting` turns rows into integer counts and picks cuts from them, and `judge` says how good a rule is. `covering` is
//! the loop of the miners that find one rule at a time, and `whole` has those whose ants build a whole model. Both use
//! `pheromone`. `trees` has Clus's baselines and the committee. `model` is what they all produce. `kinds` names them.

mod counting;
mod covering;
mod judge;
pub mod kinds;
mod model;
mod pheromone;
mod prior;
#[cfg(test)]
mod tests;
mod trailing;
mod trees;
mod whole;

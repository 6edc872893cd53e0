//! The Ant-Miner family: the published miners of rules and trees.
//!
//! - `sequential_covering`: a colony finds one rule at a time (Ant-Miner, hmAnt-Miner, Ant-Miner-Reg).
//! - `pittsburgh`: each ant builds a whole list or set of rules (cAnt-MinerPB, hmAnt-MinerPB).
//! - `mixed_attributes`: ants draw their terms from archives (Ant-MinerMA).
//! - `ant_tree_miner`: each ant grows a decision tree.
//!
//! `parts` offers their pieces to a user's own miner.
//!
//! The last three search by `max_min`. Numbers are cut by `discretisation`. Rows are counted by the crate `eciton-trees`.

mod ant_tree_miner;
mod discretisation;
mod flat;
pub mod kinds;
mod max_min;
mod mixed_attributes;
pub mod parts;
mod pheromone;
mod pittsburgh;
mod quality;
mod sequential_covering;
#[cfg(test)]
mod tests;

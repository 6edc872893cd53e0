//! What a new kind of algorithm is made of. `docs/extending.md` walks through an example.
//!
//! Implement [`Learner`] for the struct of its settings, and [`Model`] for what it trains. Name the two as a [`Kind`],
//! and add that to a [`Registry`](crate::Registry).
//!
//! The structs derive their traits from the crates `serde` and `schemars`, both of version 1.

pub use eciton_colony::{Invalid, Purpose, Seed, Stream, TracePoint};
pub use eciton_data::{Attribute, Schema, Size, Target};
pub use eciton_learn::description::{
    Activation, Condition, Description, Input, Network, Neuron, Node, Operator, Prediction, Rule,
};
pub use eciton_learn::{
    Batch, Estimate, Fitted, Kind, Learner, Model, Phase, SettingError, Shard, Shards, TrainingSet, Work,
};

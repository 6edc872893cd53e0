//! What every learner is made of: checked settings, keyed random streams, the contract that lets a scheduler cut
//! a run into pure tasks, and islands of ant colonies.
//!
//! This crate knows nothing of datasets or of any one algorithm.

mod contract;
mod islands;
mod random;
pub mod settings;

pub use contract::{
    Check, Fitted, Invalid, Learner, Phase, ShardHost, TracePoint, Work, bounded_seconds, contain, ensure, fit,
};
pub use islands::{Ant, Colony, Convergence, Islands, Report, Schedule, reports};
pub use random::{Purpose, Seed, Stream};

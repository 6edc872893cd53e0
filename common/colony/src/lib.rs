//! What ant algorithms share: keyed random streams, the roulette, islands of colonies, bounds on pheromone, users'
//! formulas, and the trace of a search.
//!
//! This crate knows nothing of datasets or of any one algorithm.

mod bounds;
pub mod formula;
mod islands;
mod max_min;
mod random;
mod trace;

pub use bounds::Bounds;
pub use islands::{Ant, Colony, Convergence, Deposit, Depositor, Islands, MergeError, Report, Schedule, reports};
pub use max_min::MaxMin;
pub use random::{Purpose, Seed, Stream, mix};
pub use trace::{TracePoint, guess_first_search};

//! What ant algorithms share: the colony loop, its pheromone policies, keyed random streams and users' formulas.
//!
//! This crate knows nothing of datasets or of any one algorithm.

mod ant;
mod bounds;
pub mod formula;
pub mod policy;
mod problem;
mod random;
pub mod search;
mod trace;

pub use ant::{Ant, Report};
pub use bounds::{Bounds, Limits};
pub use policy::Depositor;
pub use problem::Problem;
pub use random::{Purpose, Seed, Stream, mix};
pub use search::{Convergence, MergeError};
pub use trace::TracePoint;

//! Scores of predictions, and tests of whether algorithms differ. Nothing here knows how predictions were made.

mod comparison;
mod confusion;
pub mod distribution;
pub mod flat;
pub mod hierarchical;
mod label_sets;
mod metric;
mod precision_recall;
mod race;
mod ranks;
mod scores;
mod threshold;

pub use comparison::{Comparison, Pair, Test, Verdict, vargha_delaney};
pub use confusion::Confusion;
pub use metric::{Metric, Scored};
pub use race::Race;
pub use ranks::Friedman;
pub use scores::{Scores, most_likely};
pub use threshold::{Goal, Threshold, decide};

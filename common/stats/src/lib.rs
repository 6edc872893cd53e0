//! Scores of predictions, and tests of whether algorithms differ. Nothing here knows how predictions were made.

mod cafa;
pub mod calibration;
mod comparison;
mod confusion;
pub mod distribution;
mod flat;
pub mod hierarchical;
mod label_sets;
mod metric;
mod names;
mod precision_recall;
mod race;
mod ranks;
mod regression;
mod scored;
mod scores;
mod threshold;

pub use comparison::{Comparison, Pair, Test};
pub use confusion::Confusion;
pub use hierarchical::ClassArea;
pub use metric::{Better, Metric, rounded_mean};
pub use race::Race;
pub use ranks::{Friedman, vargha_delaney};
pub use scored::{Scored, Scoring};
pub use scores::{Groups, Scores, by_group};
pub use threshold::{Goal, Threshold, decide, most_likely};

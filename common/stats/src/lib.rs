//! Scores of predictions, and tests of whether algorithms differ. Nothing here knows how predictions were made.

mod cafa;
pub mod calibration;
mod comparison;
mod confusion;
mod difference;
pub mod distribution;
mod flat;
mod folds;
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
mod walsh;

pub use comparison::{Comparison, Pair, Test, Testing};
pub use confusion::Confusion;
pub use difference::Difference;
pub use folds::{FoldScore, Folds, Resampling};
pub use hierarchical::ClassArea;
pub use metric::{Better, Metric, rounded_mean};
pub use race::Race;
pub use ranks::{Friedman, vargha_delaney};
pub use scored::{Scored, Scoring};
pub use scores::{Groups, Scores, by_group};
pub use threshold::{Goal, Threshold, decide, most_likely};

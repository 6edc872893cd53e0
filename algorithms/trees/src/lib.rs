//! Clus's trees, the random forest, boosting and the prior, on one grower.
//!
//! A [`Statistic`] is what a learner sums over rows: [`Counts`] of classes, or the [`Moments`] of a number. A
//! [`Splitter`] finds the best cut of an attribute by any statistic, and `induce` builds a tree of such cuts. The rule
//! miners count and cut with the same code. Boosting searches histograms of gradients instead, and `grow` drives both.

mod boost;
mod classes;
mod clus;
mod columns;
mod data;
mod forest;
mod grow;
mod induction;
pub mod kinds;
mod moments;
mod neighbours;
mod prior;
mod splitter;
mod statistic;
#[cfg(test)]
mod tests;
mod tree;
mod value_sets;

pub use classes::{ClassTarget, Counts, Criterion, Impurity, level_weight_needs};
pub use columns::{Column, Columns, bin_columns};
pub use moments::{Moments, NumberTarget};
pub use splitter::{Splitter, sweep_seconds};
pub use statistic::{Cut, Sorted, Spread, Statistic};

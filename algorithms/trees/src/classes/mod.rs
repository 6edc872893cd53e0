//! The statistics of classes: one class a row, a set of labels, or a hierarchy.

mod contingency;
mod counts;
mod criterion;
mod merged;
mod statistic;
pub(crate) mod sweep;
mod weighted;

pub(crate) use contingency::Contingency;
pub use counts::Counts;
pub use criterion::{Criterion, Impurity, level_weight_needs};
pub use statistic::ClassTarget;
pub(crate) use weighted::{WeightedCounts, WeightedTarget};

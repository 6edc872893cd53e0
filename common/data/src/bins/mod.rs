//! Binning: a column's cells as small whole numbers, which learners count and compare in place of the cells.

mod binner;
mod column;
mod cuts;
mod decimals;
#[cfg(test)]
mod tests;

pub use binner::{Binned, Binner};
pub use column::{Bins, MISSING};
pub use cuts::Cuts;
pub use decimals::{decimal, shortest};
